//! The search itself: whether the mover wins a position less a threshold.

use std::ops::Range;

use super::alpha_beta::AlphaBeta;
use super::children::{Child, ProofSearch};
use super::choice::Choice;
use super::nimbers::NimberSearch;
use super::sifting::question;
use super::transpositions::Recalled;
use crate::error::Result;
use crate::game::{Game, Player};
use crate::limits::within;
use crate::search::buffers::{Region, Successor, hash_words};
use crate::search::model::RulesHandle;
use crate::search::profile::{Algorithm, Profile};

/// A region that one player has searched this often might be better valued.
const OFTEN: u8 = 4;
/// Alpha-beta is tried only in slices of this many steps, as it is slower to start.
const STEPS_BEFORE_ALPHA_BETA: u64 = 30_000;
const SPLITTING_SHARE: u64 = 64;

#[derive(Clone, Copy)]
enum Move {
    /// By its place.
    ToChild(usize),
    /// To this option of the threshold.
    InThreshold(Game),
}

fn task_hash(state: &[u64], threshold: Game, mover: Player) -> u64 {
    hash_words(state.iter().copied().chain([u64::from(threshold.id()) << 1 | mover as u64]))
}

impl ProofSearch<'_> {
    /// Whether `mover`, moving first, wins the difference of a position and `threshold`. It fails
    /// if the line of play repeats, so an answer is a win that can be forced, even in a game
    /// that has cycles elsewhere.
    pub fn beats(
        &mut self,
        rules: &RulesHandle,
        state: &[u64],
        threshold: Game,
        mover: Player,
    ) -> Result<bool> {
        self.start(rules, state)?;
        self.child_beats(0, threshold, mover)
    }

    fn child_beats(&mut self, index: usize, threshold: Game, mover: Player) -> Result<bool> {
        if let Child { is_split: false, rules, successor, .. } = self.children[index] {
            if let Successor::State(state, Game::ZERO) = successor
                && let Some(wins) =
                    self.by_bounds(rules, self.work.options.state(state), threshold, mover)
            {
                return Ok(wins);
            }
            self.list_regions(index)?;
            self.fetch_entries(index, threshold, mover);
            self.reduce(index)?;
        }
        let (store, mut known, open) =
            (self.store, self.children[index].known, self.children[index].open.clone());
        let largest = match open.len() {
            0 => return store.beats(known, threshold, mover),
            1 => open.start,
            _ => open
                .clone()
                .max_by_key(|&place| self.work.size(&self.work.regions.list[place]))
                .unwrap_or(open.start),
        };
        for place in open.filter(|&place| place != largest) {
            let value = self.term_value(place)?;
            known = self.sums.add(store, known, value)?;
        }
        let (region, threshold) =
            (self.work.regions.list[largest], self.sums.subtract(store, threshold, known)?);
        let (threshold, mover) = (
            store.negative_if(threshold, region.is_subtracted)?,
            mover.swapped_if(region.is_subtracted),
        );
        let is_entered =
            self.depth == 0 || matches!(self.children[index].successor, Successor::Sum(_));
        if is_entered
            && threshold == Game::ZERO
            && let Some(wins) = self.by_alpha_beta(&region, mover)?
        {
            return Ok(wins);
        }
        self.region_beats(&region, threshold, mover)
    }

    /// Whether `mover` wins a region alone, unless it is better split as play goes on.
    #[inline(never)]
    fn by_alpha_beta(&mut self, region: &Region, mover: Player) -> Result<Option<bool>> {
        let (engine, handle) =
            (self.work.engine, self.work.met[region.rules as usize].handle.clone());
        let Profile { properties, is_self_contained, .. } = *handle.profile();
        let allowance = self.allowance.saturating_mul(self.worker.count);
        let choice = match self.choices.iter().find(|known| known.0 == region.rules) {
            _ if !is_self_contained || !properties.is_loopfree || properties.is_impartial => {
                Choice::Splitting
            }
            _ if engine.algorithm() == Algorithm::AlphaBeta => Choice::AlphaBeta,
            _ if allowance < STEPS_BEFORE_ALPHA_BETA => Choice::Splitting,
            Some(known) => known.1,
            None => {
                let choice = Choice::of(engine, &handle, self.work.in_place(region))?;
                self.choices.push((region.rules, choice));
                choice
            }
        };
        if choice == Choice::Splitting {
            return Ok(None);
        }
        let state = self.work.in_place(region);
        let by_splitting =
            || ProofSearch::new(engine, self.worker).beats(&handle, state, Game::ZERO, mover);
        if choice == Choice::MostlyAlphaBeta
            && let Some(wins) = within(self.allowance / SPLITTING_SHARE, by_splitting)?
        {
            return Ok(Some(wins));
        }
        AlphaBeta::new(engine, self.worker, (&handle, state), &mut self.experience, allowance)
            .wins(state, mover)
            .map(Some)
    }

    /// As [`ProofSearch::beats`], for one region as it lies.
    pub(super) fn region_beats(
        &mut self,
        region: &Region,
        threshold: Game,
        mover: Player,
    ) -> Result<bool> {
        let (store, rules) = (self.store, region.rules as usize);
        if let Some(value) = self.work.known_value(region)? {
            return store.beats(value, threshold, mover);
        }
        if NimberSearch::serves(self.work.profile(region.rules))
            && let Some(star) = store.as_nimber(threshold)
        {
            let (search, rules, state) = self.nimbers(region);
            return Ok(!search.has_grundy(rules, state, star.to_count())?);
        }
        let searches = match self.transpositions[rules]
            .recall(store, question(&self.work, region, threshold, mover))?
        {
            Recalled::Wins(wins) => return Ok(wins),
            Recalled::Unknown { searches } => searches,
        };
        if let Some(wins) =
            self.by_bounds(region.rules, self.work.in_place(region), threshold, mover)
        {
            return Ok(wins);
        }
        let turn =
            u64::from(threshold.id()) << 2 | u64::from(region.is_negated) << 1 | mover as u64;
        let may_repeat = !self.work.profile(region.rules).properties.is_loopfree;
        if may_repeat {
            self.work.visit(region, turn)?;
        }
        let before = self.nodes;
        self.nodes += 1;
        let wins = self.deeper(|search| {
            let options = search.list_options(region, mover)?;
            search.fresh_steps += if searches < OFTEN { 1 + options.len() as u64 } else { 0 };
            search.has_winning_move(region, options, threshold, mover)
        });
        if may_repeat {
            self.work.leave(region, turn);
        }
        let wins = wins.inspect_err(|_| self.note_unfinished(region))?;
        let nodes = self.nodes - before;
        self.learn_patterns(region, (threshold, mover), wins, nodes);
        let question = question(&self.work, region, threshold, mover);
        self.transpositions[rules].record(store, question, wins, nodes)?;
        Ok(wins)
    }

    /// The answer, where counting moves gives it.
    #[inline(always)]
    fn by_bounds(&self, rules: u32, state: &[u64], threshold: Game, mover: Player) -> Option<bool> {
        let Profile { properties, has_bounds, .. } = *self.work.profile(rules);
        let (store, next) = (self.store, mover.opponent());
        let rules = self.work.rules(rules);
        // If she wins when she gives away n moves, she wins when she gives away any game that is at
        // most n.
        let is_enough = |player: Player| {
            let bound = rules.bound(state, player, player == mover)?;
            store.is_matched_by(bound, threshold, player).then_some(player == mover)
        };
        // A game born by day n lies between -n and n, and a short dicotic game is infinitesimal
        // (the lawnmower theorem).
        let by_length = || {
            store.leader_by_more_than(0, threshold, next)?;
            let reach = if properties.is_dicotic && properties.is_loopfree {
                0
            } else {
                rules.longest_play(state)?
            };
            store.leader_by_more_than(reach, threshold, next).map(|leader| leader == next)
        };
        if has_bounds && let Some(wins) = is_enough(next).or_else(|| is_enough(mover)) {
            return Some(wins);
        }
        by_length()
    }

    fn has_winning_move(
        &mut self,
        region: &Region,
        mut options: Range<usize>,
        threshold: Game,
        mover: Player,
    ) -> Result<bool> {
        let (store, next) = (self.store, mover.opponent());
        let is_number = store.is_number(threshold);
        if !(is_number && self.work.profile(region.rules).is_best_counted) {
            let Some(end) = self.sift(options.clone(), threshold, next)? else { return Ok(true) };
            options.end = end;
        }
        // A move in a number is a last resort. One in any other threshold leaves a simpler
        // question, so at most the best move in the region comes before it.
        let early = if is_number { options.len() } else { usize::from(self.is_learning(region)) };
        let mut in_threshold = store.options(threshold, next)?.map(Move::InThreshold);
        if early == 0 && self.first_move(region, &mut in_threshold, threshold, mover)?.is_some() {
            return Ok(true);
        }
        self.put_in_order(region, options.clone(), threshold, mover)?;
        let in_region = options.clone().map(Move::ToChild);
        let moves = in_region.clone().take(early).chain(in_threshold).chain(in_region.skip(early));
        let found = self.first_move(region, moves, threshold, mover)?;
        if let Some(Move::ToChild(winner)) = found
            && options.len() > 1
            && !self.work.profile(region.rules).is_ordered
        {
            for index in options.start..winner + 1 {
                self.history.learn(self.children[index].reached_by, self.depth, index == winner);
            }
        }
        Ok(found.is_some())
    }

    /// By rank, but for a move that was cut short in the last slice.
    #[inline(always)]
    fn put_in_order(
        &mut self,
        region: &Region,
        options: Range<usize>,
        threshold: Game,
        mover: Player,
    ) -> Result<()> {
        if options.len() < 2 {
            return Ok(());
        }
        self.rank(region, options.clone(), threshold, mover)?;
        if let Some(name) = self.line.take(self.depth)
            && let Some(place) =
                options.clone().find(|&index| self.name(index, threshold, mover) == name)
        {
            self.children[options.start..=place].rotate_right(1);
        }
        Ok(())
    }

    /// A move with which `mover` wins a region less `threshold`. Threads may have different orders,
    /// so each must list all the moves that another could be trying.
    #[inline(always)]
    fn first_move(
        &mut self,
        region: &Region,
        moves: impl Iterator<Item = Move>,
        threshold: Game,
        mover: Player,
    ) -> Result<Option<Move>> {
        let name = |search: &Self, next| match next {
            Move::ToChild(index) => search.name(index, threshold, mover),
            Move::InThreshold(simpler) => task_hash(search.work.in_place(region), simpler, mover),
        };
        let odds = |search: &Self, next| match next {
            Move::ToChild(index) => search.children[index].odds,
            Move::InThreshold(_) => None,
        };
        let wins = |search: &mut Self, next| match next {
            Move::ToChild(index) => search.wins_by(index, threshold, mover),
            Move::InThreshold(simpler) => {
                Ok(!search.region_beats(region, simpler, mover.opponent())?)
            }
        };
        let (worker, depth) = (self.worker, self.depth);
        worker.first_that((self, depth), moves, name, odds, wins)
    }

    /// The place of a child with which the player who moved to it wins against `threshold`.
    #[inline(always)]
    pub(super) fn first_win(
        &mut self,
        moves: impl Iterator<Item = (usize, Player)>,
        threshold: Game,
    ) -> Result<Option<usize>> {
        let name = |search: &Self, (index, mover)| search.name(index, threshold, mover);
        let wins = |search: &mut Self, (index, mover)| search.wins_by(index, threshold, mover);
        let (worker, depth) = (self.worker, self.depth);
        Ok(worker
            .first_that((self, depth), moves, name, |_, _| None, wins)?
            .map(|(index, _)| index))
    }

    /// Whether `mover` wins by moving to a child.
    #[inline(always)]
    fn wins_by(&mut self, index: usize, threshold: Game, mover: Player) -> Result<bool> {
        let loses = self.child_beats(index, threshold, mover.opponent());
        if loses.is_err() {
            self.line.note(self.depth, self.name(index, threshold, mover));
        }
        Ok(!loses?)
    }

    /// The hash of a move to a child, which is the same in every thread and slice.
    fn name(&self, index: usize, threshold: Game, mover: Player) -> u64 {
        let (work, child) = (&self.work, &self.children[index]);
        let state = match (child.successor, work.regions.list[child.open.clone()].first()) {
            (Successor::State(state, _), _) => work.options.state(state),
            (_, region) => region.map_or(&[][..], |region| work.representative(region)),
        };
        task_hash(state, threshold, mover)
    }
}
