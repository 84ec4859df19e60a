//! How a game compares with a few infinitesimals beside each of its stops.
//!
//! Cuts cannot tell apart games whose stops are equal, as all infinitesimals' are. So a record also
//! has its results against some *rivals*: n·↑ + ∗m, for n from -3 to 3 and m from 0 to 3. These are
//! monotone in the game too, and settle most of the comparisons that cuts leave open.

use super::Player::{Left, Right};
use super::compact::sign_of_ups;
use super::cut::Cut;
use super::{Compact, PerPlayer, Player};

const MOST_UPS: i64 = 3;
const STARS: i64 = 4;
const RIVALS: usize = ((2 * MOST_UPS + 1) * STARS) as usize;

/// A player's gauge of a game G, in which her stop is x, is the set of rivals T for which she loses
/// G - x - T moving first. It has a meaning only if her cut is exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gauge(pub u32);

/// All that a record says of a game without its options.
#[derive(Clone, Copy)]
pub struct Reading {
    pub cuts: PerPlayer<Cut>,
    pub gauges: PerPlayer<Gauge>,
}

/// The place of a rival in a set, which is after those of its options.
const fn place(ups: i64, star: i64) -> usize {
    (STARS * (2 * ups.abs() - (ups > 0) as i64) + star) as usize
}

/// The sets of the Left and the Right options of each rival.
const OPTIONS: [[u32; 2]; RIVALS] = {
    let (mut options, mut index) = ([[0; 2]; RIVALS], 0);
    while index < RIVALS as i64 {
        let (ups, star) = (index / STARS - MOST_UPS, index % STARS);
        options[place(ups, star)] = if ups == 0 {
            [(1 << star) - 1; 2]
        } else {
            // The leader moves to 0, and from ↑∗ also to ∗.
            let own = if ups.abs() == 1 && star == 1 { 0b11 } else { 0b1 };
            let reply = 1 << place(ups - ups.signum(), star ^ 1);
            if ups > 0 { [own, reply] } else { [reply, own] }
        };
        index += 1;
    }
    options
};

impl Gauge {
    pub fn of_compact(parts: &Compact) -> PerPlayer<Gauge> {
        // Beyond these, more ups or a larger star change no comparison with a rival.
        let most = MOST_UPS + 2;
        let sign = if parts.ups.is_negative() { -1 } else { 1 };
        let own_ups = parts.ups.to_i64().map_or(sign * most, |ups| ups.clamp(-most, most));
        let own_star = parts.star.to_i64().map_or(STARS, |star| star.min(STARS));
        let mut gauges = PerPlayer::<Gauge>::default();
        for ups in -MOST_UPS..=MOST_UPS {
            for star in 0..STARS {
                let Some(sign) = sign_of_ups(own_ups - ups, own_star ^ star) else { continue };
                gauges[Left].0 |= u32::from(sign.is_le()) << place(ups, star);
                gauges[Right].0 |= u32::from(sign.is_ge()) << place(ups, star);
            }
        }
        gauges
    }

    /// For a game G that is not compact, given its cuts and the readings of a player's options.
    ///
    /// By number translation and avoidance, no one need move in x. A move in G wins only if it
    /// keeps the stop x, and then the opponent's gauge of that option decides. A move in T wins
    /// only if both stops of G are x, and then the opponent's gauge of G decides.
    pub fn of_options<I: Iterator<Item = Reading>>(
        cuts: PerPlayer<Cut>,
        options: impl Fn(Player) -> I,
    ) -> PerPlayer<Gauge> {
        let mut gauges = PerPlayer::from_fn(|player| {
            let next = player.opponent();
            let keeping =
                options(player).filter(|option| option.cuts[next].has_stop_of(cuts[player]));
            Gauge(keeping.fold((1 << RIVALS) - 1, |lost, option| lost & !option.gauges[next].0))
        });
        if cuts[Left].has_stop_of(cuts[Right]) {
            for (place, [left, right]) in OPTIONS.into_iter().enumerate() {
                gauges[Left].0 &= !(u32::from(gauges[Right].0 & right != 0) << place);
                gauges[Right].0 &= !(u32::from(gauges[Left].0 & left != 0) << place);
            }
        }
        gauges
    }
}

/// Whether one game is ≤ another, where their gauges decide it.
#[inline(always)]
pub fn leq_by_gauges(low: Reading, high: Reading) -> Option<bool> {
    // Some rival is above the higher but not the lower, or below the lower but not the higher.
    let is_refuted = |player: Player| {
        let (worse, better) = player.ascending(low.gauges[player], high.gauges[player]);
        low.cuts[player].has_stop_of(high.cuts[player]) & (better.0 & !worse.0 != 0)
    };
    if is_refuted(Left) | is_refuted(Right) {
        return Some(false);
    }
    let has_one_between = low.gauges[Left].0 & high.gauges[Right].0 != 0;
    (low.cuts[Left].has_stop_of(high.cuts[Right]) & has_one_between).then_some(true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Store};

    /// By the definition, which reads no gauge.
    fn leq(store: &Store, low: Game, high: Game) -> bool {
        !store.options(low, Left).unwrap().any(|option| leq(store, high, option))
            && !store.options(high, Right).unwrap().any(|option| leq(store, option, low))
    }

    #[test]
    fn gauges_are_the_results_against_the_rivals() {
        let (store, mut random) = (Store::new(), fastrand::Rng::with_seed(1));
        let compact = |number, ups: i64, star: i64| {
            store.compact(Compact { number, ups: ups.into(), star: star.into() })
        };
        let mut games = vec![store.integer(1), store.integer(-1), compact(1_i64.into(), 0, 1)];
        games.extend(
            (-6..=6)
                .flat_map(|ups| (0..6).map(move |star| (ups, star)))
                .map(|(ups, star)| compact(0_i64.into(), ups, star)),
        );
        for round in 0..400 {
            let choices = if round % 2 == 0 { &games[..45] } else { &games[..] };
            let mut side = || Vec::from_iter((0..2).map(|_| *random.choice(choices).unwrap()));
            games.push(store.game(side(), side()).unwrap());
        }
        for game in games {
            for player in Player::BOTH {
                let (stop, gauge) =
                    (store.stop(game, player).unwrap(), store.node(game).reading().gauges[player]);
                for (ups, star) in (-3..=3).flat_map(|ups| (0..4).map(move |star| (ups, star))) {
                    let (low, high) = player.ascending(game, compact(stop.clone(), ups, star));
                    assert_eq!(gauge.0 >> place(ups, star) & 1 == 1, leq(&store, low, high));
                }
            }
        }
    }
}
