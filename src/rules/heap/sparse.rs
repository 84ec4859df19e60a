//! The sparse space of an octal game.
//!
//! A mask sorts heaps into rare and common by the parity of the masked bits of their values. Two common
//! heaps always sum to a value of one parity, so a short list of rare heaps gives every split of the other.
//! The values of the first parity that are needed are nearly always there, and a search for them stops soon.
//! Any mask gives the right answer; a good one gives it fast.

use multiversion::multiversion;

use super::rare_sums::RareSums;
use super::sequence::Entry;
use crate::limits::Budget;
use crate::rules::bits::Bits;

/// Splits are searched this many at a time.
const BLOCK: usize = 128;
/// With more than this share of rare heaps, searching for every value is faster.
const RARE_SHARE: usize = 12;

#[derive(Default)]
pub struct SparseSpace {
    mask: usize,
    /// If the parity of a heap counts towards that of its value: the parity of what every split takes.
    twist: Option<usize>,
    /// `None` if no move splits a heap.
    sums: Option<RareSums>,
    /// The heaps up to this one all count as rare, as marking their splits is faster than the start of a search.
    marked: usize,
    /// The heaps before this one have been sorted into rare and common.
    sorted: usize,
    next_choice: usize,
    /// Sets of values, as bits up to a power of two that exceeds them all: those seen, and those of odd parity.
    seen: Vec<u64>,
    odd: Vec<u64>,
    missing: Vec<u32>,
}

impl SparseSpace {
    /// Adds Grundy values to `values` until there are `end`, under moves that leave at most two heaps.
    /// It stops early with a value that does not fit.
    #[inline(never)]
    pub fn extend<T: Entry>(
        &mut self,
        budget: &Budget,
        values: &mut Vec<T>,
        end: usize,
        takes: &[(usize, u8)],
        may_halve: bool,
    ) -> Option<usize> {
        let mut possible = takes.partition_point(|take| take.0 < values.len());
        while values.len() < end {
            possible += takes[possible..].iter().take_while(|take| take.0 == values.len()).count();
            let value = self.next(budget, values, &takes[..possible], may_halve);
            if T::truncated(value as u32).index() != value {
                return Some(value);
            }
            values.push(T::truncated(value as u32));
        }
        None
    }

    #[inline(always)]
    fn next<T: Entry>(
        &mut self,
        budget: &Budget,
        values: &[T],
        takes: &[(usize, u8)],
        may_halve: bool,
    ) -> usize {
        let heap = values.len();
        budget.charge(1 + (takes.len() + self.sums.as_ref().map_or(0, RareSums::rare_heaps)) / 16);
        self.catch_up(values, takes, may_halve);
        let (seen, has_splits) = (&mut self.seen[..], self.sums.is_some());
        for &(take, digit) in takes {
            let rest = heap - take;
            if digit & if rest == 0 { 1 } else { 2 } != 0 {
                let value = values.get(rest).map_or(0, |value| value.index());
                seen[value / 64] |= 1 << (value % 64);
            }
            if digit & 4 != 0
                && let Some(sums) = &self.sums
            {
                seen.iter_mut().zip(sums.of(rest)).for_each(|(seen, sums)| *seen |= sums);
            }
        }
        // The first unseen value that the rare heaps settle, and the unseen ones below it that they do not.
        let is_odd_searched = self.twist.is_some_and(|take| (heap + take) % 2 == 1);
        let mut candidate = 64 * seen.len();
        self.missing.clear();
        for (index, (seen, &odd)) in seen.iter_mut().zip(&self.odd).enumerate() {
            let (unseen, searched) = (
                !std::mem::take(seen),
                if !has_splits {
                    0
                } else if is_odd_searched {
                    odd
                } else {
                    !odd
                },
            );
            if candidate > 64 * index {
                let settled = unseen & !searched;
                self.missing.extend(
                    (unseen & searched & settled.wrapping_sub(1) & !settled)
                        .members()
                        .map(|bit| (64 * index + bit) as u32),
                );
                candidate = if settled == 0 { candidate } else { 64 * index + settled.first() };
            }
        }
        if self.missing.is_empty() {
            return candidate;
        }
        let rests = takes.iter().filter(|take| take.1 & 4 != 0).map(|take| &values[..heap - take.0]);
        // With no mask, the search can end at the first batch in which a value is missing.
        for batch in self.missing.chunks_mut(if self.mask == 0 { 16 } else { usize::MAX }) {
            let all = batch.len();
            let strike = |left: usize, rest| {
                if left == 0 { 0 } else { strike_out(&mut batch[..left], rest, self.marked, may_halve) }
            };
            if rests.clone().fold(all, strike) > 0 {
                budget.charge(heap / BLOCK);
                return batch[0] as usize;
            }
        }
        candidate
    }

