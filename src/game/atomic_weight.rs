//! Atomic weight: how many ups an all-small game is worth, up to a remote star.

use std::cmp::Ordering;

use super::{Game, PerPlayer, Player, Store};

impl Store {
    /// `None` unless the game is all-small.
    pub fn atomic_weight(&self, game: Game) -> Option<Game> {
        if let Some(parts) = self.as_compact(game) {
            return parts.number.is_zero().then(|| self.number(&parts.ups));
        }
        self.atomic_weights.get_or(game, || {
            let mut options = PerPlayer::<Vec<Game>>::default();
            for player in Player::BOTH {
                for option in self.options(game, player) {
                    options[player]
                        .push(self.add(self.atomic_weight(option)?, self.integer(-2 * player.sign())));
                }
            }
            let guess = self.game(options.0[0].iter().copied(), options.0[1].iter().copied());
            if self.as_integer(guess).is_none() {
                return Some(guess);
            }
            // Several integers may fit. The game's side of a remote star chooses among them.
            Some(match self.compare(game, self.nimber(self.remote_star(game))) {
                Some(Ordering::Greater) => self.furthest_integer(Player::Left, &options[Player::Right]),
                Some(Ordering::Less) => self.furthest_integer(Player::Right, &options[Player::Left]),
                _ => Game::ZERO,
            })
        })
    }

    /// The best integer for `player` that none of the opponent's `options` is as bad as, for her.
    fn furthest_integer(&self, player: Player, options: &[Game]) -> Game {
        let bounds = options.iter().map(|&option| {
            let stop = self.stop(option, player);
            let nearest = if player == Player::Left { stop.floor() } else { stop.ceiling() };
            let is_excluded = self.is_no_better(player, option, self.number(&nearest));
            nearest.plus(if is_excluded { -player.sign() } else { 0 })
        });
        self.number(&player.opponent().best(bounds).unwrap_or_default())
    }
}
