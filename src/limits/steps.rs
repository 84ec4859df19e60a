//! Counting one thread's steps of work, and cutting work into slices of so many steps.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::error::{Error, ErrorKind, Result};

/// The limits are checked once in this many steps, each of which is at most a few microseconds.
const BETWEEN_CHECKS: u64 = 256;

thread_local! {
    static SPENT: Cell<u64> = const { Cell::new(0) };
    static NEXT_CHECK: Cell<u64> = const { Cell::new(0) };
    /// Positions finished since this thread last inspected the limits.
    pub(super) static POSITIONS: Cell<u64> = const { Cell::new(0) };
    /// The count at which the innermost slice ends.
    static SLICE_END: Cell<u64> = const { Cell::new(u64::MAX) };
    /// Whether each slice that it is in is a turn.
    static IS_IN_TURNS: Cell<bool> = const { Cell::new(true) };
    /// Once this is raised, the thread's work is no longer wanted.
    static ABANDONED: RefCell<Option<Arc<AtomicBool>>> = const { RefCell::new(None) };
}

/// Counts some steps, and says whether the limits are due to be checked.
#[inline(always)]
pub(super) fn spend(steps: usize) -> bool {
    let spent = SPENT.get().wrapping_add(u64::from(u32::try_from(steps).unwrap_or(u32::MAX)));
    SPENT.set(spent);
    spent > NEXT_CHECK.get()
}

/// Counts steps that other threads took for this one.
pub fn take_over(steps: u64) {
    SPENT.set(SPENT.get() + steps);
}

/// By this thread, since it began.
#[inline(always)]
pub fn steps_spent() -> u64 {
    SPENT.get()
}

fn is_spent() -> bool {
    SPENT.get() > SLICE_END.get()
        || ABANDONED.with_borrow(|flag| flag.as_ref().is_some_and(|flag| flag.load(Relaxed)))
}

/// Fails if this thread's slice is over, and otherwise sets the next check.
pub(super) fn check_slice() -> Result<()> {
    if is_spent() {
        return Err(Error::of(ErrorKind::StepLimit, "stopped at the step limit"));
    }
    NEXT_CHECK.set(SLICE_END.get().min(SPENT.get() + BETWEEN_CHECKS));
    Ok(())
}

/// Whether this thread is in no slice, so that its work may be spread over others.
pub fn is_unmetered() -> bool {
    SLICE_END.get() == u64::MAX
}

/// The steps that this thread may hand to others. `None` in a slice that is not a turn.
pub fn steps_to_share() -> Option<u64> {
    IS_IN_TURNS.get().then(|| SLICE_END.get().saturating_sub(SPENT.get()))
}

/// Ends a slice, even if a host's function panics inside it.
struct Slice {
    outer_end: u64,
    was_in_turns: bool,
}

impl Drop for Slice {
    fn drop(&mut self) {
        SLICE_END.set(self.outer_end);
        IS_IN_TURNS.set(self.was_in_turns);
    }
}

/// Runs `work` on this thread for at most `steps` steps; `None` if that was not enough.
#[inline]
pub fn within<T>(steps: u64, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    in_slice(steps, false, work)
}

/// As [`within`], where no answer depends on just when the slice ends. So threads may share its steps.
#[inline]
pub fn within_turn<T>(steps: u64, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    in_slice(steps, IS_IN_TURNS.get(), work)
}

#[inline]
fn in_slice<T>(steps: u64, is_turn: bool, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    let slice = Slice { outer_end: SLICE_END.get(), was_in_turns: IS_IN_TURNS.replace(is_turn) };
    let end = slice.outer_end.min(SPENT.get().saturating_add(steps)).min(u64::MAX - 1);
    SLICE_END.set(end);
    NEXT_CHECK.set(NEXT_CHECK.get().min(end));
    let result = work();
    let has_run_out = SPENT.get() > end;
    drop(slice);
    match result {
        Err(error) if error.kind() == ErrorKind::StepLimit && has_run_out && !is_spent() => {
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// Runs `work` until it ends, or gives `None` soon after another thread raises `flag`.
pub fn until_raised<T>(
    flag: &Arc<AtomicBool>,
    work: impl FnOnce() -> Result<T>,
) -> Result<Option<T>> {
    struct Watch(Option<Arc<AtomicBool>>);
    impl Drop for Watch {
        fn drop(&mut self) {
            ABANDONED.set(self.0.take());
        }
    }
    let _watch = Watch(ABANDONED.replace(Some(flag.clone())));
    match work() {
        Err(error) if error.kind() == ErrorKind::StepLimit && flag.load(Relaxed) => Ok(None),
        other => other.map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn take(steps: usize) -> Result<()> {
        (0..steps).try_for_each(|_| if spend(1) { check_slice() } else { Ok(()) })
    }

    #[test]
    fn a_slice_allows_exactly_its_steps() {
        assert!(within(1000, || take(1000)).unwrap().is_some());
        assert!(within(1000, || take(1001)).unwrap().is_none());
        assert!(is_unmetered());
    }

    #[test]
    fn only_the_steps_of_turns_may_be_shared() {
        let left = || take(30).map(|()| steps_to_share());
        assert_eq!(within_turn(100, left).unwrap(), Some(Some(70)));
        assert_eq!(within_turn(100, || within(50, left)).unwrap(), Some(Some(None)));
        assert_eq!(within(100, || within_turn(50, left)).unwrap(), Some(Some(None)));
        let poll_after_others = || {
            take_over(100);
            take(1)
        };
        assert_eq!(within_turn(100, poll_after_others).unwrap(), None);
    }

    #[test]
    fn only_the_slice_that_ran_out_ends() {
        assert_eq!(within(100, || within(10, || take(50))).unwrap(), Some(None));
        assert_eq!(within(10, || within(100, || take(50))).unwrap(), None);
    }
}
