//! The sparse space of an octal game.
//!
//! A mask sorts heaps into rare and common by the parity of the masked bits of their values. Two
//! common heaps always sum to a value of one parity, so a short list of rare heaps gives every
//! split of the other. The values of the first parity that are needed are nearly always there, and
//! a search for them stops soon. Any mask gives the right answer; a good one gives it fast.

use multiversion::multiversion;

use super::entries::Entry;
use super::period::Period;
use super::rare_sums::RareSums;
use crate::error::Result;
use crate::limits::Budget;
use crate::rulesets::bits::Bits;

/// Splits are searched this many at a time.
const BLOCK: usize = 128;
/// With more than this share of rare heaps, searching for every value is faster.
const RARE_SHARE: usize = 12;

#[derive(Default)]
pub struct SparseSpace {
    mask: usize,
    /// If the parity of a heap counts towards that of its value: the parity of what every split
    /// takes.
    twist: Option<usize>,
    /// What the moves that split a heap take.
    splitting: Vec<usize>,
    sums: RareSums,
    /// The heaps up to this one all count as rare, as marking their splits is faster than the
    /// start of a search.
    marked: usize,
    /// The heaps before this one have been sorted into rare and common.
    sorted: usize,
    next_choice: usize,
    /// Sets of values, as bits up to a power of two that exceeds them all: those seen, and those
    /// of odd parity.
    seen: Vec<u64>,
    odd: Vec<u64>,
    missing: Vec<u32>,
    /// Every rare heap is at most this, and so is one side of every split that a value has rested
    /// on.
    deepest: usize,
    /// A period that is known to hold from now on.
    repeat: Option<usize>,
    /// The steps that the last search through every split took.
    unpaid: usize,
}

impl SparseSpace {
    /// To go on from so many values, which may have rested on any split.
    pub fn after(heaps: usize) -> SparseSpace {
        SparseSpace { deepest: heaps, ..SparseSpace::default() }
    }

