//! The fast evaluator, for rulesets whose positions are a few machine words.
//!
//! It has two ways to a value. A [`Walk`] values every follower. A [`Prover`] values only the options that
//! matter, and shows by search that the others do not, which is usually far less work.

mod choices;
mod essential;
mod facts;
mod memo;
mod prover;
mod recent;
mod region;
mod team;
mod walk;

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use self::facts::Facts;
use self::memo::{Key, Memo, Reader};
use self::prover::Prover;
use self::region::Region;
use self::team::{Member, in_team};
use self::walk::Walk;
use super::{Engine, Part, Position, Traits};
use crate::game::{Game, Player, Store};
use crate::limits::within;

/// A walk gets this many steps before any proof is tried. In a sweep, that is nearly always enough.
const STEPS_BEFORE_PROOFS: u64 = 4000;

/// A region of a position.
#[derive(Clone)]
pub struct Found<S> {
    /// Where it lies. Play goes on from this, so that a position met twice looks the same both times.
    pub in_place: S,
    /// Its one image under the symmetries, and whether that is its negative.
    pub folded: S,
    pub is_negated: bool,
}

pub trait Compiled: Send + Sync + 'static {
    type State: Key;

    fn moves(&self, state: &Self::State, player: Player, visit: impl FnMut(Self::State));

    fn regions(&self, state: &Self::State, visit: impl FnMut(Found<Self::State>));

    /// As `moves`, but a dominated move may be left out.
    #[inline]
    fn sensible_moves(&self, state: &Self::State, player: Player, visit: impl FnMut(Self::State)) {
        self.moves(state, player, visit);
    }

    fn traits(&self) -> Traits;

    /// How many cells or vertices are in play.
    fn size(&self, state: &Self::State) -> usize;

    fn longest_play(&self, state: &Self::State) -> Option<usize> {
        Some(self.size(state))
    }

    fn describe(&self, state: &Self::State) -> String;

    /// About how many moves a player has. It only guides the order of a search.
    fn mobility(&self, state: &Self::State, player: Player) -> usize;

    /// Whether canonical forms are known to keep so many of the followers that proofs save no work.
    fn has_bushy_values(&self) -> bool {
        false
    }

    /// Whether `sure_lead` settles so many options that it is not worth splitting them all to look them up.
    fn is_best_counted(&self) -> bool {
        false
    }

    /// A number of free moves that `player` could give her opponent and still win, if the ruleset can count them.
    #[inline(always)]
    fn sure_lead(&self, _state: &Self::State, _player: Player, _is_to_move: bool) -> Option<i64> {
        None
    }
}

/// Rules, and what has been found under them.
pub struct Table<C: Compiled> {
    pub rules: C,
    values: Memo<C::State, 1>,
    facts: OnceLock<Facts<C::State>>,
}

impl<C: Compiled> Table<C> {
    pub fn new(engine: &Engine, rules: C) -> Arc<Table<C>> {
        Arc::new(Table { rules, values: Memo::new(&engine.store.budget), facts: OnceLock::new() })
    }

    pub fn value(self: &Arc<Self>, engine: &Engine, state: &C::State) -> Game {
        self.valuer(engine)(state.clone())
    }

    /// For many positions in turn.
    pub fn valuer<'a>(self: &'a Arc<Self>, engine: &'a Engine) -> impl FnMut(C::State) -> Game + 'a {
        let mut walk = Walk::new(self, engine, Member::ALONE);
        move |state| {
            within(STEPS_BEFORE_PROOFS, || walk.value(&state)).unwrap_or_else(|| {
                // A proof would not notice a cycle. A board of many words is within reach only if it has few followers.
                if C::State::WORDS == 0 || !self.rules.traits().is_finite || self.rules.has_bushy_values() {
                    return in_team(engine, &|member| Walk::new(self, engine, member).value(&state));
                }
                self.by_turns(engine, &state, &|prover| prover.value(&state))
            })
        }
    }

    /// Whether `first` wins a region less `rival`, given that play ends.
    fn wins_moving_first(
        self: &Arc<Self>,
        engine: &Engine,
        state: &C::State,
        rival: Game,
        first: Player,
    ) -> bool {
        // A game that compares with the rival as the region does may stand in for its value.
        let stand_in = |prover: &mut Prover<C>| match prover.wins_whole(state, rival, first) {
            true => engine.store.add(rival, engine.store.integer(first.sign())),
            false => rival,
        };
        !engine.store.is_no_better(first, self.by_turns(engine, state, &stand_in), rival)
    }

    /// The result of `prove` or the position's value, whichever comes first. The walk gets only half the steps that
    /// the proofs spend on arithmetic and on regions that they have often seen, which is where they can be the slower.
    #[inline(never)]
    fn by_turns(
        self: &Arc<Self>,
        engine: &Engine,
        state: &C::State,
        prove: &(dyn Fn(&mut Prover<C>) -> Game + Sync),
    ) -> Game {
        in_team(engine, &|member| {
            let (mut prover, mut walk) = (Prover::new(self, engine, member), Walk::new(self, engine, member));
            let mut steps = STEPS_BEFORE_PROOFS;
            loop {
                steps = steps.saturating_add(steps / 2);
                if let Some(result) = within(steps, || prove(&mut prover)) {
                    return result;
                }
                let allowance = steps.saturating_sub(prover.restart()) / 2;
                // Walks repeat each other's work more than proofs do, so only half the threads take them.
                if member.index % 2 == 0
                    && let Some(result) = within(allowance, || walk.value(state))
                {
                    return result;
                }
            }
        })
    }

    pub fn folded(self: &Arc<Self>, state: &C::State) -> Position {
        let mut parts: SmallVec<[Position; 4]> = SmallVec::new();
        self.rules.regions(state, |Found { folded: state, is_negated, .. }| {
            parts.push(Position::Part(Part {
                component: Arc::new(Region { table: self.clone(), state }),
                is_negated,
            }));
        });
        if parts.len() == 1 { parts.remove(0) } else { Position::sum(parts) }
    }
}

impl<K: Key> Reader<'_, K, 1> {
    #[inline(always)]
    fn value_of(&self, store: &Store, region: &Found<K>) -> Option<Game> {
        let [id] = self.get(&region.folded)?;
        Some(store.negative_if(Game::from_id(id)?, region.is_negated))
    }

    fn set_value(&mut self, store: &Store, region: &Found<K>, value: Game) {
        self.insert(&store.budget, &region.folded, [store.negative_if(value, region.is_negated).id()]);
    }
}
