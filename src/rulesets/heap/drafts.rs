//! An octal game on all threads.
//!
//! A heap's value nearly always follows from the splits whose sides are both well below it. So each
//! thread drafts a batch of heaps from those, and the few other options are checked in order.

use super::entries::Entry;
use super::marked::{BATCH, MarkedHeaps};
use super::relay::{Course, Drafter, Recurrence, relay};
use super::sorting::Sorting;
use super::split_search::{BLOCK, SplitSearch, strike_out};
use crate::error::Result;
use crate::limits::Budget;
use crate::search::Engine;

/// With fewer marked heaps, too many drafts are upset by the splits that they leave out.
const FEWEST_MARKED: usize = 256;
/// About how many marks make a batch worth handing over, and a stretch worth starting threads for.
const MARKS_IN_A_BATCH: usize = 1 << 16;
const FEWEST_MARKS: usize = 1 << 21;
const LONGEST_BATCH: usize = 24;
/// If the moves that split differ by more in what they take, a batch would be too long to stop.
const WIDEST_SPREAD: usize = 32;

/// The heaps up to `end`, under one mask.
pub struct Stretch<'a> {
    pub sorting: &'a Sorting,
    pub marked: &'a MarkedHeaps,
    pub takes: &'a [(usize, u8)],
    pub end: usize,
}

impl Stretch<'_> {
    /// Adds no values where that is not worth it, and stops at one that needs another mask.
    pub fn share_out<T: Entry>(
        &self,
        engine: &Engine,
        values: &mut Vec<T>,
        deepest: &mut usize,
    ) -> Result<()> {
        let (start, marks) = (values.len(), self.marked.count());
        if marks < FEWEST_MARKED
            || self.spread() > WIDEST_SPREAD
            || self.end.saturating_sub(start) < FEWEST_MARKS / marks
        {
            return Ok(());
        }
        // The totals that a batch of heaps splits should fill whole passes.
        let (spread, reach) = (self.spread(), self.takes.last().map_or(0, |take| take.0));
        let wanted = (MARKS_IN_A_BATCH / marks).clamp(1, LONGEST_BATCH).max(8 * spread);
        let course = Course {
            heaps: start..self.end,
            batch: (wanted + spread).next_multiple_of(BATCH) - spread,
            // Every move is then possible, and a block of splits is left to search.
            farthest: (start.saturating_sub(reach + 1) / 2).saturating_sub(BLOCK),
            bytes_of_a_copy: self.end * size_of::<T>(),
        };
        let (budget, batch, sorted) = (&engine.store.budget, course.batch, start);
        let drafter = || {
            let (marked, (values, search)) = (self.marked.clone(), Default::default());
            SplitDrafter { stretch: self, budget, marked, batch, sorted, values, search }
        };
        relay(engine, course, &mut Finisher { stretch: self, values, deepest }, &drafter)
    }

    fn most_taken(&self) -> usize {
        self.sorting.splitting.last().copied().unwrap_or(0)
    }

    fn spread(&self) -> usize {
        self.most_taken() - self.sorting.splitting.first().unwrap_or(&0)
    }
}

/// What follows for a batch of heaps from their splits with no side of at most `skipped`.
struct Draft {
    skipped: usize,
    mexes: Vec<usize>,
    /// For each total that they split, the values of its marked splits.
    sets: Vec<u64>,
    deepest: usize,
}

/// One word of the values of the marked splits of the heap at some place in a batch.
#[inline(always)]
fn marked_values(stretch: &Stretch, sets: &[u64], place: usize, word: usize) -> u64 {
    let (words, most) = (stretch.sorting.words(), stretch.most_taken());
    let of_total = |take| sets[(place + most - take) * words + word];
    stretch.sorting.splitting.iter().map(of_total).fold(0, |all, more| all | more)
}

struct SplitDrafter<'a, T> {
    stretch: &'a Stretch<'a>,
    budget: &'a Budget,
    marked: MarkedHeaps,
    batch: usize,
    sorted: usize,
    values: Vec<T>,
    search: SplitSearch,
}

