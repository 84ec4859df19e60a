//! The boards of a sweep, known only by their ranks.
//!
//! A rank is a sum over the cells, and so is that of each image. So both are put together from the
//! board's two halves.

use std::iter::zip;
use std::sync::Arc;

use hashbrown::HashSet;

use super::images::Images;
use super::layout::Layout;
use super::ranked_moves::RankedMoves;
use crate::game::Player;
use crate::rulesets::placements::Placement;
use crate::search::{Ranking, State};

pub struct BoardRanking {
    layout: Arc<Layout>,
    images: Images,
    moves: RankedMoves,
    /// The boards whose other half has only the first letter.
    leading: Halves,
    trailing: Halves,
    /// The number of trailing halves.
    unit: u32,
}

#[derive(Default)]
struct Halves {
    in_text: Vec<u32>,
    /// By half and symmetry.
    images: Vec<u32>,
    /// By half: the moves that it does not rule out.
    allowed: Vec<u64>,
}

impl BoardRanking {
    /// For a sweep whose ranks fit 32 bits. `None` if it has too many placements, or if the rules
    /// cannot tell two of its letters apart, so that many of its boards are one game.
    pub fn new(layout: &Arc<Layout>, images: &Images, placements: &[Placement]) -> Option<Self> {
        let (cells, letters) = (images.grid.letters().len(), images.letters.len());
        let codes: HashSet<u8> = images.letters.iter().map(|&letter| layout.code(letter)).collect();
        (codes.len() == letters).then_some(())?;
        let moves = RankedMoves::new(layout, &images.letters, cells, placements)?;
        let (mut images, middle) = (images.clone(), cells.div_ceil(2));
        let unit = letters.pow((cells - middle) as u32);
        let mut halves = |cells: std::ops::Range<usize>, unit: usize| {
            let mut halves = Halves::default();
            for half in 0..letters.pow(cells.len() as u32) {
                images.go_to(half * unit);
                let own = images.share_of(cells.clone());
                halves.in_text.push(own[0].in_text as u32);
                halves.images.extend(own.iter().map(|ranks| ranks.in_sweep as u32));
                let digits = cells.clone().map(|cell| (cell, images.digits[cell]));
                halves.allowed.extend(moves.allowed_by(digits));
            }
            halves
        };
        let (leading, trailing) = (halves(0..middle, unit), halves(middle..cells, 1));
        let (layout, unit) = (layout.clone(), unit as u32);
        Some(BoardRanking { layout, images, moves, leading, trailing, unit })
    }

    #[inline(always)]
    fn halves(&self, rank: usize) -> (usize, usize) {
        ((rank as u32 / self.unit) as usize, (rank as u32 % self.unit) as usize)
    }

    #[inline(always)]
    pub fn in_text(&self, rank: usize) -> usize {
        let (leading, trailing) = self.halves(rank);
        (self.leading.in_text[leading] + self.trailing.in_text[trailing]) as usize
    }
}

#[inline(always)]
fn row<T>(table: &[T], index: usize, width: usize) -> &[T] {
    &table[index * width..][..width]
}

impl Ranking for BoardRanking {
    fn state(&self, mut rank: usize) -> State {
        let (mut grid, letters) = (self.images.grid.clone(), &self.images.letters);
        for letter in grid.letters_mut().iter_mut().rev() {
            (*letter, rank) = (letters[rank % letters.len()], rank / letters.len());
        }
        self.layout.pack(&grid)
    }

    #[inline(always)]
    fn each_option(&self, rank: usize, visit: impl FnMut(Player, usize)) -> bool {
        let ((leading, trailing), words) = (self.halves(rank), self.moves.words());
        let allowed = (
            row(&self.leading.allowed, leading, words),
            row(&self.trailing.allowed, trailing, words),
        );
        self.moves.each_option(rank, allowed, visit)
    }

    #[inline(always)]
    fn each_image(&self, rank: usize, mut visit: impl FnMut(usize, bool)) {
        let ((leading, trailing), negates) = (self.halves(rank), &self.images.negates);
        let leading = row(&self.leading.images, leading, negates.len());
        let trailing = row(&self.trailing.images, trailing, negates.len());
        for ((leading, trailing), &negates) in zip(leading, trailing).zip(negates) {
            visit((leading + trailing) as usize, negates);
        }
    }

    fn negates(&self) -> bool {
        self.images.negates.contains(&true)
    }
}
