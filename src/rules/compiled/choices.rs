//! The options that a search has before it: listing them, splitting them, and putting them in order.

use std::ops::Range;

use super::memo::Key;
use super::prover::Prover;
use super::{Compiled, Found};
use crate::game::{Game, Player};
use crate::limits::hash_of;

/// How many of the regions before it a region may cancel with.
const PAIRED: usize = 8;
const RECORDS: usize = 1 << 12;
const BEST_RECORD: i16 = 1024;
/// What one move or cell counts for, beside a record.
const UNIT: i32 = 300;

pub struct Choice<S> {
    pub state: S,
    pub is_split: bool,
    /// The sum of the regions whose values are known.
    pub known: Game,
    /// The others, as places in [`Prover::regions`].
    pub open: Range<usize>,
    /// The least is tried first.
    pub rank: i32,
    /// The place in the [`Records`] of the move that led to it.
    record: usize,
}

impl<S> Choice<S> {
    fn new(state: S, record: usize) -> Choice<S> {
        Choice { state, is_split: false, known: Game::ZERO, open: 0..0, rank: 0, record }
    }
}

/// By the hash of a move, a running average of how often it has won where it was tried.
pub struct Records(Box<[i16; RECORDS]>);

impl Default for Records {
    fn default() -> Records {
        Records(bytemuck::zeroed_box())
    }
}

impl<C: Compiled> Prover<'_, C> {
    /// Adds a position to the choices, split, and gives its place.
    pub(super) fn consider(&mut self, state: C::State) -> usize {
        self.choices.push(Choice::new(state, 0));
        self.split(self.choices.len() - 1);
        self.choices.len() - 1
    }

    /// Adds the options to the choices, not yet split, and gives their places.
    #[inline(never)]
    pub(super) fn list_options(&mut self, state: &C::State, player: Player) -> Range<usize> {
        let first = self.choices.len();
        self.rules.sensible_moves(state, player, |next| {
            C::State::poll_if_wide(&self.store.budget);
            let record = (hash_of(&state.difference(&next)) as usize ^ player as usize) % RECORDS;
            self.choices.push(Choice::new(next, record));
        });
        self.store.budget.charge(1 + self.choices.len() - first);
        first..self.choices.len()
    }

    /// A region and its negative cancel, which finds the wins by mirroring.
    #[inline(never)]
    pub(super) fn split(&mut self, index: usize) {
        let (choice, first) = (&mut self.choices[index], self.regions.len());
        let is_impartial = self.rules.traits().is_impartial;
        self.rules.regions(&choice.state, |region| {
            C::State::poll_if_wide(&self.store.budget);
            let cancels = |other: &Found<C::State>| {
                other.folded == region.folded && (is_impartial || other.is_negated != region.is_negated)
            };
            let near = first.max(self.regions.len().saturating_sub(PAIRED));
            if let Some(value) = self.values.value_of(self.store, &region) {
                choice.known = self.sums.add(self.store, choice.known, value);
            } else if let Some(place) = self.regions[near..].iter().position(cancels) {
                self.regions.swap_remove(near + place);
            } else {
                self.regions.push(region);
            }
        });
        (choice.open, choice.is_split) = (first..self.regions.len(), true);
    }

    /// Sorts options so that those come first which leave the opponent few moves and the mover many, which leave
    /// small regions, and which have won elsewhere.
    pub(super) fn rank(&mut self, options: Range<usize>, mover: Player) {
        for choice in &mut self.choices[options.clone()] {
            let [own, other] =
                [mover, mover.opponent()].map(|player| self.rules.mobility(&choice.state, player) as i32);
            let sizes =
                self.regions[choice.open.clone()].iter().map(|region| self.rules.size(&region.in_place));
            let cost = 2 * other - own + sizes.max().unwrap_or(0) as i32;
            choice.rank = UNIT.saturating_mul(cost).saturating_sub(self.records.0[choice.record].into());
        }
        self.choices[options].sort_unstable_by_key(|choice| choice.rank);
    }

    pub(super) fn learn(&mut self, failed: Range<usize>, winner: usize) {
        for (index, result) in failed.map(|index| (index, -BEST_RECORD)).chain([(winner, BEST_RECORD)]) {
            let record = &mut self.records.0[self.choices[index].record];
            *record += (result - *record) >> 4;
        }
    }
}
