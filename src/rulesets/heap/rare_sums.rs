//! For each recent number of counters, the values of those splits of it that have a rare or a small
//! side.

use super::entries::Entry;
use super::marked::{BATCH, MarkedHeaps};

#[derive(Default)]
pub struct RareSums {
    pub marked: MarkedHeaps,
    /// A ring of sets of values, of `words` words each. Its length is a power of two.
    sets: Vec<u64>,
    words: usize,
    /// The most that a move takes before it splits.
    reach: usize,
    next_total: usize,
}

impl RareSums {
    pub fn new(words: usize, next_heap: usize, reach: usize) -> RareSums {
        let sets = vec![0; (reach + BATCH + 1).next_power_of_two() * words];
        let marked = MarkedHeaps::new(words);
        let mut sums = RareSums { marked, sets, words, reach, next_total: 0 };
        sums.skip_to(next_heap);
        sums
    }

    pub fn skip_to(&mut self, next_heap: usize) {
        self.next_total = next_heap.saturating_sub(self.reach) / BATCH * BATCH;
    }

    #[inline(always)]
    fn place(&self, total: usize) -> usize {
        total.wrapping_mul(self.words) & (self.sets.len() - 1)
    }

    #[inline(always)]
    pub fn word(&self, total: usize, word: usize) -> u64 {
        self.sets[self.place(total) + word]
    }

    /// Finds the sets of the totals up to `values.len()`, given every rare heap before it.
    #[inline(always)]
    pub fn catch_up<T: Entry>(&mut self, values: &[T], may_halve: bool) {
        for total in self.next_total..values.len() + 1 {
            let place = self.place(total);
            if total % BATCH == 0 {
                self.marked.mark_batch(&values[..total], 0, &mut self.sets[place..]);
            }
            let set = &mut self.sets[place..][..self.words];
            // A side of less than a batch cannot wait for a pass, as the other is not yet known.
            let small_sum = |side: usize| (values[side] ^ values[total - side]).index();
            let (mut first_word, mut all_bits) = (0, usize::MAX);
            // In a short set these nearly always lie in the first word, which is then built in a
            // register.
            if let (Some(small), Some(large)) =
                (values.first_chunk::<BATCH>(), values[..total].last_chunk::<BATCH>())
                && self.words <= 2
            {
                let sums = (1..BATCH).map(|side| (small[side] ^ large[BATCH - side]).index());
                (first_word, all_bits) =
                    sums.fold((0, 0), |(word, bits), sum| (word | 1 << (sum % 64), bits | sum));
            }
            if all_bits < 64 {
                set[0] |= first_word;
            } else {
                (1..BATCH.min(total))
                    .map(small_sum)
                    .for_each(|sum| set[sum / 64] |= 1 << (sum % 64));
            }
            // Equal halves sum to 0, so where they are not allowed, 0 is left to the search.
            if !may_halve && self.marked.has_half_of(total) {
                set[0] &= !1;
            }
        }
        self.next_total = values.len() + 1;
    }
}
