//! Memo tables that threads share, and that give way when memory runs short.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crossbeam_utils::CachePadded;
use foldhash::fast::FixedState;
use hashbrown::HashTable;
use parking_lot::Mutex;

use super::budget::{Budget, Evict};
use super::stack::with_stack;
use crate::error::Result;

/// A hash that is the same in every run.
#[inline]
pub fn hash_of<T: Hash + ?Sized>(key: &T) -> u64 {
    FixedState::default().hash_one(key)
}

/// A table that threads write to is in this many pieces, each with its own lock.
pub(super) const SHARDS: usize = 64;

/// By bits of the hash that the piece itself does not use.
#[inline(always)]
pub(super) fn shard_of(hash: u64) -> usize {
    (hash >> 50) as usize % SHARDS
}

type Shard<K, V> = CachePadded<Mutex<HashTable<(K, V)>>>;

struct Entries<K, V> {
    shards: [Shard<K, V>; SHARDS],
    holds_positions: bool,
    /// About how many bytes the keys hold elsewhere.
    key_bytes: AtomicUsize,
}

impl<K: Send, V: Send> Evict for Entries<K, V> {
    fn evict(&self, half: usize) {
        for shard in self.shards.iter().skip(half).step_by(2) {
            let dropped = std::mem::take(&mut *shard.lock());
            drop(dropped);
        }
        self.key_bytes.store(self.key_bytes.load(Relaxed) / 2, Relaxed);
    }

    fn usage(&self) -> (usize, usize) {
        self.shards.iter().fold((0, self.key_bytes.load(Relaxed)), |(entries, bytes), shard| {
            let table = shard.lock();
            (entries + table.len(), bytes + table.allocation_size())
        })
    }

    fn holds_positions(&self) -> bool {
        self.holds_positions
    }
}

/// A map of results that could be computed again. Any entry may vanish at any time.
pub struct Cache<K, V>(Arc<Entries<K, V>>);

impl<K: Hash + Eq + Send + 'static, V: Clone + Send + 'static> Cache<K, V> {
    pub fn new(budget: &Budget) -> Self {
        Cache::registered(budget, false)
    }

    /// One that `memory_use` counts.
    pub fn of_positions(budget: &Budget) -> Self {
        Cache::registered(budget, true)
    }

    fn registered(budget: &Budget, holds_positions: bool) -> Self {
        let shards = std::array::from_fn(|_| Shard::default());
        let entries = Arc::new(Entries { shards, holds_positions, key_bytes: 0.into() });
        budget.register(Arc::downgrade(&entries) as _);
        Cache(entries)
    }

    #[inline]
    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        let hash = hash_of(key);
        let table = self.0.shards[shard_of(hash)].lock();
        table.find(hash, |entry| entry.0.borrow() == key).map(|entry| entry.1.clone())
    }

    #[inline]
    pub fn insert(&self, key: K, value: V) {
        let hash = hash_of(&key);
        let mut table = self.0.shards[shard_of(hash)].lock();
        table.entry(hash, |entry| entry.0 == key, |entry| hash_of(&entry.0)).insert((key, value));
    }

    /// One shard is locked at a time.
    pub fn each(&self, mut visit: impl FnMut(&K, &V)) {
        for shard in &self.0.shards {
            shard.lock().iter().for_each(|(key, value)| visit(key, value));
        }
    }

    pub fn count_key_bytes(&self, bytes: usize) {
        self.0.key_bytes.fetch_add(bytes, Relaxed);
    }

    /// The entry for `key`, computed with no lock held if it is missing.
    #[inline]
    pub fn get_or(&self, key: K, compute: impl FnOnce() -> Result<V>) -> Result<V> {
        if let Some(value) = self.get(&key) {
            return Ok(value);
        }
        let value = with_stack(compute)?;
        self.insert(key, value.clone());
        Ok(value)
    }
}

/// A hash that is the same in every run and on every machine.
pub fn digest(words: impl IntoIterator<Item = u64>) -> u64 {
    let bytes: Vec<u8> = words.into_iter().flat_map(u64::to_le_bytes).collect();
    digest_of_bytes(&bytes)
}

pub fn digest_of_bytes(bytes: &[u8]) -> u64 {
    twox_hash::XxHash64::oneshot(0, bytes)
}
