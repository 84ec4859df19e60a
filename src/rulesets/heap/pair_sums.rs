//! The Grundy values of codes with three-way splits or endless digits, which use the splits of each
//! number of counters many times.

use std::ops::Range;
use std::sync::Arc;

use super::entries::Entries;
use super::relay::{Course, Drafter, Recurrence, relay};
use super::value_set::ValueSet;
use crate::error::Result;
use crate::limits::{Budget, steps_spent};
use crate::search::Engine;

#[derive(Default)]
pub struct PairSums {
    values: Vec<usize>,
    /// For each number of counters, the nim-sums of the ways to make two heaps of them.
    sums: Vec<Arc<[u32]>>,
}

/// What follows for a heap from those that are at least `gap` below it.
struct Draft {
    gap: usize,
    pairs: ValueSet,
    options: ValueSet,
}

#[derive(Clone, Copy)]
struct Moves<'a> {
    budget: &'a Budget,
    takes: &'a [(usize, u8)],
}

impl PairSums {
    pub fn extend(
        &mut self,
        engine: &Engine,
        entries: &mut Entries,
        end: usize,
        takes: &[(usize, u8)],
    ) -> Result<()> {
        let moves = Moves { budget: &engine.store.budget, takes };
        // After a checkpoint there are entries with no sums.
        for heap in self.values.len()..entries.len() {
            moves.budget.charge(heap / 8)?;
            self.add_sums(ValueSet::default(), usize::MAX);
            self.values.push(entries.get(heap));
        }
        let result = self.work_until(engine, moves, end);
        self.values[entries.len()..].iter().for_each(|&value| entries.push(value));
        result
    }

    fn work_until(&mut self, engine: &Engine, moves: Moves, end: usize) -> Result<()> {
        while self.values.len() < end {
            let start = steps_spent();
            let (pairs, options) = Default::default();
            self.finish(moves, Draft { gap: usize::MAX, pairs, options })?;
            if let Some(course) = Course::by_cost(self.values.len()..end, steps_spent() - start) {
                let drafter = || Copied { moves, known: PairSums::default() };
                relay(engine, course, &mut Finished { moves, known: &mut *self }, &drafter)?;
            }
        }
        Ok(())
    }

    /// The splits in two whose larger side is some gap below the heap.
    fn see_pairs(&self, heap: usize, gaps: Range<usize>, pairs: &mut ValueSet) {
        for side in gaps.start.max(1)..gaps.end.min(heap / 2 + 1) {
            pairs.insert(self.values[side] ^ self.values[heap - side]);
        }
    }

    /// The options whose largest heap, or largest pair, is some gap below the heap.
    fn see_options(
        &self,
        Moves { budget, takes }: Moves,
        heap: usize,
        gaps: Range<usize>,
        options: &mut ValueSet,
    ) -> Result<()> {
        for &(take, digit) in takes.iter().take_while(|take| take.0 <= heap && take.0 < gaps.end) {
            let (rest, mut work) = (heap - take, 0);
            let mut see_with = |value: usize, counters: usize, options: &mut ValueSet| {
                work += 1 + self.sums[counters].len();
                self.sums[counters].iter().for_each(|&sum| options.insert(sum as usize ^ value));
            };
            if take >= gaps.start {
                if digit & if rest == 0 { 1 } else { 2 } != 0 {
                    options.insert(if rest == 0 { 0 } else { self.values[rest] });
                }
                if digit & 4 != 0 {
                    see_with(0, rest, options);
                }
            }
            if digit & 8 != 0 {
                let fewest = gaps.start.saturating_sub(take).max(1);
                for least in fewest..(gaps.end - take).min(rest / 3 + 1) {
                    see_with(self.values[least], rest - least, options);
                }
            }
            budget.charge(1 + work / 32)?;
        }
        Ok(())
    }

    fn add_sums(&mut self, mut pairs: ValueSet, gap: usize) {
        self.see_pairs(self.values.len(), 0..gap, &mut pairs);
        // A limit may have been met before this heap had its value.
        self.sums.truncate(self.values.len());
        self.sums.push(pairs.members().map(|sum| sum as u32).collect());
    }

    fn finish(&mut self, moves: Moves, Draft { gap, pairs, mut options }: Draft) -> Result<()> {
        self.add_sums(pairs, gap);
        moves.budget.charge(gap.min(self.values.len()) / 64)?;
        self.see_options(moves, self.values.len(), 0..gap, &mut options)?;
        self.values.push(options.mex());
        Ok(())
    }
}

struct Finished<'a> {
    moves: Moves<'a>,
    known: &'a mut PairSums,
}

struct Copied<'a> {
    moves: Moves<'a>,
    known: PairSums,
}

impl Recurrence for Finished<'_> {
    type Draft = Draft;

    fn finish(&mut self, draft: Draft) -> Result<bool> {
        self.known.finish(self.moves, draft).map(|()| true)
    }
}

impl Drafter<Finished<'_>> for Copied<'_> {
    fn catch_up(&mut self, Finished { known, .. }: &Finished) {
        let new = self.known.values.len()..known.values.len();
        self.known.values.extend_from_slice(&known.values[new.clone()]);
        self.known.sums.extend_from_slice(&known.sums[new]);
    }

    fn draft(&mut self, heap: usize) -> Result<Draft> {
        let (gap, (pairs, options)) = (heap + 1 - self.known.values.len(), Default::default());
        let mut draft = Draft { gap, pairs, options };
        self.known.see_pairs(heap, gap..usize::MAX, &mut draft.pairs);
        self.known.see_options(self.moves, heap, gap..usize::MAX, &mut draft.options)?;
        Ok(draft)
    }
}
