//! The limits of one store, and the flag that its computations poll.

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::cache::Shed;
use super::memory::Ceiling;
use super::{attempt, catch, halt, spend, watchdog};
use crate::error::{Error, ErrorKind, Result};

/// How a long run is getting on.
///
/// ```
/// let mut session = upstar::Session::new();
/// session.on_progress(|progress| eprintln!("{:?} so far", progress.elapsed));
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The time since the run began.
    pub elapsed: Duration,
    /// The resident memory of the process, in bytes.
    pub memory: u64,
    /// For a sweep of known size: the share that is done, and an estimate of the time left.
    pub sweep: Option<(f64, Duration)>,
}

pub(super) type Reporter = Arc<dyn Fn(Progress) + Send + Sync>;

/// Why the flag is up.
#[derive(Clone, Copy)]
pub(super) enum Reason {
    Interrupted = 1,
    Time,
    Memory,
}

#[derive(Default)]
pub(super) struct State {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub step_limit: Option<u64>,
    pub reporter: Option<Reporter>,
    /// When the outermost run under way began, and how many are under way.
    pub started: Option<Instant>,
    pub runs: usize,
    /// When the outermost sweep began, and its size.
    pub sweep: Option<(Instant, u64)>,
    pub has_watchdog: bool,
}

#[derive(Default)]
pub(super) struct Shared {
    pub flag: AtomicU8,
    pub state: Mutex<State>,
    pub wake: Condvar,
    pub caches: Mutex<Vec<Weak<dyn Shed>>>,
    pub swept: AtomicU64,
    pub ceiling: OnceLock<Ceiling>,
}

impl Shared {
    pub fn raise(&self, reason: Reason) {
        // The first reason stands.
        let _ = self.flag.compare_exchange(0, reason as u8, Relaxed, Relaxed);
    }

    pub fn memory_share(&self, limit: Option<u64>, extra: u64) -> f64 {
        self.ceiling.get_or_init(Ceiling::of_this_machine).share_used(limit, extra)
    }

    pub fn live_caches(&self) -> Vec<Arc<dyn Shed>> {
        self.caches.lock().iter().filter_map(Weak::upgrade).collect()
    }
}

/// The limits that a store's computations run under. Clones share them.
#[derive(Clone, Default)]
pub struct Budget(pub(super) Arc<Shared>);

impl Budget {
    /// Counts one step, and halts if the run must stop. Every long loop calls this.
    #[inline]
    pub fn poll(&self) {
        self.charge(1);
    }

    /// As [`Budget::poll`], for work worth several steps.
    #[inline]
    pub fn charge(&self, steps: usize) {
        spend(steps as i64);
        if self.0.flag.load(Relaxed) != 0 {
            self.stop();
        }
    }

    #[cold]
    fn stop(&self) -> ! {
        halt(match self.0.flag.load(Relaxed) {
            flag if flag == Reason::Time as u8 => {
                let limit = self.0.state.lock().time_limit.unwrap_or_default();
                Error::of(
                    ErrorKind::TimeLimit,
                    format!("stopped at the time limit of {} s", limit.as_secs_f64()),
                )
            }
            flag if flag == Reason::Memory as u8 => self.out_of_memory(),
            _ => Error::of(ErrorKind::Interrupted, "interrupted"),
        })
    }

    fn out_of_memory(&self) -> Error {
        let message = match self.0.state.lock().memory_limit {
            Some(limit) => format!("stopped at the memory limit of {} MB", limit >> 20),
            None => "stopped at the memory limit of this machine".to_owned(),
        };
        Error::of(ErrorKind::MemoryLimit, message)
    }

    /// Whether one allocation of `bytes` fits; the watchdog would see it too late.
    #[inline]
    pub fn has_room(&self, bytes: usize) -> bool {
        bytes < 4 << 20 || self.share_with(bytes) <= 1.0
    }

    /// Whether a cache could take `bytes` more without being dropped for it.
    pub fn has_spare_room(&self, bytes: usize) -> bool {
        self.share_with(bytes) <= watchdog::SHED_AT
    }

    /// The share of the memory limit that would be in use with `bytes` more.
    fn share_with(&self, bytes: usize) -> f64 {
        let limit = self.0.state.lock().memory_limit;
        self.0.memory_share(limit, bytes as u64)
    }

    /// Halts unless one allocation of `bytes` fits.
    #[inline]
    pub fn reserve(&self, bytes: usize) {
        if !self.has_room(bytes) {
            halt(self.out_of_memory());
        }
    }

    /// Lets the watchdog empty a cache when memory runs short.
    pub fn register(&self, cache: Weak<dyn Shed>) {
        let mut caches = self.0.caches.lock();
        if caches.len() == caches.capacity() {
            caches.retain(|cache| cache.strong_count() > 0);
        }
        caches.push(cache);
    }

    /// Stops the run under way, from any thread.
    pub fn cancel(&self) {
        self.0.raise(Reason::Interrupted);
    }

    pub fn set_limits(&self, time: Option<Duration>, memory: Option<u64>, steps: Option<u64>) {
        let mut state = self.0.state.lock();
        (state.time_limit, state.memory_limit, state.step_limit) = (time, memory, steps);
    }

    pub fn set_reporter(&self, reporter: impl Fn(Progress) + Send + Sync + 'static) {
        self.0.state.lock().reporter = Some(Arc::new(reporter));
    }

    /// Runs `work` under the limits. The clock starts with the outermost run.
    pub fn run<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let mut state = self.0.state.lock();
        state.runs += 1;
        if state.runs == 1 {
            self.0.flag.store(0, Relaxed);
            state.started = Some(Instant::now());
            state.has_watchdog = state.has_watchdog || watchdog::spawn(Arc::downgrade(&self.0));
            self.0.wake.notify_one();
        }
        let step_limit = state.step_limit;
        drop(state);
        let _finish = OnDrop(|| {
            let mut state = self.0.state.lock();
            state.runs -= 1;
            if state.runs == 0 {
                state.started = None;
            }
        });
        match step_limit {
            None => catch(work),
            Some(steps) => attempt(steps, work)?.ok_or_else(|| {
                Error::of(ErrorKind::StepLimit, format!("stopped at the limit of {steps} steps"))
            }),
        }
    }

    /// Runs a sweep over `size` items. If it is the outermost, what `work` counts is shown as progress.
    pub fn sweep<T>(&self, size: u64, work: impl FnOnce(&(dyn Fn(u64) + Sync)) -> T) -> T {
        let mut state = self.0.state.lock();
        if state.sweep.is_some() {
            drop(state);
            return work(&|_| ());
        }
        state.sweep = Some((Instant::now(), size));
        drop(state);
        self.0.swept.store(0, Relaxed);
        let _finish = OnDrop(|| self.0.state.lock().sweep = None);
        work(&|done| {
            self.0.swept.fetch_add(done, Relaxed);
        })
    }

    /// The entries and bytes of the caches that hold `content`.
    pub fn cache_usage(&self, content: &str) -> (usize, usize) {
        let caches = self.0.live_caches();
        let usage = caches.iter().filter(|cache| cache.content() == content).map(|cache| cache.usage());
        usage.fold((0, 0), |total, one| (total.0 + one.0, total.1 + one.1))
    }
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}
