//! Domineering, recognised from its rules, with the theorems that are special to it.

use std::sync::LazyLock;

use smallvec::SmallVec;

use super::folding::Folding;
use super::geometry::Geometry;
use super::packed::{Logic, Packing, Planes};
use super::shapes::{Shape, Shapes};
use crate::game::{PerPlayer, Player};
use crate::limits::{Budget, Cache, with_stack};
use crate::rules::Engine;
use crate::rules::bits::Bits;

/// The way that one player's dominoes lie.
struct Axis<B> {
    step: usize,
    /// The cells from which a step stays in the frame.
    starts: B,
}

impl<B: Bits> Axis<B> {
    /// The first cells of her moves.
    #[inline(always)]
    fn moves(&self, free: &B) -> B {
        free.and(&self.behind(free))
    }

    #[inline(always)]
    fn ahead(&self, cells: &B) -> B {
        cells.and(&self.starts).up(self.step)
    }

    #[inline(always)]
    fn behind(&self, cells: &B) -> B {
        cells.down(self.step).and(&self.starts)
    }

    #[inline(always)]
    fn covered(&self, moves: &B) -> B {
        moves.or(&moves.up(self.step))
    }

    #[inline(always)]
    fn usable(&self, free: &B) -> B {
        self.covered(&self.moves(free))
    }

    /// As many moves as can be made together among some cells.
    #[inline(always)]
    fn packed(&self, cells: &B) -> B {
        let (mut moves, mut chosen) = (self.moves(cells), B::default());
        while !moves.is_empty() {
            for _ in 0..4 {
                let firsts = moves.without(&moves.up(self.step));
                (chosen, moves) = (chosen.or(&firsts), moves.without(&self.covered(&firsts)));
            }
        }
        chosen
    }
}

pub struct Domineering<B> {
    axes: PerPlayer<Axis<B>>,
    wins: Cache<(B, Player), bool>,
}

impl<B: Bits> Domineering<B> {
    pub fn recognise(budget: &Budget, geometry: &Geometry<B>, shapes: &Shapes) -> Option<Domineering<B>> {
        let has_only = |player: Player, step| {
            let domino = Shape::new(false, [(0, 0), step].into_iter().map(|cell| (cell, Some(1), Some(0))));
            shapes.of[player].iter().eq([&domino])
        };
        let is_vertical = |&player: &Player| {
            shapes.codes == 2 && has_only(player, (1, 0)) && has_only(player.opponent(), (0, 1))
        };
        let axis = |step, back| Axis { step, starts: geometry.step(&geometry.all, back) };
        let axes = PerPlayer::seen_by(
            Player::BOTH.into_iter().find(is_vertical)?,
            axis(geometry.frame.stride, (-1, 0)),
            axis(1, (0, -1)),
        );
        Some(Domineering { axes, wins: Cache::new(budget, "positions") })
    }

    /// The first cells of the moves that no neighbouring move dominates.
    ///
    /// Take three cells a, b, c at the end of one of her lines. Playing bc leaves a, which only the opponent
    /// could use. If he cannot use c, then playing ab, which leaves c in its place, is at least as good.
    #[inline(always)]
    fn undominated(&self, free: &B, player: Player) -> B {
        let (own, others) = (&self.axes[player], self.axes[player.opponent()].usable(free));
        let (moves, private) = (own.moves(free), free.without(&others));
        let after_first = own.ahead(&moves.without(&own.ahead(&moves))).and(&own.behind(&private));
        let moves_left = moves.without(&after_first);
        let before_last = own.behind(&moves_left.without(&own.behind(&moves))).and(&private);
        moves_left.without(&before_last)
    }

    #[inline(always)]
    fn play(&self, free: &B, moves: &B, player: Player, mut visit: impl FnMut(Planes<B, 1>)) {
        let domino = self.axes[player].covered(&B::from_word(1));
        moves.members().for_each(|start| visit([free.xor(&domino.up(start))]));
    }

    fn live(&self, free: &B) -> B {
        self.axes.0[0].usable(free).or(&self.axes.0[1].usable(free))
    }

    /// Whether counting shows that `player` wins. She reserves places that share no cell: safe dominoes,
    /// squares against a wall that are worth two moves, and dominoes that the opponent could spoil.
    #[inline]
    fn wins_by_counting(&self, free: &B, player: Player, is_to_move: bool) -> bool {
        let (own, other) = (&self.axes[player], &self.axes[player.opponent()]);
        let usable = other.usable(free);
        let safe = own.packed(&free.without(&usable));
        // No move of his touches two of the squares and lone dominoes; it may also spoil a crowded one.
        let (mut open, mut apart) = (free.without(&own.covered(&safe)), free.without(&own.covered(&safe)));
        let mut reserve = |candidates: &dyn Fn(&B, &B) -> B, shape: B| {
            let mut count = 0;
            while let Some(first) = candidates(&open, &apart).members().next() {
                let cells = shape.up(first);
                open = open.without(&cells);
                apart = apart.without(&cells.or(&other.ahead(&cells)).or(&other.behind(&cells)));
                count += 1;
            }
            count
        };
        let walled = |beyond: B| own.moves(&free.without(&beyond));
        let by_wall = walled(other.ahead(free)).or(&other.behind(&walled(other.behind(free))));
        let domino = own.covered(&B::from_word(1));
        let squares =
            reserve(&|_, apart| other.moves(&own.moves(apart)).and(&by_wall), other.covered(&domino));
        let lone = reserve(&|_, apart| own.moves(apart), domino.clone());
        let crowded = reserve(&|open, _| own.moves(open), domino);
        let won = usize::from(
            SHARES[usize::from(is_to_move)][squares.min(MOST - 1)][lone.min(MOST - 1)][crowded.min(MOST - 1)],
        );
        // To beat her he must make this many moves, in cells that hers leave him.
        let needed = safe.count() + won + usize::from(!is_to_move);
        let reserved = free.without(&open).without(&own.covered(&safe));
        let touched =
            reserved.and(&usable).flood(|cells| other.ahead(cells).or(&other.behind(cells)).and(free));
        let room = touched.count() + 2 * other.packed(&usable.without(&touched)).count();
        let taken = 2 * won - won.min(reserved.without(&usable).count());
        2 * needed + taken > room || needed > other.packed(&usable).count()
    }

