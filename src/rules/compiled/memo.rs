//! What is known of positions that are a few words each, in a table that threads read without locks.
//!
//! A full table is replaced by a larger copy, or if there is no room, by the half of its entries that have the
//! larger first words. One that must give way is replaced by an empty one. A reader goes on with the old one
//! until it next adds an entry or catches up. An entry may be lost in the change, which a cache can afford.

use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};

use parking_lot::Mutex;
use prefetch_index::prefetch_index;

use crate::limits::{Budget, Cache, Shed};
use crate::rules::bits::Bits;

const FIRST_SLOTS: usize = 1 << 8;
const WORDS_IN_A_LINE: usize = 16;
const WORDS_IN_A_PAGE: usize = 1024;
/// Slots are counted this many at a time, as threads share the count.
const RESERVATION: usize = 32;
const EMPTY: u32 = 0;
const BEING_WRITTEN: u32 = u32::MAX;

/// A position as sets of bits.
pub trait Key: Clone + Eq + Hash + Send + Sync + 'static {
    /// How many 32-bit words it takes, which is even, or 0 if there is no bound.
    const WORDS: usize;

    fn word(&self, index: usize) -> u32;

    /// The bits in which two positions differ, which stand for the move between them.
    fn difference(&self, other: &Self) -> Self;

    /// On a board of many words, even one option takes long and much memory.
    #[inline(always)]
    fn poll_if_wide(budget: &Budget) {
        if Self::WORDS == 0 {
            budget.poll();
        }
    }
}

impl<B: Bits, const K: usize> Key for [B; K] {
    const WORDS: usize = K * B::WIDTH / 32;

    #[inline(always)]
    fn word(&self, index: usize) -> u32 {
        let words = (B::WIDTH / 32).max(1);
        self[index / words].down(index % words * 32).low_word() as u32
    }

    #[inline(always)]
    fn difference(&self, other: &Self) -> Self {
        std::array::from_fn(|k| self[k].xor(&other[k]))
    }
}

/// Slots of an entry and then a key, probed in turn. A slot's first word is released after the rest are written.
struct Slab {
    words: Box<[AtomicU32]>,
    slots: usize,
    is_retired: AtomicBool,
    filled: Counter,
}

/// On its own cache line, as it alone changes often.
#[repr(align(64))]
struct Counter(AtomicUsize);

impl Slab {
    fn new(slots: usize, slot_words: usize) -> Arc<Slab> {
        let words: Box<[AtomicU32]> = bytemuck::zeroed_slice_box(slots * slot_words);
        // A page that is read before it is written faults twice, and the second time stops every thread.
        words.iter().step_by(WORDS_IN_A_PAGE).for_each(|word| word.store(EMPTY, Relaxed));
        Arc::new(Slab { words, slots, is_retired: false.into(), filled: Counter(0.into()) })
    }

    /// The slots in use, each with its worth: its first word, and a scramble of its place to break ties.
    fn entries(&self, slot_words: usize) -> impl Iterator<Item = (u64, &[AtomicU32])> {
        self.words.chunks_exact(slot_words).enumerate().filter_map(|(place, slot)| {
            let first =
                Some(slot[0].load(Acquire)).filter(|&first| first != EMPTY && first != BEING_WRITTEN)?;
            Some((u64::from(first) << 32 | u64::from((place as u32).wrapping_mul(0x9E37_79B9)), slot))
        })
    }

    fn median_worth(&self, slot_words: usize) -> u64 {
        let mut sample: Vec<u64> = self.entries(slot_words).take(1 << 12).map(|entry| entry.0).collect();
        sample.sort_unstable();
        sample.get(sample.len() / 2).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn first_slot<K: Key>(&self, key: impl Fn(usize) -> u32) -> usize {
        let pair = |index: usize| u64::from(key(2 * index)) | u64::from(key(2 * index + 1)) << 32;
        let mix = |hash: u64, pair: u64| {
            let product = u128::from(hash ^ pair) * 0x9E37_79B9_7F4A_7C15;
            product as u64 ^ (product >> 64) as u64
        };
        let hash =
            (0..K::WORDS / 2).map(pair).fold(0x243F_6A88_85A3_08D3, mix).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        ((u128::from(hash) * self.slots as u128) >> 64) as usize
    }

    /// The key's slot if it is there, and otherwise the first empty one on its way; and that slot's first word.
    #[inline(always)]
    fn probe<K: Key, const N: usize>(&self, key: impl Fn(usize) -> u32) -> (&[AtomicU32], u32) {
        let mut index = self.first_slot::<K>(&key);
        loop {
            let slot = &self.words[index * (N + K::WORDS)..][..N + K::WORDS];
            let first = slot[0].load(Acquire);
            let difference =
                (0..K::WORDS).fold(0, |all, index| all | (slot[N + index].load(Relaxed) ^ key(index)));
            if (first == EMPTY) | ((difference == 0) & (first != BEING_WRITTEN)) {
                return (slot, first);
            }
            index = if index + 1 == self.slots { 0 } else { index + 1 };
        }
    }

    /// Writes an entry, unless another thread has just taken its slot.
    #[inline(always)]
    fn put<K: Key, const N: usize>(&self, key: impl Fn(usize) -> u32, entry: [u32; N]) {
        let (slot, _) = self.probe::<K, N>(&key);
        if slot[0].compare_exchange(EMPTY, BEING_WRITTEN, Relaxed, Relaxed).is_ok() {
            (0..K::WORDS).for_each(|index| slot[N + index].store(key(index), Relaxed));
            write(slot, entry);
        }
    }
}

#[inline(always)]
fn read<const N: usize>(slot: &[AtomicU32], first: u32) -> [u32; N] {
    std::array::from_fn(|index| if index == 0 { first } else { slot[index].load(Acquire) })
}

#[inline(always)]
fn write<const N: usize>(slot: &[AtomicU32], entry: [u32; N]) {
    (0..N).rev().for_each(|index| slot[index].store(entry[index], Release));
}

struct Current {
    slab: Mutex<Arc<Slab>>,
    slot_words: usize,
}

impl Shed for Current {
    fn shed(&self, _: usize) {
        std::mem::replace(&mut *self.slab.lock(), Slab::new(FIRST_SLOTS, self.slot_words))
            .is_retired
            .store(true, Relaxed);
    }

