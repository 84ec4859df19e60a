//! Making the games that are a number, ups and a nimber, and listing their options.

use std::sync::atomic::Ordering::{Acquire, Release};

use super::compact::{Compacts, RECENT_NUMBERS};
use super::cut::{self, Cut};
use super::{Compact, Game, PerPlayer, Player, Store};
use crate::error::Result;
use crate::limits::{hash_of, size};
use crate::number::Number;

impl Store {
    pub fn compact(&self, parts: Compact) -> Game {
        let Compacts { index, parts: list, .. } = &self.compacts;
        let tag = [hash_of(&parts) as u32];
        let is_it = |parts: &Compact, id| self.as_compact(Game(id)) == Some(parts);
        let add = |parts: Compact| {
            let cuts =
                PerPlayer::from_fn(|player| Cut::beside(&parts.number, parts.cut_is_above(player)));
            let is_number = parts.is_number();
            self.push_compact(list.push(parts), is_number, cuts).0
        };
        let known = index.find(tag, |id| is_it(&parts, id));
        Game(known.unwrap_or_else(|| index.find_or_add(tag, parts, is_it, add)))
    }

    /// A dyadic number as a game.
    #[inline]
    pub fn number(&self, number: &Number) -> Game {
        match cut::point_of(number) {
            Some(point) => self.number_at(point),
            None => self.compact(Compact { number: number.clone(), ..Compact::default() }),
        }
    }

    #[inline]
    pub(super) fn number_at(&self, point: i32) -> Game {
        let slot = &self.compacts.recent[point as u32 as usize % RECENT_NUMBERS];
        let recent = Game(slot.load(Acquire));
        if recent.0 != 0 && self.node(recent).cuts()[Player::Left].point() == Some(point) {
            return recent;
        }
        let game = self.compact(Compact { number: cut::number_at(point), ..Compact::default() });
        slot.store(game.0, Release);
        game
    }

    pub fn integer(&self, integer: i64) -> Game {
        self.number(&integer.into())
    }

    pub fn nimber(&self, star: impl Into<Number>) -> Game {
        self.compact(Compact { star: star.into(), ..Compact::default() })
    }

    pub fn ups(&self, ups: impl Into<Number>) -> Game {
        self.compact(Compact { ups: ups.into(), ..Compact::default() })
    }

    #[inline]
    pub fn as_compact(&self, game: Game) -> Option<&Compact> {
        self.node(game).compact_index().map(|index| &self.compacts.parts[index])
    }

    #[inline]
    pub fn is_number(&self, game: Game) -> bool {
        self.node(game).is_number()
    }

    #[inline]
    pub fn as_number(&self, game: Game) -> Option<&Number> {
        self.is_number(game).then(|| self.as_compact(game)).flatten().map(|parts| &parts.number)
    }

    pub fn as_integer(&self, game: Game) -> Option<&Number> {
        self.as_number(game).filter(|number| number.is_integer())
    }

    /// The n of ∗n.
    pub fn as_nimber(&self, game: Game) -> Option<&Number> {
        self.as_compact(game).filter(|parts| parts.is_nimber()).map(|parts| &parts.star)
    }

    /// The canonical options of a compact game.
    pub(super) fn compact_options(&self, game: Game) -> Result<PerPlayer<Vec<Game>>> {
        let parts = self.as_compact(game).expect("only compact games lack an option list");
        let Compact { number, ups, star } = parts;
        let beside =
            |ups: Number, star: Number| self.compact(Compact { number: number.clone(), ups, star });
        if parts.is_number() {
            return Ok(PerPlayer::from_fn(|player| {
                let sign = Number::from(player.sign());
                let has_move = !number.is_integer() || (number * &sign).is_positive();
                has_move
                    .then(|| self.number(&(number - &(&number.unit() * &sign))))
                    .into_iter()
                    .collect()
            }));
        }
        if ups.is_zero() {
            size::check(star.to_count(), size::OPTIONS, "options")?;
            self.budget.charge(star.to_count())?;
            let smaller: Vec<Game> =
                (0..star.to_count()).map(|star| beside(Number::ZERO, star.into())).collect();
            return Ok(PerPlayer([smaller.clone(), smaller]));
        }
        let leader = parts.leader();
        let mut own = vec![self.number(number)];
        if parts.infinitesimal_sign().is_none() {
            own.push(beside(Number::ZERO, Number::ONE));
        }
        let reply = beside(ups.plus(-leader.sign()), star.nim_sum(&Number::ONE));
        Ok(PerPlayer::seen_by(leader, own, vec![reply]))
    }

    /// The compact game that has exactly these options, none of them dominated, if it is not a
    /// number.
    pub(super) fn recognise_compact(&self, options: [&[Game]; 2]) -> Option<Game> {
        let first = self.as_compact(*options[0].first()?)?;
        let mut all = options[0].iter().chain(options[1]);
        if !all.all(|&option| {
            self.as_compact(option).is_some_and(|parts| parts.number == first.number)
        }) {
            return None;
        }
        let stars_below = |side: &[Game], count: usize| {
            let is_below = |parts: &Compact| parts.ups.is_zero() && parts.star.to_count() < count;
            side.len() == count
                && side.iter().all(|&option| self.as_compact(option).is_some_and(is_below))
        };
        let number = first.number.clone();
        if options[0] == options[1] && stars_below(options[0], options[0].len()) {
            return Some(self.compact(Compact {
                number,
                ups: Number::ZERO,
                star: options[0].len().into(),
            }));
        }
        Player::BOTH.into_iter().find_map(|leader| {
            let (own, &[other]) = (options[leader as usize], options[leader.opponent() as usize])
            else {
                return None;
            };
            let other = self.as_compact(other)?;
            let is_match = (other.ups.is_zero() || other.leader() == leader)
                && stars_below(own, if other.is_number() { 2 } else { 1 });
            let (ups, star) = (other.ups.plus(leader.sign()), other.star.nim_sum(&Number::ONE));
            is_match.then(|| self.compact(Compact { number: number.clone(), ups, star }))
        })
    }
}
