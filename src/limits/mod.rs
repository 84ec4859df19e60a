//! What stops a computation: cancellation, time, memory, steps and the stated sizes.
//!
//! A stop unwinds to the nearest [`catch`], so the mathematics between the two has no error paths.
//! Tables only ever record finished results, which keeps a stopped session sound.

mod budget;
mod cache;
mod memory;
pub mod size;
mod stack;
mod watchdog;

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

pub use budget::{Budget, Progress};
pub use cache::{Cache, Shards, Shed, hash_of};
pub use memory::resident_memory;
pub use stack::{Deep, with_stack};

use crate::error::{Error, ErrorKind, Result};

#[cfg(panic = "abort")]
compile_error!("upstar stops long computations by unwinding, so it needs `panic = \"unwind\"`");

/// Abandons the computation. This is no panic: it prints nothing and runs no hook.
#[cold]
#[inline(never)]
pub fn halt(error: Error) -> ! {
    panic::resume_unwind(Box::new(error))
}

/// Runs `work`, turning a [`halt`] inside it into an error.
#[inline]
pub fn catch<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| match payload.downcast::<Error>() {
        Ok(error) => Err(*error),
        Err(other) => panic::resume_unwind(other),
    })
}

thread_local! {
    /// The steps that this thread may still take in its innermost [`attempt`].
    static STEPS_LEFT: Cell<i64> = const { Cell::new(i64::MAX) };
}

#[inline]
fn spend(steps: i64) {
    let left = STEPS_LEFT.get() - steps;
    STEPS_LEFT.set(left);
    if left < 0 {
        out_of_steps();
    }
}

/// Ends the innermost [`attempt`].
#[cold]
pub fn out_of_steps() -> ! {
    halt(Error::of(ErrorKind::StepLimit, "stopped at the step limit"))
}

/// Whether this thread runs with no step limit, so that its work may be spread over others.
pub fn is_unmetered() -> bool {
    STEPS_LEFT.get() > i64::MAX / 2
}

/// Runs `work` for at most `steps` steps; `None` if that was not enough.
pub fn attempt<T>(steps: u64, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    let outer = STEPS_LEFT.get();
    let granted = outer.min(steps.min(i64::MAX as u64 / 4) as i64);
    STEPS_LEFT.set(granted);
    let result = catch(work);
    let left = outer - (granted - STEPS_LEFT.get());
    STEPS_LEFT.set(left);
    match result {
        Err(error) if error.kind() == ErrorKind::StepLimit && left >= 0 => Ok(None),
        other => other.map(Some),
    }
}

/// As [`attempt`], for code that has no error path.
pub fn within<T>(steps: u64, work: impl FnOnce() -> T) -> Option<T> {
    attempt(steps, || Ok(work())).unwrap_or_else(|error| halt(error))
}
