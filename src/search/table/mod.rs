//! What is known of positions, in a table that threads read without locks.
//!
//! A full table is replaced by a larger copy, or if there is no room, by the half of its entries
//! that have the larger first words. One that must give way is replaced by an empty one. A reader
//! goes on with the old one until it next adds an entry or catches up. An entry may be lost in the
//! change, which a cache can afford.

mod renewal;
mod slab;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use self::renewal::Renewal;
use self::slab::{EMPTY, Slab, read, unpack, write};
use crate::limits::{Budget, Cache, Evict, touch_pages};

const FIRST_SLOTS: usize = 1 << 8;
/// Slots are counted this many at a time, as threads share the count.
const RESERVATION: usize = 32;

struct Shared<const N: usize> {
    slab: Mutex<Arc<Slab>>,
    renewal: Mutex<Option<Arc<Renewal>>>,
    /// For the states of other widths.
    others: OnceLock<Cache<Box<[u64]>, [u32; N]>>,
}

impl<const N: usize> Shared<N> {
    fn current(&self) -> Arc<Slab> {
        self.slab.lock().clone()
    }

    fn replace(&self, next: Arc<Slab>) {
        std::mem::replace(&mut *self.slab.lock(), next).is_retired.store(true, Relaxed);
    }

    /// Returns once a full slab has been replaced.
    fn renew(&self, budget: &Budget, full: &Arc<Slab>) {
        let is_for_it = |renewal: &mut Arc<Renewal>| Arc::ptr_eq(&renewal.old, full);
        let mut under_way = self.renewal.lock();
        if full.is_retired.load(Relaxed) {
            return;
        }
        let renewal = under_way
            .take_if(is_for_it)
            .unwrap_or_else(|| Arc::new(Renewal::new(budget, full.clone())));
        *under_way = Some(renewal.clone());
        drop(under_way);
        let next = renewal.finish::<N>(budget);
        let mut under_way = self.renewal.lock();
        if under_way.take_if(is_for_it).is_some() && !full.is_retired.load(Relaxed) {
            self.replace(next);
        }
    }
}

impl<const N: usize> Evict for Shared<N> {
    fn evict(&self, _: usize) {
        self.replace(Slab::new(FIRST_SLOTS, self.current().slot_words()));
    }

    fn usage(&self) -> (usize, usize) {
        let slab = self.current();
        (slab.filled.load(Relaxed), slab.bytes())
    }

    fn holds_positions(&self) -> bool {
        true
    }
}

/// An entry is `N` words, of which the first is neither 0 nor the largest. Threads that write one
/// entry at once may mix their words, so each word must be true by itself.
pub struct PositionTable<const N: usize> {
    shared: Arc<Shared<N>>,
    width: usize,
}

impl<const N: usize> PositionTable<N> {
    /// It is fastest for states of `width` words.
    pub fn new(budget: &Budget, width: usize) -> Self {
        PositionTable::with_room(budget, width, 0)
    }

    /// Entries that come in the order of another table's slots would pile up in one that had to
    /// grow.
    pub fn with_room(budget: &Budget, width: usize, entries: usize) -> Self {
        let slab = Slab::new(FIRST_SLOTS.max(2 * entries), N + 2 * width);
        touch_pages(slab.words(0..slab.slots));
        let (renewal, others) = Default::default();
        let shared = Arc::new(Shared { slab: Mutex::new(slab), renewal, others });
        budget.register(Arc::downgrade(&shared) as _);
        PositionTable { shared, width }
    }

    /// Other threads may go on using the table meanwhile.
    pub fn each(&self, visit: &mut dyn FnMut(&[u64], &[u32])) {
        let (slab, mut state) = (self.shared.current(), Vec::new());
        for (_, slot) in slab.entries(0..slab.slots) {
            let entry = unpack::<N>(slot, &mut state);
            visit(&state, &entry);
        }
        self.shared.others.get().inspect(|others| others.each(|state, entry| visit(state, entry)));
    }

    pub fn count(&self) -> usize {
        self.shared.usage().0
    }

    pub fn reader(&self) -> Reader<N> {
        Reader {
            slab: self.shared.current(),
            shared: self.shared.clone(),
            width: self.width,
            reserved: 0,
        }
    }
}

