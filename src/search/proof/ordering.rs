//! The order in which a search that splits positions tries their options.

use std::ops::Range;

use super::children::ProofSearch;
use super::history::MoveHash;
use super::patterns::PatternWeights;
use crate::error::Result;
use crate::game::{Game, Player};
use crate::search::buffers::{Region, Successor};

/// What each of these adds to an option's rank, beside a score from the history.
const FOR_A_CELL: f32 = 400.0;
const FOR_A_REPLY: f32 = 800.0;
const FOR_AN_OWN_MOVE: f32 = -500.0;
const FOR_A_POINT_GAINED: f32 = -1200.0;
const FOR_THE_LOG_ODDS_OF_LOSING: f32 = 1200.0;

/// Patterns are learnt only from answers that took this many nodes, and not in a search's first
/// nodes, as a short one would not repay their table.
const NODES_FOR_A_LESSON: u64 = 8;
const NODES_BEFORE_LESSONS: u64 = 15_000;

impl ProofSearch<'_> {
    /// Sorts options so that those come first which leave the opponent few moves and the mover
    /// many, which leave small regions, which have won elsewhere, and which look like wins.
    pub(super) fn rank(
        &mut self,
        region: &Region,
        options: Range<usize>,
        threshold: Game,
        mover: Player,
    ) -> Result<()> {
        let (work, next) = (&self.work, mover.opponent());
        if work.profile(region.rules).is_ordered {
            self.children[options].iter_mut().zip(0..).for_each(|(child, rank)| child.rank = rank);
            return Ok(());
        }
        for child in &mut self.children[options.clone()] {
            let parts = &work.regions.list[child.open.clone()];
            let largest = parts.iter().map(|part| work.size(part)).max().unwrap_or(0);
            let mut cost = FOR_A_CELL * largest as f32;
            if let Some(weights) = &self.weights {
                let rest = self.sums.recall(threshold, self.store.negative(child.known)?);
                let mut odds = rest.map_or(0.0, |rest| weights.of_threshold(rest, next));
                for part in parts {
                    work.list_patterns(part, &mut self.patterns);
                    odds += weights.of_patterns(&self.patterns, next);
                }
                cost += FOR_THE_LOG_ODDS_OF_LOSING * odds;
                child.odds = Some(odds);
            }
            if let Successor::State(state, value) = child.successor {
                let state = work.options.state(state);
                child.reached_by = MoveHash::of(work.in_place(region), state, mover);
                let moves = work.rules(child.rules).mobility(state);
                cost += FOR_A_REPLY * moves[next] as f32 + FOR_AN_OWN_MOVE * moves[mover] as f32;
                if value != Game::ZERO {
                    let gain = self.store.stop(value, next)?.to_f64() * mover.sign() as f64;
                    cost += FOR_A_POINT_GAINED * gain as f32;
                }
            }
            let score = self.history.score(child.reached_by, self.depth);
            child.rank = (cost as i32).saturating_sub(score);
        }
        self.children[options].sort_unstable_by_key(|child| child.rank);
        Ok(())
    }

    /// Whether it has gone on long enough to learn the order of a region's moves.
    #[inline(always)]
    pub(super) fn is_learning(&self, region: &Region) -> bool {
        self.nodes * self.worker.count >= NODES_BEFORE_LESSONS
            && !self.work.profile(region.rules).is_ordered
    }

    /// From a search of `nodes` nodes, which found whether `mover` beats a threshold.
    #[inline(always)]
    pub(super) fn learn_patterns(
        &mut self,
        region: &Region,
        (threshold, mover): (Game, Player),
        wins: bool,
        nodes: u64,
    ) {
        if nodes < NODES_FOR_A_LESSON || !self.is_learning(region) {
            return;
        }
        self.work.list_patterns(region, &mut self.patterns);
        if !self.patterns.all().is_empty() {
            let weights = self.weights.get_or_insert_with(|| PatternWeights::new(self.worker));
            weights.learn(&self.patterns, threshold, mover, wins);
        }
    }
}
