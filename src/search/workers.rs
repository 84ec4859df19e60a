//! Threads that all work on one question, and share their tables.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::tasks::{Noticeboard, Team, Worker};
use crate::error::{Result, TrySearch};
use crate::limits::{
    Budget, is_unmetered, keeping_upgrades, sort_by_key, steps_spent, steps_to_share, take_over,
    until_raised, within,
};

/// Knowing this when it is compiled keeps the code for threads out of a browser's download.
const HAS_THREADS: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

thread_local!(static IS_HELPER: Cell<bool> = const { Cell::new(false) });

/// How a list of jobs is dealt out.
#[derive(Clone, Copy)]
pub struct Sharing {
    /// A shorter list is left to the caller's thread.
    pub fewest: usize,
    /// How many jobs a worker takes at a time.
    pub piece: usize,
}

impl Sharing {
    pub const fn in_pieces_of(piece: usize) -> Sharing {
        Sharing { fewest: piece + 1, piece }
    }
}

pub struct Workers {
    budget: Budget,
    /// 0 stands for all cores.
    count: AtomicUsize,
    pool: Mutex<Option<Arc<ThreadPool>>>,
    helpers_at_work: AtomicUsize,
}

impl Workers {
    pub fn new(budget: &Budget) -> Workers {
        let (count, pool, helpers_at_work) = Default::default();
        Workers { budget: budget.clone(), count, pool, helpers_at_work }
    }

    pub fn set_count(&self, count: usize) {
        self.count.store(count, Relaxed);
        *self.pool.lock() = None;
    }

    pub fn include_this_thread(&self) -> bool {
        let is_worker = || {
            rayon::current_thread_index().is_some()
                && self
                    .pool
                    .lock()
                    .as_ref()
                    .is_some_and(|pool| pool.current_thread_index().is_some())
        };
        IS_HELPER.get() || is_worker()
    }

    #[inline(always)]
    fn count(&self) -> usize {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        match self.count.load(Relaxed) {
            count if !HAS_THREADS || count == 1 || IS_HELPER.get() => 1,
            0 => self.budget.room_for_threads().min(*CORES),
            count => self.budget.room_for_threads().min(count),
        }
    }

    /// Not from a worker, nor within a slice of steps.
    #[inline(always)]
    pub fn may_take_work(&self) -> bool {
        HAS_THREADS && is_unmetered() && rayon::current_thread_index().is_none()
    }

    /// How many helpers there can be, if each needs a copy of so many bytes.
    #[inline(always)]
    pub fn room_for_helpers(&self, bytes: usize) -> usize {
        let fits = |&helpers: &usize| self.budget.has_spare_room(bytes.saturating_mul(helpers));
        let most = if self.helpers_at_work.load(Relaxed) > 0 { 1 } else { self.count() };
        (1..most).rev().find(fits).unwrap_or(0)
    }

    /// The threads, if they may take work.
    pub fn pool(&self) -> Option<Arc<ThreadPool>> {
        self.may_take_work().then(|| self.started_pool()).flatten()
    }

    /// The threads, if they may take work that counts its steps, as that of a turn does.
    #[inline(always)]
    fn pool_for_turns(&self) -> Option<Arc<ThreadPool>> {
        let may_share = steps_to_share().is_some() && rayon::current_thread_index().is_none();
        (HAS_THREADS && may_share).then(|| self.started_pool()).flatten()
    }

    #[inline(always)]
    fn started_pool(&self) -> Option<Arc<ThreadPool>> {
        let count = Some(self.count()).filter(|&count| count > 1)?;
        let mut pool = self.pool.lock();
        if pool.is_none() {
            *pool = ThreadPoolBuilder::new().num_threads(count).build().ok().map(Arc::new);
        }
        pool.clone()
    }

    /// Runs `own` on this thread, and `help` on some others, numbered from 1. Those are new, as the
    /// workers may be waiting for a lock that the caller holds. A helper's failure counts for
    /// nothing, and it is stopped once `own` has ended.
    pub fn with_helpers<T>(
        &self,
        helpers: usize,
        help: &(dyn Fn(usize) -> Result<()> + Sync),
        own: impl FnOnce() -> T,
    ) -> T {
        let is_over = &Arc::new(AtomicBool::new(false));
        let helper = &|index| {
            IS_HELPER.set(true);
            self.helpers_at_work.fetch_add(1, Relaxed);
            let _ = keeping_upgrades(|| until_raised(is_over, || help(index)));
            self.helpers_at_work.fetch_sub(1, Relaxed);
        };
        std::thread::scope(|scope| {
            for index in (1..=helpers).filter(|_| HAS_THREADS) {
                let _ = std::thread::Builder::new().spawn_scoped(scope, move || helper(index));
            }
            let result = own();
            is_over.store(true, Relaxed);
            result
        })
    }

