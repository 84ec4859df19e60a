//! NoGo: a stone may be put on any empty point that leaves every group a liberty.

use super::folding::all_symmetries;
use super::geometry::{Frame, Geometry};
use super::grid::{Cell, Grid};
use super::packed::{Alphabet, Evaluator, Logic, Packing, Planes, present};
use super::stone;
use crate::game::Player;
use crate::limits::Budget;
use crate::rules::Engine;
use crate::rules::bits::Bits;

/// Whether every stone is joined to an empty point through stones of its colour.
pub fn is_legal(grid: &Grid) -> bool {
    let mut rest = grid.clone();
    let mut pending: Vec<Cell> = grid.cells().filter(|&cell| grid[cell] == b'.').collect();
    while let Some((row, column)) = pending.pop() {
        let here = grid[(row, column)];
        for next in [(row, column + 1), (row, column - 1), (row + 1, column), (row - 1, column)] {
            if rest
                .get(next)
                .is_some_and(|letter| b"xo".contains(&letter) && (here == b'.' || here == letter))
            {
                rest[next] = b'#';
                pending.push(next);
            }
        }
    }
    rest.letters().iter().all(|letter| !b"xo".contains(letter))
}

pub fn plain_moves(budget: &Budget, grid: &Grid, player: Player, visit: &mut dyn FnMut(Grid)) {
    for cell in grid.cells().filter(|&cell| grid[cell] == b'.') {
        budget.poll();
        let mut next = grid.clone();
        next[cell] = stone(player);
        if is_legal(&next) {
            visit(next);
        }
    }
}

pub fn compile<B: Bits>(engine: &Engine, name: &str, frame: Frame) -> Box<dyn Evaluator> {
    Packing::<B, 2>::new(name, frame, Alphabet::new(b"#xo."), &all_symmetries(1, 2)).evaluator(engine, NoGo)
}

/// Each player's plane has her stones and the empty points.
struct NoGo;

impl<B: Bits> Logic<B, 2> for NoGo {
    #[inline]
    fn moves(
        &self,
        geometry: &Geometry<B>,
        board: &Planes<B, 2>,
        player: Player,
        mut visit: impl FnMut(Planes<B, 2>),
    ) {
        let empty = board[0].and(&board[1]);
        let (mut breathing, mut capturing) = (geometry.neighbours(&empty), B::default());
        for owner in Player::BOTH {
            let stones = board[owner as usize].xor(&empty);
            stones.clone().each_flood(
                |group| geometry.neighbours(group).and(&stones),
                |group| {
                    let liberties = geometry.neighbours(&group).and(&empty);
                    match (owner == player, liberties.count() > 1) {
                        (true, true) => breathing = breathing.or(&liberties),
                        (false, false) => capturing = capturing.or(&liberties),
                        _ => {}
                    }
                },
            );
        }
        for point in empty.and(&breathing).without(&capturing).members() {
            let mut next = board.clone();
            next[player.opponent() as usize] = next[player.opponent() as usize].xor(&B::single(point));
            visit(next);
        }
    }

    /// Stones of opposite colours have no effect on each other, so regions end between them.
    #[inline]
    fn split(&self, geometry: &Geometry<B>, board: &Planes<B, 2>, mut visit: impl FnMut(B)) {
        let empty = board[0].and(&board[1]);
        let grow = |region: &B| {
            present(&board.each_ref().map(|plane| geometry.neighbours(&region.and(plane)).and(plane)))
        };
        present(board).each_flood(grow, |region| {
            if region.and(&empty).count() > 1 {
                visit(region);
            }
        });
    }

    /// On a strip, a run of stones acts as one stone.
    #[inline]
    fn compressed(&self, geometry: &Geometry<B>, board: &Planes<B, 2>) -> Option<Planes<B, 2>> {
        if geometry.frame.stride > 1 {
            return None;
        }
        let stones = board[0].xor(&board[1]);
        let kept = present(board).without(&stones.and(&stones.up(1)));
        let kept_in = |plane: &B| {
            kept.members()
                .enumerate()
                .fold(B::default(), |moved, (new, old)| moved.or(&plane.and(&B::single(old)).down(old - new)))
        };
        stones.meets(&stones.up(1)).then(|| board.each_ref().map(kept_in))
    }

    fn size(&self, board: &Planes<B, 2>) -> usize {
        board[0].and(&board[1]).count()
    }
}
