//! The winner of a board that seldom splits, by a search that never tries to split it.
//!
//! With no sums and no thresholds, a position costs little, and the work goes into trying the best
//! move first: by an [`Appraiser`], by history, and where much is at stake, by looking ahead.

use std::ops::Range;

use super::history::{HistoryHeuristic, MoveHash};
use crate::error::Result;
use crate::game::Player;
use crate::limits::with_stack;
use crate::search::appraisal::{Appraisal, Appraiser};
use crate::search::buffers::{Region, Stretch, Successor, hash_words};
use crate::search::model::{Engine, Rules, RulesHandle};
use crate::search::table::Reader;
use crate::search::tasks::Worker;
use crate::search::workspace::{Workspace, check_depth};

/// Looking ahead gets one step for so many that a search at that depth usually takes, up to a
/// bound. The rules' own appraiser sees more than a count of moves does, and repays more steps.
const LOOK_AHEAD_SHARE: u64 = 32;
const LOOK_AHEAD_SHARE_WITH_APPRAISER: u64 = 10;
const LONGEST_LOOK_AHEAD: u64 = 400_000;
/// It considers this many of the best options, and each further ply costs about this factor.
const BREADTH: usize = 20;
const GROWTH: u64 = 4;
const CERTAIN: i32 = i32::MAX / 2;
/// A search of fewer steps is quicker to repeat than to look up. One of many more is worth looking
/// up all its options first.
const STEPS_WORTH_AN_ENTRY: u64 = 16;
const STEPS_WORTH_SIFTING: u64 = 150;
/// Before looking ahead for so long, it asks whether another thread has.
const STEPS_WORTH_ASKING: u64 = 100;

struct Child {
    state: Stretch,
    /// The least is tried first.
    rank: i32,
    reached_by: MoveHash,
}

/// What the searches at one depth have been like, as running averages.
#[derive(Clone, Copy)]
struct Ply {
    steps: u64,
    /// Out of 256.
    wins: u32,
}

/// What one thread has learnt, which it keeps from slice to slice.
#[derive(Default)]
pub struct Experience {
    history: HistoryHeuristic,
    plies: Vec<Option<Ply>>,
    pub steps: u64,
}

/// Fastest first: a move that leaves the opponent few replies is soon proved or refuted.
struct ByMobility<'a>(&'a dyn Rules);

impl Appraiser for ByMobility<'_> {
    fn appraise(&mut self, state: &[u64], mover: Player) -> Result<Appraisal> {
        let moves = self.0.mobility(state);
        Ok(Appraisal::Open(1024 * moves[mover] as i32 - 300 * moves[mover.opponent()] as i32))
    }
}

/// One thread's search, under one set of rules, which are loopfree and self-contained.
pub struct AlphaBeta<'a> {
    work: Workspace<'a>,
    worker: Worker<'a>,
    handle: &'a RulesHandle,
    appraiser: Box<dyn Appraiser + 'a>,
    /// An entry has two bits for each first player, for a win and a loss, below the work it took.
    table: Reader<1>,
    children: Vec<Child>,
    /// The state whose options are being listed.
    before: Vec<u64>,
    learnt: &'a mut Experience,
    look_ahead_share: u64,
    longest_look_ahead: u64,
}

