//! Numbering things, so that a word can stand for each.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::budget::{Budget, Evict};
use super::cache::hash_of;
use super::index::Index;

/// It counts as full this early, which leaves room for what is numbered before the next poll.
const MOST_ITEMS: usize = (u32::MAX - (1 << 28)) as usize;

/// A list in which each item stands once. Threads share it, and read it without locks.
pub struct Interner<T>(Arc<Items<T>>);

struct Items<T> {
    list: boxcar::Vec<T>,
    /// Each item's place in the list, under part of its hash.
    index: Index<1>,
    budget: Budget,
}

/// A number must keep its meaning, so the items count towards the limit but never give way.
impl<T: Send + Sync> Evict for Items<T> {
    fn evict(&self, _: usize) {}

    fn usage(&self) -> (usize, usize) {
        let (count, index_bytes) = self.index.usage();
        (count, index_bytes + count * size_of::<T>())
    }

    fn holds_positions(&self) -> bool {
        false
    }
}

#[inline]
fn tag_of(hash: u64) -> [u32; 1] {
    [(hash >> 32) as u32]
}

impl<T> Clone for Interner<T> {
    fn clone(&self) -> Self {
        Interner(self.0.clone())
    }
}

impl<T: Hash + Eq + Send + Sync + 'static> Interner<T> {
    pub fn new(budget: &Budget) -> Self {
        let (list, index) = Default::default();
        let items = Arc::new(Items { list, index, budget: budget.clone() });
        budget.register(Arc::downgrade(&items) as _);
        Interner(items)
    }

    pub fn number(&self, item: T) -> usize {
        self.number_by(item, |item, kept| item == kept, |item| item)
    }

    /// The number of the item that a key stands for, if there is one. The two have one hash.
    #[inline]
    pub fn find<K: Hash>(&self, key: &K, is_of: impl Fn(&K, &T) -> bool) -> Option<usize> {
        let is_it = |number: u32| is_of(key, self.get(number as usize));
        self.0.index.find(tag_of(hash_of(key)), is_it).map(|number| number as usize)
    }

    /// As [`Interner::find`] for many keys, but now and then it misses one. It goes in stages, so
    /// that the waits for memory overlap.
    #[inline]
    pub fn find_most<K: Hash>(
        &self,
        keys: impl Iterator<Item = K> + Clone,
        is_of: impl Fn(&K, &T) -> bool,
    ) -> Vec<Option<u32>> {
        let index = &self.0.index;
        let tags: Vec<_> = keys.clone().map(|key| tag_of(hash_of(&key))).collect();
        tags.iter().for_each(|&tag| index.fetch(tag));
        let mut numbers: Vec<_> = tags.into_iter().map(|tag| index.find(tag, |_| true)).collect();
        for (number, key) in numbers.iter_mut().zip(keys) {
            number.take_if(|number| !is_of(&key, self.get(*number as usize)));
        }
        numbers
    }

    /// For an item that is costly to make. It is known by a key, with the item's own hash.
    #[inline]
    pub fn number_by<K: Hash>(
        &self,
        key: K,
        is_of: impl Fn(&K, &T) -> bool,
        make: impl FnOnce(K) -> T,
    ) -> usize {
        let (Items { list, index, budget }, tag) = (&*self.0, tag_of(hash_of(&key)));
        let is_it = |key: &K, number: u32| is_of(key, &list[number as usize]);
        let add = |key| {
            let number = list.push(make(key));
            if number >= MOST_ITEMS {
                budget.run_out_of_room();
            }
            number as u32
        };
        let known = index.find(tag, |number| is_it(&key, number));
        known.unwrap_or_else(|| index.find_or_add(tag, key, is_it, add)) as usize
    }

    #[inline]
    pub fn get(&self, number: usize) -> &T {
        &self.0.list[number]
    }

    pub fn count(&self) -> usize {
        self.0.list.count()
    }
}

/// An item that is known by its key alone.
pub struct Keyed<K, V> {
    pub key: K,
    pub value: V,
}

impl<K: PartialEq, V> PartialEq for Keyed<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl<K: Eq, V> Eq for Keyed<K, V> {}

impl<K: Hash, V> Hash for Keyed<K, V> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key.hash(hasher);
    }
}

impl<K: Hash + Eq + Send + Sync + 'static, V: Send + Sync + 'static> Interner<Keyed<K, V>> {
    #[inline]
    pub fn value_of(&self, key: &K) -> Option<&V> {
        Some(&self.get(self.find(key, |key, item| item.key == *key)?).value)
    }

    /// Gives the value that the key then has, which is the first that was offered.
    #[inline]
    pub fn keep(&self, key: K, value: V) -> &V {
        &self.get(self.number(Keyed { key, value })).value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_that_number_the_same_items_agree() {
        const ITEMS: u64 = 50_000;
        let interner = Interner::new(&Budget::default());
        let number_all = || (0..ITEMS).map(|item| interner.number(item)).collect::<Vec<_>>();
        let numbers = std::thread::scope(|scope| {
            [(); 4].map(|()| scope.spawn(number_all)).map(|thread| thread.join().unwrap())
        });
        assert!(numbers.iter().all(|own| *own == numbers[0]));
        assert!(numbers[0].iter().map(|&number| *interner.get(number)).eq(0..ITEMS));
        assert_eq!(interner.count(), ITEMS as usize);
    }
}
