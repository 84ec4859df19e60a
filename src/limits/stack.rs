//! Recursion that moves to a fresh stack instead of overflowing.

use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};

const RED_ZONE: usize = 128 << 10;
const SEGMENT: usize = 8 << 20;

/// Runs one level of a recursion whose depth the input decides.
#[inline]
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(RED_ZONE, SEGMENT, work)
}

/// One level of a structure that may nest without bound: dropping, comparing and hashing it are safe.
#[derive(Clone, Debug, Default)]
pub struct Deep<T: Default>(pub T);

impl<T: Default> Drop for Deep<T> {
    fn drop(&mut self) {
        let inner = std::mem::take(&mut self.0);
        with_stack(|| drop(inner));
    }
}

impl<T: Default + PartialEq> PartialEq for Deep<T> {
    fn eq(&self, other: &Self) -> bool {
        with_stack(|| self.0 == other.0)
    }
}

impl<T: Default + Eq> Eq for Deep<T> {}

impl<T: Default + Hash> Hash for Deep<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        with_stack(|| self.0.hash(hasher));
    }
}

impl<T: Default> Deref for Deep<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Default> DerefMut for Deep<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
