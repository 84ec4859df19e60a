//! Total orders for showing games. They depend on the values alone, never on their ids.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Compact, Game, PerPlayer, Player, Store};

/// Sorting by value tries the game order within groups of ties up to this size.
const LARGEST_TIE: usize = 3000;

impl Store {
    /// Compact games first, then the others by birthday and by their options.
    pub fn listing_order(&self, mut first: Game, mut second: Game) -> Ordering {
        // Two games are told apart by their first differing options, so one path is followed down.
        while first != second {
            match (self.as_compact(first), self.as_compact(second)) {
                (Some(first), Some(second)) => return compact_order(first, second),
                (Some(_), None) => return Ordering::Less,
                (None, Some(_)) => return Ordering::Greater,
                (None, None) => {}
            }
            let by_birthday = self.birthday(first).cmp(&self.birthday(second));
            if by_birthday.is_ne() {
                return by_birthday;
            }
            let (firsts, seconds) = (self.listed_options(first), self.listed_options(second));
            let player = Player::Left.swapped_if(firsts[Player::Left] == seconds[Player::Left]);
            match firsts[player].iter().zip(&seconds[player]).find(|(first, second)| first != second) {
                Some(pair) => (first, second) = (*pair.0, *pair.1),
                None => return firsts[player].len().cmp(&seconds[player].len()),
            }
        }
        Ordering::Equal
    }

    /// The options in listing order.
    pub fn listed_options(&self, game: Game) -> Arc<PerPlayer<Vec<Game>>> {
        self.listings.get_or(game, || {
            self.budget.poll();
            Arc::new(PerPlayer::from_fn(|player| {
                let mut options: Vec<Game> = self.options(game, player).collect();
                options.sort_by(|&first, &second| self.listing_order(first, second));
                options
            }))
        })
    }

    /// Sorts by mean and then by stops; among ties, lesser games come before greater ones.
    pub fn sort_by_value<T>(&self, items: &mut [T], game_of: impl Fn(&T) -> Game) {
        items.sort_by(|first, second| self.listing_order(game_of(first), game_of(second)));
        let key = |item: &T| {
            let game = game_of(item);
            (self.mean(game), Player::BOTH.map(|player| self.adorned_stop(game, player)))
        };
        items.sort_by_cached_key(key);
        for ties in items.chunk_by_mut(|first, second| key(first) == key(second)) {
            let mut games: Vec<Game> = ties.iter().map(&game_of).collect();
            games.dedup();
            if games.len() > 1 && games.len() <= LARGEST_TIE {
                ties.sort_by_cached_key(|item| {
                    games.iter().filter(|&&other| self.leq(other, game_of(item))).count()
                });
            }
        }
    }
}

fn compact_order(first: &Compact, second: &Compact) -> Ordering {
    let key =
        |parts: &Compact| (parts.number.clone(), !parts.ups.is_zero(), parts.ups.clone(), parts.star.clone());
    key(first).cmp(&key(second))
}
