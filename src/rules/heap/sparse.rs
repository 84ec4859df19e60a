//! The sparse space of an octal game.
//!
//! A mask sorts heaps into rare and common by the parity of the masked bits of their values. Two common
//! heaps always sum to a value of one parity, so a short list of rare heaps gives every split of the other.
//! The values of the first parity that are needed are nearly always there, and a search for them stops soon.
//! Any mask gives the right answer; a good one gives it fast.

use multiversion::multiversion;

use super::sequence::Entry;
use crate::limits::Budget;
use crate::rules::bits::Bits;

/// Splits are searched this many at a time.
const BLOCK: usize = 128;
/// The marks of this many totals are kept, as each move that splits meets a total once.
const RECENT: usize = 8;
/// With more than this share of rare heaps, searching for every value is faster.
const RARE_SHARE: usize = 12;

#[derive(Default)]
pub struct SparseSpace {
    mask: usize,
    /// If the parity of a heap counts towards that of its value: the parity of what every split takes.
    twist: Option<usize>,
    /// The rare heaps from 1 up with their values, unless no mask is in use.
    rare: Vec<(u32, u32)>,
    /// The heaps up to this one all count as rare, as marking their splits is faster than the start of a search.
    marked: usize,
    /// The heaps before this one have been sorted into rare and common.
    sorted: usize,
    next_choice: usize,
    /// Sets of values, as bits up to a power of two that exceeds them all: those seen, and those of odd parity.
    seen: Vec<u64>,
    odd: Vec<u64>,
    /// A number of counters, and the values of its splits that have a rare side.
    recent: [(usize, Vec<u64>); RECENT],
    marks: Vec<u8>,
    missing: Vec<u32>,
}

impl SparseSpace {
    /// The Grundy value of the heap after `values`, under moves that leave at most two heaps.
    #[inline]
    pub fn next<T: Entry>(
        &mut self,
        budget: &Budget,
        values: &[T],
        takes: &[(usize, u8)],
        may_halve: bool,
    ) -> usize {
        let heap = values.len();
        budget.charge(1 + (takes.len() + self.rare.len()) / 16);
        self.catch_up(values, takes, may_halve);
        let (seen, mut has_splits) = (&mut self.seen[..], false);
        for &(take, digit) in takes {
            let rest = heap - take;
            if digit & if rest == 0 { 1 } else { 2 } != 0 {
                let value = values.get(rest).map_or(0, |value| value.index());
                seen[value / 64] |= 1 << (value % 64);
            }
            if digit & 4 != 0 {
                has_splits = true;
                let (total, sums) = &mut self.recent[rest % RECENT];
                if std::mem::replace(total, rest) != rest {
                    rare_sums(sums, &mut self.marks, &self.rare, &values[..rest], may_halve);
                }
                seen.iter_mut().zip(&*sums).for_each(|(seen, sums)| *seen |= sums);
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

    fn is_rare(&self, heap: usize, value: usize) -> bool {
        ((value & self.mask).count_ones() as usize + self.twist.map_or(0, |take| heap + take))
            .is_multiple_of(2)
    }

    /// Takes in the heaps that are new, and now and then chooses the mask again.
    #[inline]
    fn catch_up<T: Entry>(&mut self, values: &[T], takes: &[(usize, u8)], may_halve: bool) {
        let width = values[self.sorted..]
            .iter()
            .fold(self.marks.len().max(64), |width, value| width.max(value.index() + 1));
        // A move that has only now become possible could break the twist.
        let has_new_move = takes.last().is_some_and(|take| take.0 == values.len() && take.1 & 4 != 0);
        if width > self.marks.len() || values.len() >= self.next_choice || has_new_move {
            self.choose_mask(values, takes, may_halve, width.next_power_of_two());
        }
        for heap in (self.sorted.max(1)..values.len()).filter(|_| self.mask != 0) {
            if heap <= self.marked || self.is_rare(heap, values[heap].index()) {
                self.rare.push((heap as u32, values[heap].into()));
            }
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
        (self.seen, self.marks) = (vec![0; width / 64], vec![0; width]);
        self.recent.fill((usize::MAX, self.seen.clone()));
        (self.rare, self.sorted, self.next_choice) = (Vec::new(), 0, 2 * values.len() + 64);
    }
}

/// The values of the splits of `values.len()` counters that have a rare side. `marks` is all 0 before and after.
#[inline(never)]
fn rare_sums<T: Entry>(
    sums: &mut [u64],
    marks: &mut [u8],
    rare: &[(u32, u32)],
    values: &[T],
    may_halve: bool,
) {
    let Some(all_bits) = marks.len().checked_sub(1) else { return };
    let is_usable = |rare: &(u32, u32)| (rare.0 as usize) < values.len();
    let usable = if rare.last().is_none_or(is_usable) { rare.len() } else { rare.partition_point(is_usable) };
    let (groups, rest) = rare[..usable].as_chunks::<4>();
    // Masks in place of bounds checks: all the other sides lie in a window whose length is a power of two.
    let reach = rare[..usable].last().map_or(1, |last| (last.0 as usize).next_power_of_two());
    let mut mark = |value: u32, other: T| marks[(value as usize ^ other.index()) & all_bits] = 1;
    let unmarked = match values.len().checked_sub(reach).map(|start| &values[start..]) {
        Some(window @ [_, ..]) => {
            let other = |heap: u32| window[(heap as usize).wrapping_neg() & (window.len() - 1)];
            groups.iter().for_each(|group| group.iter().for_each(|&(heap, value)| mark(value, other(heap))));
            rest
        }
        _ => &rare[..usable],
    };
    unmarked.iter().for_each(|&(heap, value)| mark(value, values[values.len() - heap as usize]));
    for (word, marks) in sums.iter_mut().zip(marks.as_chunks_mut::<64>().0) {
        // The product gathers the low bits of eight bytes into the top one.
        let gathered = marks
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56);
        *word = gathered.rev().fold(0, |word, byte| word << 8 | byte);
        *marks = [0; 64];
    }
    // Equal halves sum to 0, so where they are not allowed, 0 is left to the search.
    sums[0] &= !u64::from(!may_halve);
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
