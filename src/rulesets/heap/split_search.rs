//! Searching the splits of a heap for the values that its marked splits leave in doubt.

use std::ops::Range;

use multiversion::multiversion;

use super::entries::Entry;
use super::sorting::Sorting;
use crate::rulesets::bits::Bits;

/// Splits are searched this many at a time.
pub const BLOCK: usize = 128;
/// With no mask most of the missing values are absent, and only the least of those matters. So they
/// are searched for this many at a time.
const VALUES_AT_A_TIME: usize = 8;

#[derive(Default)]
pub struct SplitSearch {
    missing: Vec<u32>,
    /// One side of every split that a value has rested on is at most this.
    pub deepest: usize,
    /// The steps of searches through every split that have not been charged yet.
    pub unpaid: usize,
}

impl SplitSearch {
    /// The mex for heap `values.len()`, given the words of a set with the values of its marked
    /// splits and any other options. It reads no split with a side of at most `skipped`, which must
    /// leave a block of them.
    #[inline(always)]
    pub fn mex<T: Entry>(
        &mut self,
        sorting: &Sorting,
        values: &[T],
        seen: impl Fn(usize) -> u64,
        skipped: usize,
    ) -> usize {
        let heap = values.len();
        let candidate = self.first_settled(sorting, heap, seen);
        let Some(&least) = self.missing.first() else { return candidate };
        // Where halving is not allowed, the marks may have had to drop 0.
        let done = if least == 0 && !sorting.may_halve { 0 } else { sorting.marked };
        let sides = done.max(skipped)..usize::MAX;
        debug_assert!(
            skipped == 0
                || sorting.splitting.iter().all(|take| heap - take > 2 * (skipped + BLOCK))
        );
        let rests = sorting.splitting.iter().map(|take| &values[..heap - take]);
        let at_a_time = if sorting.has_mask() { usize::MAX } else { VALUES_AT_A_TIME };
        for batch in self.missing.chunks_mut(at_a_time) {
            let all = batch.len();
            let strike = |left: usize, rest| {
                if left == 0 {
                    return 0;
                }
                let (left, tried) =
                    strike_out(&mut batch[..left], rest, sides.clone(), sorting.may_halve);
                self.deepest = self.deepest.max(tried);
                left
            };
            if rests.clone().fold(all, strike) > 0 {
                self.unpaid += heap / BLOCK;
                return batch[0] as usize;
            }
        }
        candidate
    }

    /// The first unseen value that the rare heaps settle. The unseen ones below it become the
    /// `missing`.
    #[inline(always)]
    fn first_settled(
        &mut self,
        sorting: &Sorting,
        heap: usize,
        seen: impl Fn(usize) -> u64,
    ) -> usize {
        self.missing.clear();
        for word in 0..sorting.words() {
            let searched =
                if sorting.splitting.is_empty() { 0 } else { sorting.rare_values(heap, word) };
            let unseen = !seen(word);
            let settled = unseen & !searched;
            for bit in (unseen & settled.wrapping_sub(1) & !settled).members() {
                self.missing.push((64 * word + bit) as u32);
            }
            if settled != 0 {
                return 64 * word + settled.first();
            }
        }
        64 * sorting.words()
    }
}

/// Moves to the front, in order, those of `missing` that no split of `values.len()` counters has,
/// and counts them. Only those at the places in `sides` need be tried, from the smallest side on. It
/// also gives how far it went.
#[multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx512vbmi",
    "x86_64+avx2",
    "aarch64+neon"
))]
pub fn strike_out<T: Entry>(
    missing: &mut [u32],
    values: &[T],
    sides: Range<usize>,
    may_halve: bool,
) -> (usize, usize) {
    let splits = values.len().saturating_sub(usize::from(!may_halve)) / 2;
    let (mut left, mut done) = (missing.len(), sides.start);
    while left > 0 && done < splits.min(sides.end) {
        // Plain counted loops, as an iterator that is not inlined here is not vectorised either.
        let mut sums = [values[0]; BLOCK];
        if splits >= BLOCK {
            // The last block overlaps the one before it.
            let start = done.min(splits - BLOCK);
            let (lows, highs) =
                (&values[start + 1..][..BLOCK], &values[values.len() - start - BLOCK..][..BLOCK]);
            for lane in 0..BLOCK {
                sums[lane] = lows[lane] ^ highs[BLOCK - 1 - lane];
            }
        } else {
            for lane in 0..BLOCK {
                sums[lane] = values[1 + lane % splits] ^ values[values.len() - 1 - lane % splits];
            }
        }
        for index in 0..std::mem::take(&mut left) {
            let (value, mut is_found) = (missing[index], false);
            for &sum in &sums {
                is_found |= sum == T::truncated(value);
            }
            missing[left] = value;
            left += usize::from(!is_found);
        }
        done += BLOCK;
    }
    (left, done)
}
