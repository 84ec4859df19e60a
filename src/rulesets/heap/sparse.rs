//! The Grundy values of an octal game, by its sparse space: see [`Sorting`].

use super::drafts::Stretch;
use super::entries::Entry;
use super::period::Period;
use super::rare_sums::RareSums;
use super::sorting::Sorting;
use super::split_search::{BLOCK, SplitSearch};
use crate::error::Result;
use crate::search::Engine;

#[derive(Default)]
pub struct SparseSpace {
    sorting: Sorting,
    sums: RareSums,
    search: SplitSearch,
    /// The heaps before this one have been sorted into rare and common.
    sorted: usize,
    next_choice: usize,
    /// The values of the options that are one heap or none.
    seen: Vec<u64>,
    /// A period that is known to hold from now on.
    repeat: Option<usize>,
}

impl SparseSpace {
    /// To go on from so many values, which may have rested on any split.
    pub fn after(heaps: usize) -> SparseSpace {
        let mut space = SparseSpace::default();
        space.search.deepest = heaps;
        space
    }

    /// Adds Grundy values to `values` until there are `end`, under moves that leave at most two
    /// heaps. It stops early with a value that does not fit.
    #[inline(never)]
    pub fn extend<T: Entry>(
        &mut self,
        engine: &Engine,
        values: &mut Vec<T>,
        end: usize,
        takes: &[(usize, u8)],
        may_halve: bool,
    ) -> Result<Option<usize>> {
        if let Some(period) = self.repeat {
            (values.len()..end).for_each(|heap| values.push(values[heap - period]));
        }
        let mut possible = takes.partition_point(|take| take.0 < values.len());
        let mut may_share = true;
        while values.len() < end {
            possible += takes[possible..].iter().take_while(|take| take.0 == values.len()).count();
            let steps = 1 + (possible + self.sums.marked.count()) / 16;
            engine.store.budget.charge(steps + std::mem::take(&mut self.search.unpaid))?;
            let has_new_mask = self.catch_up(values, &takes[..possible], may_halve);
            // This thread finds the last heap itself, and so has sorted the others for `notice`.
            if std::mem::take(&mut may_share) | has_new_mask
                && self.share_out(engine, values, takes, self.next_choice.min(end - 1))?
            {
                continue;
            }
            let value = self.next(values, &takes[..possible]);
            if T::truncated(value as u32).index() != value {
                return Ok(Some(value));
            }
            values.push(T::truncated(value as u32));
        }
        Ok(None)
    }

    /// Considers a period that the last of `heaps` values have, under moves that take at most
    /// `take`.
    ///
    /// A common heap's value rests only on the `deepest + take` heaps before it: those give all the
    /// smaller values, and with the rare heaps, all the options that could be equal to it. So
    /// if they repeat, it does too, and is common again.
    pub fn notice(&mut self, Period { period, preperiod, .. }: Period, heaps: usize, take: usize) {
        // With a twist, only a shift that is even keeps a heap common.
        let period = period << (period % 2);
        // The last heap is not yet sorted, so all is reckoned from the one before.
        let needed = self.search.deepest.max(BLOCK) + take + 2;
        if self.sorting.has_mask()
            && self.sorted + 1 == heaps
            && heaps >= preperiod + period + needed
        {
            self.repeat = Some(period);
        }
    }

    /// Has all threads add values towards `end`, and says whether they added any.
    #[inline(never)]
    fn share_out<T: Entry>(
        &mut self,
        engine: &Engine,
        values: &mut Vec<T>,
        takes: &[(usize, u8)],
        end: usize,
    ) -> Result<bool> {
        let start = values.len();
        let stretch = Stretch { sorting: &self.sorting, marked: &self.sums.marked, takes, end };
        let result = stretch.share_out(engine, values, &mut self.search.deepest);
        if values.len() > start {
            self.sums.skip_to(values.len());
        }
        result.map(|()| values.len() > start)
    }

    #[inline(always)]
    fn next<T: Entry>(&mut self, values: &[T], takes: &[(usize, u8)]) -> usize {
        let heap = values.len();
        for &(take, digit) in takes {
            if digit & if take == heap { 1 } else { 2 } != 0 {
                let value = values.get(heap - take).map_or(0, |value| value.index());
                self.seen[value / 64] |= 1 << (value % 64);
            }
        }
        let seen = |word: usize| {
            let splits =
                self.sorting.splitting.iter().map(|take| self.sums.word(heap - take, word));
            splits.fold(self.seen[word], |seen, more| seen | more)
        };
        let mex = self.search.mex(&self.sorting, values, seen, 0);
        self.seen.fill(0);
        mex
    }

    /// Takes in the latest heaps. Now and then it chooses the mask again, and says so.
    #[inline(always)]
    fn catch_up<T: Entry>(&mut self, values: &[T], takes: &[(usize, u8)], may_halve: bool) -> bool {
        let last = values.last().map_or(0, |value| value.index());
        // A move that has only now become possible could break the twist.
        let has_new_move =
            takes.last().is_some_and(|take| take.0 == values.len() && take.1 & 4 != 0);
        let chooses =
            last >= 64 * self.seen.len() || values.len() >= self.next_choice || has_new_move;
        if chooses {
            self.choose_mask(values, takes, may_halve);
        }
        while self.sorted < values.len() {
            let (heap, value) = (self.sorted, values[self.sorted].index());
            if self.sorting.is_marked(heap, value) {
                self.sums.marked.add(heap, value);
                self.search.deepest = self.search.deepest.max(heap);
            }
            self.sorted += 1;
        }
        if !self.sorting.splitting.is_empty() {
            self.sums.catch_up(values, may_halve);
        }
        chooses
    }

    #[cold]
    fn choose_mask<T: Entry>(&mut self, values: &[T], takes: &[(usize, u8)], may_halve: bool) {
        self.sorting = Sorting::best_for(values, takes, may_halve);
        let (words, reach) = (self.sorting.words(), self.sorting.splitting.last());
        self.sums = RareSums::new(words, values.len(), reach.copied().unwrap_or(0));
        (self.seen, self.sorted, self.next_choice) = (vec![0; words], 0, 2 * values.len() + 64);
    }
}
