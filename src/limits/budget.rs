//! The limits of one store, which its computations poll.

use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use arc_swap::ArcSwapOption;
use parking_lot::Mutex;

use super::memory::{Ceiling, resident_memory};
use super::steps::{self, within};
use crate::error::{Error, ErrorKind, Result};

/// How often the time and the memory are compared with their limits.
const INSPECT_EVERY: Duration = Duration::from_millis(4);
const FIRST_REPORT: Duration = Duration::from_secs(1);
const REPORT_EVERY: Duration = Duration::from_millis(200);
/// Caches first give way at this share of the memory limit.
const EVICT_AT: f64 = 0.85;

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
    /// How many positions the run has valued or settled, with the results of any `memo def`.
    pub positions: u64,
    /// For a sweep of known size: the share that is done, and an estimate of the time left.
    pub sweep: Option<(f64, Duration)>,
}

/// A table whose entries could be computed again.
pub trait Evict: Send + Sync {
    /// Forgets at least one half of the entries, the `half`-th.
    fn evict(&self, half: usize);
    /// The number of entries, and their bytes.
    fn usage(&self) -> (usize, usize);
    fn holds_positions(&self) -> bool;
}

/// How much one run may take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quotas {
    pub time: Option<Duration>,
    pub steps: Option<u64>,
    /// Bytes in the whole process.
    pub memory: Option<u64>,
    /// Bytes in this store's values and tables.
    pub table_memory: Option<u64>,
}

/// Why a run must stop.
const INTERRUPTED: u8 = 1;
const OUT_OF_TIME: u8 = 2;
const OUT_OF_MEMORY: u8 = 3;

type Clock = Box<dyn Fn() -> Duration + Send + Sync>;

#[derive(Default)]
struct State {
    quotas: Quotas,
    reporter: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    /// How many runs are under way, and when the outermost began.
    runs: usize,
    started: Duration,
    next_report: Duration,
    /// When the outermost sweep began, and its size.
    sweep: Option<(Duration, u64)>,
    are_tables_wanted: bool,
}

#[derive(Default)]
struct Evictions {
    count: usize,
    /// The share of the limit that was still in use after the last.
    share_left: f64,
}

#[derive(Default)]
struct Shared {
    stop: AtomicU8,
    /// In microseconds on the clock.
    next_inspection: AtomicU64,
    clock: ArcSwapOption<Clock>,
    state: Mutex<State>,
    evictions: Mutex<Evictions>,
    caches: Mutex<Vec<Weak<dyn Evict>>>,
    value_bytes: AtomicUsize,
    swept: AtomicU64,
    positions: AtomicU64,
    ceiling: OnceLock<Ceiling>,
}

/// The limits that a store's computations run under. Clones share them.
#[derive(Clone, Default)]
pub struct Budget(Arc<Shared>);

/// A browser's WebAssembly has no clock until its host gives one.
fn system_time() -> Duration {
    static START: OnceLock<std::time::Instant> = OnceLock::new();
    if cfg!(all(target_family = "wasm", target_os = "unknown")) {
        return Duration::ZERO;
    }
    START.get_or_init(std::time::Instant::now).elapsed()
}

impl Budget {
    /// Counts one step, and fails if the run must stop. Every long loop calls this.
    #[inline(always)]
    pub fn poll(&self) -> Result<()> {
        self.charge(1)
    }

    /// As [`Budget::poll`], for work worth several steps.
    #[inline(always)]
    pub fn charge(&self, steps: usize) -> Result<()> {
        if steps::spend(steps) { self.check() } else { Ok(()) }
    }

    /// Notes finished positions, for the reports of progress.
    #[inline(always)]
    pub fn count_positions(&self, count: usize) {
        steps::POSITIONS.set(steps::POSITIONS.get() + count as u64);
    }

    /// Checks the limits now, as after work of unknown length. Every thread does so often, so it
    /// writes to nothing that they share unless an inspection is due.
    #[cold]
    #[inline(never)]
    pub fn check(&self) -> Result<()> {
        let now = self.now();
        if now.as_micros() as u64 >= self.0.next_inspection.load(Relaxed) {
            self.inspect(now);
        }
        match self.0.stop.load(Relaxed) {
            0 => steps::check_slice(),
            OUT_OF_MEMORY => Err(self.out_of_memory()),
            OUT_OF_TIME => {
                let limit = self.quotas().time.unwrap_or_default().as_secs_f64();
                Err(Error::of(
                    ErrorKind::TimeLimit,
                    format!("stopped at the time limit of {limit} s"),
                ))
            }
            _ => Err(Error::of(ErrorKind::Interrupted, "interrupted")),
        }
    }

