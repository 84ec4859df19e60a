//! Choosing one of a region's images under the symmetries of its rules.

use std::array;

use super::geometry::{Frame, Transform, cells_where};
use crate::rulesets::bits::Bits;
use crate::rulesets::planes::{Planes, cells_with, each_plane, present};

/// A change to a board that keeps its game tree, or exchanges the players in it.
#[derive(Clone, Copy)]
pub struct Symmetry {
    pub transform: Transform,
    /// Two codes that change places.
    pub swap: Option<(u8, u8)>,
    pub negates: bool,
}

impl Symmetry {
    pub fn swapped(&self, code: u8) -> u8 {
        self.swap
            .filter(|pair| code == pair.0 || code == pair.1)
            .map_or(code, |pair| code ^ pair.0 ^ pair.1)
    }
}

/// The symmetries of a game whose rules prefer no direction and neither player, given the codes of
/// their pieces.
pub fn all_symmetries(left: u8, right: u8) -> Vec<Symmetry> {
    let both = |transform| {
        [None, Some((left, right))].map(|swap| Symmetry {
            transform,
            swap,
            negates: swap.is_some(),
        })
    };
    (0..8).map(Transform).flat_map(both).skip(1).collect()
}

/// The symmetries that swap the same codes, with a bit for each transform.
struct Family {
    swap: Option<(u8, u8)>,
    allowed: u8,
    negating: u8,
}

/// A longer region is only moved to the corner, as reflecting it costs more than the few images
/// that are met would save.
const LONGEST_REFLECTED: usize = 4096;

/// A reflection is a few rounds, in each of which some cells change places with those a fixed
/// distance on.
const ROWS: usize = 0;
const COLUMNS: usize = 1;
const DIAGONAL: usize = 2;

/// The side that a reflection halves in each round, and the distance moved for a step of one.
const fn reach(reflection: usize, rows: usize, stride: usize) -> (usize, usize) {
    [(rows, stride), (stride, 1), (stride, stride - 1)][reflection]
}

const fn is_moved(reflection: usize, step: usize, row: usize, column: usize) -> bool {
    [row & step == 0, column & step == 0, row & step == 0 && column & step != 0][reflection]
}

/// The cells that move in each round of each reflection of one word.
const fn word_masks(stride: usize) -> [[u64; 6]; 3] {
    let (mut masks, mut index) = ([[0; 6]; 3], 0);
    while index < 3 * 6 * 64 {
        let (reflection, round, bit) = (index / 384, index / 64 % 6, index % 64);
        masks[reflection][round] |=
            (is_moved(reflection, 1 << round, bit / stride, bit % stride) as u64) << bit;
        index += 1;
    }
    masks
}

pub struct Symmetries<B> {
    frame: Frame,
    masks: [Vec<B>; 3],
    /// Every cell of the frame.
    all: B,
    families: Vec<Family>,
    transposes: bool,
}

impl<B: Bits> Symmetries<B> {
    pub fn new(frame: Frame, symmetries: &[Symmetry]) -> Symmetries<B> {
        let masks = array::from_fn(|reflection| {
            let rounds = 0..reach(reflection, frame.rows, frame.stride).0.ilog2();
            rounds
                .map(|round| {
                    cells_where(frame, |row, column| is_moved(reflection, 1 << round, row, column))
                })
                .collect()
        });
        let family = |swap| {
            let members = || symmetries.iter().filter(|symmetry| symmetry.swap == swap);
            let bits = |symmetry: &Symmetry| 1 << symmetry.transform.0;
            Family {
                swap,
                allowed: members().map(bits).sum(),
                negating: members().filter(|member| member.negates).map(bits).sum(),
            }
        };
        let swaps: indexmap::IndexSet<_> =
            symmetries.iter().map(|symmetry| symmetry.swap).collect();
        let transposes = symmetries.iter().any(|symmetry| symmetry.transform.transposes());
        let (all, families) = (cells_where(frame, |_, _| true), swaps.into_iter().map(family));
        Symmetries { frame, masks, all, families: families.collect(), transposes }
    }

    /// The least image of a region, moved to the corner, and whether it is negated.
    #[inline(always)]
    pub fn representative<const K: usize>(&self, board: &Planes<B, K>) -> (Planes<B, K>, bool) {
        match self.frame.stride {
            _ if const { B::WIDTH == 0 || B::WIDTH > 64 || K > 2 } => {
                self.least_image::<K, 0>(board)
            }
            1 => self.least_image::<K, 1>(board),
            2 => self.least_image::<K, 2>(board),
            4 => self.least_image::<K, 4>(board),
            _ if const { B::WIDTH == 64 } => self.least_image::<K, 8>(board),
            _ => unreachable!("a frame is never wider than it is long"),
        }
    }

