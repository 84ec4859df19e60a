//! The thread that reads the clock and the memory, so that computations need only poll a flag.

use std::sync::Weak;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::budget::{Progress, Reason, Shared};
use super::resident_memory;

const TICK: Duration = Duration::from_millis(4);
/// How soon an idle watchdog notices that its store is gone.
const IDLE: Duration = Duration::from_millis(500);
const FIRST_REPORT: Duration = Duration::from_secs(1);
const REPORT_EVERY: Duration = Duration::from_millis(200);
/// Caches are first dropped at this share of the memory limit.
pub(super) const SHED_AT: f64 = 0.85;

/// Starts a watchdog that lives as long as `budget`; false if the system gave no thread.
pub(super) fn spawn(budget: Weak<Shared>) -> bool {
    let watch = move || {
        let mut watchdog = Watchdog { shed_at: SHED_AT, sheds: 0, reported: Instant::now() };
        while let Some(shared) = budget.upgrade() {
            let mut state = shared.state.lock();
            if state.started.is_none() {
                shared.wake.wait_for(&mut state, IDLE);
                continue;
            }
            drop(state);
            std::thread::sleep(TICK);
            watchdog.check(&shared);
        }
    };
    std::thread::Builder::new().name("upstar-watchdog".into()).spawn(watch).is_ok()
}

struct Watchdog {
    shed_at: f64,
    sheds: usize,
    reported: Instant,
}

impl Watchdog {
    fn check(&mut self, shared: &Shared) {
        let memory_limit = shared.state.lock().memory_limit;
        let is_full = self.relieve_memory(shared, memory_limit);
        // Holding the lock ties the verdict to the run that it was made for.
        let state = shared.state.lock();
        let Some(elapsed) = state.started.map(|started| started.elapsed()) else { return };
        if is_full {
            shared.raise(Reason::Memory);
        }
        if state.time_limit.is_some_and(|limit| elapsed >= limit) {
            shared.raise(Reason::Time);
        }
        if let Some(report) = &state.reporter
            && elapsed >= FIRST_REPORT
            && self.reported.elapsed() >= REPORT_EVERY
        {
            self.reported = Instant::now();
            let done = shared.swept.load(Relaxed);
            let sweep = state.sweep.filter(|_| done > 0).map(|(started, size)| {
                let share = (done as f64 / size as f64).min(1.0);
                let left = started.elapsed().as_secs_f64() * (1.0 - share) / share;
                (share, Duration::try_from_secs_f64(left).unwrap_or(Duration::MAX))
            });
            report(Progress { elapsed, memory: resident_memory().unwrap_or(0), sweep });
        }
    }

    /// Drops half of every cache when memory runs short. True if it is over the limit even so.
    fn relieve_memory(&mut self, shared: &Shared, limit: Option<u64>) -> bool {
        let share = shared.memory_share(limit, 0);
        if share <= self.shed_at {
            if share < SHED_AT {
                self.shed_at = SHED_AT;
            }
            return false;
        }
        self.sheds += 1;
        for cache in shared.live_caches() {
            cache.shed(self.sheds % 2);
        }
        // The allocator may keep what was freed for reuse, so only fresh growth calls for another shed.
        let after = shared.memory_share(limit, 0);
        self.shed_at = (after + 0.02).clamp(SHED_AT, 1.0);
        after > 1.0
    }
}
