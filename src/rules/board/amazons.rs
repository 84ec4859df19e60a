//! Amazons: a piece moves as a chess queen does, and then shoots an arrow in the same way.

use super::folding::all_symmetries;
use super::geometry::{Frame, Geometry};
use super::grid::{Cell, Grid};
use super::packed::{Alphabet, Evaluator, Logic, Packing, Planes, present};
use super::stone;
use crate::game::Player;
use crate::rules::Engine;
use crate::rules::bits::Bits;

const STEPS: [Cell; 8] = [(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)];

pub fn plain_moves(grid: &Grid, player: Player, visit: &mut dyn FnMut(Grid)) {
    let reach = |grid: &Grid, (row, column): Cell| -> Vec<Cell> {
        let ray = |(down, across): Cell| {
            (1..).map(move |distance| (row + distance * down, column + distance * across))
        };
        STEPS
            .into_iter()
            .flat_map(|step| ray(step).take_while(|&cell| grid.get(cell) == Some(b'.')))
            .collect()
    };
    for from in grid.cells().filter(|&cell| grid[cell] == stone(player)) {
        for to in reach(grid, from) {
            let mut moved = grid.clone();
            (moved[from], moved[to]) = (b'.', stone(player));
            for arrow in reach(&moved, to) {
                let mut next = moved.clone();
                next[arrow] = b'#';
                visit(next);
            }
        }
    }
}

pub fn compile<B: Bits>(engine: &Engine, name: &str, frame: Frame) -> Box<dyn Evaluator> {
    Packing::<B, 2>::new(name, frame, Alphabet::new(b"#xo."), &all_symmetries(1, 2))
        .evaluator(engine, Amazons)
}

/// Each player's plane has her pieces and the empty cells.
struct Amazons;

#[inline(always)]
fn reach<B: Bits>(geometry: &Geometry<B>, from: &B, empty: &B) -> B {
    let mut reached = B::default();
    for step in STEPS {
        let mut cell = geometry.step(from, step).and(empty);
        while !cell.is_empty() {
            reached = reached.or(&cell);
            cell = geometry.step(&cell, step).and(empty);
        }
    }
    reached
}

impl<B: Bits> Logic<B, 2> for Amazons {
    #[inline]
    fn moves(
        &self,
        geometry: &Geometry<B>,
        board: &Planes<B, 2>,
        player: Player,
        mut visit: impl FnMut(Planes<B, 2>),
    ) {
        let empty = board[0].and(&board[1]);
        let other = player.opponent() as usize;
        for from in board[player as usize].xor(&empty).members().map(B::single) {
            for to in reach(geometry, &from, &empty).members().map(B::single) {
                let mut moved = board.clone();
                moved[other] = moved[other].xor(&from).xor(&to);
                for arrow in reach(geometry, &to, &empty.xor(&from).xor(&to)).members().map(B::single) {
                    visit(moved.each_ref().map(|plane| plane.xor(&arrow)));
                }
            }
        }
    }

    #[inline]
    fn split(&self, geometry: &Geometry<B>, board: &Planes<B, 2>, mut visit: impl FnMut(B)) {
        let (cells, empty) = (present(board), board[0].and(&board[1]));
        let grow = |region: &B| {
            let wide = region.or(&geometry.step(region, (0, 1))).or(&geometry.step(region, (0, -1)));
            wide.or(&geometry.step(&wide, (1, 0))).or(&geometry.step(&wide, (-1, 0))).and(&cells)
        };
        cells.clone().each_flood(grow, |region| {
            if region.meets(&empty) && !region.without(&empty).is_empty() {
                visit(region);
            }
        });
    }

    fn has_bushy_values(&self) -> bool {
        true
    }

    fn size(&self, board: &Planes<B, 2>) -> usize {
        board[0].and(&board[1]).count()
    }
}
