//! Adorned stops as machine integers.
//!
//! A game cuts the number line twice: its Left cut is below exactly the numbers that are ≥ it, and
//! its Right cut is above exactly those that are ≤ it. Each cut lies just above or just below a
//! stop. Both are monotone in the game, which settles most comparisons at once.

use super::Player;
use crate::number::Number;

/// Stops are exact here if they are multiples of 2^-PLACES and below 2^(29 - PLACES) in size.
const PLACES: u32 = 12;
const LAST_POINT: i64 = (1 << 29) - 2;

/// A cut, rounded monotonically: if two differ, the true cuts differ in the same direction.
///
/// 4p - 1 and 4p + 1 are just below and just above grid point p. 4p + 2 is somewhere between p and
/// p + 1, or beyond the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cut(pub i32);

impl Cut {
    /// The cut just above or just below a dyadic number.
    pub fn beside(number: &Number, is_above: bool) -> Cut {
        let scaled = number * &Number::from(1_i64 << PLACES);
        match scaled.floor().to_i64().filter(|point| point.abs() < LAST_POINT) {
            Some(point) if scaled.is_integer() => {
                Cut(4 * point as i32 + if is_above { 1 } else { -1 })
            }
            Some(point) => Cut(4 * point as i32 + 2),
            None if number.is_negative() => Cut(-(4 * LAST_POINT as i32 - 2)),
            None => Cut(4 * LAST_POINT as i32 - 2),
        }
    }

    /// Whether it comes before the integer that is `moves` in `player`'s favour.
    #[inline]
    pub fn is_short_of(self, moves: i64, player: Player) -> bool {
        i64::from(self.0) * player.sign() < (4 * moves) << PLACES
    }

    /// Whether its stop is surely further than `distance` from 0.
    #[inline]
    pub fn is_further_than(self, distance: usize) -> bool {
        u64::from(self.0.unsigned_abs()) > ((4 * distance as u64) << PLACES) + 1
    }

    /// Where `player`'s cut stands when she has no option.
    #[inline]
    pub fn without_options(player: Player) -> Cut {
        Cut(-i32::MAX * player.sign() as i32)
    }

    /// The one that `player` prefers.
    #[inline]
    pub fn better(self, other: Cut, player: Player) -> Cut {
        if player == Player::Left { self.max(other) } else { self.min(other) }
    }

    #[inline]
    pub fn is_exact(self) -> bool {
        self.0 & 1 == 1
    }

    /// The grid point of an exact cut.
    #[inline]
    pub fn point(self) -> Option<i32> {
        self.is_exact().then(|| (self.0 + 1) >> 2)
    }

    /// Whether both are exact, and beside one point.
    #[inline(always)]
    pub fn has_stop_of(self, other: Cut) -> bool {
        self.is_exact() & other.is_exact() & ((self.0 + 1) >> 2 == (other.0 + 1) >> 2)
    }

    pub fn is_above_its_point(self) -> bool {
        self.0 & 3 == 1
    }

    /// The simplest grid point above `self` and below `high`, if both are exact and it is the
    /// simplest number.
    #[inline]
    pub fn simplest_point_below(self, high: Cut) -> Option<i32> {
        let (first, last) = ((i64::from(self.0) + 3) >> 2, (i64::from(high.0) - 1) >> 2);
        if !self.is_exact() || !high.is_exact() || first > last {
            return None;
        }
        let point = match (first > 0, last < 0) {
            (true, _) => simplest_positive(first, last),
            (_, true) => -simplest_positive(-last, -first),
            _ => 0,
        };
        // The end of the grid is not a true bound.
        (point.abs() < LAST_POINT - (2 << PLACES)
            && first.abs().min(last.abs()) < LAST_POINT - (2 << PLACES))
            .then_some(point as i32)
    }
}

fn simplest_positive(first: i64, last: i64) -> i64 {
    let integer = (((first - 1) >> PLACES) + 1) << PLACES;
    let place = ((first - 1) ^ last).ilog2();
    if integer <= last { integer } else { (last >> place) << place }
}

/// The number at a grid point.
pub fn number_at(point: i32) -> Number {
    let twos = point.trailing_zeros().min(PLACES);
    Number::Small((point >> twos).into(), 1 << (PLACES - twos))
}

/// The grid point of a number that is on the grid.
#[inline]
pub fn point_of(number: &Number) -> Option<i32> {
    match *number {
        Number::Small(top, bottom) if bottom.is_power_of_two() && bottom <= 1 << PLACES => {
            let point = top.checked_mul(1 << (PLACES - bottom.trailing_zeros()))?;
            (point.unsigned_abs() < LAST_POINT as u64).then_some(point as i32)
        }
        _ => None,
    }
}
