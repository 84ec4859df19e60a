//! A region of a compiled ruleset as a [`Component`].

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Compiled, Table};
use crate::game::{Game, Player};
use crate::rules::{Component, Engine, Position, Traits};

/// A folded region, for the questions that need more than its value.
pub struct Region<C: Compiled> {
    pub table: Arc<Table<C>>,
    pub state: C::State,
}

impl<C: Compiled> PartialEq for Region<C> {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state && Arc::ptr_eq(&self.table, &other.table)
    }
}

impl<C: Compiled> Eq for Region<C> {}

impl<C: Compiled> Hash for Region<C> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (Arc::as_ptr(&self.table), &self.state).hash(hasher);
    }
}

impl<C: Compiled> Component for Region<C> {
    fn options(&self, _: &Engine, player: Player, visit: &mut dyn FnMut(Position)) {
        self.table.rules.moves(&self.state, player, |next| visit(self.table.folded(&next)));
    }

    fn describe(&self, _: &Engine, _: &dyn Fn(&Position) -> String) -> String {
        self.table.rules.describe(&self.state)
    }

    fn traits(&self) -> Traits {
        self.table.rules.traits()
    }

    fn value(&self, engine: &Engine) -> Option<Game> {
        Some(self.table.value(engine, &self.state))
    }

    fn wins_moving_first(&self, engine: &Engine, rival: Game, first: Player) -> Option<bool> {
        self.traits().is_finite.then(|| self.table.wins_moving_first(engine, &self.state, rival, first))
    }

    fn search_size(&self) -> Option<usize> {
        self.traits().is_finite.then(|| self.table.rules.size(&self.state))
    }

    fn longest_play(&self) -> Option<usize> {
        self.table.rules.longest_play(&self.state)
    }

    fn promise(&self) -> i32 {
        let [left, right] = Player::BOTH.map(|player| self.table.rules.mobility(&self.state, player) as i32);
        left - right
    }
}
