//! Small tables of one thread's latest values.

use super::buffers::hash_words;
use crate::error::Result;
use crate::game::{Game, Store};
use crate::limits::within;

/// Values by keys of one or two words, few enough to stay near the processor. It grows as it is
/// used.
#[derive(Default)]
pub struct Recent<const WIDTH: usize> {
    slots: Vec<Slot<WIDTH>>,
    written: usize,
}

/// A key, and the id of its value or 0.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Slot<const WIDTH: usize>([u64; WIDTH], u32);

impl<const WIDTH: usize> Recent<WIDTH> {
    const MOST_SLOTS: usize = 1 << 17;

    #[inline(always)]
    fn place(&self, key: [u64; WIDTH]) -> usize {
        (hash_words(key) >> 32) as usize & self.slots.len().wrapping_sub(1)
    }

    #[inline(always)]
    pub fn get(&self, key: [u64; WIDTH]) -> Option<Game> {
        let Slot(kept, id) = *self.slots.get(self.place(key))?;
        Game::from_id(std::hint::select_unpredictable(kept == key, id, 0))
    }

    #[inline(always)]
    pub fn insert(&mut self, key: [u64; WIDTH], value: Game) {
        self.written += 1;
        if self.written > self.slots.len() / 2 && self.slots.len() < Self::MOST_SLOTS {
            self.slots = vec![Slot(key, 0); (8 * self.slots.len()).max(32)];
        }
        let place = self.place(key);
        self.slots[place] = Slot(key, value.id());
    }
}

/// The values of whole states of one ruleset, which saves splitting them again. Wide ones are not
/// kept.
#[derive(Default)]
pub struct RecentStates(Recent<1>, Recent<2>);

impl RecentStates {
    #[inline(always)]
    pub fn get(&self, state: &[u64]) -> Option<Game> {
        match *state {
            [only] => self.0.get([only]),
            [first, second] => self.1.get([first, second]),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn insert(&mut self, state: &[u64], value: Game) {
        match *state {
            [only] => self.0.insert([only], value),
            [first, second] => self.1.insert([first, second], value),
            _ => {}
        }
    }
}

/// Sums that take no lock to find again.
#[derive(Default)]
pub struct RecentSums(Recent<1>);

impl RecentSums {
    #[inline(always)]
    pub fn add(&mut self, store: &Store, first: Game, second: Game) -> Result<Game> {
        self.recall(first, second).map_or_else(|| self.work_out(store, first, second), Ok)
    }

    /// `None` if it would take more than `steps`. The sum of two large canonical forms can be far
    /// beyond reach when their comparison is not.
    #[inline(always)]
    pub fn add_if_quick(
        &mut self,
        store: &Store,
        first: Game,
        second: Game,
        steps: u64,
    ) -> Result<Option<Game>> {
        match self.recall(first, second) {
            None => within(steps, || self.work_out(store, first, second)),
            sum => Ok(sum),
        }
    }

    #[inline(always)]
    pub fn subtract(&mut self, store: &Store, first: Game, second: Game) -> Result<Game> {
        if second == Game::ZERO {
            Ok(first)
        } else {
            self.add(store, first, store.negative(second)?)
        }
    }

    /// Only if it is at hand.
    #[inline(always)]
    pub fn recall(&self, first: Game, second: Game) -> Option<Game> {
        match (first, second) {
            (Game::ZERO, other) | (other, Game::ZERO) => Some(other),
            _ => self.0.get(key_of(first, second)),
        }
    }

    #[inline(never)]
    fn work_out(&mut self, store: &Store, first: Game, second: Game) -> Result<Game> {
        store.add(first, second).inspect(|&sum| self.0.insert(key_of(first, second), sum))
    }
}

#[inline(always)]
fn key_of(first: Game, second: Game) -> [u64; 1] {
    [u64::from(first.min(second).id()) << 32 | u64::from(first.max(second).id())]
}
