//! What lies around each cell of a board, as patterns by which a search learns to order moves.

use std::array;

use super::geometry::Frame;
use crate::rulesets::bits::Bits;
use crate::rulesets::planes::{Planes, present};
use crate::search::Patterns;

/// A window has at most this many bits from its first cell to its last.
const SPAN: u32 = 21;
const WIDEST_STRIDE: usize = 8;

/// A window is three cells square, or seven long on a strip. It ends where its word does.
pub struct Windows {
    /// How many bits before its centre a window begins.
    margin: u32,
    /// By the centre's place in its word, the cells of the window.
    masks: [u32; 64],
}

impl Windows {
    /// `None` for a frame that is too wide.
    pub fn new(frame: Frame) -> Option<Windows> {
        let stride = frame.stride as isize;
        let reach = if stride == 1 { 3 } else { 1 };
        let margin = reach * stride + 1;
        let mask = |centre: usize| {
            let (row, column) = frame.cell_at(centre);
            let rows = (-reach..=reach).filter(|down| (0..64 / stride).contains(&(row + down)));
            let columns = || (-1..=1).filter(|across| (0..stride).contains(&(column + across)));
            let bits = rows.flat_map(|down| columns().map(move |across| down * stride + across));
            bits.map(|bit| 1 << (margin + bit)).sum()
        };
        (frame.stride <= WIDEST_STRIDE)
            .then(|| Windows { margin: margin as u32, masks: array::from_fn(mask) })
    }

    /// One for each cell that takes part.
    #[inline(always)]
    pub fn list<B: Bits, const K: usize>(&self, board: &Planes<B, K>, out: &mut Patterns) {
        for word in 0..B::WIDTH.div_ceil(64) {
            let planes = board.each_ref().map(|plane| plane.word(word).rotate_left(self.margin));
            out.extend(present(board).word(word).members().map(|centre| {
                planes.iter().fold(0_u64, |window, plane| {
                    let cells = plane.rotate_right(centre as u32) as u32 & self.masks[centre % 64];
                    window.rotate_left(SPAN) ^ u64::from(cells)
                })
            }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn patterns(board: [u64; 2]) -> Vec<u16> {
        let windows = Windows::new(Frame { rows: 8, stride: 8, is_transposed: false }).unwrap();
        let mut patterns = Patterns::default();
        windows.list(&board, &mut patterns);
        patterns.all().to_vec()
    }

    #[test]
    fn a_window_shows_the_same_anywhere_and_does_not_wrap() {
        let shape = [0x01_03, 0x02_00];
        assert_eq!(patterns(shape).len(), 4);
        for distance in [6, 27, 48, 54] {
            assert_eq!(patterns(shape.map(|plane| plane << distance)), patterns(shape));
        }
        assert_ne!(patterns([shape[1], shape[0]]), patterns(shape));
        assert_eq!(patterns([1 | 1 << 7 | 1 << 56 | 1 << 63, 0]), patterns([1, 0]).repeat(4));
    }
}
