//! The values of positions that are a few words each, in a table that threads read without locks.
//!
//! A full table is replaced by a larger copy, and one that must give way by an empty one. A reader goes on
//! with the old one until it next writes. An entry may be lost in the change, which a cache can afford.

use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};

use parking_lot::Mutex;

use super::bits::Bits;
use crate::game::Game;
use crate::limits::{Budget, Cache, Shed, hash_of};

const FIRST_SLOTS: usize = 1 << 8;
const EMPTY: u32 = 0;
const BEING_WRITTEN: u32 = u32::MAX;

/// A position as sets of bits.
pub trait Key: Clone + Eq + Hash + Send + Sync + 'static {
    /// How many 32-bit words it takes, which is even, or 0 if there is no bound.
    const WORDS: usize;

    fn word(&self, index: usize) -> u32;
}

impl<B: Bits, const K: usize> Key for [B; K] {
    const WORDS: usize = K * B::WIDTH / 32;

    #[inline(always)]
    fn word(&self, index: usize) -> u32 {
        let words = (B::WIDTH / 32).max(1);
        self[index / words].down(index % words * 32).low_word() as u32
    }
}

/// Slots of a value and then a key, probed in turn. A slot's key is written before its value is released.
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
    fn new(slots: usize, key_words: usize) -> Arc<Slab> {
        let words = bytemuck::zeroed_slice_box(slots * (key_words + 1));
        Arc::new(Slab { words, slots, is_retired: false.into(), filled: Counter(0.into()) })
    }

    #[inline(always)]
    fn first_slot<K: Key>(&self, word: impl Fn(usize) -> u32) -> usize {
        let pair = |index: usize| u64::from(word(2 * index)) | u64::from(word(2 * index + 1)) << 32;
        let mix = |hash: u64, pair: u64| {
            let product = u128::from(hash ^ pair) * 0x9E37_79B9_7F4A_7C15;
            product as u64 ^ (product >> 64) as u64
        };
        let hash =
            (0..K::WORDS / 2).map(pair).fold(0x243F_6A88_85A3_08D3, mix).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        ((u128::from(hash) * self.slots as u128) >> 64) as usize
    }

    /// The key's slot if it is there, and otherwise the first empty one on its way.
    #[inline(always)]
    fn probe<K: Key>(&self, word: impl Fn(usize) -> u32) -> (&[AtomicU32], u32) {
        let mut index = self.first_slot::<K>(&word);
        loop {
            let slot = &self.words[index * (K::WORDS + 1)..][..K::WORDS + 1];
            let value = slot[0].load(Acquire);
            let difference =
                (0..K::WORDS).fold(0, |all, index| all | (slot[index + 1].load(Relaxed) ^ word(index)));
            if (value == EMPTY) | ((difference == 0) & (value != BEING_WRITTEN)) {
                return (slot, value);
            }
            index = if index + 1 == self.slots { 0 } else { index + 1 };
        }
    }

    #[inline(always)]
    fn put<K: Key>(&self, word: impl Fn(usize) -> u32, value: u32) {
        let (slot, _) = self.probe::<K>(&word);
        if slot[0].compare_exchange(EMPTY, BEING_WRITTEN, Relaxed, Relaxed).is_ok() {
            (0..K::WORDS).for_each(|index| slot[index + 1].store(word(index), Relaxed));
            slot[0].store(value, Release);
        }
    }
}

struct Current {
    slab: Mutex<Arc<Slab>>,
    key_words: usize,
}

impl Shed for Current {
    fn shed(&self, _: usize) {
        std::mem::replace(&mut *self.slab.lock(), Slab::new(FIRST_SLOTS, self.key_words))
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

pub struct Memo<K> {
    current: Arc<Current>,
    /// For keys of no fixed size.
    wide: Option<Cache<K, Game>>,
}

impl<K: Key> Memo<K> {
    pub fn new(budget: &Budget) -> Memo<K> {
        let current =
            Arc::new(Current { slab: Mutex::new(Slab::new(FIRST_SLOTS, K::WORDS)), key_words: K::WORDS });
        budget.register(Arc::downgrade(&current) as _);
        Memo { current, wide: (K::WORDS == 0).then(|| Cache::new(budget, "positions")) }
    }

    pub fn reader(&self) -> Reader<'_, K> {
        Reader { memo: self, slab: self.current.slab.lock().clone() }
    }
}

/// One thread's way into a [`Memo`].
pub struct Reader<'a, K> {
    memo: &'a Memo<K>,
    slab: Arc<Slab>,
}

impl<K: Key> Reader<'_, K> {
    /// Brings a key's slot into the processor's cache.
    #[inline(always)]
    pub fn fetch(&self, key: &K) {
        let start = self.slab.first_slot::<K>(|index| key.word(index)) * (K::WORDS + 1);
        for word in [start, start + 2 * K::WORDS + 1] {
            std::hint::black_box(self.slab.words.get(word).map(|word| word.load(Relaxed)));
        }
    }

    #[inline(always)]
    pub fn get(&self, key: &K) -> Option<Game> {
        if K::WORDS == 0 {
            return self.memo.wide.as_ref()?.get(key);
        }
        Game::from_id(self.slab.probe::<K>(|index| key.word(index)).1)
    }

    pub fn insert(&mut self, budget: &Budget, key: K, value: Game) {
        if let Some(wide) = &self.memo.wide {
            return wide.insert(key, value);
        }
        // Counting first keeps a slot empty for every probe to end at, however many threads write.
        while self.slab.is_retired.load(Relaxed)
            || self.slab.filled.0.fetch_add(1, Relaxed) >= self.slab.slots / 10 * 7
        {
            self.renew(budget);
        }
        self.slab.put::<K>(|index| key.word(index), value.id());
    }

    #[cold]
    fn renew(&mut self, budget: &Budget) {
        let mut current = self.memo.current.slab.lock();
        if Arc::ptr_eq(&current, &self.slab) {
            let bytes = size_of_val(&*current.words);
            // With no room to grow, it keeps half of its entries.
            let (growth, one_in) = if bytes < 1 << 20 {
                (4, 1)
            } else if budget.has_room(2 * bytes) {
                (2, 1)
            } else {
                (1, 2)
            };
            let (next, mut filled) = (Slab::new(growth * current.slots, K::WORDS), 0);
            for slot in current.words.chunks_exact(K::WORDS + 1).step_by(one_in) {
                let value = slot[0].load(Acquire);
                if value != EMPTY && value != BEING_WRITTEN {
                    next.put::<K>(|index| slot[index + 1].load(Relaxed), value);
                    filled += 1;
                }
            }
            next.filled.0.store(filled, Relaxed);
            std::mem::replace(&mut *current, next).is_retired.store(true, Relaxed);
        }
        self.slab = current.clone();
    }
}

/// One thread's latest entries, few enough to stay near the processor. It grows as it is used.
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
        Game::from_id(std::hint::select_unpredictable(kept == key, *id, EMPTY))
    }

    #[inline(always)]
    pub fn insert(&mut self, key: K, value: Game) {
        self.written += 1;
        if self.written > self.slots.len() / 2 && self.slots.len() < Self::MOST_SLOTS {
            self.slots = vec![(key.clone(), EMPTY); (8 * self.slots.len()).max(32)];
        }
        let place = self.place(&key);
        self.slots[place] = (key, value.id());
    }
}
