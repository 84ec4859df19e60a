//! The fast evaluator, for rulesets whose positions are a few machine words.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::evaluate::symmetric_value;
use super::memo::{Key, Memo, Reader, Recent};
use super::{Component, Engine, Part, Position, Traits, cycle_error};
use crate::game::{Draft, Game, Player, Store};
use crate::limits::{halt, hash_of, size, with_stack, within};

/// An evaluation that takes more steps than this is shared between the threads.
const STEPS_ALONE: u64 = 300_000;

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
    values: Memo<C::State>,
}

impl<C: Compiled> Table<C> {
    pub fn new(engine: &Engine, rules: C) -> Arc<Table<C>> {
        Arc::new(Table { rules, values: Memo::new(&engine.store.budget) })
    }

    pub fn walk<'a>(self: &'a Arc<Self>, engine: &'a Engine, worker: usize) -> Walk<'a, C> {
        Walk {
            table: self,
            engine,
            values: self.values.reader(),
            worker,
            options: Vec::new(),
            regions: Vec::new(),
            recent: Recent::default(),
        }
    }

    pub fn value(self: &Arc<Self>, engine: &Engine, state: &C::State) -> Game {
        let walk = |worker: usize| self.walk(engine, worker).root(state);
        if !engine.may_share() {
            return walk(0);
        }
        within(STEPS_ALONE, || walk(0)).unwrap_or_else(|| {
            match engine.pool() {
                // Every worker walks the whole game in its own order, and skips what the others have finished.
                Some(pool) => pool.broadcast(|context| walk(context.index()))[0],
                None => walk(0),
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

/// Brent's test for cycles: a line of play is compared with its position at the last power of two.
struct Trail<'a, S> {
    mark: Option<&'a S>,
    depth: usize,
}

/// One thread's way through a game.
pub struct Walk<'a, C: Compiled> {
    table: &'a Arc<Table<C>>,
    engine: &'a Engine,
    values: Reader<'a, C::State>,
    worker: usize,
    /// The options of every position on the line of play, and the regions of those that are not yet valued.
    options: Vec<Pending<C::State>>,
    regions: Vec<Found<C::State>>,
    /// The values of whole options, which saves splitting them again.
    recent: Recent<C::State>,
}

struct Pending<S> {
    state: S,
    player: Player,
    value: Option<Game>,
    /// Where its regions end, and the next option's begin.
    regions_end: u32,
}

impl<C: Compiled> Walk<'_, C> {
    pub fn root(&mut self, state: &C::State) -> Game {
        self.regions.clear();
        self.options.clear();
        self.split(state);
        self.sum(0..self.regions.len(), &Trail { mark: None, depth: 0 })
    }

    /// On a board of many words, even one option takes long and much memory.
    #[inline(always)]
    fn poll_if_wide(engine: &Engine) {
        if C::State::WORDS == 0 {
            engine.store.budget.poll();
        }
    }

    #[inline(never)]
    fn split(&mut self, state: &C::State) {
        self.table.rules.regions(state, |region| {
            Self::poll_if_wide(self.engine);
            self.regions.push(region);
        });
    }

    #[inline(always)]
    fn sum(&mut self, regions: Range<usize>, trail: &Trail<C::State>) -> Game {
        let store: &Store = &self.engine.store;
        regions.fold(Game::ZERO, |total, index| {
            let Found { folded, is_negated, .. } = &self.regions[index];
            let known = self.values.get(folded).map(|value| store.negative_if(value, *is_negated));
            store.add(total, known.unwrap_or_else(|| self.evaluate(self.regions[index].clone(), trail)))
        })
    }

    #[inline(never)]
    fn evaluate(
        &mut self,
        Found { in_place: state, folded, is_negated }: Found<C::State>,
        trail: &Trail<C::State>,
    ) -> Game {
        let store = &self.engine.store;
        store.budget.poll();
        if trail.mark == Some(&state) {
            halt(cycle_error(self.engine, &Region { table: self.table.clone(), state }));
        }
        let depth = trail.depth + 1;
        size::require(depth, size::PLAY_DEPTH, "moves deep in one line of play");
        let trail = Trail { mark: if depth.is_power_of_two() { Some(&state) } else { trail.mark }, depth };
        let value = if depth % 8 == 1 {
            with_stack(|| self.by_options(&state, &trail))
        } else {
            self.by_options(&state, &trail)
        };
        self.values.insert(&store.budget, folded, store.negative_if(value, is_negated));
        value
    }

    /// Lists the options, and splits those that are not known whole. The table is far larger than the
    /// processor's cache, so its slots are asked for all together, and their delays overlap.
    #[inline(always)]
    fn list_options(&mut self, state: &C::State, players: &[Player]) {
        let (rules, first, first_region) = (&self.table.rules, self.options.len(), self.regions.len());
        for &player in players {
            rules.sensible_moves(state, player, |state| {
                Self::poll_if_wide(self.engine);
                self.options.push(Pending { state, player, value: None, regions_end: 0 });
            });
        }
        let options = &mut self.options[first..];
        self.engine.store.budget.charge(options.len());
        if self.worker > 0 && !options.is_empty() {
            options.rotate_left(hash_of(&(self.worker, state)) as usize % options.len());
        }
        options.iter_mut().for_each(|option| option.value = self.recent.get(&option.state));
        for index in first..self.options.len() {
            if self.options[index].value.is_none() {
                self.split(&self.options[index].state.clone());
            }
            self.options[index].regions_end = self.regions.len() as u32;
        }
        self.regions[first_region..].iter().for_each(|region| self.values.fetch(&region.folded));
    }

    #[inline(never)]
    fn by_options(&mut self, state: &C::State, trail: &Trail<C::State>) -> Game {
        let (rules, store) = (&self.table.rules, &self.engine.store);
        let (first, first_region, is_impartial) =
            (self.options.len(), self.regions.len(), rules.traits().is_impartial);
        self.list_options(state, &Player::BOTH[..if is_impartial { 1 } else { 2 }]);
        let mut start = first_region;
        for index in first..self.options.len() {
            let regions = start..self.options[index].regions_end as usize;
            start = regions.end;
            if self.options[index].value.is_none() {
                let value = self.sum(regions, trail);
                self.recent.insert(self.options[index].state.clone(), value);
                self.options[index].value = Some(value);
            }
        }
        self.regions.truncate(first_region);
        let options = self.options.drain(first..).filter_map(|option| Some((option.player, option.value?)));
        if is_impartial {
            return symmetric_value(store, &options.map(|option| option.1).collect::<SmallVec<[Game; 32]>>());
        }
        let mut draft = Draft::new(store);
        options.for_each(|(player, value)| draft.add(player, value));
        draft.finish()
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