impl<'a, T: Entry> Drafter<Finisher<'a, T>> for SplitDrafter<'a, T> {
    fn catch_up(&mut self, finished: &Finisher<T>) {
        self.values.extend_from_slice(&finished.values[self.values.len()..]);
    }

    fn draft(&mut self, first: usize) -> Result<Draft> {
        let heaps = first..first + self.batch;
        let (stretch, sorting, known) = (self.stretch, self.stretch.sorting, self.values.len());
        for heap in std::mem::replace(&mut self.sorted, known)..known {
            if sorting.is_marked(heap, self.values[heap].index()) {
                self.marked.add(heap, self.values[heap].index());
                self.search.deepest = self.search.deepest.max(heap);
            }
        }
        // These stand for the heaps that are not known. Only skipped splits have them.
        self.values.resize(heaps.end, T::default());
        let skipped = (heaps.end - known).max(BATCH);
        let (least, words) = (first - stretch.most_taken(), sorting.words());
        let mut sets = vec![0; (heaps.len() + stretch.spread()) * words];
        for (total, sets) in (least..).step_by(BATCH).zip(sets.chunks_mut(BATCH * words)) {
            self.marked.mark_batch(&self.values[..total], skipped, sets);
        }
        for (total, set) in (least..).zip(sets.chunks_mut(words)).filter(|_| !sorting.may_halve) {
            set[0] &= !u64::from(self.marked.has_half_of(total));
        }
        let mex = |(place, heap)| {
            let seen = |word| marked_values(stretch, &sets, place, word);
            self.search.mex(sorting, &self.values[..heap], seen, skipped)
        };
        let mexes = heaps.clone().enumerate().map(mex).collect();
        self.values.truncate(known);
        let steps = heaps.len() * self.marked.count() / 64;
        self.budget.charge(steps + std::mem::take(&mut self.search.unpaid))?;
        Ok(Draft { skipped, mexes, sets, deepest: self.search.deepest })
    }
}

struct Finisher<'a, T> {
    stretch: &'a Stretch<'a>,
    values: &'a mut Vec<T>,
    deepest: &'a mut usize,
}

impl<T: Entry> Finisher<'_, T> {
    /// Whether the next heap has an option of some value that is one heap, or a split with a side
    /// of at most `side`.
    #[inline(always)]
    fn has_option(&mut self, value: usize, side: usize) -> bool {
        let (heap, may_halve) = (self.values.len(), self.stretch.sorting.may_halve);
        self.stretch.takes.iter().any(|&(take, digit)| {
            if digit & 2 != 0 && self.values[heap - take].index() == value {
                return true;
            }
            digit & 4 != 0 && {
                let rest = &self.values[..heap - take];
                let (left, tried) = strike_out(&mut [value as u32], rest, 0..side, may_halve);
                *self.deepest = tried.max(*self.deepest);
                left == 0
            }
        })
    }

    fn mex(&mut self, draft: &Draft, place: usize) -> usize {
        let (stretch, heap, least) = (self.stretch, self.values.len(), draft.mexes[place]);
        let width = 64 * stretch.sorting.words();
        let is_missing = |&value: &usize| {
            if marked_values(stretch, &draft.sets, place, value / 64) >> (value % 64) & 1 == 1 {
                return false;
            }
            let is_settled = value == least || !stretch.sorting.is_rare(heap, value);
            !self.has_option(value, if is_settled { draft.skipped } else { usize::MAX })
        };
        (least..width).find(is_missing).unwrap_or(width)
    }
}

impl<T: Entry> Recurrence for Finisher<'_, T> {
    type Draft = Draft;

    fn finish(&mut self, draft: Draft) -> Result<bool> {
        *self.deepest = draft.deepest.max(*self.deepest);
        for place in 0..draft.mexes.len().min(self.stretch.end - self.values.len()) {
            let value = self.mex(&draft, place);
            if value == 64 * self.stretch.sorting.words() {
                return Ok(false);
            }
            self.values.push(T::truncated(value as u32));
        }
        Ok(true)
    }
}
