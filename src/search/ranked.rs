//! Evaluation in a plain array, for a set of states that are all wanted and that have ranks.
//!
//! Where the followers of such a state are in the set too, their values are needed anyway. So it
//! saves nothing to split the state, or to hash it.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use prefetch_index::prefetch_index;

use super::buffers::State;
use super::model::{Engine, RulesHandle};
use super::profile::Algorithm;
use super::scheduler::Valuer;
use crate::error::Result;
use crate::game::{Draft, Game, Player};
use crate::limits::{prefer_large_pages, touch_pages, with_stack};

pub trait Ranking {
    fn state(&self, rank: usize) -> State;

    /// Visits the rank of each option. It stops, and gives false, at one that is not in the set.
    fn each_option(&self, rank: usize, visit: impl FnMut(Player, usize)) -> bool;

    /// Visits the rank of each state that has the same value, its own included, or else the
    /// negative of it, which is marked `true`.
    fn each_image(&self, rank: usize, visit: impl FnMut(usize, bool));

    /// Whether any image is marked.
    fn negates(&self) -> bool;
}

/// The values found so far, which threads share.
pub struct RankedValues(Box<[AtomicU32]>);

impl RankedValues {
    pub const MOST: usize = 1 << 26;

    /// For at most [`Self::MOST`] states. `None` if the rules do not allow it, or there is no
    /// room.
    pub fn new(engine: &Engine, rules: &RulesHandle, states: usize) -> Option<RankedValues> {
        let is_fit = rules.profile().properties.is_loopfree
            && engine.algorithm() == Algorithm::Automatic
            && engine.store.budget.has_spare_room(2 * states * size_of::<AtomicU32>());
        is_fit.then(|| {
            let ids = bytemuck::zeroed_slice_box(states);
            prefer_large_pages(&ids);
            touch_pages(&ids);
            RankedValues(ids)
        })
    }

    #[inline(always)]
    fn get(&self, rank: usize) -> Option<Game> {
        Game::from_id(self.0[rank].load(Relaxed))
    }
}

/// One thread's way through the set.
pub struct RankedEvaluation<'a, R> {
    engine: &'a Engine,
    rules: &'a RulesHandle,
    ranking: &'a R,
    values: &'a RankedValues,
    /// The ranks of the options of each state on the line of play.
    options: Vec<(Player, usize)>,
    negates: bool,
    /// For a state with an option outside the set.
    valuer: Valuer<'a>,
}

impl<'a, R: Ranking> RankedEvaluation<'a, R> {
    pub fn new(
        engine: &'a Engine,
        rules: &'a RulesHandle,
        ranking: &'a R,
        values: &'a RankedValues,
    ) -> Self {
        let (negates, valuer) = (ranking.negates(), Valuer::new(engine));
        RankedEvaluation { engine, rules, ranking, values, options: Vec::new(), negates, valuer }
    }

    #[inline(always)]
    pub fn value(&mut self, rank: usize) -> Result<Game> {
        self.values.get(rank).map_or_else(|| with_stack(|| self.find_value(rank)), Ok)
    }

    /// Works it out, and records it.
    #[inline(never)]
    fn find_value(&mut self, rank: usize) -> Result<Game> {
        let (store, first) = (&self.engine.store, self.options.len());
        let stays_in_the_set = self.ranking.each_option(rank, |player, option| {
            prefetch_index(&*self.values.0, option);
            self.options.push((player, option));
        });
        store.budget.charge(1 + self.options.len() - first)?;
        let value = match stays_in_the_set {
            true => self.value_from_options(first)?,
            false => self.valuer.state_value(self.rules, &self.ranking.state(rank))?,
        };
        self.options.truncate(first);
        let negative = store.negative_if(value, self.negates)?;
        self.ranking.each_image(rank, |rank, is_negated| {
            self.values.0[rank].store(if is_negated { negative } else { value }.id(), Relaxed);
        });
        store.budget.count_positions(1);
        Ok(value)
    }

    #[inline(always)]
    fn value_from_options(&mut self, first: usize) -> Result<Game> {
        let mut draft = Draft::new(&self.engine.store);
        for place in first..self.options.len() {
            let (player, rank) = self.options[place];
            draft.add(player, self.value(rank)?)?;
        }
        draft.finish()
    }
}
