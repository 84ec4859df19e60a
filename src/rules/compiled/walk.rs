//! The value of a position from the values of all its followers.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::memo::{Key, Reader};
use super::recent::Recent;
use super::region::Region;
use super::team::Member;
use super::{Compiled, Found, Table};
use crate::game::{Draft, Game, Player, Store};
use crate::limits::{halt, hash_of, size, with_stack};
use crate::rules::evaluate::symmetric_value;
use crate::rules::{Engine, cycle_error};

/// Brent's test for cycles: a line of play is compared with its position at the last power of two.
struct Trail<'a, S> {
    mark: Option<&'a S>,
    depth: usize,
}

/// One thread's way through a game.
pub struct Walk<'a, C: Compiled> {
    table: &'a Arc<Table<C>>,
    engine: &'a Engine,
    values: Reader<'a, C::State, 1>,
    member: Member<'a>,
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

impl<'a, C: Compiled> Walk<'a, C> {
    pub fn new(table: &'a Arc<Table<C>>, engine: &'a Engine, member: Member<'a>) -> Self {
        let (options, regions, recent) = Default::default();
        Walk { table, engine, values: table.values.reader(), member, options, regions, recent }
    }

    pub fn value(&mut self, state: &C::State) -> Game {
        self.regions.clear();
        self.options.clear();
        self.values.catch_up();
        self.split(state);
        self.sum(0..self.regions.len(), &Trail { mark: None, depth: 0 })
    }

    #[inline(never)]
    fn split(&mut self, state: &C::State) {
        self.table.rules.regions(state, |region| {
            C::State::poll_if_wide(&self.engine.store.budget);
            self.regions.push(region);
        });
    }

    #[inline(always)]
    fn sum(&mut self, regions: Range<usize>, trail: &Trail<C::State>) -> Game {
        let store: &Store = &self.engine.store;
        regions.fold(Game::ZERO, |total, index| {
            let known = self.values.value_of(store, &self.regions[index]);
            store.add(total, known.unwrap_or_else(|| self.evaluate(self.regions[index].clone(), trail)))
        })
    }

    #[inline(never)]
    fn evaluate(&mut self, region: Found<C::State>, trail: &Trail<C::State>) -> Game {
        let store = &self.engine.store;
        let state = &region.in_place;
        store.budget.poll();
        self.member.poll();
        if trail.mark == Some(state) {
            halt(cycle_error(self.engine, &Region { table: self.table.clone(), state: region.in_place }));
        }
        let depth = trail.depth + 1;
        size::require(depth, size::PLAY_DEPTH, "moves deep in one line of play");
        let trail = Trail { mark: if depth.is_power_of_two() { Some(state) } else { trail.mark }, depth };
        let value = if depth % 8 == 1 {
            with_stack(|| self.by_options(state, &trail))
        } else {
            self.by_options(state, &trail)
        };
        self.values.set_value(store, &region, value);
        value
    }

    /// Lists the options, and splits those that are not known whole. The table is far larger than the
    /// processor's cache, so its slots are asked for all together, and their delays overlap.
    #[inline(always)]
    fn list_options(&mut self, state: &C::State, players: &[Player]) {
        let (rules, first, first_region) = (&self.table.rules, self.options.len(), self.regions.len());
        for &player in players {
            rules.sensible_moves(state, player, |state| {
                C::State::poll_if_wide(&self.engine.store.budget);
                self.options.push(Pending { state, player, value: None, regions_end: 0 });
            });
        }
        let options = &mut self.options[first..];
        self.engine.store.budget.charge(options.len());
        // Each thread goes in its own order, and skips what the others have finished.
        if self.member.index > 0 && !options.is_empty() {
            options.rotate_left(hash_of(&(self.member.index, state)) as usize % options.len());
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
