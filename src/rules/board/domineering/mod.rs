//! Domineering, recognised from its rules, with the theorems that are special to it.

mod counting;

use super::geometry::{Frame, Geometry};
use super::packed::{Logic, Planes};
use super::shapes::{Shape, Shapes};
use crate::game::{PerPlayer, Player};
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
}

impl<B: Bits> Domineering<B> {
    pub fn recognise(frame: Frame, shapes: &Shapes) -> Option<Domineering<B>> {
        let has_only = |player: Player, step| {
            let domino = Shape::new(false, [(0, 0), step].into_iter().map(|cell| (cell, Some(1), Some(0))));
            shapes.of[player].iter().eq([&domino])
        };
        let is_vertical = |&player: &Player| {
            shapes.codes == 2 && has_only(player, (1, 0)) && has_only(player.opponent(), (0, 1))
        };
        let (vertical, geometry) = (Player::BOTH.into_iter().find(is_vertical)?, Geometry::<B>::new(frame));
        let axis = |step, back| Axis { step, starts: geometry.step(&geometry.all, back) };
        let axes = PerPlayer::seen_by(vertical, axis(frame.stride, (-1, 0)), axis(1, (0, -1)));
        Some(Domineering { axes })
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
}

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

    fn longest_play(&self, [free]: &Planes<B, 1>) -> Option<usize> {
        Some(free.count() / 2)
    }

    #[inline(always)]
    fn mobility(&self, _: &Geometry<B>, [free]: &Planes<B, 1>, player: Player) -> usize {
        counting::room(&self.axes[player], &self.axes[player.opponent()], free)
    }

    /// A narrow board soon falls apart.
    fn is_best_counted(&self, frame: Frame) -> bool {
        frame.stride > 4
    }

    #[inline(always)]
    fn sure_lead(&self, [free]: &Planes<B, 1>, player: Player, is_to_move: bool) -> Option<i64> {
        Some(counting::lead(&self.axes[player], &self.axes[player.opponent()], &self.live(free), is_to_move))
    }
}
