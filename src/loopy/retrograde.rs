//! Retrograde analysis: what a player can force on a graph of turns, in linear time.

use std::collections::VecDeque;

use prefetch_index::prefetch_index;

use crate::error::Result;
use crate::game::Player;
use crate::limits::Budget;

/// The distance of a state from which nothing can be forced.
pub const NEVER: u32 = u32::MAX;
/// In place of the number of a move.
const NONE: u32 = u32::MAX;
const LOOK_AHEAD: usize = 8;
const MOVES_IN_A_STEP: u32 = 4;

/// States, each with a player to move, and the moves between them, numbered in the order given.
#[derive(Default)]
pub struct TurnGraph {
    movers: Vec<Player>,
    /// Each move's source and target.
    moves: Vec<(u32, u32)>,
}

impl TurnGraph {
    /// Adds the next state. Its targets need not exist yet.
    pub fn push(&mut self, mover: Player, targets: impl IntoIterator<Item = usize>) {
        let source = self.movers.len() as u32;
        self.movers.push(mover);
        self.moves.extend(targets.into_iter().map(|target| (source, target as u32)));
    }

    pub fn states(&self) -> usize {
        self.movers.len()
    }

    /// For each state, in how many moves `player` can force the opponent to be stuck, or a move to
    /// be made that `is_goal` accepts by its number and its target.
    pub fn distances(
        &self,
        budget: &Budget,
        player: Player,
        is_goal: impl Fn(usize, usize) -> bool,
    ) -> Result<Vec<u32>> {
        budget.reserve(20 * self.states() + 8 * self.moves.len())?;
        let new_state = |&mover: &Player| State {
            last_move_in: NONE,
            wanted: u32::from(mover == player),
            distance: NEVER,
        };
        let mut states: Vec<State> = self.movers.iter().map(new_state).collect();
        for &(source, _) in &self.moves {
            states[source as usize].wanted += u32::from(self.movers[source as usize] != player);
        }
        // The states at one distance, and those found so far at the next.
        let mut level: Vec<u32> =
            (0..self.states() as u32).filter(|&state| states[state as usize].wanted == 0).collect();
        let mut next = Vec::new();
        level.iter().for_each(|&state| states[state as usize].distance = 0);
        // Each move's source, and the move before it into the same state.
        let mut moves_in = Vec::with_capacity(self.moves.len());
        for (number, &(source, target)) in self.moves.iter().enumerate() {
            let last_move_in = &mut states[target as usize].last_move_in;
            moves_in.push((source, *last_move_in));
            if !is_goal(number, target as usize) {
                *last_move_in = number as u32;
            } else if states[source as usize].is_decided_by_move(1) {
                next.push(source);
            }
        }
        // The lists of moves into a level are followed in turns, so that waits for memory overlap.
        let (mut turns, mut distance) = (VecDeque::new(), 1);
        while !level.is_empty() || !next.is_empty() {
            let last_moves = level.drain(..).map(|state| states[state as usize].last_move_in);
            turns.extend(last_moves.filter(|&number| number != NONE));
            while let Some(number) = turns.pop_front() {
                if let Some(&far) = turns.get(2 * LOOK_AHEAD) {
                    prefetch_index(&moves_in, far as usize);
                    prefetch_index(&states, moves_in[turns[LOOK_AHEAD] as usize].0 as usize);
                }
                if number % MOVES_IN_A_STEP == 0 {
                    budget.poll()?;
                }
                let (source, earlier) = moves_in[number as usize];
                if earlier != NONE {
                    turns.push_back(earlier);
                }
                if states[source as usize].is_decided_by_move(distance) {
                    next.push(source);
                }
            }
            std::mem::swap(&mut level, &mut next);
            distance += 1;
        }
        Ok(states.iter().map(|state| state.distance).collect())
    }
}

/// All that is needed of a state lies together, as they are visited in no order.
#[derive(Clone, Copy)]
struct State {
    last_move_in: u32,
    /// How many more of its moves must be good for the player who is forcing.
    wanted: u32,
    distance: u32,
}

impl State {
    /// Counts one such move, which takes `distance` in all.
    #[inline]
    fn is_decided_by_move(&mut self, distance: u32) -> bool {
        let is_last = self.wanted == 1;
        self.wanted = self.wanted.saturating_sub(1);
        if is_last {
            self.distance = distance;
        }
        is_last
    }
}
