//! Birthdays: the height of a canonical form's tree.

use super::{Compact, Game, Store};
use crate::limits::size;
use crate::number::Number;

/// More than 10^28 games are born by day 4.
const LAST_LISTABLE_DAY: usize = 3;

impl Store {
    pub fn birthday(&self, game: Game) -> Number {
        match self.as_compact(game) {
            Some(parts) => compact_birthday(parts),
            None => self.birthdays.get_or(game, || {
                self.budget.poll();
                self.all_options(game).map(|option| self.birthday(option)).max().unwrap_or_default().plus(1)
            }),
        }
    }

    /// Every value born by `day`: each is a pair of antichains of the day before.
    pub fn born_by(&self, day: usize) -> crate::Result<Vec<Game>> {
        size::check(day, LAST_LISTABLE_DAY, "days, as far too many games are born by day 4 to list")?;
        let mut games = vec![Game::ZERO];
        for _ in 0..day {
            let mut antichains: Vec<Vec<Game>> = vec![Vec::new()];
            for &game in &games {
                let is_apart =
                    |chain: &&Vec<Game>| chain.iter().all(|&other| self.compare(game, other).is_none());
                let longer: Vec<_> =
                    antichains.iter().filter(is_apart).map(|chain| [chain, &[game][..]].concat()).collect();
                antichains.extend(longer);
            }
            let pairs = antichains.iter().flat_map(|left| antichains.iter().map(move |right| (left, right)));
            games =
                pairs.map(|(left, right)| self.game(left.iter().copied(), right.iter().copied())).collect();
            games.sort_unstable();
            games.dedup();
        }
        games.sort_by(|&first, &second| self.listing_order(first, second));
        Ok(games)
    }
}

fn compact_birthday(Compact { number, ups, star }: &Compact) -> Number {
    let halvings = number.dyadic_exponent().unwrap_or(0) as usize;
    let of_number = &number.abs().ceiling() + &halvings.into();
    if ups.is_zero() {
        return &of_number + star;
    }
    // Each up is one move, which flips the last bit of the star; ↑∗ = {0,∗|0} is the one exception.
    let last_star = if ups.is_odd() { star.nim_sum(&Number::ONE) } else { star.clone() };
    &(&of_number + &ups.abs()) + &last_star.max(Number::ONE)
}
