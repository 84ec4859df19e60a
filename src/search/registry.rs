//! Finding the handle of a definition again, so that equal definitions share their positions and
//! their work.

use std::collections::VecDeque;
use std::hash::Hash;
use std::sync::{Arc, Weak};

use hashbrown::HashMap;
use parking_lot::Mutex;

use super::handles::Handled;
use super::model::{Held, RulesHandle};

/// A [`Handled`] that does not keep its rules alive.
pub struct WeakHandled<T: ?Sized>(Weak<T>, Weak<Held>);

impl<T: ?Sized> WeakHandled<T> {
    pub fn of(rules: &Handled<T>) -> Self {
        WeakHandled(Arc::downgrade(&rules.inner), Arc::downgrade(&rules.handle.0))
    }

    pub fn upgrade(&self) -> Option<Handled<T>> {
        Some(Handled { inner: self.0.upgrade()?, handle: RulesHandle(self.1.upgrade()?) })
    }
}

/// Rules by their definitions. They last while a position has them, or while they are among the
/// latest.
pub struct Registry<K, T: ?Sized> {
    known: Mutex<HashMap<K, WeakHandled<T>>>,
    latest: Mutex<VecDeque<RulesHandle>>,
    most_kept: usize,
}

impl<K: Hash + Eq, T: ?Sized> Registry<K, T> {
    pub fn new(most_kept: usize) -> Self {
        Registry { known: Mutex::default(), latest: Mutex::default(), most_kept }
    }

    pub fn get_or(&self, definition: K, make: impl FnOnce() -> Handled<T>) -> Handled<T> {
        let mut known = self.known.lock();
        if let Some(found) = known.get(&definition).and_then(WeakHandled::upgrade) {
            return found;
        }
        if known.len() == known.capacity() {
            known.retain(|_, rules| rules.1.strong_count() > 0);
            let alive = known.len();
            known.reserve(alive);
        }
        let (rules, mut latest) = (make(), self.latest.lock());
        known.insert(definition, WeakHandled::of(&rules));
        latest.push_front(rules.handle.clone());
        latest.truncate(self.most_kept);
        rules
    }

    /// The rules of a handle, if it came from here.
    pub fn find(&self, handle: &RulesHandle) -> Option<Handled<T>> {
        self.known
            .lock()
            .values()
            .find(|rules| rules.1.as_ptr().addr() == handle.address())?
            .upgrade()
    }

    /// Frees the rules that no position has.
    pub fn forget_unused(&self) {
        self.latest.lock().clear();
    }
}