    /// Whether the run has been cancelled or is out of time, and nobody will want its tables.
    pub fn is_abandoned(&self) -> bool {
        let (now, state) = (self.now(), self.0.state.lock());
        let is_late =
            state.quotas.time.is_some_and(|limit| now.saturating_sub(state.started) >= limit);
        (self.0.stop.load(Relaxed) != 0 || is_late) && !state.are_tables_wanted
    }

    /// Says that the tables will be saved when a run stops.
    pub fn want_tables(&self) {
        self.0.state.lock().are_tables_wanted = true;
    }

    pub fn now(&self) -> Duration {
        self.0.clock.load().as_ref().map_or_else(system_time, |clock| clock())
    }

    /// Such a run stays on one thread, which counts them all.
    pub fn has_step_limit(&self) -> bool {
        self.quotas().steps.is_some()
    }

    fn quotas(&self) -> Quotas {
        self.0.state.lock().quotas
    }

    /// The first reason stands.
    fn raise(&self, reason: u8) {
        let _ = self.0.stop.compare_exchange(0, reason, Relaxed, Relaxed);
    }

    fn inspect_again_after(&self, now: Duration) {
        // A clock that stands still must not put the memory check off for ever.
        let wait = if now.is_zero() { Duration::ZERO } else { INSPECT_EVERY };
        self.0.next_inspection.store((now + wait).as_micros() as u64, Relaxed);
    }

    /// Compares the time and the memory with their limits, and reports progress.
    fn inspect(&self, now: Duration) {
        self.inspect_again_after(now);
        self.0.positions.fetch_add(steps::POSITIONS.take(), Relaxed);
        if self.is_full_after_evicting() {
            self.raise(OUT_OF_MEMORY);
        }
        let mut state = self.0.state.lock();
        let elapsed = now.saturating_sub(state.started);
        if state.quotas.time.is_some_and(|limit| elapsed >= limit) {
            self.raise(OUT_OF_TIME);
        }
        let Some(report) = state.reporter.clone().filter(|_| now >= state.next_report) else {
            return;
        };
        state.next_report = now + REPORT_EVERY;
        let done = self.0.swept.load(Relaxed);
        let sweep = state.sweep.filter(|_| done > 0).map(|(started, size)| {
            let share = (done as f64 / size as f64).min(1.0);
            let left = now.saturating_sub(started).as_secs_f64() * (1.0 - share) / share;
            (share, Duration::try_from_secs_f64(left).unwrap_or(Duration::MAX))
        });
        drop(state);
        let (memory, positions) = (resident_memory().unwrap_or(0), self.0.positions.load(Relaxed));
        report(Progress { elapsed, memory, positions, sweep });
    }

    /// Halves every cache when memory runs short. True if it is over the limit even so.
    fn is_full_after_evicting(&self) -> bool {
        let Some(mut evictions) = self.0.evictions.try_lock() else { return false };
        let share = self.share_with(0);
        if share <= EVICT_AT {
            evictions.share_left = 0.0;
            return false;
        }
        // The allocator may keep what was freed for reuse, so only fresh growth calls for another
        // eviction.
        if share > (evictions.share_left + 0.02).min(1.0) {
            evictions.count += 1;
            self.live_caches().iter().for_each(|cache| cache.evict(evictions.count % 2));
            evictions.share_left = self.share_with(0);
            return evictions.share_left > 1.0;
        }
        false
    }

    fn live_caches(&self) -> Vec<Arc<dyn Evict>> {
        self.0.caches.lock().iter().filter_map(Weak::upgrade).collect()
    }

    /// The share of the tightest memory limit that would be in use with `extra` bytes more.
    fn share_with(&self, extra: usize) -> f64 {
        let Quotas { memory, table_memory, .. } = self.quotas();
        let of_process =
            self.0.ceiling.get_or_init(Ceiling::of_this_machine).share_used(memory, extra as u64);
        table_memory.map_or(of_process, |limit| {
            let caches: usize = self.live_caches().iter().map(|cache| cache.usage().1).sum();
            let used = (caches + self.0.value_bytes.load(Relaxed)).saturating_add(extra);
            of_process.max(used as f64 / limit as f64)
        })
    }

