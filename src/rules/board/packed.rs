//! Boards as bit planes: packing, and folding under symmetry.

use std::array;
use std::sync::Arc;

use super::geometry::{Frame, Geometry, Transform};
use super::grid::Grid;
use crate::game::{Game, Player};
use crate::rules::bits::Bits;
use crate::rules::compiled::{Compiled, Table};
use crate::rules::{Engine, Position, Traits};

/// Plane k holds bit k of each cell's code. Code 0 is a cell that takes no part.
pub type Planes<B, const K: usize> = [B; K];

/// A change to a board that keeps its game tree, or exchanges the players in it.
#[derive(Clone, Copy)]
pub struct Symmetry {
    pub transform: Transform,
    /// Two codes that change places.
    pub swap: Option<(u8, u8)>,
    pub negates: bool,
}

/// The moves and the regions of a packed board.
pub trait Logic<B: Bits, const K: usize>: Send + Sync + 'static {
    const IS_COSTLY_TO_SPLIT: bool = false;

    fn moves(
        &self,
        geometry: &Geometry<B>,
        board: &Planes<B, K>,
        player: Player,
        visit: impl FnMut(Planes<B, K>),
    );

    /// Calls `visit` on the cells of each independent region in which someone may move.
    fn split(&self, geometry: &Geometry<B>, board: &Planes<B, K>, visit: impl FnMut(B));

    fn traits(&self) -> Traits {
        Traits::FINITE
    }

    /// A smaller board with the same game tree.
    #[inline(always)]
    fn compressed(&self, _: &Geometry<B>, _board: &Planes<B, K>) -> Option<Planes<B, K>> {
        None
    }

    /// A bound on the length of play.
    fn size(&self, board: &Planes<B, K>) -> usize {
        present(board).count()
    }

    /// See [`Compiled::pieces`].
    #[inline(always)]
    fn pieces(&self, geometry: &Geometry<B>, board: &Planes<B, K>, visit: impl FnMut(B)) {
        self.split(geometry, board, visit);
    }

    /// See [`Compiled::sensible_moves`].
    #[inline(always)]
    fn sensible_moves(
        &self,
        geometry: &Geometry<B>,
        board: &Planes<B, K>,
        player: Player,
        visit: impl FnMut(Planes<B, K>),
    ) {
        self.moves(geometry, board, player, visit);
    }

    fn wins_moving_first(
        &self,
        _: &Engine,
        _: &Packing<B, K>,
        _board: &Planes<B, K>,
        _first: Player,
    ) -> Option<bool> {
        None
    }
}

#[inline(always)]
pub fn present<B: Bits, const K: usize>(board: &Planes<B, K>) -> B {
    board[1..].iter().fold(board[0].clone(), |cells, plane| cells.or(plane))
}

/// The cells with a code other than 0.
#[inline(always)]
pub fn cells_with<B: Bits, const K: usize>(board: &Planes<B, K>, code: u8) -> B {
    (0..K).fold(present(board), |cells, k| {
        if code >> k & 1 == 1 { cells.and(&board[k]) } else { cells.without(&board[k]) }
    })
}

/// The letters of a ruleset as codes.
pub struct Alphabet {
    pub codes: [u8; 128],
    /// The letter of each code. That of code 0 fills the gaps in a region.
    pub letters: Vec<u8>,
}

impl Alphabet {
    pub fn new(letters: &[u8]) -> Alphabet {
        let codes = array::from_fn(|byte| {
            letters.iter().position(|&letter| letter as usize == byte).unwrap_or(0) as u8
        });
        Alphabet { codes, letters: letters.to_vec() }
    }
}

/// How the boards of one ruleset go into one frame.
pub struct Packing<B, const K: usize> {
    name: String,
    pub geometry: Geometry<B>,
    alphabet: Alphabet,
    symmetries: Vec<Symmetry>,
    /// The transforms that are needed, directly or on the way to another, as bits.
    transforms: usize,
}

impl<B: Bits, const K: usize> Packing<B, K> {
    pub fn new(name: &str, frame: Frame, alphabet: Alphabet, mut symmetries: Vec<Symmetry>) -> Self {
        symmetries.retain(|symmetry| frame.stride > 1 || symmetry.transform.0 < 2);
        let on_the_way = |Transform(bits)| 1 << bits | 1 << (bits & 6) | 1 << (bits & 4);
        let transforms = symmetries.iter().fold(0, |all, symmetry| all | on_the_way(symmetry.transform));
        Packing { name: name.to_owned(), geometry: Geometry::new(frame), alphabet, symmetries, transforms }
    }

    pub fn evaluator(self, engine: &Engine, logic: impl Logic<B, K>) -> Box<dyn Evaluator> {
        Box::new(Table::new(engine, Packed { packing: self, logic }))
    }

    fn pack(&self, grid: &Grid) -> Planes<B, K> {
        let Frame { stride, is_transposed, .. } = self.geometry.frame;
        let (row_step, column_step) = if is_transposed { (1, stride) } else { (stride, 1) };
        let mut board: Planes<B, K> = array::from_fn(|_| B::default());
        for (row, line) in grid.lines().enumerate() {
            for (column, &letter) in line.iter().enumerate() {
                let code = self.alphabet.codes[letter as usize % 128];
                for (k, plane) in board.iter_mut().enumerate() {
                    *plane = plane.or(&B::from(code >> k & 1).up(row * row_step + column * column_step));
                }
            }
        }
        board
    }

