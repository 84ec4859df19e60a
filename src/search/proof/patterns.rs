//! A guess at who wins a region, from the small patterns in it. It only orders moves.
//!
//! It is a logistic regression, as in Buro, "From simple features to sophisticated evaluation
//! functions" (1998). But it is fitted while the search runs, to the answers that it has proved, so
//! it serves rules that no one has studied.

use crate::game::{Game, PerPlayer, Player};
use crate::search::buffers::{Patterns, hash_words};
use crate::search::model::Rules;

/// The rate of learning falls with the square root of the lessons past these. An order that has
/// settled leads to the same positions again, which are in the table.
const FIRST_RATE: f32 = 0.01;
const EARLY_LESSONS: f32 = 500.0;

type Weights = [f32; 1 << u16::BITS];

#[derive(Default)]
pub struct PatternWeights {
    /// By the player to move. Most searches end before their first lesson.
    weights: Option<PerPlayer<Box<Weights>>>,
    patterns: Patterns,
    lessons: u64,
}

impl PatternWeights {
    #[inline(always)]
    pub fn is_fitted(&self) -> bool {
        self.weights.is_some()
    }

    /// What a region adds to the logarithm of the odds that `mover` wins.
    #[inline(always)]
    pub fn of_region(&mut self, rules: &dyn Rules, state: &[u64], mover: Player) -> f32 {
        let Some(weights) = &self.weights else { return 0.0 };
        self.patterns.clear();
        rules.patterns(state, &mut self.patterns);
        self.patterns.all().iter().map(|&pattern| weights[mover][usize::from(pattern)]).sum()
    }

    /// What the threshold adds.
    #[inline(always)]
    pub fn of_threshold(&self, threshold: Game, mover: Player) -> f32 {
        self.weights.as_ref().map_or(0.0, |weights| weights[mover][place_of(threshold)])
    }

    /// One step of gradient descent, towards whether `mover` beat a threshold.
    pub fn learn(&mut self, rules: &dyn Rules, lesson: Lesson) {
        let Lesson { state, threshold, mover, wins } = lesson;
        self.patterns.clear();
        rules.patterns(state, &mut self.patterns);
        if self.patterns.all().is_empty() {
            return;
        }
        let blank = || PerPlayer::from_fn(|_| bytemuck::zeroed_box());
        let weights = &mut self.weights.get_or_insert_with(blank)[mover];
        let places = self.patterns.all().iter().map(|&pattern| usize::from(pattern));
        let places = places.chain([place_of(threshold)]);
        let odds: f32 = places.clone().map(|place| weights[place]).sum();
        let error = f32::from(wins) - 1.0 / (1.0 + (-odds).exp());
        let rate = FIRST_RATE / (1.0 + self.lessons as f32 / EARLY_LESSONS).sqrt();
        places.for_each(|place| weights[place] += rate * error);
        self.lessons += 1;
    }
}

pub struct Lesson<'a> {
    pub state: &'a [u64],
    pub threshold: Game,
    pub mover: Player,
    pub wins: bool,
}

#[inline(always)]
fn place_of(threshold: Game) -> usize {
    (hash_words([u64::from(threshold.id())]) >> (u64::BITS - u16::BITS)) as usize
}
