//! Small tables of one thread's latest values.

use super::memo::Key;
use crate::game::{Game, Store};
use crate::limits::hash_of;

/// Few enough entries to stay near the processor. It grows as it is used.
pub struct Recent<K> {
    /// Keys with the ids of their values, or 0.
    slots: Vec<(K, u32)>,
    written: usize,
}

impl<K> Default for Recent<K> {
    fn default() -> Self {
        Recent { slots: Vec::new(), written: 0 }
    }
}

impl<K: Key> Recent<K> {
    const MOST_SLOTS: usize = if K::WORDS == 0 { 1 << 11 } else { 1 << 17 };

    #[inline(always)]
    fn place(&self, key: &K) -> usize {
        hash_of(key) as usize & self.slots.len().wrapping_sub(1)
    }

    #[inline(always)]
    pub fn get(&self, key: &K) -> Option<Game> {
        let (kept, id) = self.slots.get(self.place(key))?;
        Game::from_id(std::hint::select_unpredictable(kept == key, *id, 0))
    }

    #[inline(always)]
    pub fn insert(&mut self, key: K, value: Game) {
        self.written += 1;
        if self.written > self.slots.len() / 2 && self.slots.len() < Self::MOST_SLOTS {
            self.slots = vec![(key.clone(), 0); (8 * self.slots.len()).max(32)];
        }
        let place = self.place(&key);
        self.slots[place] = (key, value.id());
    }
}

/// Sums that take no lock to find again.
#[derive(Default)]
pub struct RecentSums(Recent<[u32; 2]>);

impl RecentSums {
    #[inline(always)]
    pub fn add(&mut self, store: &Store, first: Game, second: Game) -> Game {
        let (older, newer) = (first.min(second), first.max(second));
        if older == Game::ZERO { newer } else { self.add_nonzero(store, older, newer) }
    }

    #[inline(always)]
    pub fn subtract(&mut self, store: &Store, first: Game, second: Game) -> Game {
        if second == Game::ZERO { first } else { self.add(store, first, store.negative(second)) }
    }

    fn add_nonzero(&mut self, store: &Store, first: Game, second: Game) -> Game {
        let key = [first.id(), second.id()];
        self.0.get(&key).unwrap_or_else(|| {
            let sum = store.add(first, second);
            self.0.insert(key, sum);
            sum
        })
    }
}