    fn usage(&self) -> (usize, usize) {
        let slab = self.slab.lock();
        (slab.filled.0.load(Relaxed), size_of_val(&*slab.words))
    }

    fn content(&self) -> &'static str {
        "positions"
    }
}

/// An entry is `N` words, of which the first is neither 0 nor the largest. Threads that write one entry at
/// once may mix their words, so each word must be true by itself.
pub struct Memo<K, const N: usize> {
    current: Arc<Current>,
    /// For keys of no fixed size.
    wide: Option<Cache<K, [u32; N]>>,
}

impl<K: Key, const N: usize> Memo<K, N> {
    pub fn new(budget: &Budget) -> Self {
        let slot_words = N + K::WORDS;
        let current = Arc::new(Current { slab: Mutex::new(Slab::new(FIRST_SLOTS, slot_words)), slot_words });
        budget.register(Arc::downgrade(&current) as _);
        Memo { current, wide: (K::WORDS == 0).then(|| Cache::new(budget, "positions")) }
    }

    pub fn reader(&self) -> Reader<'_, K, N> {
        Reader { memo: self, slab: self.current.slab.lock().clone(), reserved: 0 }
    }
}

/// One thread's way into a [`Memo`].
pub struct Reader<'a, K, const N: usize> {
    memo: &'a Memo<K, N>,
    slab: Arc<Slab>,
    /// Slots that it has counted as filled, and may yet fill.
    reserved: usize,
}

impl<K, const N: usize> Drop for Reader<'_, K, N> {
    fn drop(&mut self) {
        self.slab.filled.0.fetch_sub(self.reserved, Relaxed);
    }
}

impl<K: Key, const N: usize> Reader<'_, K, N> {
    /// Brings a key's slot into the processor's cache.
    #[inline(always)]
    pub fn fetch(&self, key: &K) {
        let start = self.slab.first_slot::<K>(|index| key.word(index)) * (N + K::WORDS);
        (0..2).for_each(|line| prefetch_index(&*self.slab.words, start + line * WORDS_IN_A_LINE));
    }

    /// Moves to the table that has replaced this one, if there is one.
    #[inline(always)]
    pub fn catch_up(&mut self) {
        if self.slab.is_retired.load(Relaxed) {
            (self.slab, self.reserved) = (self.memo.current.slab.lock().clone(), 0);
        }
    }

    #[inline(always)]
    pub fn get(&self, key: &K) -> Option<[u32; N]> {
        if K::WORDS == 0 {
            return self.memo.wide.as_ref()?.get(key);
        }
        let (slot, first) = self.slab.probe::<K, N>(|index| key.word(index));
        (first != EMPTY).then(|| read(slot, first))
    }

    /// Adds an entry. If the key has one already, either may be kept.
    pub fn insert(&mut self, budget: &Budget, key: &K, entry: [u32; N]) {
        if let Some(wide) = &self.memo.wide {
            return wide.insert(key.clone(), entry);
        }
        // Counting first keeps a slot empty for every probe to end at, however many threads write.
        while self.reserved == 0 || self.slab.is_retired.load(Relaxed) {
            self.reserved = RESERVATION;
            if self.slab.is_retired.load(Relaxed)
                || self.slab.filled.0.fetch_add(RESERVATION, Relaxed) >= self.slab.slots / 10 * 7
            {
                self.renew(budget);
            }
        }
        self.reserved -= 1;
        self.slab.put::<K, N>(|index| key.word(index), entry);
    }

    #[inline(always)]
    pub fn update(&mut self, budget: &Budget, key: &K, change: impl FnOnce(Option<[u32; N]>) -> [u32; N]) {
        if K::WORDS == 0 {
            return self.insert(budget, key, change(self.get(key)));
        }
        match self.slab.probe::<K, N>(|index| key.word(index)) {
            (_, EMPTY) => self.insert(budget, key, change(None)),
            (slot, first) => write(slot, change(Some(read(slot, first)))),
        }
    }

    #[cold]
    fn renew(&mut self, budget: &Budget) {
        let mut current = self.memo.current.slab.lock();
        if Arc::ptr_eq(&current, &self.slab) {
            let bytes = size_of_val(&*current.words);
            // A doubled table must have room to be copied in its turn.
            let (growth, least_kept) = match bytes {
                ..0x10_0000 => (4, 0),
                _ if budget.has_spare_room(3 * bytes) => (2, 0),
                _ => (1, current.median_worth(N + K::WORDS)),
            };
            let (next, mut filled) = (Slab::new(growth * current.slots, N + K::WORDS), 0);
            for (worth, slot) in current.entries(N + K::WORDS) {
                if worth >= least_kept && filled < next.slots / 2 {
                    next.put::<K, N>(
                        |index| slot[N + index].load(Relaxed),
                        read(slot, slot[0].load(Acquire)),
                    );
                    filled += 1;
                }
            }
            next.filled.0.store(filled, Relaxed);
            std::mem::replace(&mut *current, next).is_retired.store(true, Relaxed);
        }
        (self.slab, self.reserved) = (current.clone(), 0);
    }
}
