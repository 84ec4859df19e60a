//! A list of Grundy values as the entries of a checkpoint.
//!
//! A state is a first heap, and then the values from there on, packed into words. Its entry is the
//! number of bits that each takes.

use super::entries::Entries;
use crate::search::{EntryVisitor, Kind, Sheet};

const WORDS_IN_A_ROW: usize = 16;

impl Entries {
    /// The last few values are left out, unless they fill a row.
    pub fn each_row(&self, visit: &mut EntryVisitor) {
        let bits = match self {
            Entries::Bytes(_) => u8::BITS,
            Entries::Halves(_) => u16::BITS,
            Entries::Words(_) => u32::BITS,
        };
        let in_a_word = (u64::BITS / bits) as usize;
        let in_a_row = WORDS_IN_A_ROW * in_a_word;
        for first in (0..self.len() / in_a_row).map(|row| row * in_a_row) {
            let mut state = [0; 1 + WORDS_IN_A_ROW];
            state[0] = first as u64;
            for place in 0..in_a_row {
                let shift = (place % in_a_word) as u32 * bits;
                state[1 + place / in_a_word] |= (self.get(first + place) as u64) << shift;
            }
            visit(Kind::OwnNumbers, &state, &[bits]);
        }
    }

    /// Takes the values that go on from its own.
    pub fn extend_from(&mut self, sheet: &Sheet) {
        for row in sheet.rows() {
            let ([first, words @ ..], &[bits @ (8 | 16 | 32)]) = row else { continue };
            let Some(known) = (self.len() as u64).checked_sub(*first) else { continue };
            let unpacked = |&word: &u64| {
                (0..u64::BITS / bits).map(move |place| (word >> (place * bits)) % (1 << bits))
            };
            for value in words.iter().flat_map(unpacked).skip(known as usize) {
                self.push(value as usize);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_of_any_width_come_back_once_each_and_in_order() {
        let (mut restored, mut sheet) =
            (Entries::Bytes(Vec::new()), Sheet::new(Kind::OwnNumbers, 1 + WORDS_IN_A_ROW));
        let value = |heap: usize| heap * heap / 7;
        for heaps in [40, 200, 100, 1000] {
            let mut entries = Entries::Bytes(Vec::new());
            (0..heaps).for_each(|heap| entries.push(value(heap)));
            entries.each_row(&mut |_, state, entry| {
                sheet.states.extend(state);
                sheet.entries.extend(entry);
            });
        }
        restored.extend_from(&sheet);
        assert_eq!(restored.len(), 992);
        assert!((0..992).all(|heap| restored.get(heap) == value(heap)));
    }
}
