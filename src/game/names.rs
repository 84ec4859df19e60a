//! The games that have names: tinies, powers of up, and switches.

use super::{Compact, Game, Player, Store};
use crate::limits::size;
use crate::number::Number;

/// A named infinitesimal that favours Left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Infinitesimal {
    /// {0 || 0 | -G}.
    Tiny(Game),
    /// ↑ⁿ = {0 | ↓^[n-1] ∗}.
    UpPower(usize),
    /// ↑^[n] = ↑ + ↑² + … + ↑ⁿ = {↑^[n-1] | ∗}.
    UpSum(usize),
}

/// How a game is best written.
pub enum Name<'a> {
    Compact(&'a Compact),
    /// `number`, plus the infinitesimal turned in favour of `leader`, plus ∗`star`.
    Near {
        number: Number,
        infinitesimal: Infinitesimal,
        leader: Player,
        star: Number,
    },
    /// It is its own negative, and so is ± its Left options.
    Switch,
    Braces,
}

const HIGHEST_POWER: usize = 100_000;

impl Store {
    pub fn infinitesimal(&self, infinitesimal: Infinitesimal) -> Game {
        let star = self.nimber(Number::ONE);
        let up_sum = |terms: usize, with_star: bool| {
            size::require(terms, HIGHEST_POWER, "for a power of up");
            // With a star, ↑^[n]∗ = {0, ↑^[n-1]∗ | 0}.
            let next = |sum: Game| match with_star {
                true => self.game([Game::ZERO, sum], [Game::ZERO]),
                false => self.game([sum], [star]),
            };
            (0..terms).fold(if with_star { star } else { Game::ZERO }, |sum, _| next(sum))
        };
        match infinitesimal {
            Infinitesimal::Tiny(size) => {
                self.game([Game::ZERO], [self.game([Game::ZERO], [self.negative(size)])])
            }
            Infinitesimal::UpPower(0) => Game::ZERO,
            Infinitesimal::UpPower(power) => {
                self.game([Game::ZERO], [self.negative(up_sum(power - 1, true))])
            }
            Infinitesimal::UpSum(terms) => up_sum(terms, false),
        }
    }

    pub fn name(&self, game: Game) -> Name<'_> {
        if let Some(parts) = self.as_compact(game) {
            return Name::Compact(parts);
        }
        if self.is_numberish(game)
            && let Some((infinitesimal, leader, star)) =
                self.as_tiny(game).or_else(|| self.as_power_of_up(game))
        {
            return Name::Near { number: self.stop(game, Player::Left), infinitesimal, leader, star };
        }
        let is_balanced = self.stop(game, Player::Left) == -&self.stop(game, Player::Right);
        if is_balanced && self.negative(game) == game { Name::Switch } else { Name::Braces }
    }

    fn as_tiny(&self, game: Game) -> Option<(Infinitesimal, Player, Number)> {
        Player::BOTH.into_iter().find_map(|leader| {
            let base = self.options(game, leader).only().filter(|&base| self.is_number(base))?;
            let threat = self.options(game, leader.opponent()).only()?;
            if self.as_compact(threat).is_some() || self.options(threat, leader).only()? != base {
                return None;
            }
            let loss = self.options(threat, leader.opponent()).only()?;
            let size = self.in_favour_of(leader, self.subtract(base, loss));
            self.stop(size, Player::Right).is_positive().then_some((
                Infinitesimal::Tiny(size),
                leader,
                Number::ZERO,
            ))
        })
    }

    /// Guesses the name from the options' names, and then checks the guess.
    fn as_power_of_up(&self, game: Game) -> Option<(Infinitesimal, Player, Number)> {
        if let Some(parts) = self.as_compact(game) {
            let leader = Player::BOTH.into_iter().find(|leader| parts.ups == leader.sign().into())?;
            return Some((Infinitesimal::UpSum(1), leader, parts.star.clone()));
        }
        if !self.is_numberish(game) {
            return None;
        }
        self.up_names.get_or(game, || {
            Player::BOTH.into_iter().find_map(|leader| {
                let reply = self.options(game, leader.opponent()).only()?;
                let terms_in = |game: Game, favoured: Player| match self.as_power_of_up(game)? {
                    (Infinitesimal::UpSum(terms), leader, star) if leader == favoured => Some((terms, star)),
                    _ => None,
                };
                let (guess, star) = match self.as_compact(reply).filter(|parts| parts.ups.is_zero()) {
                    Some(parts) => {
                        let (terms, _) =
                            self.options(game, leader).find_map(|option| terms_in(option, leader))?;
                        (Infinitesimal::UpSum(terms + 1), parts.star.clone())
                    }
                    None => {
                        let (terms, star) = terms_in(reply, leader.opponent())?;
                        (Infinitesimal::UpPower(terms + 1), star)
                    }
                };
                let star = star.nim_sum(&Number::ONE);
                let rest = Compact { number: self.stop(game, leader), ups: Number::ZERO, star: star.clone() };
                let built =
                    self.add(self.in_favour_of(leader, self.infinitesimal(guess)), self.compact(rest));
                (built == game).then_some((guess, leader, star))
            })
        })
    }

    /// The plainest word for what a game is.
    pub fn kind(&self, game: Game) -> &'static str {
        let has_one_number =
            |player| self.options(game, player).only().is_some_and(|option| self.is_number(option));
        match self.as_number(game) {
            Some(number) if number.is_integer() => "integer",
            Some(_) => "number",
            None if self.as_nimber(game).is_some() => "nimber",
            None if self.is_infinitesimal(game) => "infinitesimal",
            None if self.is_numberish(game) => "tepid",
            None if Player::BOTH.into_iter().all(has_one_number) => "switch",
            None => "hot",
        }
    }
}