    fn wins(&self, budget: &Budget, folding: &Folding<B>, free: &B, mover: Player) -> bool {
        let (own, other, live) = (&self.axes[mover], &self.axes[mover.opponent()], self.live(free));
        if self.wins_by_counting(&live, mover.opponent(), false) {
            return false;
        }
        if self.wins_by_counting(&live, mover, true) {
            return true;
        }
        let ([image], is_negated) = folding.fold(std::array::from_ref(&live));
        self.wins.get_or((image, mover.swapped_if(is_negated)), || {
            budget.charge(16);
            let mut options: SmallVec<[(i32, B); 32]> = SmallVec::new();
            self.play(&live, &self.undominated(&live, mover), mover, |[next]| {
                let score = |own: &Axis<B>, other: &Axis<B>| {
                    let sure =
                        own.packed(&next).count() + own.packed(&next.without(&other.usable(&next))).count();
                    (2 * sure + own.moves(&next).count() + own.usable(&next).count()) as i32
                };
                options.push((score(other, own) - score(own, other), next));
            });
            options.sort_unstable();
            with_stack(|| options.iter().any(|(_, next)| !self.wins(budget, folding, next, mover.opponent())))
        })
    }
}

const MOST: usize = 17;

/// The moves that a player is sure of among reserved places, by whether she starts and by their numbers.
static SHARES: LazyLock<[[[[u8; MOST]; MOST]; MOST]; 2]> = LazyLock::new(|| {
    let mut shares = [[[[0; MOST]; MOST]; MOST]; 2];
    for index in 1..MOST.pow(3) {
        let counts = [index / MOST / MOST, index / MOST % MOST, index % MOST];
        let after = |shares: &[[[u8; MOST]; MOST]; MOST], lost: [usize; 3]| {
            Some(
                shares[counts[0].checked_sub(lost[0])?][counts[1].checked_sub(lost[1])?]
                    [counts[2].checked_sub(lost[2])?],
            )
        };
        let takes = [([1, 0, 0], 2), ([0, 1, 0], 1), ([0, 0, 1], 1)]
            .into_iter()
            .filter_map(|(taken, moves)| Some(after(&shares[0], taken)? + moves));
        shares[1][counts[0]][counts[1]][counts[2]] = takes.max().unwrap_or(0);
        let spoils = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1], [0, 1, 1], [0, 0, 2]];
        shares[0][counts[0]][counts[1]][counts[2]] =
            spoils.into_iter().filter_map(|lost| after(&shares[1], lost)).min().unwrap_or(0);
    }
    shares
});

impl<B: Bits> Logic<B, 1> for Domineering<B> {
    #[inline(always)]
    fn moves(&self, _: &Geometry<B>, [free]: &Planes<B, 1>, player: Player, visit: impl FnMut(Planes<B, 1>)) {
        self.play(free, &self.axes[player].moves(free), player, visit);
    }

    #[inline(always)]
    fn sensible_moves(
        &self,
        _: &Geometry<B>,
        [free]: &Planes<B, 1>,
        player: Player,
        visit: impl FnMut(Planes<B, 1>),
    ) {
        self.play(free, &self.undominated(free, player), player, visit);
    }

    #[inline(always)]
    fn split(&self, _: &Geometry<B>, [free]: &Planes<B, 1>, visit: impl FnMut(B)) {
        let [(first, first_step), (second, second_step)] =
            self.axes.0.each_ref().map(|axis| (axis.moves(free), axis.step));
        let spread = |region: &B, moves: &B, step: usize| {
            region.or(&region.and(moves).up(step)).or(&region.down(step).and(moves))
        };
        self.live(free)
            .each_flood(|region| spread(&spread(region, &first, first_step), &second, second_step), visit);
    }

    fn size(&self, [free]: &Planes<B, 1>) -> usize {
        free.count() / 2
    }

    fn wins_moving_first(
        &self,
        engine: &Engine,
        packing: &Packing<B, 1>,
        [free]: &Planes<B, 1>,
        first: Player,
    ) -> Option<bool> {
        Some(self.wins(&engine.store.budget, &packing.folding, free, first))
    }
}
