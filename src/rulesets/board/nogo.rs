//! NoGo: a stone may be put on any empty point that leaves every group a liberty.

use super::alphabet::Alphabet;
use super::layout::{Compiled, Packing, Target};
use super::symmetry::all_symmetries;
use crate::error::Result;
use crate::game::{PerPlayer, Player};
use crate::grid::{Cell, Grid, stone};
use crate::limits::{Budget, digest_of_bytes};
use crate::rulesets::bits::Bits;
use crate::rulesets::planes::{self, Planes, present};
use crate::search::{Engine, Options, Patterns, Profile, Properties, Regions, Rules, RulesHandle};

/// Whether every stone is joined to an empty point through stones of its colour.
pub fn is_legal(grid: &Grid) -> bool {
    let mut rest = grid.clone();
    let mut pending: Vec<Cell> = Vec::with_capacity(grid.letters().len());
    pending.extend(grid.cells().filter(|&cell| grid[cell] == b'.'));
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

pub fn plain_moves(
    budget: &Budget,
    grid: &Grid,
    player: Player,
    visit: &mut dyn FnMut(Grid) -> Result<()>,
) -> Result<()> {
    for cell in grid.cells().filter(|&cell| grid[cell] == b'.') {
        budget.charge(grid.letters().len())?;
        let mut next = grid.clone();
        next[cell] = stone(player);
        if is_legal(&next) {
            visit(next)?;
        }
    }
    Ok(())
}

pub fn compile<B: Bits>(target: Target) -> Compiled {
    Packing::<B, 2>::new(target, Alphabet::new(b"#xo."), all_symmetries(1, 2)).compile(NoGo)
}

/// Each player's plane has her stones and the empty points.
struct NoGo<B>(Packing<B, 2>);

impl<B: Bits> NoGo<B> {
    /// The points that each player may take: those that keep her a liberty, and are not the last of
    /// an enemy group.
    #[inline(always)]
    fn legal_points(&self, board: &Planes<B, 2>) -> Result<PerPlayer<B>> {
        let (geometry, empty) = (&self.0.geometry, board[0].and(&board[1]));
        let (mut breathing, mut last) =
            (PerPlayer::from_fn(|_| geometry.neighbours(&empty)), PerPlayer::<B>::default());
        for owner in Player::BOTH {
            let stones = board[owner as usize].xor(&empty);
            stones.clone().each_flood(
                |group| geometry.neighbours(group).and(&stones),
                |group| {
                    let liberties = geometry.neighbours(&group).and(&empty);
                    let kind = if liberties.count() > 1 { &mut breathing } else { &mut last };
                    kind[owner] = kind[owner].or(&liberties);
                    Ok(())
                },
            )?;
        }
        Ok(PerPlayer::from_fn(|player| {
            empty.and(&breathing[player]).without(&last[player.opponent()])
        }))
    }

    /// On a strip, a run of stones acts as one stone.
    #[inline]
    fn compressed(&self, board: &Planes<B, 2>) -> Option<Planes<B, 2>> {
        let stones = board[0].xor(&board[1]);
        if self.0.geometry.frame.stride > 1 || !stones.meets(&stones.up(1)) {
            return None;
        }
        let kept = present(board).without(&stones.and(&stones.up(1)));
        let kept_in = |plane: &B| {
            kept.members().enumerate().fold(B::default(), |moved, (new, old)| {
                moved.or(&plane.and(&B::single(old)).down(old - new))
            })
        };
        Some(board.each_ref().map(kept_in))
    }
}

impl<B: Bits> Rules for NoGo<B> {
    fn options(
        &self,
        engine: &Engine,
        state: &[u64],
        mover: Player,
        out: &mut Options,
    ) -> Result<()> {
        let (board, other) = (planes::read::<B, 2>(state), mover.opponent() as usize);
        self.legal_points(&board)?[mover].members().try_for_each(|point| {
            let mut next = board.clone();
            next[other] = next[other].xor(&B::single(point));
            planes::push_option(engine, &next, out)
        })
    }

    fn describe(&self, _: &Engine, state: &[u64]) -> Result<String> {
        self.0.describe(state)
    }

    fn profile(&self) -> Profile {
        Profile { is_best_split: true, ..self.0.profile(Properties::LOOPFREE) }
    }

    /// Stones of opposite colours have no effect on each other, so regions end between them.
    fn split(&self, engine: &Engine, state: &[u64], out: &mut Regions) -> Result<()> {
        let (geometry, board) = (&self.0.geometry, planes::read::<B, 2>(state));
        let empty = board[0].and(&board[1]);
        let grow = |region: &B| {
            present(
                &board.each_ref().map(|plane| geometry.neighbours(&region.and(plane)).and(plane)),
            )
        };
        present(&board).each_flood(grow, |region| match region.and(&empty).count() {
            0 | 1 => Ok(()),
            _ => self.0.push_compressed(
                engine,
                &board,
                &region,
                |region| self.compressed(region),
                out,
            ),
        })
    }

    fn keep_whole(&self, state: &[u64], out: &mut Regions) {
        self.0.keep_whole(&planes::read(state), out)
    }

    fn identity(&self, _: &Engine) -> Option<u64> {
        Some(self.0.identity(digest_of_bytes(b"NoGo")))
    }

    fn narrower(&self) -> Option<&RulesHandle> {
        self.0.narrower()
    }

    fn longest_play(&self, state: &[u64]) -> Option<usize> {
        Some(self.size(state))
    }

    fn size(&self, state: &[u64]) -> usize {
        planes::count_common::<B>(state)
    }

    fn patterns(&self, state: &[u64], out: &mut Patterns) {
        self.0.patterns(state, out)
    }

    fn mobility(&self, state: &[u64]) -> PerPlayer<usize> {
        PerPlayer(
            self.legal_points(&planes::read(state))
                .unwrap_or_default()
                .0
                .map(|points| points.count()),
        )
    }
}
