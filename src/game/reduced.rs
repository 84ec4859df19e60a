//! The reduced canonical form: the simplest game that differs from a given one by an infinitesimal.

use super::{Game, Player, Store};

impl Store {
    pub fn reduced(&self, game: Game) -> Game {
        if self.is_numberish(game) {
            return self.number(&self.stop(game, Player::Left));
        }
        self.reduced_forms.get_or(game, || {
            let game = self.map_options(game, |_, option| self.reduced(option));
            let [left, right] = Player::BOTH.map(|player| self.reduced_options(game, player));
            self.game(left, right)
        })
    }

    /// The usual two simplifications, with infinitesimal differences ignored.
    fn reduced_options(&self, game: Game, player: Player) -> Vec<Game> {
        let is_no_better = |worse: Game, better: Game| {
            let (low, high) = player.ascending(worse, better);
            !self.stop(self.subtract(high, low), Player::Right).is_negative()
        };
        let mut kept: Vec<Game> = Vec::new();
        let mut pending: Vec<Game> = self.options(game, player).collect();
        while let Some(option) = pending.pop() {
            self.budget.poll();
            if kept.iter().any(|&other| is_no_better(option, other)) {
                continue;
            }
            match self.options(option, player.opponent()).find(|&reply| is_no_better(reply, game)) {
                Some(reply) => pending.extend(self.options(reply, player)),
                None => {
                    kept.retain(|&other| !is_no_better(other, option));
                    kept.push(option);
                }
            }
        }
        kept
    }
}
