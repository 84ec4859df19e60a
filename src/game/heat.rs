//! Cooling, heating and overheating: taxing every move, or paying for it.

use hashbrown::HashMap;

use super::{Game, Player, Store};
use crate::limits::with_stack;
use crate::number::Number;

impl Store {
    /// Rebuilds `game` from its leaves, where `leaf` gives a value, adding one of `rewards` to each move above.
    pub(super) fn reward_moves(
        &self,
        game: Game,
        rewards: &[Game],
        leaf: &dyn Fn(Game) -> Option<Game>,
    ) -> Game {
        Rewarding { store: self, rewards, leaf, done: HashMap::new() }.apply(game)
    }

    /// Cools by a dyadic `tax` > -1. At exactly its temperature a game keeps an infinitesimal.
    pub fn cool(&self, game: Game, tax: &Number) -> Game {
        if tax.is_zero() {
            return game;
        }
        let frozen = |game| (self.temperature(game) < *tax).then(|| self.number(&self.mean(game)));
        self.reward_moves(game, &[self.number(&-tax)], &frozen)
    }

    /// Cools a game by its own temperature, unless it is a number.
    pub fn freeze(&self, game: Game) -> Game {
        if self.is_number(game) { game } else { self.cool(game, &self.temperature(game)) }
    }

    pub fn heat(&self, game: Game, reward: Game) -> Game {
        self.reward_moves(game, &[reward], &|game| self.is_number(game).then_some(game))
    }

    /// As heating, but down to the integers, each of which becomes that many copies of `unit`.
    pub fn overheat(&self, game: Game, unit: Game, rewards: &[Game]) -> Game {
        self.reward_moves(game, rewards, &|game| Some(self.multiple(self.as_integer(game)?, unit)))
    }
}

struct Rewarding<'a> {
    store: &'a Store,
    rewards: &'a [Game],
    leaf: &'a dyn Fn(Game) -> Option<Game>,
    done: HashMap<Game, Game>,
}

impl Rewarding<'_> {
    fn apply(&mut self, game: Game) -> Game {
        let store = self.store;
        store.budget.poll();
        if let Some(result) = self.done.get(&game).copied().or_else(|| (self.leaf)(game)) {
            return result;
        }
        let [left, right] = Player::BOTH.map(|player| {
            let mut options = Vec::new();
            for option in store.options(game, player) {
                let option = with_stack(|| self.apply(option));
                options.extend(
                    self.rewards.iter().map(|&reward| store.add(option, store.in_favour_of(player, reward))),
                );
            }
            options
        });
        let result = store.game(left, right);
        self.done.insert(game, result);
        result
    }
}