    /// Takes in the heaps that are new, and now and then chooses the mask again.
    #[inline(always)]
    fn catch_up<T: Entry>(&mut self, values: &[T], takes: &[(usize, u8)], may_halve: bool) {
        let width = values[self.sorted..]
            .iter()
            .fold((64 * self.seen.len()).max(64), |width, value| width.max(value.index() + 1));
        // A move that has only now become possible could break the twist.
        let has_new_move = takes.last().is_some_and(|take| take.0 == values.len() && take.1 & 4 != 0);
        if width > 64 * self.seen.len() || values.len() >= self.next_choice || has_new_move {
            self.choose_mask(values, takes, may_halve, width.next_power_of_two());
        }
        if let Some(sums) = &mut self.sums {
            for heap in (self.sorted..values.len()).filter(|_| self.mask != 0) {
                let parity = (values[heap].index() & self.mask).count_ones() as usize
                    + self.twist.map_or(0, |take| heap + take);
                if heap <= self.marked || parity.is_multiple_of(2) {
                    sums.add_rare(heap, values[heap].into());
                }
            }
            sums.catch_up(values, may_halve);
        }
        self.sorted = values.len();
    }

    /// A Walsh–Hadamard transform of the counts of the values gives the number of rare heaps under every mask.
    #[cold]
    fn choose_mask<T: Entry>(&mut self, values: &[T], takes: &[(usize, u8)], may_halve: bool, width: usize) {
        let parities: Vec<usize> =
            takes.iter().filter(|take| take.1 & 4 != 0).map(|take| take.0 % 2).collect();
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
                (balance[index], balance[index + half]) =
                    (balance[index] + balance[index + half], balance[index] - balance[index + half]);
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
        self.odd =
            (0..width / 64).map(|index| u64::of((0..64).filter(|bit| is_odd(64 * index + bit)))).collect();
        let reach = takes.iter().rfind(|take| take.1 & 4 != 0).map(|take| take.0);
        self.sums = reach.map(|reach| RareSums::new(width, values.len(), reach));
        (self.seen, self.sorted, self.next_choice) = (vec![0; width / 64], 0, 2 * values.len() + 64);
    }
}

/// Moves to the front, in order, those of `missing` that no split of `values.len()` counters has, and counts them.
/// The first `done` splits need not be tried.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+avx512vbmi", "x86_64+avx2", "aarch64+neon"))]
fn strike_out<T: Entry>(missing: &mut [u32], values: &[T], mut done: usize, may_halve: bool) -> usize {
    let splits = values.len().saturating_sub(usize::from(!may_halve)) / 2;
    let mut left = missing.len();
    while left > 0 && done < splits {
        let sums: [T; BLOCK] = if splits >= BLOCK {
            // The last block overlaps the one before it.
            let start = done.min(splits - BLOCK);
            let (lows, highs) =
                (&values[start + 1..][..BLOCK], &values[values.len() - start - BLOCK..][..BLOCK]);
            std::array::from_fn(|lane| lows[lane] ^ highs[BLOCK - 1 - lane])
        } else {
            std::array::from_fn(|lane| values[1 + lane % splits] ^ values[values.len() - 1 - lane % splits])
        };
        for index in 0..std::mem::take(&mut left) {
            let value = missing[index];
            let wanted = T::truncated(value);
            missing[left] = value;
            left += usize::from(!sums.iter().fold(false, |is_found, &sum| is_found | (sum == wanted)));
        }
        done += BLOCK;
    }
    left
}
