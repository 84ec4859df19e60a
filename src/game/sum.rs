//! The group: sums, negatives and integer multiples.

use super::{Compact, Draft, Game, Player, Store};
use crate::error::{Result, TrySearch};
use crate::limits::{hash_of, with_stack};
use crate::number::Number;

/// Bits that are opposite on the first two threads, and vary with the task on the others.
fn own_order(task: u32) -> u64 {
    match rayon::current_thread_index() {
        None | Some(0) => 0,
        Some(1) => u64::MAX,
        Some(thread) => hash_of(&(task, thread)),
    }
}

#[inline(always)]
fn key_of_sum(first: Game, second: Game) -> [u32; 2] {
    [first.min(second).0, first.max(second).0]
}

impl Store {
    #[inline]
    pub fn add(&self, first: Game, second: Game) -> Result<Game> {
        let (older, newer) = (first.min(second), first.max(second));
        if older == Game::ZERO { Ok(newer) } else { self.add_nonzero(older, newer) }
    }

    fn add_nonzero(&self, older: Game, newer: Game) -> Result<Game> {
        let nodes = [self.node(older), self.node(newer)];
        if nodes.iter().all(|node| node.is_number())
            && let Some(first) = nodes[0].cuts()[Player::Left].point()
            && let Some(second) = nodes[1].cuts()[Player::Left].point()
        {
            return Ok(self.number_at(first + second));
        }
        if nodes[0].negative() == Some(newer) {
            return Ok(Game::ZERO);
        }
        let key = key_of_sum(older, newer);
        if let Some(sum) = self.sums.find(key, |_| true) {
            return Ok(Game(sum));
        }
        let sum = with_stack(|| self.add_by_options(older, newer))?;
        Ok(Game(self.sums.find_or_add(key, sum.0, |_, _| true, |id| id)))
    }

    fn add_by_options(&self, first: Game, second: Game) -> Result<Game> {
        let translate =
            |game, shift| self.carry_over(game, false, |option| self.add(option, shift));
        match (self.as_compact(first), self.as_compact(second)) {
            (Some(first), Some(second)) => return self.checked_compact(first.plus(second)),
            (Some(_), None) if self.passes_through(first, second)? => {
                return translate(second, first);
            }
            (None, Some(_)) if self.passes_through(second, first)? => {
                return translate(first, second);
            }
            _ => {}
        }
        // Threads that need one sum go through it in different orders, and so share its parts.
        let order = own_order(first.id() ^ second.id());
        let terms = if order & 2 == 0 { [first, second] } else { [second, first] };
        for (moved, kept) in [(first, second), (second, first)] {
            self.all_options(moved)?.for_each(|option| self.sums.fetch(key_of_sum(option, kept)));
        }
        let mut draft = Draft::new(self);
        for player in Player::BOTH.map(|player| player.swapped_if(order & 1 == 1)) {
            for (moved, kept) in [(terms[0], terms[1]), (terms[1], terms[0])] {
                // Adding one game keeps the options of a canonical form apart.
                let sums = self.options(moved, player)?.map(|option| self.add(option, kept));
                draft.add_antichain(player, sums)?;
            }
        }
        draft.finish()
    }

    fn checked_compact(&self, parts: Compact) -> Result<Game> {
        self.budget.charge(parts.number.weight() + parts.ups.weight() + parts.star.weight())?;
        parts.number.check_size()?;
        parts.ups.check_size()?;
        Ok(self.compact(parts))
    }

    /// Whether no one need move in `compact` beside `game`: so for a number (the translation
    /// principle), and for ups and stars beside a hot switch between two compact games.
    fn passes_through(&self, compact: Game, game: Game) -> Result<bool> {
        let has_one_compact_option = |player| {
            Ok(self
                .options(game, player)?
                .only()
                .is_some_and(|option| self.as_compact(option).is_some()))
        };
        Ok(self.is_number(compact)
            || (Player::BOTH.into_iter().all_ok(has_one_compact_option)?
                && !self.is_numberish(game)?))
    }

    #[inline]
    pub fn negative(&self, game: Game) -> Result<Game> {
        self.node(game).negative().map_or_else(|| self.find_negative(game), Ok)
    }

    fn find_negative(&self, game: Game) -> Result<Game> {
        let negative = match self.as_compact(game) {
            Some(parts) => self.compact(parts.negative()),
            None => with_stack(|| self.carry_over(game, true, |option| self.negative(option)))?,
        };
        self.node(game).set_negative(negative);
        self.node(negative).set_negative(game);
        Ok(negative)
    }

    #[inline]
    pub fn negative_if(&self, game: Game, is_negated: bool) -> Result<Game> {
        if is_negated { self.negative(game) } else { Ok(game) }
    }

    /// `game` for Left and its negative for Right.
    pub fn in_favour_of(&self, player: Player, game: Game) -> Result<Game> {
        self.negative_if(game, player == Player::Right)
    }

    pub fn subtract(&self, first: Game, second: Game) -> Result<Game> {
        self.add(first, self.negative(second)?)
    }

    /// The sum of `count` copies, where `count` is an integer of either sign.
    pub fn multiple(&self, count: &Number, game: Game) -> Result<Game> {
        if let Some(Compact { number, ups, star }) = self.as_compact(game) {
            let star = if count.is_odd() { star.clone() } else { Number::ZERO };
            return self.checked_compact(Compact {
                number: number * count,
                ups: ups * count,
                star,
            });
        }
        let copies = count.abs().numerator().into_owned();
        let game = self.negative_if(game, count.is_negative())?;
        (0..copies.bits()).rev().try_fold(Game::ZERO, |total, place| {
            self.budget.poll()?;
            let doubled = self.add(total, total)?;
            if copies.bit(place) { self.add(doubled, game) } else { Ok(doubled) }
        })
    }

    /// What each of `player`'s moves gains her, less those gains that another exceeds.
    pub fn incentives(&self, game: Game, players: &[Player]) -> Result<Vec<Game>> {
        let mut gains = Vec::new();
        for &player in players {
            for option in self.options(game, player)? {
                gains.push(self.in_favour_of(player, self.subtract(option, game)?)?);
            }
        }
        self.sort_for_listing(&mut gains)?;
        gains.dedup();
        let is_maximal = |&gain: &Game| {
            gains.iter().all_ok(|&other| Ok(other == gain || !self.leq(gain, other)?))
        };
        gains.iter().copied().filter_ok(is_maximal)
    }
}