/// One thread's way into a [`PositionTable`].
pub struct Reader<const N: usize> {
    shared: Arc<Shared<N>>,
    slab: Arc<Slab>,
    width: usize,
    /// Slots that it has counted as filled, and may yet fill.
    reserved: usize,
}

impl<const N: usize> Drop for Reader<N> {
    fn drop(&mut self) {
        self.slab.filled.fetch_sub(self.reserved, Relaxed);
    }
}

impl<const N: usize> Reader<N> {
    /// Brings a state's slot into the processor's cache.
    #[inline(always)]
    pub fn fetch(&self, state: &[u64]) {
        self.slab.fetch::<N>(state, self.width);
    }

    /// Moves to the table that has replaced this one, if there is one.
    #[inline(always)]
    pub fn catch_up(&mut self) {
        if self.slab.is_retired.load(Relaxed) {
            (self.slab, self.reserved) = (self.shared.current(), 0);
        }
    }

    #[inline(always)]
    pub fn get(&self, state: &[u64]) -> Option<[u32; N]> {
        if state.len() != self.width {
            return self.get_other(state);
        }
        let (slot, first) = self.slab.probe::<N>(state);
        (first != EMPTY).then(|| read(slot, first))
    }

    #[inline(never)]
    fn get_other(&self, state: &[u64]) -> Option<[u32; N]> {
        self.shared.others.get()?.get(state)
    }

    /// Adds an entry. If the state has one already, either may be kept.
    pub fn insert(&mut self, budget: &Budget, state: &[u64], entry: [u32; N]) {
        if state.len() != self.width {
            let others = self.shared.others.get_or_init(|| Cache::of_positions(budget));
            others.count_key_bytes(size_of_val(state));
            return others.insert(state.into(), entry);
        }
        // Counting first keeps a slot empty for every probe to end at, however many threads write.
        while self.reserved == 0 || self.slab.is_retired.load(Relaxed) {
            self.reserved = RESERVATION;
            if self.slab.is_retired.load(Relaxed)
                || self.slab.filled.fetch_add(RESERVATION, Relaxed) >= self.slab.slots / 10 * 7
            {
                self.renew(budget);
            }
        }
        self.reserved -= 1;
        self.slab.put(state, entry);
    }

    #[inline(always)]
    pub fn update(
        &mut self,
        budget: &Budget,
        state: &[u64],
        change: impl FnOnce(Option<[u32; N]>) -> [u32; N],
    ) {
        if state.len() != self.width {
            return self.insert(budget, state, change(self.get_other(state)));
        }
        match self.slab.probe::<N>(state) {
            (_, EMPTY) => self.insert(budget, state, change(None)),
            (slot, first) => write(slot, change(Some(read(slot, first)))),
        }
    }

    #[cold]
    fn renew(&mut self, budget: &Budget) {
        self.shared.renew(budget, &self.slab);
        (self.slab, self.reserved) = (self.shared.current(), 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn states_of_any_width_keep_their_entries_as_the_table_grows() {
        let budget = Budget::default();
        for width in 0..4 {
            let mut reader = PositionTable::<1>::new(&budget, width).reader();
            let state = |index: u32| vec![u64::from(index) << 29; 1 + index as usize % 3];
            (1..5000).for_each(|index| reader.insert(&budget, &state(index), [index]));
            assert!((1..5000).all(|index| reader.get(&state(index)) == Some([index])));
            assert_eq!(reader.get(&state(5000)), None);
        }
    }

    #[test]
    fn threads_that_grow_a_table_together_mix_up_no_entries() {
        const THREADS: usize = 4;
        const ENTRIES: u32 = 400_000;
        let budget = Budget::default();
        let table = PositionTable::<1>::new(&budget, 1);
        std::thread::scope(|scope| {
            for first in 1..=THREADS as u32 {
                let (mut reader, budget) = (table.reader(), &budget);
                scope.spawn(move || {
                    for index in (first..=ENTRIES).step_by(THREADS) {
                        reader.insert(budget, &[index.into()], [index]);
                    }
                });
            }
        });
        let mut kept = 0;
        table.each(&mut |state, entry| {
            assert_eq!(state[0], u64::from(entry[0]));
            kept += 1;
        });
        assert!(kept > ENTRIES - ENTRIES / 100, "only {kept} were kept");
    }
}
