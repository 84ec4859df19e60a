//! Sharing out a sequence in which each term needs the last.
//!
//! Threads draft batches of terms from their own copies of the earlier ones. Whoever hands in the
//! draft that is due finishes it, and any that follow. None waits for another's draft, so a thread
//! that loses its core holds nothing up.

use std::collections::VecDeque;
use std::ops::Range;

use parking_lot::Mutex;

use crate::error::Result;
use crate::search::Engine;

/// Drafts run at most this many batches ahead for each thread.
const LEAD: usize = 3;
/// Less is not worth handing over, or not worth starting threads for.
const STEPS_OF_A_DRAFT: u64 = 256;
const STEPS_OF_A_COURSE: u64 = 1 << 15;

/// The terms that are finished.
pub trait Recurrence: Send {
    type Draft: Send;

    /// Adds the next batch, and says whether the sequence can go on.
    fn finish(&mut self, draft: Self::Draft) -> Result<bool>;
}

pub trait Drafter<R: Recurrence> {
    /// Copies what is new. The others wait meanwhile.
    fn catch_up(&mut self, finished: &R);

    /// The last batch may pass the end of the course.
    fn draft(&mut self, first: usize) -> Result<R::Draft>;
}

pub struct Course {
    pub heaps: Range<usize>,
    pub batch: usize,
    /// How far past the finished heaps a draft may end.
    pub farthest: usize,
    pub bytes_of_a_copy: usize,
}

impl Course {
    /// A heap at a time, if heaps of so many steps are worth it.
    pub fn by_cost(heaps: Range<usize>, steps: u64) -> Option<Course> {
        // A later course can have more threads.
        let heaps = heaps.start..heaps.end.min(2 * heaps.start);
        let is_worth_it =
            steps >= STEPS_OF_A_DRAFT && steps * heaps.len() as u64 >= STEPS_OF_A_COURSE;
        let (farthest, bytes_of_a_copy) = (heaps.start / 2, 3 * heaps.end * size_of::<usize>());
        is_worth_it.then_some(Course { heaps, batch: 1, farthest, bytes_of_a_copy })
    }
}

struct Desk<'a, R: Recurrence> {
    recurrence: &'a mut R,
    /// The batches that are not finished.
    batches: Range<usize>,
    /// A place for each of the first of those that a thread has taken.
    drafts: VecDeque<Option<R::Draft>>,
}

impl<R: Recurrence> Desk<'_, R> {
    /// With too many ahead of it, the batch that is due is drafted again.
    fn take_batch(&mut self, most_ahead: usize) -> Option<usize> {
        let taken = self.drafts.len();
        if taken >= most_ahead.min(self.batches.len()) {
            return self.batches.clone().next();
        }
        self.drafts.push_back(None);
        Some(self.batches.start + taken)
    }

    fn hand_in(&mut self, batch: usize, draft: R::Draft) -> Result<()> {
        if self.batches.contains(&batch) {
            self.drafts[batch - self.batches.start] = Some(draft);
        }
        while let Some(Some(draft)) = self.drafts.pop_front_if(|due| due.is_some()) {
            self.batches.start += 1;
            let goes_on = self.recurrence.finish(draft);
            if !matches!(goes_on, Ok(true)) {
                (self.batches, self.drafts) = Default::default();
                return goes_on.map(drop);
            }
        }
        Ok(())
    }
}

/// It does nothing unless there is room for several threads.
pub fn relay<R: Recurrence, D: Drafter<R>>(
    engine: &Engine,
    Course { heaps, batch: length, farthest, bytes_of_a_copy }: Course,
    recurrence: &mut R,
    drafter: &(dyn Fn() -> D + Sync),
) -> Result<()> {
    if !engine.workers.may_take_work() {
        return Ok(());
    }
    let threads =
        (1 + engine.workers.room_for_helpers(bytes_of_a_copy)).min(farthest / length / LEAD);
    if threads < 2 {
        return Ok(());
    }
    let batches = 0..heaps.len().div_ceil(length);
    let desk = Mutex::new(Desk { recurrence, batches, drafts: VecDeque::new() });
    let work = || {
        let (mut drafter, mut own_desk) = (drafter(), desk.lock());
        while let Some(batch) = own_desk.take_batch(LEAD * threads) {
            drafter.catch_up(own_desk.recurrence);
            drop(own_desk);
            let draft = drafter.draft(heaps.start + batch * length)?;
            own_desk = desk.lock();
            own_desk.hand_in(batch, draft)?;
        }
        Ok(())
    };
    engine.workers.with_helpers(threads - 1, &|_| work(), work)
}
