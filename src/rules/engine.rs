//! The store of values, with the caches and the threads that positions need.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Component, Part, Position};
use crate::game::{Game, Store};
use crate::limits::{Cache, is_unmetered};
use crate::loopy::Loopy;

pub struct Engine {
    pub store: Store,
    pub(super) values: Cache<Arc<dyn Component>, Game>,
    pub(super) loopy_values: Cache<Arc<dyn Component>, Loopy>,
    forms: Cache<Arc<dyn Component>, Arc<dyn Component>>,
    /// Tables that a higher layer keeps between questions, one for each thread that has asked.
    scratch: Mutex<Vec<Box<dyn Any + Send>>>,
    /// 0 stands for all cores.
    threads: AtomicUsize,
    pool: Mutex<Option<Arc<ThreadPool>>>,
}

impl Engine {
    pub fn new() -> Engine {
        let store = Store::new();
        Engine {
            values: Cache::new(&store.budget, "positions"),
            loopy_values: Cache::new(&store.budget, "positions"),
            forms: Cache::new(&store.budget, "facts"),
            scratch: Mutex::default(),
            threads: AtomicUsize::new(0),
            pool: Mutex::new(None),
            store,
        }
    }

    pub fn set_threads(&self, threads: usize) {
        self.threads.store(threads, Relaxed);
        *self.pool.lock() = None;
    }

    /// Whether work may be shared out from here: not with one thread, on a worker, or under a step limit.
    #[inline]
    pub fn may_share(&self) -> bool {
        self.threads.load(Relaxed) != 1 && is_unmetered() && rayon::current_thread_index().is_none()
    }

    pub fn is_worker(&self) -> bool {
        rayon::current_thread_index().is_some()
            && self.pool.lock().as_ref().is_some_and(|pool| pool.current_thread_index().is_some())
    }

    /// The workers, started on first use.
    pub fn pool(&self) -> Option<Arc<ThreadPool>> {
        if !self.may_share() {
            return None;
        }
        let mut pool = self.pool.lock();
        if pool.is_none() {
            *pool =
                ThreadPoolBuilder::new().num_threads(self.threads.load(Relaxed)).build().ok().map(Arc::new);
        }
        pool.clone().filter(|pool| pool.current_num_threads() > 1)
    }

    /// Frees what is cached for rulesets that keep no table of their own.
    pub fn forget_positions(&self) {
        self.values.clear();
        self.loopy_values.clear();
        self.scratch.lock().clear();
    }

    /// The one copy of a form. Sharing equal forms keeps the comparison of deep ones short.
    pub fn shared(&self, form: impl Component) -> Position {
        let form: Arc<dyn Component> = Arc::new(form);
        Position::Part(Part { component: self.forms.get_or(form.clone(), || form), is_negated: false })
    }

    pub fn take_scratch<T: Any + Default>(&self) -> Box<T> {
        let kept = self.scratch.lock().pop();
        kept.and_then(|kept| kept.downcast().ok()).unwrap_or_default()
    }

    pub fn keep_scratch(&self, scratch: Box<dyn Any + Send>) {
        self.scratch.lock().push(scratch);
    }
}