    /// Runs `work` on every worker. The waiting thread keeps reading the clock, as a host may
    /// be able to notice an interrupt only there.
    pub fn on_each<T: Send>(&self, pool: &ThreadPool, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let (sender, receiver) = mpsc::channel();
        let (work, mut results) = (&work, Vec::new());
        pool.in_place_scope(|scope| {
            scope.spawn_broadcast(move |_, worker| {
                let _ = sender.send((worker.index(), keeping_upgrades(|| work(worker.index()))));
            });
            loop {
                match receiver.recv_timeout(Duration::from_millis(50)) {
                    Ok(result) => results.push(result),
                    Err(RecvTimeoutError::Timeout) => _ = self.budget.now(),
                    Err(RecvTimeoutError::Disconnected) => break,
                }
            }
        });
        sort_by_key(&mut results, |result: &(usize, T)| result.0);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// As [`Workers::on_each`], with an equal share of the steps that are left. A result is `None`
    /// if that was not enough, and this thread's turn is then over at its next poll.
    fn share_steps<T: Send>(
        &self,
        pool: &ThreadPool,
        work: impl Fn(usize) -> Result<Option<T>> + Sync,
    ) -> Vec<Result<Option<T>>> {
        let count = pool.current_num_threads() as u64;
        let (share, most_spent) = (steps_to_share().unwrap_or(0) / count, AtomicU64::new(0));
        let results = self.on_each(pool, |index| {
            let before = steps_spent();
            let result = within(share, || work(index));
            most_spent.fetch_max(steps_spent() - before, Relaxed);
            result.map(Option::flatten)
        });
        take_over(count * most_spent.into_inner());
        results
    }

    /// The results of `work` on each number below `count`, in order. What fails is done again on
    /// this thread, which so meets the first error.
    pub fn map<T: Send>(
        &self,
        count: usize,
        Sharing { fewest, piece }: Sharing,
        work: &(dyn Fn(usize) -> Result<T> + Sync),
    ) -> Result<Vec<T>> {
        let Some(pool) = (count >= fewest).then(|| self.pool_for_turns()).flatten() else {
            return (0..count).map_ok(work);
        };
        let pieces: Vec<Mutex<Option<Vec<T>>>> =
            (0..count.div_ceil(piece)).map(|_| Mutex::default()).collect();
        let do_piece = |place: usize| (place * piece..count.min((place + 1) * piece)).map_ok(work);
        let next = AtomicUsize::new(0);
        self.share_steps(&pool, |_| {
            while let place = next.fetch_add(1, Relaxed)
                && place < pieces.len()
            {
                match do_piece(place) {
                    Ok(results) => *pieces[place].lock() = Some(results),
                    Err(_) => next.store(pieces.len(), Relaxed),
                }
            }
            Ok(Some(()))
        });
        let mut all = Vec::with_capacity(count);
        for (place, done) in pieces.into_iter().enumerate() {
            all.extend(done.into_inner().map_or_else(|| do_piece(place), Ok)?);
        }
        Ok(all)
    }

    /// Frees something large on a worker, if they have been started, while this thread goes on.
    pub fn discard(&self, garbage: impl Send + 'static) {
        let pool = self.pool.lock().clone().filter(|_| HAS_THREADS);
        pool.inspect(|pool| pool.spawn(move || drop(garbage)));
    }

    /// The answer of whichever worker finishes `work` first. `None` if there are no workers or one
    /// of them failed: the caller then goes on alone, and meets the errors in the order that
    /// one thread would.
    pub(super) fn race<T: Send>(
        &self,
        work: &(dyn Fn(Worker) -> Result<T> + Sync),
    ) -> Result<Option<T>> {
        let Some(pool) = self.pool_for_turns() else { return Ok(None) };
        let is_over = Arc::new(AtomicBool::new(false));
        let board = Noticeboard::default();
        let results = self.share_steps(&pool, |index| {
            let (team, count) = (Team::new(&board), pool.current_num_threads() as u64);
            let result =
                until_raised(&is_over, || work(Worker { index, count, team: Some(&team) }));
            is_over.store(true, Relaxed);
            result
        });
        let mut answer = None;
        for result in results {
            match result {
                Ok(found) => answer = answer.or(found),
                Err(error) if error.kind().is_halt() => return Err(error),
                Err(_) => {}
            }
        }
        Ok(answer)
    }
}
