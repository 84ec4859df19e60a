//! Number + ups + nimber, held as three numbers however large they are.

use std::cmp::Ordering;
use std::sync::atomic::AtomicU32;

use super::Player;
use crate::limits::Index;
use crate::number::Number;

/// The game `number + ups·↑ + ∗star`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Compact {
    /// Dyadic.
    pub number: Number,
    /// An integer; negative for downs.
    pub ups: Number,
    /// A non-negative integer.
    pub star: Number,
}

impl Compact {
    pub fn is_number(&self) -> bool {
        self.ups.is_zero() && self.star.is_zero()
    }

    pub fn is_nimber(&self) -> bool {
        self.number.is_zero() && self.ups.is_zero()
    }

    pub(super) fn plus(&self, other: &Compact) -> Compact {
        let star = self.star.nim_sum(&other.star);
        Compact { number: &self.number + &other.number, ups: &self.ups + &other.ups, star }
    }

    pub(super) fn negative(&self) -> Compact {
        Compact { number: -&self.number, ups: -&self.ups, star: self.star.clone() }
    }

    /// How it compares with 0.
    pub(super) fn sign(&self) -> Option<Ordering> {
        if self.number.is_zero() {
            self.infinitesimal_sign()
        } else {
            Some(self.number.cmp(&Number::ZERO))
        }
    }

    pub(super) fn infinitesimal_sign(&self) -> Option<Ordering> {
        match (self.ups.to_i64(), self.star.to_i64()) {
            (Some(ups), star) => sign_of_ups(ups, star.unwrap_or(i64::MAX)),
            _ => Some(self.ups.cmp(&Number::ZERO)),
        }
    }

    /// Whether `player`'s cut lies above the number rather than below.
    pub(super) fn cut_is_above(&self, player: Player) -> bool {
        let sign = self.infinitesimal_sign();
        match player {
            Player::Left => !sign.is_some_and(Ordering::is_le),
            Player::Right => sign.is_some_and(Ordering::is_ge),
        }
    }

    /// The player whom the ups favour.
    pub(super) fn leader(&self) -> Player {
        Player::Left.swapped_if(self.ups.is_negative())
    }
}

/// How `ups·↑ + ∗star` compares with 0. A single up outweighs every nimber but ∗.
#[inline]
pub(super) fn sign_of_ups(ups: i64, star: i64) -> Option<Ordering> {
    match (ups, star) {
        (0, 1..) | (1 | -1, 1) => None,
        _ => Some(ups.cmp(&0)),
    }
}

pub(super) const RECENT_NUMBERS: usize = 1021;

pub(super) struct Compacts {
    pub parts: boxcar::Vec<Compact>,
    /// The id of each, under part of its hash.
    pub index: Index<1>,
    /// Numbers by their grid point, modulo the length: a lock-free way to the common ones.
    pub recent: [AtomicU32; RECENT_NUMBERS],
}

impl Default for Compacts {
    fn default() -> Compacts {
        let recent = [const { AtomicU32::new(0) }; RECENT_NUMBERS];
        Compacts { parts: boxcar::Vec::new(), index: Index::default(), recent }
    }
}