    /// Adds Grundy values to `values` until there are `end`, under moves that leave at most two
    /// heaps. It stops early with a value that does not fit.
    #[inline(never)]
    pub fn extend<T: Entry>(
        &mut self,
        budget: &Budget,
        values: &mut Vec<T>,
        end: usize,
        takes: &[(usize, u8)],
        may_halve: bool,
    ) -> Result<Option<usize>> {
        if let Some(period) = self.repeat {
            (values.len()..end).for_each(|heap| values.push(values[heap - period]));
        }
        let mut possible = takes.partition_point(|take| take.0 < values.len());
        while values.len() < end {
            possible += takes[possible..].iter().take_while(|take| take.0 == values.len()).count();
            budget.charge(
                1 + (possible + self.sums.rare_heaps()) / 16 + std::mem::take(&mut self.unpaid),
            )?;
            let value = self.next(values, &takes[..possible], may_halve);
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
        let needed = self.deepest.max(BLOCK) + take + 2;
        if self.mask != 0 && self.sorted + 1 == heaps && heaps >= preperiod + period + needed {
            self.repeat = Some(period);
        }
    }

    #[inline(always)]
    fn next<T: Entry>(&mut self, values: &[T], takes: &[(usize, u8)], may_halve: bool) -> usize {
        let heap = values.len();

        self.catch_up(values, takes, may_halve);
        for &(take, digit) in takes {
            if digit & if take == heap { 1 } else { 2 } != 0 {
                let value = values.get(heap - take).map_or(0, |value| value.index());
                self.seen[value / 64] |= 1 << (value % 64);
            }
        }
        let candidate = self.first_settled(heap);
        self.seen.fill(0);
        if self.missing.is_empty() {
            return candidate;
        }
        let rests = self.splitting.iter().map(|take| &values[..heap - take]);
        // With no mask, the search can end at the first batch in which a value is missing.
        for batch in self.missing.chunks_mut(if self.mask == 0 { 16 } else { usize::MAX }) {
            let all = batch.len();
            let strike = |left: usize, rest| {
                if left == 0 {
                    return 0;
                }
                let (left, tried) = strike_out(&mut batch[..left], rest, self.marked, may_halve);
                self.deepest = self.deepest.max(tried);
                left
            };
            if rests.clone().fold(all, strike) > 0 {
                self.unpaid = heap / BLOCK;
                return batch[0] as usize;
            }
        }
        candidate
    }

    /// The first unseen value that the rare heaps settle. The unseen ones below it become the
    /// `missing`.
    #[inline(always)]
    fn first_settled(&mut self, heap: usize) -> usize {
        self.missing.clear();
        for (word, &seen) in self.seen.iter().enumerate() {
            let seen = self
                .splitting
                .iter()
                .fold(seen, |seen, take| seen | self.sums.word(heap - take, word));
            let searched = if self.splitting.is_empty() { 0 } else { self.rare_values(heap, word) };
            let settled = !seen & !searched;
            for bit in (!seen & settled.wrapping_sub(1) & !settled).members() {
                self.missing.push((64 * word + bit) as u32);
            }
            if settled != 0 {
                return 64 * word + settled.first();
            }
        }
        64 * self.seen.len()
    }

    /// One word of the set of values that would make this heap rare.
    #[inline(always)]
    fn rare_values(&self, heap: usize, word: usize) -> u64 {
        let is_twisted = self.twist.is_some_and(|take| (heap + take) % 2 == 1);
        if is_twisted { self.odd[word] } else { !self.odd[word] }
    }

    /// Takes in the last heap, and now and then chooses the mask again.
    #[inline(always)]
    fn catch_up<T: Entry>(&mut self, values: &[T], takes: &[(usize, u8)], may_halve: bool) {
        let last = values.last().map_or(0, |value| value.index());
        // A move that has only now become possible could break the twist.
        let has_new_move =
            takes.last().is_some_and(|take| take.0 == values.len() && take.1 & 4 != 0);
        if last >= 64 * self.seen.len() || values.len() >= self.next_choice || has_new_move {
            self.choose_mask(values, takes, may_halve);
        }
        while self.sorted < values.len() {
            let (heap, value) = (self.sorted, values[self.sorted].index());
            if self.mask != 0
                && (heap <= self.marked
                    || self.rare_values(heap, value / 64) >> (value % 64) & 1 == 1)
            {
                self.sums.add_rare(heap, value as u32);
                self.deepest = self.deepest.max(heap);
            }
            self.sorted += 1;
        }
        if !self.splitting.is_empty() {
            self.sums.catch_up(values, may_halve);
        }
    }

    /// A Walsh–Hadamard transform of the counts of the values gives the number of rare heaps under
    /// every mask.
    #[cold]
    fn choose_mask<T: Entry>(&mut self, values: &[T], takes: &[(usize, u8)], may_halve: bool) {
        let width =
            values.iter().fold(64, |width, value| width.max(value.index() + 1)).next_power_of_two();
        self.splitting = takes.iter().filter(|take| take.1 & 4 != 0).map(|take| take.0).collect();
        let parities: Vec<usize> = self.splitting.iter().map(|take| take % 2).collect();
        // Where halving is not allowed, 0 must always be among the values that are searched for.
        let twist = parities
            .first()
            .copied()
            .filter(|first| may_halve && parities.iter().all(|parity| parity == first));
        let mut balance = vec![0_i64; 2 * width];
        for (heap, value) in values.iter().enumerate().filter(|_| !parities.is_empty()) {
            balance[value.index() + (heap + twist.unwrap_or(0)) % 2 * width] += 1;
        }
        for half in (0..=width.ilog2()).map(|power| 1 << power) {
            for index in (0..2 * width).filter(|index| index & half == 0) {
                (balance[index], balance[index + half]) = (
                    balance[index] + balance[index + half],
                    balance[index] - balance[index + half],
                );
            }
        }
        let masks = 0..if twist.is_some() { 2 * width } else { width };
        let rare_heaps = |&mask: &usize| (values.len() as i64 + balance[mask]) as usize / 2;
        let best = masks
            .min_by_key(rare_heaps)
            .filter(|best| rare_heaps(best) < values.len() / RARE_SHARE)
            .unwrap_or(0);
        let best = if best % width == 0 { 0 } else { best };
        (self.mask, self.twist) = (best % width, twist.filter(|_| best > width));
        self.marked = if best == 0 || !may_halve { 0 } else { rare_heaps(&best) / 3 };
        let is_odd = |value: usize| (value & self.mask).count_ones() % 2 == 1;
        self.odd = (0..width / 64)
            .map(|index| u64::of((0..64).filter(|bit| is_odd(64 * index + bit))))
            .collect();
        self.sums = RareSums::new(width, values.len(), self.splitting.last().copied().unwrap_or(0));
        (self.seen, self.sorted, self.next_choice) =
            (vec![0; width / 64], 0, 2 * values.len() + 64);
    }
}

/// Moves to the front, in order, those of `missing` that no split of `values.len()` counters has,
/// and counts them. The first `done` splits need not be tried. It also gives how many were.
#[multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx512vbmi",
    "x86_64+avx2",
    "aarch64+neon"
))]
fn strike_out<T: Entry>(
    missing: &mut [u32],
    values: &[T],
    mut done: usize,
    may_halve: bool,
) -> (usize, usize) {
    let splits = values.len().saturating_sub(usize::from(!may_halve)) / 2;
    let mut left = missing.len();
    while left > 0 && done < splits {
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
