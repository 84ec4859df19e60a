//! The heaps whose splits are all marked: the rare ones and the smallest.

use multiversion::multiversion;

use super::entries::Entry;

/// This many totals are marked in one pass over the heaps.
pub const BATCH: usize = 8;

#[derive(Clone, Default)]
pub struct MarkedHeaps {
    /// Those of at least a batch, in order, with their values.
    heaps: Vec<(u32, u32)>,
    /// By value, a byte for each total of a batch. All are 0 between passes.
    marks: Vec<[u8; BATCH]>,
}

impl MarkedHeaps {
    /// For sets of values of so many words, which is a power of two.
    pub fn new(words: usize) -> MarkedHeaps {
        MarkedHeaps { heaps: Vec::new(), marks: vec![[0; BATCH]; 64 * words] }
    }

    pub fn count(&self) -> usize {
        self.heaps.len()
    }

    pub fn add(&mut self, heap: usize, value: usize) {
        self.heaps.extend((heap >= BATCH).then_some((heap as u32, value as u32)));
    }

    /// Whether the 0 that is marked for a total may be only the sum of its halves.
    pub fn has_half_of(&self, total: usize) -> bool {
        let is_listed = |half| self.heaps.binary_search_by_key(&half, |own| own.0 as usize).is_ok();
        total.is_multiple_of(2) && (total / 2 < BATCH || is_listed(total / 2))
    }

    /// Writes the sets for a batch of totals from `values.len()` on: the values of the splits that
    /// have one of these heaps, but for those of at most `skipped`.
    #[inline(never)]
    pub fn mark_batch<T: Entry>(&mut self, values: &[T], skipped: usize, sets: &mut [u64]) {
        let (words, marks) = (self.marks.len() / 64, &mut self.marks[..]);
        let first_of = |least| self.heaps.partition_point(|own| (own.0 as usize) < least);
        let heaps = self.heaps.get(first_of(skipped + 1)..first_of(values.len())).unwrap_or(&[]);
        if words <= 2 {
            for word in 0..words {
                let lanes = one_word_of_sums(word, heaps, values);
                (0..BATCH).for_each(|lane| sets[lane * words + word] = lanes[lane]);
            }
            return;
        }
        let Some(all_bits) = marks.len().checked_sub(1) else { return };
        for &(heap, value) in heaps {
            for (lane, other) in values[values.len() - heap as usize..][..BATCH].iter().enumerate()
            {
                marks[(value as usize ^ other.index()) & all_bits][lane] = 1;
            }
        }
        for (word, marks) in marks.as_chunks_mut::<64>().0.iter_mut().enumerate() {
            // Row k has, for each total, the byte of its values from 8k on.
            let rows: [[u8; BATCH]; 8] = std::array::from_fn(|row| {
                (0..8)
                    .fold(0, |bytes, bit| bytes | u64::from_le_bytes(marks[8 * row + bit]) << bit)
                    .to_le_bytes()
            });
            for lane in 0..BATCH {
                sets[lane * words + word] = u64::from_le_bytes(rows.map(|row| row[lane]));
            }
            *marks = [[0; BATCH]; 64];
        }
    }
}

/// While the sets are short, a vector holds one word of each, and that beats marking bytes.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2", "aarch64+neon"))]
fn one_word_of_sums<T: Entry>(word: usize, heaps: &[(u32, u32)], values: &[T]) -> [u64; BATCH] {
    let mut lanes = [0; BATCH];
    for &(heap, value) in heaps {
        let Some(others) = values[values.len() - heap as usize..].first_chunk::<BATCH>() else {
            break;
        };
        let value = u64::from(value) ^ (64 * word as u64);
        for lane in 0..BATCH {
            let place = others[lane].index() as u64 ^ value;
            lanes[lane] |= if place < 64 { 1 << place } else { 0 };
        }
    }
    lanes
}
