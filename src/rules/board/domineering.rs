//! Domineering, recognised from its rules, with the theorems that are special to it.

use super::geometry::Geometry;
use super::packed::{Logic, Planes};
use super::shapes::{Shape, Shapes};
use crate::game::Player;
use crate::rules::bits::Bits;

pub struct Domineering {
    /// Who plays along the columns of the frame.
    pub vertical: Player,
}

impl Domineering {
    pub fn recognise(shapes: &Shapes) -> Option<Domineering> {
        let has_only = |player: Player, step| {
            let domino = Shape::new(false, [(0, 0), step].into_iter().map(|cell| (cell, Some(1), Some(0))));
            shapes.of[player].iter().eq([&domino])
        };
        let is_vertical = |&player: &Player| {
            shapes.codes == 2 && has_only(player, (1, 0)) && has_only(player.opponent(), (0, 1))
        };
        Player::BOTH.into_iter().find(is_vertical).map(|vertical| Domineering { vertical })
    }
}

impl<B: Bits> Logic<B, 1> for Domineering {
    #[inline(always)]
    fn moves(
        &self,
        geometry: &Geometry<B>,
        [free]: &Planes<B, 1>,
        player: Player,
        mut visit: impl FnMut(Planes<B, 1>),
    ) {
        let (back, length) =
            if player == self.vertical { ((-1, 0), geometry.frame.stride) } else { ((0, -1), 1) };
        let domino = B::of([0, length]);
        free.and(&geometry.step(free, back)).members().for_each(|start| visit([free.xor(&domino.up(start))]));
    }

    #[inline(always)]
    fn split(&self, geometry: &Geometry<B>, [free]: &Planes<B, 1>, visit: impl FnMut(B)) {
        free.and(&geometry.neighbours(free))
            .each_flood(|region| geometry.neighbours(region).and(free), visit);
    }

    fn size(&self, [free]: &Planes<B, 1>) -> usize {
        free.count() / 2
    }
}
