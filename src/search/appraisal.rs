//! How rules may judge a position for a search that does not split it.

use crate::error::Result;
use crate::game::Player;

/// How a position looks to the player who is to move, with nothing beside it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Appraisal {
    Won,
    Lost,
    /// A guess, which only orders moves. One move to spare is worth about a thousand.
    Open(i32),
}

pub trait Appraiser {
    fn appraise(&mut self, state: &[u64], mover: Player) -> Result<Appraisal>;

    /// The dearer half of an appraisal, which is needed only if the first half of no sibling's has
    /// decided the matter.
    fn refine(&mut self, _state: &[u64], _mover: Player, guess: i32) -> Result<Appraisal> {
        Ok(Appraisal::Open(guess))
    }

    /// For a position that is about to be searched: the tests that cost too much to make on every
    /// option.
    fn look_closer(&mut self, _state: &[u64], _mover: Player) -> Option<bool> {
        None
    }

    /// Whether it has a second half. If so, its guesses are too dear for looking ahead.
    fn refines(&self) -> bool {
        false
    }
}
