//! Giving rules a handle, and the ways between the two.

use std::sync::{Arc, Weak};

use super::model::{Held, Rules, RulesHandle, Tables};

impl RulesHandle {
    pub fn new(rules: impl Rules + 'static) -> RulesHandle {
        RulesHandle::make(|_| rules).handle
    }

    /// For rules that make positions of their own, and whose maker goes on using them.
    pub fn make<R: Rules + 'static>(rules: impl FnOnce(OwnHandle) -> R) -> Handled<R> {
        RulesHandle::with_tables(Arc::default(), rules)
    }

    /// An equal handle, for rules that differ from these only in how they describe a position.
    pub fn renamed<R: Rules + 'static>(&self, rules: impl FnOnce(OwnHandle) -> R) -> Handled<R> {
        RulesHandle::with_tables(self.0.tables.clone(), rules)
    }

    fn with_tables<R: Rules + 'static>(
        tables: Arc<Tables>,
        rules: impl FnOnce(OwnHandle) -> R,
    ) -> Handled<R> {
        let mut typed = None;
        let held = Arc::new_cyclic(|own| {
            let rules = typed
                .insert(Arc::new(rules(OwnHandle {
                    held: own.clone(),
                    tables: Arc::as_ptr(&tables).addr(),
                })))
                .clone();
            Held { profile: rules.profile(), rules, tables }
        });
        Handled { inner: typed.expect("the rules were just made"), handle: RulesHandle(held) }
    }
}

/// A handle, with the rules or the part of them that their maker goes on using.
pub struct Handled<T: ?Sized> {
    pub inner: Arc<T>,
    pub handle: RulesHandle,
}

impl<T> Clone for Handled<T> {
    fn clone(&self) -> Self {
        Handled { inner: self.inner.clone(), handle: self.handle.clone() }
    }
}

impl<T> std::ops::Deref for Handled<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.inner
    }
}

/// The way from some rules back to their handle.
#[derive(Clone)]
pub struct OwnHandle {
    held: Weak<Held>,
    /// Their address.
    tables: usize,
}

impl OwnHandle {
    pub fn get(&self) -> RulesHandle {
        self.if_alive().expect("rules are reached through their handle")
    }

    /// Whether it equals `other`. Unlike [`OwnHandle::get`], it writes nothing that threads share.
    pub fn is(&self, other: &RulesHandle) -> bool {
        self.tables == Arc::as_ptr(&other.0.tables).addr()
    }

    /// For what may outlive the rules.
    pub fn if_alive(&self) -> Option<RulesHandle> {
        self.held.upgrade().map(RulesHandle)
    }
}
