//! Subtraction games in which a function says what may be taken.

use std::sync::Arc;

use super::by_moves::with_host;
use crate::error::Result;
use crate::interpreter::context::Context;
use crate::interpreter::mentions::Mentions;
use crate::interpreter::model::Subtraction;
use crate::rulesets::heap::{HeapGame, HeapRules};
use crate::search::{Engine, Handled};

impl Subtraction {
    /// The game that it is with the variables as they are now.
    pub fn current(self: &Arc<Self>, cx: Context) -> Result<Handled<HeapGame>> {
        let mut mentions = Mentions::new(cx);
        mentions.add(&self.test)?;
        let definition = (Arc::as_ptr(self).addr(), mentions.stamps());
        Ok(cx.host.rules.subtractions.get_or(definition, || {
            let (game, host, globals) =
                (self.clone(), Arc::downgrade(cx.host), mentions.snapshot());
            let may_take = move |engine: &Engine, take: usize| {
                with_host(&host, |host| {
                    let cx = Context { engine, host, globals: &globals };
                    game.test.as_callable(cx)?.apply(cx, [take.into()])?.as_bool(cx)
                })
            };
            HeapGame::new(&self.name, HeapRules::Predicate(Box::new(may_take)))
        }))
    }
}
