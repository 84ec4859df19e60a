//! Memo tables that threads share, and that give way when memory runs short.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use parking_lot::{Mutex, MutexGuard};

use super::Budget;

/// A hash that is the same in every run.
#[inline]
pub fn hash_of<T: Hash + ?Sized>(key: &T) -> u64 {
    FixedState::default().hash_one(key)
}

const SHARDS: usize = 64;

/// Aligned, so that two locks never share a cache line.
#[repr(align(64))]
struct Shard<T>(Mutex<HashTable<T>>);

/// A hash table in pieces, each behind its own lock.
pub struct Shards<T>([Shard<T>; SHARDS]);

impl<T> Default for Shards<T> {
    fn default() -> Self {
        Shards(std::array::from_fn(|_| Shard(Mutex::new(HashTable::new()))))
    }
}

impl<T> Shards<T> {
    /// The piece that `hash` belongs to, chosen by bits that the piece itself does not use.
    #[inline]
    pub fn lock(&self, hash: u64) -> MutexGuard<'_, HashTable<T>> {
        self.0[(hash >> 50) as usize % SHARDS].0.lock()
    }

    /// The number of entries, and the bytes allocated for them.
    pub fn usage(&self) -> (usize, usize) {
        self.0.iter().fold((0, 0), |(entries, bytes), shard| {
            let table = shard.0.lock();
            (entries + table.len(), bytes + table.allocation_size())
        })
    }
}

/// What the watchdog knows of a cache.
pub trait Shed: Send + Sync {
    /// Forgets one half of the entries, the `half`-th.
    fn shed(&self, half: usize);
    fn usage(&self) -> (usize, usize);
    fn content(&self) -> &'static str;
}

struct Entries<K, V> {
    shards: Shards<(K, V)>,
    content: &'static str,
}

impl<K: Send, V: Send> Shed for Entries<K, V> {
    fn shed(&self, half: usize) {
        for shard in self.shards.0.iter().skip(half).step_by(2) {
            let dropped = std::mem::take(&mut *shard.0.lock());
            drop(dropped);
        }
    }

    fn usage(&self) -> (usize, usize) {
        self.shards.usage()
    }

    fn content(&self) -> &'static str {
        self.content
    }
}

/// A map of results that could be computed again. Any entry may vanish at any time.
pub struct Cache<K, V>(Arc<Entries<K, V>>);

impl<K: Hash + Eq + Send + 'static, V: Clone + Send + 'static> Cache<K, V> {
    /// An empty cache; `content` names its entries in memory reports.
    pub fn new(budget: &Budget, content: &'static str) -> Self {
        let entries = Arc::new(Entries { shards: Shards::default(), content });
        budget.register(Arc::downgrade(&entries) as _);
        Cache(entries)
    }

    #[inline]
    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        let hash = hash_of(key);
        self.0.shards.lock(hash).find(hash, |entry| entry.0.borrow() == key).map(|entry| entry.1.clone())
    }

    #[inline]
    pub fn insert(&self, key: K, value: V) {
        let hash = hash_of(&key);
        let mut table = self.0.shards.lock(hash);
        table.entry(hash, |entry| entry.0 == key, |entry| hash_of(&entry.0)).insert((key, value));
    }

    pub fn clear(&self) {
        (0..2).for_each(|half| self.0.shed(half));
    }

    /// The entry for `key`, computed with no lock held if it is missing.
    #[inline]
    pub fn get_or(&self, key: K, compute: impl FnOnce() -> V) -> V {
        self.get(&key).unwrap_or_else(|| {
            let value = super::with_stack(compute);
            self.insert(key, value.clone());
            value
        })
    }
}
