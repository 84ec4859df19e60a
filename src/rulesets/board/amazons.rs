//! Amazons: a piece moves as a chess queen does, and then shoots an arrow in the same way.

use std::sync::Arc;

use hashbrown::HashMap;

use super::alphabet::Alphabet;
use super::layout::{Compiled, Packing, Target};
use super::symmetry::all_symmetries;
use super::territory::{STEPS, Territory, reach};
use crate::error::Result;
use crate::game::{PerPlayer, Player};
use crate::grid::{Cell, Grid, stone};
use crate::limits::digest_of_bytes;
use crate::rulesets::bits::Bits;
use crate::rulesets::placements::Placement;
use crate::rulesets::planes::{self, Planes, present};
use crate::search::{Appraiser, Engine, Options, Profile, Properties, Regions, Rules, RulesHandle};

pub fn plain_moves(
    grid: &Grid,
    player: Player,
    visit: &mut dyn FnMut(Grid) -> Result<()>,
) -> Result<()> {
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
                visit(next)?;
            }
        }
    }
    Ok(())
}

/// Every move that can be made on a small board of this size.
pub fn placements(grid: &Grid) -> Vec<Placement> {
    let site = |(row, column): Cell| row as usize * grid.columns + column as usize;
    // Each has its last cell first.
    let paths = |(row, column): Cell| {
        let mut paths: Vec<Vec<Cell>> = Vec::new();
        for (down, across) in STEPS {
            let cell = |distance: isize| (row + distance * down, column + distance * across);
            let lengths = (1..).take_while(|&length| grid.get(cell(length)).is_some());
            paths.extend(lengths.map(|length| (1..=length).rev().map(cell).collect()));
        }
        paths
    };
    let mut all = Vec::new();
    for from in grid.cells() {
        for path in paths(from) {
            for shot in paths(path[0]) {
                for player in Player::BOTH {
                    let crossed = path.iter().chain(&shot).map(|&cell| (site(cell), (b'.', b'.')));
                    let mut cells: HashMap<usize, (u8, u8)> = crossed.collect();
                    cells.insert(site(from), (stone(player), b'.'));
                    cells.insert(site(path[0]), (b'.', stone(player)));
                    cells.entry(site(shot[0])).and_modify(|letters| letters.1 = b'#');
                    let rewrites =
                        cells.into_iter().map(|(site, (old, new))| (site, Some(old), Some(new)));
                    let movers = PerPlayer::from_fn(|mover| mover == player);
                    all.extend(Placement::new(
                        (movers, false, &Arc::default()),
                        rewrites,
                        |_, _| (),
                    ));
                }
            }
        }
    }
    all
}

pub fn compile<B: Bits>(target: Target) -> Compiled {
    Packing::<B, 2>::new(target, Alphabet::new(b"#xo."), all_symmetries(1, 2)).compile(Amazons)
}

/// Each player's plane has her pieces and the empty cells.
struct Amazons<B>(Packing<B, 2>);

impl<B: Bits> Amazons<B> {
    #[inline(always)]
    fn each_move(
        &self,
        board: &Planes<B, 2>,
        player: Player,
        mut visit: impl FnMut(&Planes<B, 2>, B) -> Result<()>,
    ) -> Result<()> {
        let (geometry, empty, other) =
            (&self.0.geometry, board[0].and(&board[1]), player.opponent() as usize);
        for from in board[player as usize].xor(&empty).members().map(B::single) {
            for to in reach(geometry, &from, &empty).members().map(B::single) {
                let mut moved = board.clone();
                moved[other] = moved[other].xor(&from).xor(&to);
                visit(&moved, reach(geometry, &to, &empty.xor(&from).xor(&to)))?;
            }
        }
        Ok(())
    }
}

impl<B: Bits> Rules for Amazons<B> {
    fn options(
        &self,
        engine: &Engine,
        state: &[u64],
        mover: Player,
        out: &mut Options,
    ) -> Result<()> {
        self.each_move(&planes::read(state), mover, |moved, arrows| {
            let shot = |arrow: B| moved.each_ref().map(|plane| plane.xor(&arrow));
            arrows
                .members()
                .try_for_each(|arrow| planes::push_option(engine, &shot(B::single(arrow)), out))
        })
    }

    fn describe(&self, _: &Engine, state: &[u64]) -> Result<String> {
        self.0.describe(state)
    }

    fn profile(&self) -> Profile {
        Profile { is_best_evaluated: true, ..self.0.profile(Properties::LOOPFREE) }
    }

    fn split(&self, engine: &Engine, state: &[u64], out: &mut Regions) -> Result<()> {
        let (geometry, board) = (&self.0.geometry, planes::read::<B, 2>(state));
        let (cells, empty) = (present(&board), board[0].and(&board[1]));
        let grow = |region: &B| geometry.surroundings(region).and(&cells);
        cells.clone().each_flood(grow, |region| {
            let has_move = region.meets(&empty) && !region.without(&empty).is_empty();
            if has_move { self.0.push_region(engine, &board, &region, out) } else { Ok(()) }
        })
    }

    fn keep_whole(&self, state: &[u64], out: &mut Regions) {
        self.0.keep_whole(&planes::read(state), out)
    }

    fn appraiser<'a>(
        &'a self,
        _: &'a Engine,
        _: &'a RulesHandle,
        _: &[u64],
    ) -> Option<Box<dyn Appraiser + 'a>> {
        (!B::IS_LONG).then(|| Box::new(Territory(&self.0.geometry)) as _)
    }

    fn identity(&self, _: &Engine) -> Option<u64> {
        Some(self.0.identity(digest_of_bytes(b"Amazons")))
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

    fn mobility(&self, state: &[u64]) -> PerPlayer<usize> {
        PerPlayer::from_fn(|player| {
            let mut count = 0;
            let counted = self.each_move(&planes::read(state), player, |_, arrows| {
                count += arrows.count();
                Ok(())
            });
            counted.map_or(0, |()| count)
        })
    }
}
