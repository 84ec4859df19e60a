//! A lossy table of recent comparisons, read and written without locks.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use prefetch_index::prefetch_index;

use super::id::{GOLDEN_RATIO, Game};
use crate::limits::{Budget, prefer_large_pages, steps_spent};

/// The base-2 logarithms of the table's sizes, as the store grows.
const SIZES: [u32; 6] = [12, 15, 17, 19, 21, 23];
const SAMPLED: u64 = 256;
const WORDS_IN_A_PAGE: usize = 512;

/// An entry is a bijective hash of the pair, with the answer in place of the top bit, which the
/// slot implies. So an entry names its pair exactly, and a hit is never wrong.
#[derive(Default)]
pub struct Comparisons {
    tables: [OnceLock<Box<[AtomicU64]>>; SIZES.len()],
    current: AtomicUsize,
    /// The misses since the table last grew for them.
    misses: AtomicUsize,
}

pub struct Slot<'a> {
    word: &'a AtomicU64,
    tag: u64,
}

#[cold]
fn empty_table(log_size: u32) -> Box<[AtomicU64]> {
    let table: Box<[AtomicU64]> = bytemuck::zeroed_slice_box(1 << log_size);
    prefer_large_pages(&table);
    // A page that is read before it is written faults twice, and the second time stops every thread.
    table.iter().step_by(WORDS_IN_A_PAGE).for_each(|word| word.store(0, Relaxed));
    table
}

impl Comparisons {
    #[inline(always)]
    pub fn slot(&self, low: Game, high: Game) -> Slot<'_> {
        let current = self.current.load(Relaxed);
        let table = self.tables[current].get_or_init(|| empty_table(SIZES[current]));
        let hash = (u64::from(low.0) << 32 | u64::from(high.0)).wrapping_mul(GOLDEN_RATIO);
        Slot { word: &table[(hash >> (64 - SIZES[current])) as usize], tag: hash << 1 }
    }

    /// A few values can make many pairs, so misses make the table grow too. Only a sample of them
    /// is counted, as threads share the count.
    #[inline(always)]
    pub fn note_miss(&self, budget: &Budget) {
        if steps_spent().is_multiple_of(SAMPLED) {
            self.count_misses(budget);
        }
    }

    #[cold]
    fn count_misses(&self, budget: &Budget) {
        let slots = 1 << SIZES[self.current.load(Relaxed)];
        if self.misses.fetch_add(SAMPLED as usize, Relaxed) > 4 * slots {
            self.misses.store(0, Relaxed);
            if budget.has_spare_room(8 * slots * size_of::<AtomicU64>()) {
                self.grow_for(slots);
            }
        }
    }

    /// Keeps at least a few slots for each of `values` values.
    #[inline]
    pub fn grow_for(&self, values: usize) {
        let current = self.current.load(Relaxed);
        if current + 1 < SIZES.len() && values > 1 << (SIZES[current] - 2) {
            self.current.store(current + 1, Relaxed);
        }
    }
}

impl Slot<'_> {
    /// Brings it into the processor's cache.
    #[inline(always)]
    pub fn fetch(&self) {
        prefetch_index(std::slice::from_ref(self.word), 0);
    }

    #[inline(always)]
    pub fn get(&self) -> Option<bool> {
        let difference = self.word.load(Relaxed) ^ self.tag;
        (difference <= 1).then_some(difference == 1)
    }

    #[inline(always)]
    pub fn set(&self, answer: bool) {
        self.word.store(self.tag | u64::from(answer), Relaxed);
    }
}
