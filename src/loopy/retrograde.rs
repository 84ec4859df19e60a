//! Retrograde analysis: what a player can force on a graph of turns, in linear time.

use std::collections::VecDeque;

use crate::error::Result;
use crate::game::Player;
use crate::limits::Budget;

/// The distance of a state from which nothing can be forced.
pub const NEVER: u32 = u32::MAX;
/// In place of the number of a move.
const NONE: u32 = u32::MAX;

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
        let mut queue: VecDeque<usize> =
            (0..self.states()).filter(|&state| states[state].wanted == 0).collect();
        queue.iter().for_each(|&state| states[state].distance = 0);
        // Each move's source, and the move before it into the same state.
        let mut moves_in = Vec::with_capacity(self.moves.len());
        for (number, &(source, target)) in self.moves.iter().enumerate() {
            let last_move_in = &mut states[target as usize].last_move_in;
            moves_in.push((source, *last_move_in));
            if !is_goal(number, target as usize) {
                *last_move_in = number as u32;
            } else if states[source as usize].is_decided_by_move(1) {
                queue.push_back(source as usize);
            }
        }
        while let Some(state) = queue.pop_front() {
            budget.poll()?;
            let State { last_move_in: mut number, distance, .. } = states[state];
            while number != NONE {
                let (source, earlier) = moves_in[number as usize];
                if states[source as usize].is_decided_by_move(distance + 1) {
                    queue.push_back(source as usize);
                }
                number = earlier;
            }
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
