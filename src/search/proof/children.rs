//! A search, and the options that it has before it: listing them, and splitting them.

use std::ops::Range;

use super::alpha_beta::Experience;
use super::choice::Choice;
use super::history::{HistoryHeuristic, MoveHash, UnfinishedLine};
use super::nimbers::NimberSearch;
use super::patterns::PatternWeights;
use super::transpositions::TranspositionTable;
use crate::error::Result;
use crate::game::{Game, Player, Store};
use crate::limits::with_stack;
use crate::search::buffers::{Patterns, Region, State, Successor};
use crate::search::model::{Engine, RulesHandle};
use crate::search::recent::RecentSums;
use crate::search::tasks::Worker;
use crate::search::workspace::{Workspace, check_depth};

/// How many of the regions before it a region may cancel with.
const PAIRED: usize = 8;
/// A sum that may not be needed gets this share of a slice, within these bounds. They are tuned on
/// long rows of Clobber, where less puts off sums that are needed anyway.
const QUICK_SUM_SHARE: u64 = 16;
const STEPS_FOR_A_QUICK_SUM: (u64, u64) = (2000, 1_000_000);
/// So much of a line of play is noted when a search is cut short.
const UNFINISHED_DEPTHS: usize = 8;

/// One thread's search.
pub struct ProofSearch<'a> {
    pub(super) store: &'a Store,
    pub(super) work: Workspace<'a>,
    pub worker: Worker<'a>,
    /// For each of the rules that the workspace has met.
    pub(super) transpositions: Vec<TranspositionTable>,
    /// The options of every position on the line of play.
    pub(super) children: Vec<Child>,
    pub(super) depth: usize,
    pub(super) sums: RecentSums,
    pub(super) history: HistoryHeuristic,
    pub(super) line: UnfinishedLine,
    pub(super) weights: Option<PatternWeights<'a>>,
    /// Those of the latest region.
    pub(super) patterns: Patterns,
    pub(super) nodes: u64,
    /// The steps spent on regions that had not often been searched.
    pub(super) fresh_steps: u64,
    /// The steps in its present slice and in the one before, or 0 if it has no slices.
    pub allowance: u64,
    pub last_allowance: u64,
    nimbers: Option<Box<NimberSearch<'a>>>,
    /// For some of the rules that the workspace has met, which search seems best for a winner.
    pub(super) choices: Vec<(u32, Choice)>,
    pub(super) experience: Experience,
    /// By depth, the regions that it was searching when it was last cut short.
    unfinished: [Option<Box<(RulesHandle, State)>>; UNFINISHED_DEPTHS],
}

pub struct Child {
    pub successor: Successor,
    pub rules: u32,
    pub is_split: bool,
    /// The sum of the regions whose values are known, and quickly added.
    pub known: Game,
    /// The others, as places among the workspace's regions.
    pub open: Range<usize>,
    /// Whether one of those has a known value.
    pub has_open_value: bool,
    /// The least is tried first.
    pub rank: i32,
    /// By its patterns, the logarithm of the odds that the player to move in it wins.
    pub odds: Option<f32>,
    pub reached_by: MoveHash,
}

impl Child {
    #[inline(always)]
    fn new(successor: Successor, rules: u32) -> Child {
        Child {
            successor,
            rules,
            is_split: false,
            known: Game::ZERO,
            open: 0..0,
            has_open_value: false,
            rank: 0,
            odds: None,
            reached_by: MoveHash::default(),
        }
    }
}

impl<'a> ProofSearch<'a> {
    pub fn new(engine: &'a Engine, worker: Worker<'a>) -> Self {
        ProofSearch {
            store: &engine.store,
            work: Workspace::new(engine),
            worker,
            transpositions: Vec::new(),
            children: Vec::new(),
            depth: 0,
            sums: RecentSums::default(),
            history: HistoryHeuristic::default(),
            line: UnfinishedLine::default(),
            weights: None,
            patterns: Patterns::default(),
            nodes: 0,
            fresh_steps: 0,
            allowance: 0,
            last_allowance: 0,
            nimbers: None,
            choices: Vec::new(),
            experience: Experience::default(),
            unfinished: Default::default(),
        }
    }

    /// The steps spent on fresh regions since the last call.
    pub fn take_fresh_steps(&mut self) -> u64 {
        let of_nimbers =
            self.nimbers.as_mut().map_or(0, |search| std::mem::take(&mut search.fresh_steps));
        std::mem::take(&mut self.fresh_steps) + of_nimbers
    }

    #[cold]
    pub(super) fn note_unfinished(&mut self, region: &Region) {
        let handle = &self.work.met[region.rules as usize].handle;
        if self.depth < UNFINISHED_DEPTHS && handle.profile().properties.is_loopfree {
            let state = State::from_slice(self.work.in_place(region));
            self.unfinished[self.depth] = Some(Box::new((handle.clone(), state)));
        }
    }

