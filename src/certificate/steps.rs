//! The steps of a proof, and what they say together.

use foldhash::fast::RandomState;
use hashbrown::HashMap;
use indexmap::IndexSet;

use super::parts::Sum;
use crate::game::Player;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Step {
    /// Whether a player wins a sum when she moves first.
    Winner { mover: Player, wins: bool, sum: Sum },
    /// Both players can move in the part to ∗`star`.
    Reaches { part: usize, star: usize },
    /// The part equals ∗`star`.
    Value { part: usize, star: usize },
}

#[derive(Default)]
pub struct Steps {
    pub listed: IndexSet<Step, RandomState>,
    /// For a part, the place of the first step that gives it a value, and that value.
    values: HashMap<usize, (usize, usize)>,
}

impl Steps {
    /// Gives the place of the first step that says the same.
    pub fn add(&mut self, step: Step) -> usize {
        if let Step::Value { part, star } = step {
            self.values.entry(part).or_insert((self.listed.len(), star));
        }
        self.listed.insert_full(step).0
    }

    pub fn before(&self, end: usize) -> Facts<'_> {
        Facts { steps: self, end }
    }

    pub fn all(&self) -> Facts<'_> {
        self.before(self.listed.len())
    }
}

/// What the steps before some place say.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    steps: &'a Steps,
    end: usize,
}

impl Facts<'_> {
    pub fn place_of(self, step: &Step) -> Option<usize> {
        self.steps.listed.get_index_of(step).filter(|&place| place < self.end)
    }

    pub fn has(self, step: &Step) -> bool {
        self.place_of(step).is_some()
    }

    /// The place of the step that gives a part its value, and that value.
    pub fn valuation(self, part: usize) -> Option<(usize, usize)> {
        self.steps.values.get(&part).copied().filter(|&(place, _)| place < self.end)
    }

    pub fn value(self, sum: &[usize]) -> Option<usize> {
        sum.iter().try_fold(0, |star, &part| Some(star ^ self.valuation(part)?.1))
    }

    /// Whether the first player is known to win the sum beside ∗`star`.
    pub fn differs(self, sum: &[usize], mut star: usize) -> bool {
        let mut open = Sum::new();
        for &part in sum {
            match self.valuation(part) {
                Some((_, own)) => star ^= own,
                None => open.push(part),
            }
        }
        match open[..] {
            [] => star != 0,
            [part] => self.has(&Step::Reaches { part, star }),
            _ => false,
        }
    }
}
