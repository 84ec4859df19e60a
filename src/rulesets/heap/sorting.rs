//! Sorting the heaps of an octal game into rare and common.
//!
//! A mask does so by the parity of the masked bits of their values. Two common heaps always sum to a
//! value of one parity, so a short list of rare heaps gives every split of the other. The values of
//! the first parity that are needed are nearly always there, and a search for them stops soon. Any
//! mask gives the right answer; a good one gives it fast.

use super::entries::Entry;
use crate::rulesets::bits::Bits;

/// A search through all the splits costs as much as marking one in this many.
const SEARCH_GAIN: usize = 12;
/// Marking splits is faster than searching them while more values than this are missing.
const FEW_MISSING: usize = 12;
/// So many of the latest heaps show how long that lasts.
const SAMPLES: usize = 16;

/// With no mask, every value counts as rare, and is searched for.
#[derive(Default)]
pub struct Sorting {
    mask: usize,
    /// If the parity of a heap counts towards that of its value: the parity of what every split
    /// takes.
    twist: Option<usize>,
    /// What the moves that split a heap take, in order.
    pub splitting: Vec<usize>,
    pub may_halve: bool,
    /// The splits with a side up to this are all marked, as if that side were rare.
    pub marked: usize,
    /// The values of odd parity, as bits up to a power of two that exceeds them all.
    odd: Vec<u64>,
}

impl Sorting {
    #[cold]
    pub fn best_for<T: Entry>(values: &[T], takes: &[(usize, u8)], may_halve: bool) -> Sorting {
        let width =
            values.iter().fold(64, |width, value| width.max(value.index() + 1)).next_power_of_two();
        let splitting = takes.iter().filter(|take| take.1 & 4 != 0).map(|take| take.0).collect();
        let odd = vec![0; width / 64];
        let mut sorting = Sorting { splitting, may_halve, odd, ..Sorting::default() };
        if sorting.splitting.is_empty() {
            return sorting;
        }
        sorting.marked = sorting.sides_worth_marking(values);
        // Where halving is not allowed, 0 must always be among the values that are searched for.
        let parity = sorting.splitting[0] % 2;
        let has_twist = may_halve && sorting.splitting.iter().all(|take| take % 2 == parity);
        let twist = has_twist.then_some(parity);
        let (mask, rare_heaps) = best_mask(values, width, twist);
        if mask % width != 0 && rare_heaps < sorting.marked + values.len() / SEARCH_GAIN {
            (sorting.mask, sorting.twist) = (mask % width, twist.filter(|_| mask > width));
            let is_odd = |value: usize| (value & mask).count_ones() % 2 == 1;
            for (index, word) in sorting.odd.iter_mut().enumerate() {
                *word = u64::of((0..64).filter(|bit| is_odd(64 * index + bit)));
            }
            // Marking is also faster than the start of a search.
            sorting.marked = sorting.sides_worth_marking(values).max(rare_heaps / 3);
        }
        sorting
    }

    pub fn has_mask(&self) -> bool {
        self.mask != 0
    }

    /// The length of a set of values.
    #[inline(always)]
    pub fn words(&self) -> usize {
        self.odd.len()
    }

    /// One word of the set of values that would make this heap rare.
    #[inline(always)]
    pub fn rare_values(&self, heap: usize, word: usize) -> u64 {
        let is_twisted = self.twist.is_some_and(|take| (heap + take) % 2 == 1);
        if is_twisted { self.odd[word] } else { !self.odd[word] }
    }

    #[inline(always)]
    pub fn is_rare(&self, heap: usize, value: usize) -> bool {
        self.rare_values(heap, value / 64) >> (value % 64) & 1 == 1
    }

    /// Whether the splits that have this heap as a side are marked.
    #[inline(always)]
    pub fn is_marked(&self, heap: usize, value: usize) -> bool {
        heap <= self.marked || (self.has_mask() && self.is_rare(heap, value))
    }

    /// How many sides the latest heaps needed, to have all but a few of the lesser rare values.
    fn sides_worth_marking<T: Entry>(&self, values: &[T]) -> usize {
        let sides = |heap: usize| {
            let mut is_missing: Vec<bool> =
                (0..values[heap].index()).map(|value| self.is_rare(heap, value)).collect();
            let (mut missing, mut side) = (is_missing.iter().filter(|&&is| is).count(), 0);
            while missing > FEW_MISSING && side < heap / 2 {
                side += 1;
                for take in self.splitting.iter().filter(|&take| take + side < heap) {
                    let sum = (values[side] ^ values[heap - take - side]).index();
                    missing -= usize::from(is_missing.get_mut(sum).is_some_and(std::mem::take));
                }
            }
            side
        };
        (0..values.len()).rev().take(SAMPLES).map(sides).sum::<usize>() / SAMPLES
    }
}

/// The mask with the fewest rare heaps, and their number. Its bit at `width` is for the parity of
/// the heap. A Walsh–Hadamard transform of the counts of the values gives the number for every mask.
fn best_mask<T: Entry>(values: &[T], width: usize, twist: Option<usize>) -> (usize, usize) {
    let mut balance = vec![0_i64; 2 * width];
    for (heap, value) in values.iter().enumerate() {
        balance[value.index() + (heap + twist.unwrap_or(0)) % 2 * width] += 1;
    }
    for half in (0..=width.ilog2()).map(|power| 1 << power) {
        for index in (0..2 * width).filter(|index| index & half == 0) {
            (balance[index], balance[index + half]) =
                (balance[index] + balance[index + half], balance[index] - balance[index + half]);
        }
    }
    let masks = 0..if twist.is_some() { 2 * width } else { width };
    let best = masks.min_by_key(|&mask| balance[mask]).unwrap_or(0);
    (best, (values.len() as i64 + balance[best]) as usize / 2)
}
