//! Numbers filed under short keys, which threads look up without writing to anything they share.
//!
//! Even a lock that no one waits for is slow, once another core has had its cache line.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use arc_swap::ArcSwap;
use crossbeam_utils::CachePadded;
use parking_lot::Mutex;
use prefetch_index::prefetch_index;

use super::budget::Evict;
use super::cache::{SHARDS, hash_of, shard_of};

const FIRST_SLOTS: usize = 16;

/// A key is `K` words, and several numbers may share it. No number is `u32::MAX`.
pub struct Index<const K: usize> {
    shards: [ArcSwap<Slots<K>>; SHARDS],
    /// How many numbers each shard holds. Only the thread that has locked this writes to the shard.
    counts: Box<[CachePadded<Mutex<usize>>]>,
}

/// A power of two of them, probed in turn. At least one is empty.
struct Slots<const K: usize>(Box<[Slot<K>]>);

struct Slot<const K: usize> {
    key: [AtomicU32; K],
    /// 0 while it is empty. It is released after the key is written.
    number_plus_one: AtomicU32,
}

impl<const K: usize> Slot<K> {
    #[inline(always)]
    fn read(&self) -> Option<([u32; K], u32)> {
        let number = self.number_plus_one.load(Acquire).checked_sub(1)?;
        Some((std::array::from_fn(|place| self.key[place].load(Relaxed)), number))
    }

    #[inline(always)]
    fn write(&self, key: [u32; K], number: u32) {
        self.key.iter().zip(key).for_each(|(word, value)| word.store(value, Relaxed));
        self.number_plus_one.store(number + 1, Release);
    }
}

#[inline(always)]
fn hash_of_key<const K: usize>(key: [u32; K]) -> u64 {
    hash_of(&key.into_iter().fold(0_u64, |joined, word| joined.rotate_left(32) ^ u64::from(word)))
}

impl<const K: usize> Slots<K> {
    fn empty(count: usize) -> Self {
        let slot =
            |_| Slot { key: [const { AtomicU32::new(0) }; K], number_plus_one: AtomicU32::new(0) };
        Slots((0..count).map(slot).collect())
    }

    /// The number, or else the empty slot where it belongs.
    #[inline(always)]
    fn probe(
        &self,
        hash: u64,
        key: [u32; K],
        is_it: impl Fn(u32) -> bool,
    ) -> Result<u32, &Slot<K>> {
        let mut place = hash as usize;
        loop {
            let slot = &self.0[place & (self.0.len() - 1)];
            match slot.read() {
                None => return Err(slot),
                Some((kept, number)) if kept == key && is_it(number) => return Ok(number),
                Some(_) => place = place.wrapping_add(1),
            }
        }
    }

    #[cold]
    fn doubled(&self) -> Self {
        let larger = Slots::empty(FIRST_SLOTS.max(2 * self.0.len()));
        for (key, number) in self.0.iter().filter_map(Slot::read) {
            if let Err(slot) = larger.probe(hash_of_key(key), key, |_| false) {
                slot.write(key, number);
            }
        }
        larger
    }
}

impl<const K: usize> Default for Index<K> {
    fn default() -> Self {
        let empty = Arc::new(Slots::empty(1));
        Index {
            shards: std::array::from_fn(|_| ArcSwap::new(empty.clone())),
            counts: (0..SHARDS).map(|_| CachePadded::default()).collect(),
        }
    }
}

impl<const K: usize> Index<K> {
    /// Brings a key's slot into the processor's cache.
    #[inline(always)]
    pub fn fetch(&self, key: [u32; K]) {
        let hash = hash_of_key(key);
        let slots = self.shards[shard_of(hash)].load();
        prefetch_index(&*slots.0, hash as usize & (slots.0.len() - 1));
    }

    /// The number under `key` that `is_it` accepts.
    #[inline(always)]
    pub fn find(&self, key: [u32; K], is_it: impl Fn(u32) -> bool) -> Option<u32> {
        let hash = hash_of_key(key);
        self.shards[shard_of(hash)].load().probe(hash, key, is_it).ok()
    }

    /// As [`Index::find`], but a missing number is made from `item`, by one thread only.
    #[inline]
    pub fn find_or_add<T>(
        &self,
        key: [u32; K],
        item: T,
        is_it: impl Fn(&T, u32) -> bool,
        make: impl FnOnce(T) -> u32,
    ) -> u32 {
        let hash = hash_of_key(key);
        let (shard, mut count) = (&self.shards[shard_of(hash)], self.counts[shard_of(hash)].lock());
        let mut slots = shard.load();
        if *count >= slots.0.len() / 4 * 3 {
            shard.store(Arc::new(slots.doubled()));
            slots = shard.load();
        }
        slots.probe(hash, key, |number| is_it(&item, number)).unwrap_or_else(|slot| {
            let number = make(item);
            slot.write(key, number);
            *count += 1;
            number
        })
    }
}

/// It gives way only if it is registered with a budget.
impl<const K: usize> Evict for Index<K> {
    fn evict(&self, half: usize) {
        for (shard, count) in self.shards.iter().zip(&self.counts).skip(half).step_by(2) {
            let mut count = count.lock();
            shard.store(Arc::new(Slots::empty(1)));
            *count = 0;
        }
    }

    fn usage(&self) -> (usize, usize) {
        let entries = self.counts.iter().map(|count| *count.lock()).sum();
        (entries, self.shards.iter().map(|shard| size_of_val(&*shard.load().0)).sum())
    }

    fn holds_positions(&self) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eviction_forgets_half_and_changes_no_number() {
        let index = Index::<2>::default();
        let key = |number: u32| [number % 7, number / 7];
        for number in 0..10_000 {
            index.find_or_add(key(number), number, |_, _| true, |number| number);
        }
        assert!((0..10_000).all(|number| index.find(key(number), |_| true) == Some(number)));
        index.evict(0);
        let kept: Vec<(u32, u32)> = (0..10_000)
            .filter_map(|number| Some((number, index.find(key(number), |_| true)?)))
            .collect();
        assert!((4000..6000).contains(&kept.len()) && kept.iter().all(|pair| pair.0 == pair.1));
        assert_eq!(index.usage().0, kept.len());
    }

    #[test]
    fn numbers_that_share_a_key_stay_apart() {
        let index = Index::<1>::default();
        for number in (0..100).chain(0..100) {
            index.find_or_add([5], number, |&wanted, kept| wanted == kept, |number| number);
        }
        assert_eq!(index.usage().0, 100);
        assert_eq!(index.find([5], |number| number == 99), Some(99));
        assert_eq!(index.find([5], |number| number == 100), None);
    }
}
