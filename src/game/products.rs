//! Ordinal sums, and the products of Norton and Conway.

use hashbrown::HashMap;

use super::{Game, PerPlayer, Player, Store};
use crate::limits::with_stack;
use crate::number::Number;

impl Store {
    /// `game` copies of a positive `unit`: overheating by the unit plus each of its incentives.
    pub fn norton_product(&self, game: Game, unit: Game) -> Game {
        let incentives = self.incentives(unit, &Player::BOTH);
        let rewards: Vec<Game> = incentives.into_iter().map(|incentive| self.add(unit, incentive)).collect();
        self.overheat(game, unit, &rewards)
    }

    /// G : H, where a move in G wipes out H. It depends on the values of G's options, which `base` lists,
    /// and on the value of H.
    pub fn ordinal_sum(&self, base: &PerPlayer<Vec<Game>>, branch: Game) -> Game {
        let mut sums: HashMap<Game, Game> = HashMap::new();
        for follower in self.followers(branch, |_| false) {
            let [left, right] = Player::BOTH.map(|player| {
                base[player].iter().copied().chain(self.options(follower, player).map(|option| sums[&option]))
            });
            let sum = self.game(left, right);
            sums.insert(follower, sum);
        }
        sums[&branch]
    }

    /// Conway's product of two canonical forms.
    pub fn conway_product(&self, first: Game, second: Game) -> Game {
        self.conway_product_with(first, second, &mut HashMap::new())
    }

    fn conway_product_with(&self, first: Game, second: Game, done: &mut HashMap<(Game, Game), Game>) -> Game {
        self.budget.poll();
        if let Some(product) =
            done.get(&(first, second)).copied().or_else(|| self.known_product(first, second))
        {
            return product;
        }
        let mut options = PerPlayer::<Vec<Game>>::default();
        for (in_first, in_second) in
            Player::BOTH.into_iter().flat_map(|one| Player::BOTH.map(|other| (one, other)))
        {
            for first_option in self.options(first, in_first) {
                for second_option in self.options(second, in_second) {
                    let [a, b, c] =
                        [(first_option, second), (first, second_option), (first_option, second_option)].map(
                            |(first, second)| with_stack(|| self.conway_product_with(first, second, done)),
                        );
                    options[Player::Left.swapped_if(in_first != in_second)]
                        .push(self.subtract(self.add(a, b), c));
                }
            }
        }
        let [left, right] = options.0;
        let product = self.game(left, right);
        done.insert((first, second), product);
        product
    }

    fn known_product(&self, first: Game, second: Game) -> Option<Game> {
        let both = |part: fn(&Store, Game) -> Option<&Number>| part(self, first).zip(part(self, second));
        if let Some((first, second)) = both(Store::as_number) {
            return Some(self.number(&(first * second)));
        }
        if let Some((first, second)) = both(Store::as_nimber) {
            return Some(self.nimber(first.nim_product(second, &self.budget)));
        }
        let multiple = |count: Game, game: Game| Some(self.multiple(self.as_integer(count)?, game));
        multiple(first, second).or_else(|| multiple(second, first))
    }
}