    fn out_of_memory(&self) -> Error {
        let Quotas { memory, table_memory, .. } = self.quotas();
        let limit = memory.into_iter().chain(table_memory).min();
        let limit = limit.map_or("this machine".to_owned(), |limit| format!("{} MB", limit >> 20));
        Error::of(ErrorKind::MemoryLimit, format!("stopped at the memory limit of {limit}"))
    }

    /// Whether a cache could take `bytes` more without being evicted for it.
    pub fn has_spare_room(&self, bytes: usize) -> bool {
        self.share_with(bytes) <= EVICT_AT
    }

    /// How many threads fit under a limit on address space, of which the allocator sets much aside
    /// for each.
    pub fn room_for_threads(&self) -> usize {
        const SPACE_FOR_A_THREAD: u64 = 256 << 20;
        let space = self.0.ceiling.get_or_init(Ceiling::of_this_machine).address_space;
        usize::try_from(space / SPACE_FOR_A_THREAD).unwrap_or(usize::MAX).max(1)
    }

    /// Charges for filling one allocation of `bytes`, and fails unless it fits; a poll would see it
    /// too late.
    #[inline]
    pub fn reserve(&self, bytes: usize) -> Result<()> {
        if bytes >= 4 << 20 && self.share_with(bytes) > 1.0 {
            return Err(self.out_of_memory());
        }
        self.charge(bytes >> 10)
    }

    /// Notes the bytes of the values, which cannot be evicted.
    pub fn count_values(&self, bytes: usize) {
        self.0.value_bytes.store(bytes, Relaxed);
    }

    /// Stops the run, as something that cannot be evicted has no numbers left.
    pub fn run_out_of_room(&self) {
        self.raise(OUT_OF_MEMORY);
    }

    /// Has a cache give way when memory runs short.
    pub fn register(&self, cache: Weak<dyn Evict>) {
        let mut caches = self.0.caches.lock();
        if caches.len() == caches.capacity() {
            caches.retain(|cache| cache.strong_count() > 0);
        }
        caches.push(cache);
    }

    /// The entries and bytes of the caches of positions.
    pub fn position_usage(&self) -> (usize, usize) {
        let caches = self.live_caches();
        let usage =
            caches.iter().filter(|cache| cache.holds_positions()).map(|cache| cache.usage());
        usage.fold((0, 0), |total, one| (total.0 + one.0, total.1 + one.1))
    }

    /// Stops the run under way, from any thread.
    pub fn cancel(&self) {
        self.raise(INTERRUPTED);
    }

    pub fn set_quotas(&self, quotas: Quotas) {
        self.0.state.lock().quotas = quotas;
    }

    pub fn set_clock(&self, clock: impl Fn() -> Duration + Send + Sync + 'static) {
        self.0.clock.store(Some(Arc::new(Box::new(clock))));
    }

    pub fn set_reporter(&self, reporter: impl Fn(Progress) + Send + Sync + 'static) {
        self.0.state.lock().reporter = Some(Arc::new(reporter));
    }

    /// Runs `work` under the limits. The clock starts with the outermost run.
    pub fn run<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let now = self.now();
        let mut state = self.0.state.lock();
        state.runs += 1;
        if state.runs == 1 {
            self.0.stop.store(0, Relaxed);
            self.0.positions.store(0, Relaxed);
            steps::POSITIONS.set(0);
            (state.started, state.next_report) = (now, now + FIRST_REPORT);
            self.inspect_again_after(now);
        }
        let step_limit = state.quotas.steps;
        drop(state);
        let _finish = OnDrop(|| self.0.state.lock().runs -= 1);
        let Some(steps) = step_limit else { return work() };
        within(steps, work)?.ok_or_else(|| {
            Error::of(ErrorKind::StepLimit, format!("stopped at the limit of {steps} steps"))
        })
    }

    /// Runs a sweep over `size` items. If it is the outermost, what `work` counts is shown as
    /// progress.
    pub fn sweep<T>(&self, size: u64, work: impl FnOnce(&(dyn Fn(u64) + Sync)) -> T) -> T {
        let now = self.now();
        let mut state = self.0.state.lock();
        if state.sweep.is_some() {
            drop(state);
            return work(&|_| ());
        }
        state.sweep = Some((now, size));
        drop(state);
        self.0.swept.store(0, Relaxed);
        let _finish = OnDrop(|| self.0.state.lock().sweep = None);
        work(&|done| {
            self.0.swept.fetch_add(done, Relaxed);
        })
    }
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}