    /// The followers that it was searching when it was cut short, the deepest first.
    pub fn take_unfinished(&mut self) -> impl Iterator<Item = (RulesHandle, State)> + use<> {
        std::mem::take(&mut self.unfinished).into_iter().skip(1).rev().flatten().map(|noted| *noted)
    }

    /// Whether it has turned to alpha-beta, which is slow to start again.
    pub fn uses_alpha_beta(&self) -> bool {
        self.experience.steps > 0
    }

    /// The search for impartial regions, with the rules and the state of one.
    pub(super) fn nimbers(
        &mut self,
        region: &Region,
    ) -> (&mut NimberSearch<'a>, &RulesHandle, &[u64]) {
        let search = self
            .nimbers
            .get_or_insert_with(|| Box::new(NimberSearch::new(self.work.engine, self.worker)));
        (search, &self.work.met[region.rules as usize].handle, self.work.in_place(region))
    }

    /// Drops any line of play that was cut short, and makes a position the first child, split.
    pub(super) fn start(&mut self, handle: &RulesHandle, state: &[u64]) -> Result<()> {
        self.work.clear();
        self.work.options.listed.clear();
        self.work.options.push(state.iter().copied());
        let child = Child::new(self.work.options.listed[0], self.work.meet(handle));
        (self.children, self.depth) = (vec![child], 0);
        self.split(0)
    }

    /// Runs `work`, and then drops the children that it made.
    #[inline(always)]
    pub(super) fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (children, mark) = (self.children.len(), self.work.mark());
        check_depth(self.depth + 1)?;
        self.depth += 1;
        let result = with_stack(|| work(self));
        self.depth -= 1;
        self.children.truncate(children);
        self.work.restore(mark);
        result
    }

    /// Adds the options to the children, not yet split, and gives their places.
    #[inline(never)]
    pub(super) fn list_options(&mut self, region: &Region, player: Player) -> Result<Range<usize>> {
        self.transpositions[region.rules as usize].catch_up();
        self.work.list_options(region, player)?;
        let first = self.children.len();
        for &successor in &self.work.options.listed {
            self.children.push(Child::new(successor, region.rules));
        }
        Ok(first..self.children.len())
    }

    /// Finds a child's regions, and keeps open those that have no value yet and do not cancel.
    #[inline(always)]
    pub(super) fn split(&mut self, index: usize) -> Result<()> {
        self.list_regions(index)?;
        self.reduce(index)
    }

    /// The first half of [`ProofSearch::split`], which reads no table.
    #[inline(always)]
    pub(super) fn list_regions(&mut self, index: usize) -> Result<()> {
        let (child, work) = (&mut self.children[index], &mut self.work);
        let first = work.regions.list.len();
        child.known = work.split(child.rules, child.successor)?;
        child.open = first..work.regions.list.len();
        if work.met.len() > self.transpositions.len() {
            self.open_tables();
        }
        Ok(())
    }

    #[cold]
    fn open_tables(&mut self) {
        for met in &self.work.met[self.transpositions.len()..] {
            self.transpositions.push(TranspositionTable::new(self.store, &met.handle));
        }
    }

    #[inline(always)]
    pub(super) fn steps_for_a_quick_sum(&self) -> u64 {
        let (least, most) = STEPS_FOR_A_QUICK_SUM;
        match self.allowance {
            0 => most,
            steps => (steps / QUICK_SUM_SHARE).clamp(least, most),
        }
    }

    /// The second half: it takes out the regions whose values are known, and those that cancel.
    pub(super) fn reduce(&mut self, index: usize) -> Result<()> {
        let steps = self.steps_for_a_quick_sum();
        let (child, work) = (&mut self.children[index], &mut self.work);
        let (mut known, first, mut end) = (child.known, child.open.start, child.open.start);
        for place in child.open.clone() {
            let region = &work.regions.list[place];
            let near = first.max(end.saturating_sub(PAIRED));
            let value = work.known_value(region)?;
            if let Some(value) = value
                && let value = self.store.negative_if(value, region.is_subtracted)?
                && let Some(sum) = self.sums.add_if_quick(self.store, known, value, steps)?
            {
                known = sum;
            } else if let Some(other) =
                (near..end).find(|&other| work.cancel(region, &work.regions.list[other]))
            {
                end -= 1;
                work.regions.list[other] = work.regions.list[end];
            } else if !work.is_mirrored(region, self.depth)? {
                child.has_open_value |= value.is_some();
                if end < place {
                    work.regions.list[end] = *region;
                }
                end += 1;
            }
        }

        (child.known, child.open, child.is_split) = (known, first..end, true);
        Ok(())
    }
}
