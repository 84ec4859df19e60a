//! Copying a full slab into its successor. Every thread that finds it full lends a hand.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::RwLock;

use super::slab::{Slab, unpack};
use crate::limits::{Budget, touch_pages};

const SLOTS_IN_A_PIECE: usize = 1 << 15;

pub struct Renewal {
    pub old: Arc<Slab>,
    new: Arc<Slab>,
    least_kept: u64,
    /// The first slot that no thread has taken on.
    next_slot: AtomicUsize,
    /// Shared by the threads that are copying.
    copying: RwLock<()>,
}

impl Renewal {
    /// Into a larger slab, or if there is no room for that, one with the worthier half of the
    /// entries.
    pub fn new(budget: &Budget, old: Arc<Slab>) -> Renewal {
        // A doubled table must have room to be copied in its turn.
        let (growth, least_kept) = match old.bytes() {
            ..0x10_0000 => (4, 0),
            bytes if budget.has_spare_room(3 * bytes) => (2, 0),
            _ => (1, old.median_worth()),
        };
        let new = Slab::new(growth * old.slots, old.slot_words());
        Renewal { old, new, least_kept, next_slot: 0.into(), copying: RwLock::default() }
    }

    /// The new slab, once all threads have copied their pieces.
    pub fn finish<const N: usize>(&self, budget: &Budget) -> Arc<Slab> {
        let copying = self.copying.read();
        // Copying gigabytes takes seconds, and a run that must stop needs none of it.
        while let start = self.next_slot.fetch_add(SLOTS_IN_A_PIECE, Relaxed)
            && start < self.old.slots
            && !budget.is_abandoned()
        {
            self.copy::<N>(start, self.old.slots.min(start + SLOTS_IN_A_PIECE));
        }
        drop(copying);
        drop(self.copying.write());
        self.new.clone()
    }

    /// Slots are in order of hash, so a piece lands in the same part of the new slab.
    fn copy<const N: usize>(&self, start: usize, end: usize) {
        let growth = self.new.slots / self.old.slots;
        touch_pages(self.new.words(growth * start..growth * end));
        let kept = self.old.entries(start..end).filter(|entry| entry.0 >= self.least_kept);
        let (mut filled, mut state) = (0, Vec::new());
        for (_, slot) in kept.take(growth * (end - start) / 2) {
            let entry = unpack::<N>(slot, &mut state);
            self.new.put(&state, entry);
            filled += 1;
        }
        self.new.filled.fetch_add(filled, Relaxed);
    }
}