    /// The least image of a region under the symmetries, moved to the corner, and whether it is negated.
    #[inline(always)]
    pub fn fold(&self, board: &Planes<B, K>, region: &B) -> (Planes<B, K>, bool) {
        let geometry = &self.geometry;
        let (corner, height, width) = geometry.bounds(region);
        let upright: Planes<B, K> = array::from_fn(|k| board[k].and(region).down(corner));
        let transforms = if height <= geometry.frame.stride { self.transforms } else { self.transforms & 15 };
        let mut images: [Planes<B, K>; 8] = array::from_fn(|_| upright.clone());
        for index in (1..8).filter(|index| transforms >> index & 1 == 1) {
            let (height, width) = if index < 4 { (height, width) } else { (width, height) };
            images[index] = array::from_fn(|k| match index {
                4 => geometry.transpose(&images[0][k]),
                2 | 6 => geometry.flip_columns(&images[index - 2][k], width),
                _ => geometry.flip_rows(&images[index - 1][k], height),
            });
        }
        let mut best = (upright, false);
        for symmetry in self.symmetries.iter().filter(|symmetry| transforms >> symmetry.transform.0 & 1 == 1)
        {
            let mut image = images[symmetry.transform.0 % 8].clone();
            if let Some((first, second)) = symmetry.swap {
                let swapped = cells_with(&image, first).or(&cells_with(&image, second));
                (0..K)
                    .filter(|k| (first ^ second) >> k & 1 == 1)
                    .for_each(|k| image[k] = image[k].xor(&swapped));
            }
            if image < best.0 {
                best = (image, symmetry.negates);
            }
        }
        best
    }
}

struct Packed<L, B, const K: usize> {
    packing: Packing<B, K>,
    logic: L,
}

impl<B: Bits, const K: usize, L: Logic<B, K>> Compiled for Packed<L, B, K> {
    type State = Planes<B, K>;

    #[inline(always)]
    fn moves(&self, board: &Self::State, player: Player, visit: impl FnMut(Self::State)) {
        self.logic.moves(&self.packing.geometry, board, player, visit);
    }

    #[inline(always)]
    fn sensible_moves(&self, board: &Self::State, player: Player, visit: impl FnMut(Self::State)) {
        self.logic.sensible_moves(&self.packing.geometry, board, player, visit);
    }

    fn regions(&self, board: &Self::State, mut visit: impl FnMut(Self::State, bool)) {
        self.logic
            .split(&self.packing.geometry, board, |region| self.visit_folded(board, &region, &mut visit));
    }

    #[inline(always)]
    fn pieces(&self, board: &Self::State, mut visit: impl FnMut(Self::State, bool)) {
        self.logic
            .pieces(&self.packing.geometry, board, |region| self.visit_folded(board, &region, &mut visit));
    }

    #[inline(always)]
    fn is_costly_to_split(&self) -> bool {
        L::IS_COSTLY_TO_SPLIT && K > 1
    }

    #[inline(always)]
    fn traits(&self) -> Traits {
        self.logic.traits()
    }

    fn size(&self, board: &Self::State) -> usize {
        self.logic.size(board)
    }

    fn describe(&self, board: &Self::State) -> String {
        let Packing { name, geometry, alphabet, .. } = &self.packing;
        let code = |bit| (0..K).map(|k| usize::from(board[k].meets(&B::single(bit))) << k).sum::<usize>();
        let letters: Vec<_> = present(board)
            .members()
            .map(|bit| (geometry.frame.cell_at(bit), alphabet.letters[code(bit)]))
            .collect();
        format!("{name}(\"{}\")", Grid::around(&letters, alphabet.letters[0]))
    }

    fn wins_moving_first(&self, engine: &Engine, board: &Self::State, first: Player) -> Option<bool> {
        self.logic.wins_moving_first(engine, &self.packing, board, first)
    }
}

impl<B: Bits, const K: usize, L: Logic<B, K>> Packed<L, B, K> {
    #[inline(always)]
    fn visit_folded(&self, board: &Planes<B, K>, region: &B, visit: &mut impl FnMut(Planes<B, K>, bool)) {
        let (image, is_negated) =
            match self.logic.compressed(&self.packing.geometry, &array::from_fn(|k| board[k].and(region))) {
                Some(smaller) => self.packing.fold(&smaller, &present(&smaller)),
                None => self.packing.fold(board, region),
            };
        visit(image, is_negated);
    }
}

/// A table for one ruleset in one frame, with the width of its words hidden.
pub trait Evaluator: Send + Sync {
    fn value(&self, engine: &Engine, grid: &Grid) -> Game;
    fn folded(&self, grid: &Grid) -> Position;
    /// Each region cut out of the board, neither turned nor reflected.
    fn regions(&self, grid: &Grid) -> Vec<Grid>;
}

impl<B: Bits, const K: usize, L: Logic<B, K>> Evaluator for Arc<Table<Packed<L, B, K>>> {
    fn value(&self, engine: &Engine, grid: &Grid) -> Game {
        Table::value(self, engine, &self.rules.packing.pack(grid))
    }

    fn folded(&self, grid: &Grid) -> Position {
        Table::folded(self, &self.rules.packing.pack(grid))
    }

    fn regions(&self, grid: &Grid) -> Vec<Grid> {
        let Packed { packing, logic } = &self.rules;
        let mut regions = Vec::new();
        logic.split(&packing.geometry, &packing.pack(grid), |region| {
            let cells = region.members().map(|bit| packing.geometry.frame.cell_at(bit));
            regions.push(Grid::around(
                &cells.map(|cell| (cell, grid[cell])).collect::<Vec<_>>(),
                packing.alphabet.letters[0],
            ));
        });
        regions
    }
}

/// The symmetries of a game whose rules prefer no direction and neither player, given the codes of their pieces.
pub fn all_symmetries(left: u8, right: u8) -> Vec<Symmetry> {
    let both = |transform| {
        [None, Some((left, right))].map(|swap| Symmetry { transform, swap, negates: swap.is_some() })
    };
    (0..8).map(Transform).flat_map(both).skip(1).collect()
}
