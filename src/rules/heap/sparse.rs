//! The sparse space of an octal game.
//!
//! A mask sorts heaps into rare and common by the parity of the masked bits of their values. Two common
//! heaps always sum to a value of one parity, so a short list of rare heaps gives every split of the other.
//! The values of the first parity that are needed are nearly always there, and a search for them stops soon.
//! Any mask gives the right answer; a good one gives it fast.

use multiversion::multiversion;

use super::sequence::Entry;
use crate::limits::Budget;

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
    /// The heaps before this one have been sorted into rare and common.
    sorted: usize,
    next_choice: usize,
    /// A mark for each value below a power of two that exceeds them all.
    is_seen: Vec<bool>,
    /// Those values, by parity, in order.
    classes: [Vec<u32>; 2],
    missing: Vec<u32>,
    /// A number of counters, and the marks of its splits that have a rare side.
    recent: [(usize, Vec<bool>); RECENT],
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
        let (is_seen, width) = (&mut self.is_seen[..], self.classes[0].len() + self.classes[1].len());
        is_seen.fill(false);
        let mut has_splits = false;
        for &(take, digit) in takes {
            let rest = heap - take;
            if digit & if rest == 0 { 1 } else { 2 } != 0 {
                is_seen[values.get(rest).map_or(0, |value| value.index())] = true;
            }
            if digit & 4 != 0 {
                has_splits = true;
                let (total, marks) = &mut self.recent[rest % RECENT];
                if std::mem::replace(total, rest) != rest {
                    mark_rare_splits(marks, &self.rare, &values[..rest], may_halve);
                }
                is_seen.iter_mut().zip(&*marks).for_each(|(is_seen, mark)| *is_seen |= mark);
            }
        }
        if !has_splits {
            return is_seen.iter().position(|&is_seen| !is_seen).unwrap_or(width);
        }
        let searched = self.twist.map_or(0, |take| (heap + take) % 2);
        let candidate = self.classes[1 - searched]
            .iter()
            .find(|&&value| !is_seen[value as usize])
            .map_or(width, |&value| value as usize);
        let mut count = 0;
        for &value in self.classes[searched].iter().take_while(|&&value| (value as usize) < candidate) {
            self.missing[count] = value;
            count += usize::from(!is_seen[value as usize]);
        }
        let rests = takes.iter().filter(|take| take.1 & 4 != 0).map(|take| &values[..heap - take.0]);
        // With no mask, most values are there and the search can end at the first that is not.
        for batch in self.missing[..count].chunks_mut(if self.mask == 0 { 16 } else { count.max(1) }) {
            let left =
                rests.clone().fold(batch.len(), |left, rest| strike_out(&mut batch[..left], rest, may_halve));
            if left > 0 {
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
            .fold(self.is_seen.len(), |width, value| width.max(value.index() + 1));
        // A move that has only now become possible could break the twist.
        let has_new_move = takes.last().is_some_and(|take| take.0 == values.len() && take.1 & 4 != 0);
        if width > self.is_seen.len() || values.len() >= self.next_choice || has_new_move {
            self.choose_mask(values, takes, may_halve, width.next_power_of_two());
        }
        for heap in (self.sorted.max(1)..values.len()).filter(|_| self.mask != 0) {
            if self.is_rare(heap, values[heap].index()) {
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
        (self.mask, self.twist) = (best % width, twist.filter(|_| best > width));
        self.classes = [0, 1].map(|parity| {
            (0..width as u32).filter(|value| (value & self.mask as u32).count_ones() % 2 == parity).collect()
        });
        (self.is_seen, self.missing) = (vec![false; width], vec![0; width]);
        self.recent.fill((usize::MAX, self.is_seen.clone()));
        (self.rare, self.sorted, self.next_choice) = (Vec::new(), 0, 2 * values.len() + 64);
    }
}

/// Marks the values of the splits of `values.len()` counters that have a rare side.
#[inline(never)]
fn mark_rare_splits<T: Entry>(marks: &mut [bool], rare: &[(u32, u32)], values: &[T], may_halve: bool) {
    let Some(all_bits) = marks.len().checked_sub(1) else { return };
    marks.fill(false);
    let usable = if rare.last().is_none_or(|last| (last.0 as usize) < values.len()) {
        rare.len()
    } else {
        rare.partition_point(|rare| (rare.0 as usize) < values.len())
    };
    let mut mark = |&(heap, value): &(u32, u32)| {
        marks[(value as usize ^ values[values.len() - heap as usize].index()) & all_bits] = true
    };
    let (groups, rest) = rare[..usable].as_chunks::<4>();
    groups.iter().for_each(|group| group.iter().for_each(&mut mark));
    rest.iter().for_each(mark);
    // Equal halves sum to 0, so where they are not allowed, 0 is left to the search.
    marks[0] &= may_halve;
}

/// Moves to the front, in order, those of `missing` that no split of `values.len()` counters has, and counts them.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+avx512vbmi", "x86_64+avx2", "aarch64+neon"))]
fn strike_out<T: Entry>(missing: &mut [u32], values: &[T], may_halve: bool) -> usize {
    let splits = values.len().saturating_sub(usize::from(!may_halve)) / 2;
    let (mut left, mut done) = (missing.len(), 0);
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