    /// `STRIDE` is that of a frame of one word, so that every mask is a constant, or 0 for any
    /// frame.
    #[inline(never)]
    fn least_image<const K: usize, const STRIDE: usize>(
        &self,
        board: &Planes<B, K>,
    ) -> (Planes<B, K>, bool) {
        let (rows, stride) = self.sides::<STRIDE>();
        let region = present(board);
        let (top, bottom) = (region.first() >> stride.ilog2(), region.last() >> stride.ilog2());
        let columns = if stride == 1 {
            B::from_word(1)
        } else {
            let spread = (0..rows.ilog2())
                .fold(region.clone(), |cells, round| cells.or(&cells.up(stride << round)));
            let columns = spread.down((rows - 1) * stride);
            if B::WIDTH == 0 { columns.xor(&columns.down(stride).up(stride)) } else { columns }
        };
        let (height, width) = (bottom - top + 1, columns.last() - columns.first() + 1);
        let upright: Planes<B, K> = each_plane(|k| board[k].down(top * stride + columns.first()));
        if B::WIDTH == 0 && height > LONGEST_REFLECTED {
            return (upright, false);
        }
        let mut best = (upright.clone(), 0);
        let (mut image, mut first, mut sides) = (upright, 0, (height, width));
        // An image that is wider than it is high is passed over, if another is not. The full frame
        // then stands for none yet, as every image is less.
        let may_transpose = self.transposes && stride > 1 && height <= width;
        if may_transpose && height < width {
            image = self.reflected::<K, STRIDE, DIAGONAL>(&image, 0);
            (first, sides, best.0) = (4, (width, height), each_plane(|_| self.all.clone()));
        }
        loop {
            self.consider::<K, STRIDE>(image.clone(), first, sides, &mut best);
            if first > 0 || !may_transpose {
                break;
            }
            (image, first) = (self.reflected::<K, STRIDE, DIAGONAL>(&image, 0), 4);
        }
        (best.0, best.1 != 0)
    }

    #[inline(always)]
    fn sides<const STRIDE: usize>(&self) -> (usize, usize) {
        B::WIDTH
            .checked_div(STRIDE)
            .map_or((self.frame.rows, self.frame.stride), |rows| (rows, STRIDE))
    }

    /// A reflection within the frame, moved `back` bits to its corner.
    #[inline(always)]
    fn reflected<const K: usize, const STRIDE: usize, const REFLECTION: usize>(
        &self,
        board: &Planes<B, K>,
        back: usize,
    ) -> Planes<B, K> {
        let (rows, stride) = self.sides::<STRIDE>();
        let (side, unit) = reach(REFLECTION, rows, stride);
        let mut board = board.clone();
        for cells in &mut board {
            for round in 0..side.ilog2() as usize {
                let mask = match STRIDE {
                    0 => self.masks[REFLECTION][round].clone(),
                    _ => B::from_word(
                        const { word_masks(if STRIDE == 0 { 1 } else { STRIDE })[REFLECTION] }
                            [round],
                    ),
                };
                let distance = unit << round;
                *cells = if REFLECTION == DIAGONAL {
                    let differing = cells.xor(&cells.down(distance)).and(&mask);
                    cells.xor(&differing).xor(&differing.up(distance))
                } else {
                    cells.and(&mask).up(distance).or(&cells.down(distance).and(&mask))
                };
            }
            *cells = cells.down(back);
        }
        board
    }

    /// Offers the four flips of an image, which are the transforms from `first` on, in place of the
    /// best so far.
    #[inline(always)]
    fn consider<const K: usize, const STRIDE: usize>(
        &self,
        image: Planes<B, K>,
        first: usize,
        (height, width): (usize, usize),
        best: &mut (Planes<B, K>, u8),
    ) {
        let (rows, stride) = self.sides::<STRIDE>();
        let mirror = self.reflected::<K, STRIDE, COLUMNS>(&image, stride - width);
        let flipped = self.reflected::<K, STRIDE, ROWS>(&image, (rows - height) * stride);
        let turned = self.reflected::<K, STRIDE, ROWS>(&mirror, (rows - height) * stride);
        let images = [image, flipped, mirror, turned];
        for family in &self.families {
            for (index, image) in images[..if STRIDE == 1 { 2 } else { 4 }].iter().enumerate() {
                let bit = 1 << (first + index);
                let image = match family.swap {
                    Some(codes) if K > 1 => with_swapped(image, codes),
                    _ => image.clone(),
                };
                let is_less = (0..K).fold(false, |is_less, k| {
                    (image[k] < best.0[k]) | ((image[k] == best.0[k]) & is_less)
                });
                let is_better = is_less & (family.allowed & bit != 0);
                (0..K).for_each(|k| best.0[k] = B::select(is_better, &image[k], &best.0[k]));
                best.1 = std::hint::select_unpredictable(is_better, family.negating & bit, best.1);
            }
        }
    }
}

#[inline(always)]
fn with_swapped<B: Bits, const K: usize>(
    board: &Planes<B, K>,
    (first, second): (u8, u8),
) -> Planes<B, K> {
    let swapped = cells_with(board, first).or(&cells_with(board, second));
    each_plane(|k| {
        if (first ^ second) >> k & 1 == 1 { board[k].xor(&swapped) } else { board[k].clone() }
    })
}
