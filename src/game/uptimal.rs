//! Uptimals: games of the form x + ∗m + d₁·↑ + d₂·↑² + ….

use std::cmp::Ordering;

use super::{Compact, Game, Infinitesimal, Player, Store};
use crate::number::Number;

/// The expansion `number + ∗star + Σ digits[i]·↑^(i+1)`, with no zero as its last digit.
pub struct Uptimal {
    pub number: Number,
    pub star: Number,
    pub digits: Vec<Number>,
}

impl Store {
    /// `None` if the game is not an uptimal.
    pub fn uptimal(&self, game: Game) -> Option<Uptimal> {
        if let Some(Compact { number, ups, star }) = self.as_compact(game).cloned() {
            return Some(Uptimal {
                number,
                star,
                digits: (!ups.is_zero()).then_some(ups).into_iter().collect(),
            });
        }
        let number = self.stop(game, Player::Left);
        let small = self.subtract(game, self.number(&number));
        // The higher powers of up have no atomic weight.
        let ups = self.as_integer(self.atomic_weight(small)?)?.clone();
        let tail = self.subtract(small, self.ups(ups.clone()));
        let places = self.birthday(small).to_count().saturating_add(1);
        (0..=self.largest_star(tail).to_count()).find_map(|star| {
            let mut rest = self.add(tail, self.nimber(star));
            let mut digits = vec![ups.clone()];
            while rest != Game::ZERO {
                (digits.len() <= places).then_some(())?;
                let power = self.infinitesimal(Infinitesimal::UpPower(digits.len() + 1));
                digits.push(self.take_digit(&mut rest, power, places)?.into());
            }
            Some(Uptimal { number: number.clone(), star: star.into(), digits })
        })
    }

    /// Takes copies of `power` out of `rest` until less than half of one is left. Each power of up is
    /// infinitesimal beside the one before, so in an uptimal that count is the digit.
    fn take_digit(&self, rest: &mut Game, power: Game, largest: usize) -> Option<i64> {
        let leader = Player::Left.swapped_if(self.compare(*rest, Game::ZERO)? == Ordering::Less);
        let step = self.in_favour_of(leader, power);
        let mut digit = 0;
        while self.is_no_better(leader, self.subtract(step, *rest), *rest) {
            (digit <= largest).then_some(())?;
            *rest = self.subtract(*rest, step);
            digit += 1;
        }
        Some(digit as i64 * leader.sign())
    }
}
