//! Positions as sums of numbered parts, and the moves in those by the definition of their rules.

use std::hash::{Hash, Hasher};

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use smallvec::SmallVec;

use crate::error::{Result, TrySearch};
use crate::game::{Game, Player};
use crate::limits::distinct_places;
use crate::render::{Style, Writer};
use crate::search::{Component, Engine, Evident, Position, State};

/// The numbers of some parts, in order.
pub type Sum = SmallVec<[usize; 4]>;

/// Two are equal if they are one position, or one board or graph laid out in two ways. Their text
/// would not tell, as two rulesets can have one name.
#[derive(Clone)]
pub struct Part {
    pub position: Position,
    outline: Option<State>,
}

impl PartialEq for Part {
    fn eq(&self, other: &Part) -> bool {
        match (&self.position, &other.position) {
            (Position::Component(first), Position::Component(second)) if self.outline.is_some() => {
                first.handle() == second.handle()
                    && first.is_negated == second.is_negated
                    && self.outline == other.outline
            }
            (first, second) => first == second,
        }
    }
}

impl Eq for Part {}

impl Hash for Part {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match &self.outline {
            Some(outline) => outline.hash(hasher),
            None => self.position.hash(hasher),
        }
    }
}

/// A position that is one board or graph, with what is evident of its rules.
pub fn as_evident(position: &Position) -> Option<(&Component, &dyn Evident)> {
    let Position::Component(component) = position else { return None };
    Some((component, component.rules().evident()?))
}

/// A move in a sum: the place of the part that it is made in, and what that becomes.
pub type Move = (usize, Position);

pub struct Parts<'a> {
    pub engine: &'a Engine,
    /// A part's number is its place here.
    pub listed: IndexSet<Part, RandomState>,
}

impl<'a> Parts<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        Parts { engine, listed: IndexSet::default() }
    }

    pub fn text(&self, position: &Position) -> Result<String> {
        Writer::whole(self.engine, Style::Ascii, |writer| writer.position(position))
    }

    pub fn part(&self, position: Position) -> Result<Part> {
        let outline = as_evident(&position)
            .map(|(own, rules)| rules.outline(&self.engine.store.budget, own.state()));
        Ok(Part { outline: outline.transpose()?, position })
    }

    /// Its terms but for 0, each split where that is evident.
    pub fn split(&self, position: &Position) -> Result<Vec<Part>> {
        let mut parts = Vec::new();
        position.each_term(|term| {
            if let Some((whole, rules)) = as_evident(term)
                && let Some(states) = rules.parts(&self.engine.store.budget, whole.state())?
            {
                for state in states {
                    parts.push(self.part(whole.with_state(state))?);
                }
            } else if *term != Position::Value(Game::ZERO) {
                parts.push(self.part(term.clone())?);
            }
            Ok(())
        })?;
        Ok(parts)
    }

    /// A position beside some parts. `None` if one of its own has no number.
    pub fn sum(&self, position: &Position, mut beside: Sum) -> Result<Option<Sum>> {
        for part in self.split(position)? {
            let Some(number) = self.listed.get_index_of(&part) else { return Ok(None) };
            beside.push(number);
        }
        beside.sort_unstable();
        Ok(Some(beside))
    }

    pub fn moves(&self, sum: &[usize], mover: Player) -> Result<Vec<Move>> {
        let mut moves = Vec::new();
        // A move in a second copy of a part leads to the same sum.
        for place in distinct_places(sum) {
            let options = self.listed[sum[place]].position.options(self.engine, mover)?;
            self.engine.store.budget.charge(options.len() * (1 + sum.len() / 16))?;
            moves.extend(options.into_iter().map(|option| (place, option)));
        }
        Ok(moves)
    }

    /// The options of a part for each player, or just once if they have the same.
    pub fn sides(&self, part: usize) -> Result<Vec<Vec<Position>>> {
        let position = &self.listed[part].position;
        let mut sides =
            Player::BOTH.into_iter().map_ok(|one| position.options(self.engine, one))?;
        sides.dedup();
        Ok(sides)
    }
}

pub fn without(sum: &[usize], place: usize) -> Sum {
    let mut others = Sum::from_slice(sum);
    others.remove(place);
    others
}
