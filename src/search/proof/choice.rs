//! Whether the winner of a region is sought by splitting it as play goes on, or by alpha-beta.

use crate::error::Result;
use crate::game::Player;
use crate::search::buffers::{State, Successor};
use crate::search::model::{Engine, RulesHandle};
use crate::search::workspace::Workspace;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    Splitting,
    /// It is only a guess, so splitting keeps a share of the steps.
    MostlyAlphaBeta,
    AlphaBeta,
}

impl Choice {
    pub fn of(engine: &Engine, handle: &RulesHandle, state: &[u64]) -> Result<Choice> {
        Ok(if handle.rules().appraiser(engine, handle, state).is_some() {
            Choice::AlphaBeta
        } else if !handle.profile().is_best_split && seldom_splits(engine, handle, state)? {
            Choice::MostlyAlphaBeta
        } else {
            Choice::Splitting
        })
    }
}

/// Whether a few games of random play, by a fixed seed, mostly stay in one region.
fn seldom_splits(engine: &Engine, handle: &RulesHandle, state: &[u64]) -> Result<bool> {
    const GAMES: usize = 16;
    const LONGEST: usize = 100;
    const WHOLE_FOR_EACH_DIVIDED: usize = 16;
    let (mut work, mut random) = (Workspace::new(engine), fastrand::Rng::with_seed(1));
    let (mut whole, mut divided) = (0, 0);
    for _ in 0..GAMES {
        let (mut state, mut mover) = (State::from_slice(state), Player::Left);
        for _ in 0..LONGEST {
            work.clear();
            work.split_state(handle, &state)?;
            match work.regions.list.len() {
                0 | 1 => whole += 1,
                _ => divided += 1,
            }
            work.options.listed.clear();
            handle.rules().options(engine, &state, mover, &mut work.options)?;
            let Some(&Successor::State(next, _)) = random.choice(&work.options.listed) else {
                break;
            };
            (state, mover) = (State::from_slice(work.options.state(next)), mover.opponent());
        }
    }
    Ok(whole > WHOLE_FOR_EACH_DIVIDED * divided)
}
