//! The least Grundy value that a position's options lack.

use multiversion::multiversion;

use super::table::KNOWN;

/// An entry that counts for nothing.
pub const IGNORED: u32 = KNOWN - 1;

/// WebAssembly cannot shift each lane of a vector by its own amount.
const HAS_LANE_SHIFTS: bool = !cfg!(target_family = "wasm");
/// While all values are below this, a long column is quicker to gather in registers than to mark.
const FEW_VALUES: usize = if HAS_LANE_SHIFTS { 128 } else { 32 };
const LONG_COLUMN: usize = 32;

/// The Grundy values that a pass has seen: those that have its mark, and those in a set of bits.
#[derive(Clone, Default)]
pub struct Mex {
    /// Half its length is a power of two above every value, and so above their nim-sums. The last
    /// is for [`IGNORED`].
    marks: Vec<u8>,
    mark: u8,
    set: Vec<u64>,
    /// Unless so, the set is empty.
    uses_set: bool,
}

impl Mex {
    #[inline]
    pub fn make_room_for(&mut self, value: u32) {
        if value as usize >= self.marks.len() / 2 {
            self.marks.pop();
            self.marks.resize(2 * (value as usize + 1).next_power_of_two().max(8), 0);
            self.set.resize(self.marks.len().div_ceil(128), 0);
        }
    }

    #[inline(always)]
    pub fn start(&mut self) {
        if self.mark == u8::MAX {
            self.marks.fill(0);
            self.mark = 0;
        }
        self.mark += 1;
        if std::mem::take(&mut self.uses_set) {
            self.set.fill(0);
        }
    }

    pub fn words(&self) -> usize {
        self.set.len()
    }

    #[inline(always)]
    pub fn set(&mut self) -> &mut [u64] {
        self.uses_set = true;
        &mut self.set
    }

    #[inline(always)]
    pub fn add(&mut self, entries: impl Iterator<Item = u32>) {
        let (mark, Some(last)) = (self.mark, self.marks.len().checked_sub(1)) else { return };
        let marks = &mut self.marks[..=last];
        entries.for_each(|entry| marks[entry as usize & last] = mark);
    }

    #[inline(always)]
    pub fn add_column(&mut self, entries: &[i32]) {
        let values = self.marks.len() / 2;
        if values > FEW_VALUES || entries.len() < LONG_COLUMN {
            return self.add(entries.iter().map(|&entry| entry as u32));
        }
        if !HAS_LANE_SHIFTS {
            for least in (0..values as u32).step_by(16) {
                self.set()[0] |= u64::from(bits_without_shifts(least, entries)) << least;
            }
            return;
        }
        for half in 0..values.div_ceil(32) {
            self.set()[half / 2] |=
                u64::from(bits_from(32 * half as u32, entries)) << (half % 2 * 32);
        }
    }

    /// A bit for each of 64 values that it has seen.
    #[inline(always)]
    fn word(&self, place: usize) -> u64 {
        const LOW_BITS: u64 = u64::from_ne_bytes([0x7F; 8]);
        let Some(&in_set) = self.set.get(place) else { return 0 };
        if in_set == u64::MAX {
            return in_set;
        }
        let (seen, mut bits) = (u64::from_ne_bytes([self.mark; 8]), 0);
        let marks = &self.marks[64 * place..(self.marks.len() / 2).min(64 * place + 64)];
        for &eight in marks.as_chunks().0.iter().rev() {
            // The top bit of each byte that is 0 is set, and a product gathers those bits.
            let other = u64::from_le_bytes(eight) ^ seen;
            let zeros = !(((other & LOW_BITS) + LOW_BITS) | other | LOW_BITS);
            bits = bits << 8 | (zeros >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        }
        bits | in_set
    }

    /// A bit for each of the least values that it has seen.
    #[inline(always)]
    pub fn least_seen(&self) -> u128 {
        u128::from(self.word(1)) << 64 | u128::from(self.word(0))
    }

    #[inline(always)]
    pub fn least_unseen(&self) -> usize {
        if self.uses_set {
            let mut place = 0;
            loop {
                match self.word(place) {
                    u64::MAX => place += 1,
                    word => return 64 * place + word.trailing_ones() as usize,
                }
            }
        }
        let seen = u64::from_ne_bytes([self.mark; 8]);
        let words = self.marks.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight) ^ seen);
        let first = words.enumerate().find(|&(_, unseen)| unseen != 0);
        first.map_or(self.marks.len(), |(place, unseen)| {
            8 * place + unseen.trailing_zeros() as usize / 8
        })
    }
}

/// A bit for each of 32 values from `least` on that is among some entries.
#[multiversion(targets("x86_64+avx2"))]
fn bits_from(least: u32, entries: &[i32]) -> u32 {
    let mut bits = 0;
    for &entry in entries {
        bits |= 1_u32.checked_shl((entry as u32 & !KNOWN).wrapping_sub(least)).unwrap_or(0);
    }
    bits
}

/// The same for 16 values. The float 2^k has k in its exponent, and adding 2^23 moves that power,
/// exactly, to bit k of the mantissa.
fn bits_without_shifts(least: u32, entries: &[i32]) -> u16 {
    let mut bits = 0;
    for &entry in entries {
        let exponent = (entry as u32 & !KNOWN).wrapping_sub(least).min(16);
        let power = f32::from_bits((exponent + 127) << 23);
        bits |= (power + (1 << 23) as f32).to_bits();
    }
    bits as u16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_give_the_same_bits_as_shifts() {
        for value in (0..300).chain([IGNORED, IGNORED ^ 31]) {
            let entries = [value as i32, (KNOWN | value) as i32, 21];
            for least in [0, 16] {
                assert_eq!(bits_without_shifts(least, &entries), bits_from(least, &entries) as u16);
            }
        }
    }

    #[test]
    fn marks_and_bits_together_give_the_mex() {
        let (mut mex, mut random) = (Mex::default(), fastrand::Rng::with_seed(1));
        for round in 0..1200 {
            let top = 1 + round / 4;
            mex.make_room_for(top);
            mex.start();
            let values: Vec<u32> = (0..5 * top).map(|_| random.u32(..=top)).collect();
            let (single, rest) = values.split_at(random.usize(..values.len()));
            let (in_set, column) = rest.split_at(random.usize(..rest.len()));
            mex.add(single.iter().copied());
            in_set.iter().for_each(|&value| mex.set()[value as usize / 64] |= 1 << (value % 64));
            let column = column.iter().map(|&value| KNOWN | value).chain([IGNORED, IGNORED ^ top]);
            mex.add_column(&Vec::from_iter(column.map(|entry| entry as i32)));
            let expected = (0..).find(|value| !values.contains(value));
            assert_eq!(Some(mex.least_unseen() as u32), expected);
        }
    }
}