impl<'a> AlphaBeta<'a> {
    /// It expects to be stopped after `allowance` steps of all the threads.
    pub fn new(
        engine: &'a Engine,
        worker: Worker<'a>,
        (handle, state): (&'a RulesHandle, &[u64]),
        learnt: &'a mut Experience,
        allowance: u64,
    ) -> Self {
        let (mut work, rules) = (Workspace::new(engine), handle.rules());
        work.meet(handle);
        let (appraiser, look_ahead_share) = match rules.appraiser(engine, handle, state) {
            Some(own) => (own, LOOK_AHEAD_SHARE_WITH_APPRAISER),
            None => (Box::new(ByMobility(rules)) as _, LOOK_AHEAD_SHARE),
        };
        let allowance = if appraiser.refines() { 0 } else { allowance };
        AlphaBeta {
            work,
            worker,
            handle,
            appraiser,
            table: handle.verdicts(&engine.store.budget),
            children: Vec::new(),
            before: Vec::new(),
            learnt,
            look_ahead_share,
            longest_look_ahead: (allowance / 16).min(LONGEST_LOOK_AHEAD),
        }
    }

    pub fn wins(mut self, state: &[u64], mover: Player) -> Result<bool> {
        self.work.options.push(state.iter().copied());
        let Successor::State(state, _) = self.work.options.listed[0] else {
            unreachable!("a state was pushed")
        };
        self.search(state, mover, 0)
    }

    #[inline(always)]
    fn whole(&mut self, state: Stretch) -> Region {
        self.handle.rules().keep_whole(self.work.options.state(state), &mut self.work.regions);
        self.work.regions.list[self.work.regions.list.len() - 1]
    }

    #[inline(always)]
    fn recall(&self, region: &Region, mover: Player) -> Option<bool> {
        let [word] = self.table.get(self.work.representative(region))?;
        [true, false].into_iter().find(|&wins| word & verdict(region, mover, wins) != 0)
    }

    fn search(&mut self, state: Stretch, mover: Player, depth: usize) -> Result<bool> {
        check_depth(depth)?;
        if self.learnt.plies.len() == depth {
            self.learnt.plies.push(None);
        }
        let is_worth_recalling =
            self.learnt.plies[depth].is_none_or(|ply| ply.steps >= STEPS_WORTH_AN_ENTRY);
        let region = is_worth_recalling.then(|| self.whole(state));
        region.inspect(|region| self.table.fetch(self.work.representative(region)));
        let known = self.appraiser.look_closer(self.work.options.state(state), mover);
        if let Some(wins) = known.or_else(|| self.recall(&region?, mover)) {
            return Ok(wins);
        }
        let (children, mark, before) = (self.children.len(), self.work.mark(), self.learnt.steps);
        let wins = with_stack(|| self.has_winning_move(state, mover, depth))?;
        self.children.truncate(children);
        self.work.restore(mark);
        let steps = self.learnt.steps - before;
        let Ply { steps: usual, wins: share } =
            self.learnt.plies[depth].unwrap_or(Ply { steps, wins: 128 });
        self.learnt.plies[depth] = Some(Ply {
            steps: (7 * usual + steps + 4) / 8,
            wins: (7 * share + 256 * u32::from(wins)) / 8,
        });
        let budget = &self.work.store.budget;
        budget.count_positions(1);
        if steps >= STEPS_WORTH_AN_ENTRY {
            let region = region.unwrap_or_else(|| self.whole(state));
            let word = steps.ilog2() << 4 | verdict(&region, mover, wins);
            self.table.update(budget, self.work.representative(&region), |old| {
                [word | old.map_or(0, |[old]| old % 16)]
            });
        }
        Ok(wins)
    }

    /// Adds the options that are still in doubt to the children, ranked by their appraisals, and
    /// gives their places. `None` if one of them wins.
    #[inline(always)]
    fn list_children(&mut self, state: Stretch, mover: Player) -> Result<Option<Range<usize>>> {
        let (work, first) = (&mut self.work, self.children.len());
        let before = &mut self.before;
        before.clear();
        work.options.state(state).iter().for_each(|&word| before.push(word));
        work.options.listed.clear();
        self.handle.rules().options(work.engine, before, mover, &mut work.options)?;
        work.options.check_length()?;
        self.learnt.steps += 1 + work.options.listed.len() as u64;
        work.store.budget.charge(1 + work.options.listed.len())?;
        for &successor in &work.options.listed {
            let Successor::State(state, _) = successor else {
                unreachable!("the rules are self-contained")
            };
            let after = work.options.state(state);
            match self.appraiser.appraise(after, mover.opponent())? {
                Appraisal::Lost => return Ok(None),
                Appraisal::Won => {}
                Appraisal::Open(rank) => self.children.push(Child {
                    state,
                    rank,
                    reached_by: MoveHash::of(before, after, mover),
                }),
            }
        }
        if self.appraiser.refines() {
            self.refine(first, mover.opponent())
        } else {
            Ok(Some(first..self.children.len()))
        }
    }

    /// The second half of [`AlphaBeta::list_children`].
    fn refine(&mut self, first: usize, mover: Player) -> Result<Option<Range<usize>>> {
        let mut end = first;
        for index in first..self.children.len() {
            let Child { state, rank, reached_by } = self.children[index];
            match self.appraiser.refine(self.work.options.state(state), mover, rank)? {
                Appraisal::Lost => return Ok(None),
                Appraisal::Won => {}
                Appraisal::Open(rank) => {
                    (self.children[end], end) = (Child { state, rank, reached_by }, end + 1)
                }
            }
        }
        self.children.truncate(end);
        Ok(Some(first..end))
    }

    #[inline(always)]
    fn has_winning_move(&mut self, state: Stretch, mover: Player, depth: usize) -> Result<bool> {
        self.table.catch_up();
        let Some(children) = self.list_children(state, mover)? else { return Ok(true) };
        let ply = self.learnt.plies[depth];
        if ply.is_none_or(|ply| ply.steps > STEPS_WORTH_SIFTING)
            && self.has_known_loser(children.clone(), mover.opponent(), depth + 1)?
        {
            return Ok(true);
        }
        let allowed = match ply {
            None => self.longest_look_ahead >> (depth / 2).min(32),
            // Where all the moves will have to be tried, their order is no matter.
            Some(ply) if ply.wins < 96 => 0,
            Some(ply) => self.longest_look_ahead.min(ply.steps / self.look_ahead_share),
        };
        // Near the root history is left out, so that threads and later slices make the same choice.
        if depth >= 3 {
            for child in &mut self.children[children.clone()] {
                child.rank -= self.learnt.history.score(child.reached_by, depth) / 2;
            }
        }
        self.children[children.clone()].sort_unstable_by_key(|child| child.rank);
        let name = |search: &Self, index: usize| {
            let state = search.work.options.state(search.children[index].state);
            hash_words(state.iter().copied().chain([mover as u64]))
        };
        // A thread that comes second goes by the choice of the first.
        let names = children.clone().map(|index| name(self, index));
        if allowed < STEPS_WORTH_ASKING || !self.worker.has_begun(names) {
            self.look_ahead(children.clone(), mover, allowed)?;
        }
        let wins = |search: &mut Self, index: usize| {
            Ok(!search.search(search.children[index].state, mover.opponent(), depth + 1)?)
        };
        let Some(winner) =
            self.worker.first_that((self, depth), children.clone(), name, |_, _| None, wins)?
        else {
            return Ok(false);
        };
        for index in children.start..winner + 1 {
            self.learnt.history.learn(self.children[index].reached_by, depth, index == winner);
        }
        Ok(true)
    }

    /// The enhanced transposition cutoff, and mirror play.
    #[inline(always)]
    fn has_known_loser(
        &mut self,
        children: Range<usize>,
        mover: Player,
        depth: usize,
    ) -> Result<bool> {
        let first = self.work.regions.list.len();
        for index in children {
            let region = self.whole(self.children[index].state);
            self.table.fetch(self.work.representative(&region));
        }
        for region in &self.work.regions.list[first..] {
            if self.recall(region, mover) == Some(false) || self.work.is_mirrored(region, depth)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Brings to the front the child that is best by ever deeper minimax, in about `allowed` steps.
    #[inline(always)]
    fn look_ahead(&mut self, children: Range<usize>, mover: Player, allowed: u64) -> Result<()> {
        let (start, mut cost, mut plies) = (self.learnt.steps, children.len().pow(2) as u64 / 2, 1);
        while children.len() > 1
            && self.learnt.steps - start + GROWTH * cost < allowed
            && plies < 16
        {
            let before = self.learnt.steps;
            let (_, best) = self.best_of(children.clone(), mover, plies, -CERTAIN..CERTAIN)?;
            self.children[children.start..=best].rotate_right(1);
            (cost, plies) = (self.learnt.steps - before, plies + 1);
        }
        Ok(())
    }

    /// The mover's score within a window, and the place of the child that has it.
    fn best_of(
        &mut self,
        children: Range<usize>,
        mover: Player,
        plies: usize,
        mut window: Range<i32>,
    ) -> Result<(i32, usize)> {
        let mut best = children.start;
        for index in children.take(BREADTH) {
            let (count, mark, next) = (self.children.len(), self.work.mark(), mover.opponent());
            let score = match self.list_children(self.children[index].state, next)? {
                None => -CERTAIN,
                Some(replies) if plies == 1 => {
                    self.children[replies].iter().map(|reply| reply.rank).min().unwrap_or(CERTAIN)
                }
                Some(replies) => {
                    self.children[replies.clone()].sort_unstable_by_key(|reply| reply.rank);
                    -self.best_of(replies, next, plies - 1, -window.end..-window.start)?.0
                }
            };
            self.children.truncate(count);
            self.work.restore(mark);
            if score > window.start {
                (window.start, best) = (score, index);
            }
            if window.is_empty() {
                break;
            }
        }
        Ok((window.start, best))
    }
}

/// The bit of an entry that says whether `mover` wins a region as it lies.
#[inline(always)]
fn verdict(region: &Region, mover: Player, wins: bool) -> u32 {
    1 << (2 * mover.swapped_if(region.is_negated) as u32 + u32::from(wins))
}
