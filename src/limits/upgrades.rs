//! Using the target of a weak reference again and again, on many threads.
//!
//! Each upgrade writes to a count that they all share, so a worker keeps its last one.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, Weak};

thread_local! {
    static IS_KEEPING: Cell<bool> = const { Cell::new(false) };
    static KEPT: RefCell<Option<Rc<dyn Any>>> = const { RefCell::new(None) };
}

/// Runs a worker's job, after which nothing that it has upgraded is kept.
pub fn keeping_upgrades<T>(job: impl FnOnce() -> T) -> T {
    struct Release;
    impl Drop for Release {
        fn drop(&mut self) {
            IS_KEEPING.set(false);
            KEPT.take();
        }
    }
    let _release = Release;
    IS_KEEPING.set(true);
    job()
}

/// `None` if the target has gone.
#[inline]
pub fn with_upgraded<T: 'static, R>(weak: &Weak<T>, work: impl FnOnce(&Arc<T>) -> R) -> Option<R> {
    let (kept, own);
    let target = if IS_KEEPING.get() {
        kept = kept_upgrade(weak)?;
        &*kept
    } else {
        own = weak.upgrade()?;
        &own
    };
    Some(work(target))
}

#[expect(clippy::redundant_allocation, reason = "the outer count is this thread's own")]
fn kept_upgrade<T: 'static>(weak: &Weak<T>) -> Option<Rc<Arc<T>>> {
    let last = KEPT.with_borrow(|kept| kept.clone()?.downcast::<Arc<T>>().ok());
    last.filter(|last| Arc::as_ptr(last) == weak.as_ptr()).or_else(|| {
        let fresh = Rc::new(weak.upgrade()?);
        KEPT.replace(Some(fresh.clone()));
        Some(fresh)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_gets_the_target_that_it_names_and_keeps_none_afterwards() {
        let targets = [Arc::new(1), Arc::new(2)];
        let [first, second] = targets.each_ref().map(Arc::downgrade);
        let read = |weak| with_upgraded(weak, |target: &Arc<i32>| **target);
        let found = keeping_upgrades(|| [&first, &first, &second, &first].map(read));
        assert_eq!(found, [1, 1, 2, 1].map(Some));
        drop(targets);
        assert_eq!([read(&first), keeping_upgrades(|| read(&second))], [None, None]);
    }
}
