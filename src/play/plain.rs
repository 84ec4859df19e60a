//! The value of a position by the definition alone, to test claims against.

use hashbrown::HashMap;

use crate::error::{Error, ErrorKind};
use crate::game::{Game, Player};
use crate::limits::{halt, hash_of, size, with_stack};
use crate::rules::{Engine, Position};

/// Plays the whole position out: nothing is split into regions, folded, or added part by part.
pub fn plain_value(engine: &Engine, position: &Position) -> Game {
    search(engine, position, &mut HashMap::new(), 0)
}

fn search(
    engine: &Engine,
    position: &Position,
    known: &mut HashMap<Position, Option<Game>>,
    depth: usize,
) -> Game {
    if let Position::Value(game) = position {
        return *game;
    }
    let mut terms: Vec<Position> = position.terms().into_iter().cloned().collect();
    terms.sort_by_cached_key(hash_of);
    let position = Position::sum(terms);
    match known.get(&position) {
        Some(Some(value)) => return *value,
        Some(None) => halt(Error::of(ErrorKind::Cycle, "a whole-board search needs a game with no cycle")),
        None => known.insert(position.clone(), None),
    };
    size::require(depth, size::PLAY_DEPTH, "moves deep in one line of play");
    let [left, right] = Player::BOTH.map(|player| {
        let options = position.options(engine, player);
        with_stack(|| {
            options.iter().map(|option| search(engine, option, known, depth + 1)).collect::<Vec<_>>()
        })
    });
    let value = engine.store.game(left, right);
    known.insert(position, Some(value));
    value
}
