//! The fast evaluator, for rulesets whose positions are a few machine words.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smallvec::SmallVec;

use super::evaluate::symmetric_value;
use super::{Component, Engine, Part, Position, Traits, cycle_error};
use crate::game::{Draft, Game, Player, Store};
use crate::limits::{Cache, attempt, halt, size, with_stack};

/// An evaluation that takes more steps than this is shared between the threads.
const STEPS_ALONE: u64 = 100_000;

pub trait Compiled: Send + Sync + 'static {
    type State: Clone + Eq + Hash + Send + Sync;

    fn moves(&self, state: &Self::State, player: Player, visit: impl FnMut(Self::State));

    /// Calls `visit` on each region, folded under symmetry, and says if the folding negated it.
    fn regions(&self, state: &Self::State, visit: impl FnMut(Self::State, bool));

    /// As `regions`, but only the value of the sum must be kept.
    #[inline]
    fn pieces(&self, state: &Self::State, visit: impl FnMut(Self::State, bool)) {
        self.regions(state, visit);
    }

    /// As `moves`, but a dominated move may be left out.
    #[inline]
    fn sensible_moves(&self, state: &Self::State, player: Player, visit: impl FnMut(Self::State)) {
        self.moves(state, player, visit);
    }

    /// Whether it pays to remember whole positions as well as their regions.
    fn is_costly_to_split(&self) -> bool;

    fn traits(&self) -> Traits;

    /// A bound on the length of play, if the ruleset is known to be finite.
    fn size(&self, state: &Self::State) -> usize;

    fn describe(&self, state: &Self::State) -> String;

    fn promise(&self, state: &Self::State) -> i32 {
        let mut promise = 0;
        Player::BOTH
            .into_iter()
            .for_each(|player| self.moves(state, player, |_| promise += player.sign() as i32));
        promise
    }

    fn wins_moving_first(&self, _engine: &Engine, _state: &Self::State, _first: Player) -> Option<bool> {
        None
    }
}

/// Rules, and the values found under them.
pub struct Table<C: Compiled> {
    pub rules: C,
    values: Cache<C::State, Game>,
}

impl<C: Compiled> Table<C> {
    pub fn new(engine: &Engine, rules: C) -> Arc<Table<C>> {
        Arc::new(Table { rules, values: Cache::new(&engine.store.budget, "positions") })
    }

    pub fn value(self: &Arc<Self>, engine: &Engine, state: &C::State) -> Game {
        let walk =
            |worker: usize| Walk { table: self, engine, worker }.value(state, Trail { mark: None, depth: 0 });
        if !engine.may_share() {
            return walk(0);
        }
        attempt(STEPS_ALONE, || Ok(walk(0))).unwrap_or_else(|error| halt(error)).unwrap_or_else(|| {
            match engine.pool() {
                // Every worker walks the whole game in its own order, and skips what the others have finished.
                Some(pool) => pool.broadcast(|context| walk(context.index()))[0],
                None => walk(0),
            }
        })
    }

    pub fn folded(self: &Arc<Self>, state: &C::State) -> Position {
        let mut parts: SmallVec<[Position; 4]> = SmallVec::new();
        self.rules.regions(state, |state, is_negated| {
            parts.push(Position::Part(Part {
                component: Arc::new(Region { table: self.clone(), state }),
                is_negated,
            }));
        });
        if parts.len() == 1 { parts.remove(0) } else { Position::sum(parts) }
    }
}

/// Brent's test for cycles: a line of play is compared with its position at the last power of two.
struct Trail<'a, S> {
    mark: Option<&'a S>,
    depth: usize,
}

struct Walk<'a, C: Compiled> {
    table: &'a Arc<Table<C>>,
    engine: &'a Engine,
    worker: usize,
}

impl<C: Compiled> Walk<'_, C> {
    #[inline]
    fn value(&self, state: &C::State, trail: Trail<C::State>) -> Game {
        let Table { rules, values } = &**self.table;
        let store: &Store = &self.engine.store;
        let remembers_whole = rules.is_costly_to_split() && trail.depth > 0;
        if remembers_whole && let Some(value) = values.get(state) {
            return value;
        }
        let (mut total, mut is_own_region) = (Game::ZERO, false);
        rules.pieces(state, |region, is_negated| {
            is_own_region |= remembers_whole && region == *state;
            let value = values.get(&region).unwrap_or_else(|| with_stack(|| self.evaluate(region, &trail)));
            total = store.add(total, store.negative_if(value, is_negated));
        });
        if remembers_whole && !is_own_region {
            values.insert(state.clone(), total);
        }
        total
    }

    fn evaluate(&self, state: C::State, trail: &Trail<C::State>) -> Game {
        let (rules, store) = (&self.table.rules, &self.engine.store);
        store.budget.poll();
        if trail.mark == Some(&state) {
            halt(cycle_error(self.engine, &Region { table: self.table.clone(), state }));
        }
        let depth = trail.depth + 1;
        size::require(depth, size::PLAY_DEPTH, "moves deep in one line of play");
        let mark = if depth.is_power_of_two() { Some(&state) } else { trail.mark };
        let value = if rules.traits().is_impartial {
            let mut options = Vec::new();
            self.each_move(&state, Player::Left, |next| {
                options.push(self.value(&next, Trail { mark, depth }))
            });
            symmetric_value(store, &options)
        } else {
            let mut draft = Draft::new(store);
            for player in Player::BOTH.map(|player| player.swapped_if(self.worker % 2 == 1)) {
                self.each_move(&state, player, |next| {
                    draft.add(player, self.value(&next, Trail { mark, depth }))
                });
            }
            draft.finish()
        };
        self.table.values.insert(state, value);
        value
    }

    #[inline]
    fn each_move(&self, state: &C::State, player: Player, visit: impl FnMut(C::State)) {
        let mut moves: SmallVec<[C::State; 24]> = SmallVec::new();
        self.table.rules.sensible_moves(state, player, |next| moves.push(next));
        if self.worker > 0 && !moves.is_empty() {
            let turn = crate::limits::hash_of(&(self.worker, state)) as usize % moves.len();
            moves.rotate_left(turn);
        }
        moves.into_iter().for_each(visit);
    }
}

/// A folded region, for the questions that need more than its value.
struct Region<C: Compiled> {
    table: Arc<Table<C>>,
    state: C::State,
}

impl<C: Compiled> PartialEq for Region<C> {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state && Arc::ptr_eq(&self.table, &other.table)
    }
}

impl<C: Compiled> Eq for Region<C> {}

impl<C: Compiled> Hash for Region<C> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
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
        Some(self.table.values.get(&self.state).unwrap_or_else(|| self.table.value(engine, &self.state)))
    }

    fn wins_moving_first(&self, engine: &Engine, first: Player) -> Option<bool> {
        self.table.rules.wins_moving_first(engine, &self.state, first)
    }

    fn longest_play(&self) -> Option<usize> {
        self.traits().is_finite.then(|| self.table.rules.size(&self.state))
    }

    fn promise(&self) -> i32 {
        self.table.rules.promise(&self.state)
    }
}
