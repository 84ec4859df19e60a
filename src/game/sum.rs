//! The group: sums, negatives and integer multiples.

use super::{Compact, Draft, Game, Player, Store};
use crate::limits::with_stack;
use crate::number::Number;

impl Store {
    #[inline]
    pub fn add(&self, first: Game, second: Game) -> Game {
        let (older, newer) = (first.min(second), first.max(second));
        if older == Game::ZERO { newer } else { self.add_nonzero(older, newer) }
    }

    fn add_nonzero(&self, older: Game, newer: Game) -> Game {
        let nodes = [self.node(older), self.node(newer)];
        if nodes.iter().all(|node| node.is_number())
            && let [Some(first), Some(second)] = nodes.map(|node| node.cuts()[Player::Left].point())
        {
            return self.number_at(first + second);
        }
        if nodes[0].negative() == Some(newer) {
            return Game::ZERO;
        }
        self.sums.get_or((older, newer), || self.add_by_options(older, newer))
    }

    fn add_by_options(&self, first: Game, second: Game) -> Game {
        match (self.as_compact(first), self.as_compact(second)) {
            (Some(first), Some(second)) => return self.compact(first.plus(second)),
            (Some(_), None) if self.passes_through(first, second) => return self.translate(second, first),
            (None, Some(_)) if self.passes_through(second, first) => return self.translate(first, second),
            _ => {}
        }
        let mut draft = Draft::new(self);
        for player in Player::BOTH {
            for (moved, kept) in [(first, second), (second, first)] {
                self.options(moved, player).for_each(|option| draft.add(player, self.add(option, kept)));
            }
        }
        draft.finish()
    }

    /// Whether no one need move in `compact` beside `game`: so for a number (the translation principle),
    /// and for ups and stars beside a hot switch between two compact games.
    fn passes_through(&self, compact: Game, game: Game) -> bool {
        let has_one_compact_option = |player| {
            self.options(game, player).only().is_some_and(|option| self.as_compact(option).is_some())
        };
        self.is_number(compact)
            || (Player::BOTH.into_iter().all(has_one_compact_option) && !self.is_numberish(game))
    }

    fn translate(&self, game: Game, shift: Game) -> Game {
        self.carry_over(|player, side| {
            side.extend(self.options(game, player).map(|option| self.add(option, shift)))
        })
    }

    #[inline]
    pub fn negative(&self, game: Game) -> Game {
        self.node(game).negative().unwrap_or_else(|| self.find_negative(game))
    }

    fn find_negative(&self, game: Game) -> Game {
        let negative = match self.as_compact(game) {
            Some(parts) => self.compact(parts.negative()),
            None => with_stack(|| {
                self.carry_over(|player, side| {
                    side.extend(self.options(game, player.opponent()).map(|option| self.negative(option)));
                })
            }),
        };
        self.node(game).set_negative(negative);
        self.node(negative).set_negative(game);
        negative
    }

    #[inline]
    pub fn negative_if(&self, game: Game, is_negated: bool) -> Game {
        if is_negated { self.negative(game) } else { game }
    }

    /// `game` for Left and its negative for Right.
    pub fn in_favour_of(&self, player: Player, game: Game) -> Game {
        self.negative_if(game, player == Player::Right)
    }

    pub fn subtract(&self, first: Game, second: Game) -> Game {
        self.add(first, self.negative(second))
    }

    /// The sum of `count` copies, where `count` is an integer of either sign.
    pub fn multiple(&self, count: &Number, game: Game) -> Game {
        if let Some(Compact { number, ups, star }) = self.as_compact(game) {
            let star = if count.is_odd() { star.clone() } else { Number::ZERO };
            return self.compact(Compact { number: number * count, ups: ups * count, star });
        }
        let copies = count.abs().numerator().into_owned();
        let game = self.negative_if(game, count.is_negative());
        (0..copies.bits()).rev().fold(Game::ZERO, |total, place| {
            self.budget.poll();
            let doubled = self.add(total, total);
            if copies.bit(place) { self.add(doubled, game) } else { doubled }
        })
    }

    /// What each of `player`'s moves gains her, less those gains that another exceeds.
    pub fn incentives(&self, game: Game, players: &[Player]) -> Vec<Game> {
        let gain = |player, option| self.in_favour_of(player, self.subtract(option, game));
        let gains = players
            .iter()
            .flat_map(|&player| self.options(game, player).map(move |option| gain(player, option)));
        let mut gains: Vec<Game> = gains.collect();
        gains.sort_by(|&first, &second| self.listing_order(first, second));
        gains.dedup();
        let is_maximal = |&gain: &Game| !gains.iter().any(|&other| other != gain && self.leq(gain, other));
        gains.iter().copied().filter(is_maximal).collect()
    }
}
