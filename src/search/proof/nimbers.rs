//! Whether an impartial region has a given Grundy value.
//!
//! By the mex rule it has the value h exactly when no option has it, and for each smaller value
//! some option does. So the search stops at the first option with the value h, or at the first
//! smaller value that none has. Where an option splits, its smaller regions are valued, and the
//! question is asked only of the largest (Lemoine and Viennot, "Nimbers are inevitable", 2012).

use std::ops::Range;

use super::continuations::ContinuationHistory;
use super::history::{MoveHash, UnfinishedLine};
use crate::error::{Result, TrySearch};
use crate::game::Player;
use crate::limits::with_stack;
use crate::number::mex;
use crate::search::buffers::{Region, Successor, hash_words};
use crate::search::model::{Engine, RulesHandle};
use crate::search::profile::Profile;
use crate::search::table::Reader;
use crate::search::tasks::Worker;
use crate::search::workspace::{Workspace, check_depth};

/// An entry can rule out the values below this. A larger one is found by the mex rule.
const SMALL: usize = 24;
/// A question about a larger value than this might be better left to an evaluation.
const USUAL: usize = 8;
/// What each of these adds to an option's cost, beside a score from the history.
const FOR_A_CELL: usize = 800;
const FOR_A_MOVE: usize = 400;
const FOR_A_REGION: usize = 600;

const ALL: usize = usize::MAX;

/// How many options are asked for the wanted value before any is asked for a smaller one. Large
/// values are rare, so it is quicker to show that a region has a small one.
fn early_tries(wanted: usize) -> usize {
    match wanted {
        0..=1 => ALL,
        2..=3 => 12,
        _ => 3,
    }
}

/// What is known of a Grundy value.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Known {
    Is(usize),
    /// A bit for some small values that its options have.
    IsNot(u32),
}

impl Known {
    const HAS_VALUE: u32 = 1 << SMALL;

    #[inline(always)]
    fn from_word(word: u32) -> Known {
        let rest = word % Known::HAS_VALUE;
        if word & Known::HAS_VALUE == 0 { Known::IsNot(rest) } else { Known::Is(rest as usize) }
    }

    /// The top bits grow with the work that went into it, so that costly entries are kept longest.
    fn to_word(self, nodes: u64) -> u32 {
        let rest = match self {
            Known::Is(value) => Known::HAS_VALUE | value as u32,
            Known::IsNot(values) => values,
        };
        (1 + nodes.ilog2()) << (SMALL + 1) | rest
    }

    /// Of two entries for one region, as another thread may have searched it meanwhile.
    fn merged(old: u32, new: u32) -> u32 {
        match (Known::from_word(old), Known::from_word(new)) {
            (Known::IsNot(values), Known::IsNot(_)) => new | values,
            (Known::Is(_), _) => old,
            (_, Known::Is(_)) => new,
        }
    }

    #[inline(always)]
    fn is(self, wanted: usize) -> Option<bool> {
        match self {
            Known::Is(value) => Some(value == wanted),
            Known::IsNot(values) => (values & bit(wanted) != 0).then_some(false),
        }
    }
}

#[inline(always)]
fn bit(value: usize) -> u32 {
    if value < SMALL { 1 << value } else { 0 }
}

/// An option of a region on the line of play.
struct Candidate {
    successor: Successor,
    /// The nim-sum of the regions whose values are known.
    star: usize,
    /// The others, as places among the workspace's regions. The largest is first.
    open: Range<usize>,
    /// A guess at the work of searching it, and that less its move's score for the present question.
    cost: i32,
    rank: i32,
    /// The number of its move in the history.
    reached_by: u8,
}

/// One thread's search.
pub struct NimberSearch<'a> {
    work: Workspace<'a>,
    worker: Worker<'a>,
    /// For each of the rules that the workspace has met.
    tables: Vec<Reader<1>>,
    candidates: Vec<Candidate>,
    history: ContinuationHistory,
    line: UnfinishedLine,
    depth: usize,
    nodes: u64,
    pub fresh_steps: u64,
}

impl<'a> NimberSearch<'a> {
    pub fn serves(profile: &Profile) -> bool {
        profile.is_self_contained
            && profile.properties.is_impartial
            && profile.properties.is_loopfree
    }

    pub fn new(engine: &'a Engine, worker: Worker<'a>) -> Self {
        NimberSearch {
            work: Workspace::new(engine),
            worker,
            tables: Vec::new(),
            candidates: Vec::new(),
            history: ContinuationHistory::default(),
            line: UnfinishedLine::default(),
            depth: 0,
            nodes: 0,
            fresh_steps: 0,
        }
    }

    pub fn grundy(&mut self, rules: &RulesHandle, state: &[u64]) -> Result<usize> {
        self.start(rules, state)?;
        self.candidate_value(0)
    }

    pub fn has_grundy(
        &mut self,
        rules: &RulesHandle,
        state: &[u64],
        wanted: usize,
    ) -> Result<bool> {
        self.start(rules, state)?;
        self.candidate_is(0, wanted)
    }

    /// Drops any line of play that was cut short, and makes a position the first candidate.
    fn start(&mut self, handle: &RulesHandle, state: &[u64]) -> Result<()> {
        self.work.clear();
        self.work.options.listed.clear();
        self.work.options.push(state.iter().copied());
        self.work.split_state(handle, state)?;
        for met in &self.work.met[self.tables.len()..] {
            self.tables.push(met.handle.verdicts(&self.work.store.budget));
        }
        self.depth = 0;
        self.candidates =
            vec![self.reduced(self.work.options.listed[0], 0..self.work.regions.list.len())?];
        self.put_largest_first(0);
        Ok(())
    }

    #[inline(always)]
    fn recall(&self, region: &Region) -> Known {
        let entry = self.tables[region.rules as usize].get(self.work.representative(region));
        Known::from_word(entry.map_or(0, |[word]| word))
    }

    /// An option, less its regions whose values are known, and those that cancel.
    #[inline(always)]
    fn reduced(&mut self, successor: Successor, regions: Range<usize>) -> Result<Candidate> {
        let (mut star, first, mut end) = (0, regions.start, regions.start);
        for place in regions {
            let region = &self.work.regions.list[place];
            if let Known::Is(value) = self.recall(region) {
                star ^= value;
            } else if end > first && self.work.cancel(region, &self.work.regions.list[end - 1]) {
                end -= 1;
            } else if !self.work.is_mirrored(region, self.depth)? {
                self.work.regions.list.swap(end, place);
                end += 1;
            }
        }
        Ok(Candidate { successor, star, open: first..end, cost: 0, rank: 0, reached_by: 0 })
    }

    /// Gives the size of that region.
    #[inline(always)]
    fn put_largest_first(&mut self, index: usize) -> usize {
        let (open, mut largest) = (self.candidates[index].open.clone(), 0);
        for place in open.clone() {
            let size = self.work.size(&self.work.regions.list[place]);
            if size > largest {
                largest = size;
                self.work.regions.list.swap(open.start, place);
            }
        }
        largest
    }

    fn candidate_value(&mut self, index: usize) -> Result<usize> {
        let Candidate { star, ref open, .. } = self.candidates[index];
        open.clone().try_fold(star, |star, place| Ok(star ^ self.value(place)?))
    }

    fn candidate_is(&mut self, index: usize, wanted: usize) -> Result<bool> {
        while self.candidates[index].open.len() > 1 {
            let value = self.value(self.candidates[index].open.end - 1)?;
            self.candidates[index].star ^= value;
            self.candidates[index].open.end -= 1;
        }
        let Candidate { star, ref open, .. } = self.candidates[index];
        match open.is_empty() {
            true => Ok(star == wanted),
            false => Ok(self.settle(open.start, wanted ^ star)? == Known::Is(wanted ^ star)),
        }
    }

    fn value(&mut self, place: usize) -> Result<usize> {
        let mut guess = 0;
        loop {
            match self.settle(place, guess)? {
                Known::Is(value) => return Ok(value),
                Known::IsNot(_) => guess += 1,
            }
        }
    }

    /// Enough about the region at a place to say whether its value is `wanted`.
    fn settle(&mut self, place: usize, wanted: usize) -> Result<Known> {
        let region = self.work.regions.list[place];
        let excluded = match self.recall(&region) {
            known @ Known::IsNot(excluded) if known.is(wanted).is_none() => excluded,
            known => return Ok(known),
        };
        let (candidates, mark, before) = (self.candidates.len(), self.work.mark(), self.nodes);
        check_depth(self.depth + 1)?;
        (self.depth, self.nodes) = (self.depth + 1, self.nodes + 1);
        let known = with_stack(|| self.examine(&region, excluded, wanted));
        self.depth -= 1;
        self.candidates.truncate(candidates);
        self.work.restore(mark);
        let known = known?;
        let (budget, word) = (&self.work.store.budget, known.to_word(self.nodes - before));
        budget.count_positions(1);
        self.tables[region.rules as usize].update(
            budget,
            self.work.representative(&region),
            |old| [old.map_or(word, |[old]| Known::merged(old, word))],
        );
        Ok(known)
    }

    #[inline(always)]
    fn examine(&mut self, region: &Region, mut excluded: u32, wanted: usize) -> Result<Known> {
        let first = self.candidates.len();
        excluded |= self.list_candidates(region, wanted)?;
        let candidates = first..self.candidates.len();
        if wanted >= SMALL {
            return Ok(Known::Is(mex(&candidates.map_ok(|index| self.candidate_value(index))?)));
        }
        if excluded & bit(wanted) != 0 {
            return Ok(Known::IsNot(excluded));
        }
        self.estimate_costs(region, candidates.clone());
        let noted = self.line.take(self.depth);
        let early = early_tries(wanted);
        if self.some_candidate_is(candidates.clone(), early, wanted, noted)? {
            return Ok(Known::IsNot(excluded | bit(wanted)));
        }
        for value in 0..wanted {
            if excluded & bit(value) == 0
                && !self.some_candidate_is(candidates.clone(), ALL, value, noted)?
            {
                return Ok(Known::Is(value));
            }
            excluded |= bit(value);
        }
        let are_all_tried = early >= candidates.len();
        Ok(match !are_all_tried && self.some_candidate_is(candidates, ALL, wanted, noted)? {
            true => Known::IsNot(excluded | bit(wanted)),
            false => Known::Is(wanted),
        })
    }

    /// Splits the options and looks them up. It gives the small values that it finds, and stops if
    /// `wanted` is one. The options that could still matter become candidates.
    #[inline(always)]
    fn list_candidates(&mut self, region: &Region, wanted: usize) -> Result<u32> {
        self.tables[region.rules as usize].catch_up();
        self.work.list_options(region, Player::Left)?;
        let count = self.work.options.listed.len();
        self.fresh_steps += if wanted < USUAL { 1 + count as u64 } else { 0 };
        let (mut found, mut waiting) = (0, 0..0);
        // Each is split a turn early, so that its entries are on their way from memory meanwhile.
        for ahead in 0..count + 1 {
            let first = self.work.regions.list.len();
            if ahead < count {
                self.work.split(region.rules, self.work.options.listed[ahead])?;
                for part in &self.work.regions.list[first..] {
                    self.tables[part.rules as usize].fetch(self.work.representative(part));
                }
            }
            let regions = std::mem::replace(&mut waiting, first..self.work.regions.list.len());
            if ahead == 0 {
                continue;
            }
            let candidate = self.reduced(self.work.options.listed[ahead - 1], regions)?;
            if candidate.open.is_empty() && wanted < SMALL {
                found |= bit(candidate.star);
                if candidate.star == wanted {
                    break;
                }
            } else {
                self.candidates.push(candidate);
            }
        }
        Ok(found)
    }

    /// Those cost least that leave few regions, of which the largest is small and has few moves.
    #[inline(always)]
    fn estimate_costs(&mut self, region: &Region, candidates: Range<usize>) {
        for index in candidates {
            let size = self.put_largest_first(index);
            let (work, candidate) = (&self.work, &mut self.candidates[index]);
            if let Successor::State(state, _) = candidate.successor {
                let (before, after) = (work.in_place(region), work.options.state(state));
                candidate.reached_by =
                    self.history.number(MoveHash::of(before, after, Player::Left));
            }
            let largest = &work.regions.list[candidate.open.start];
            let moves = work.rules(largest.rules).mobility(work.in_place(largest))[Player::Left];
            candidate.cost = (FOR_A_CELL * size
                + FOR_A_MOVE * moves
                + FOR_A_REGION * candidate.open.len()) as i32;
        }
    }

    /// It asks only the likeliest `tries` of them. `noted` names the question that was being asked
    /// when the search was last cut short.
    fn some_candidate_is(
        &mut self,
        candidates: Range<usize>,
        tries: usize,
        wanted: usize,
        noted: Option<u64>,
    ) -> Result<bool> {
        let contexts = self.history.contexts(self.depth, wanted);
        for candidate in &mut self.candidates[candidates.clone()] {
            candidate.rank = candidate.cost - self.history.score(contexts, candidate.reached_by);
        }
        self.candidates[candidates.clone()].sort_unstable_by_key(|candidate| candidate.rank);
        let name = |search: &Self, index: usize| {
            let Candidate { star, ref open, .. } = search.candidates[index];
            let regions = search.work.regions.list[open.clone()].iter();
            let words = regions.flat_map(|region| search.work.representative(region));
            hash_words(words.copied().chain([(wanted ^ star) as u64]))
        };
        if let Some(noted) = noted
            && let Some(place) = candidates.clone().find(|&index| name(self, index) == noted)
        {
            self.candidates[candidates.start..=place].rotate_right(1);
        }
        let has_it = |search: &mut Self, index: usize| {
            let (reached_by, before) = (search.candidates[index].reached_by, search.nodes);
            search.history.enter(search.depth, reached_by);
            let has_it = search
                .candidate_is(index, wanted)
                .inspect_err(|_| search.line.note(search.depth, name(search, index)))?;
            search.history.learn(contexts, reached_by, has_it, search.nodes - before);
            Ok(has_it)
        };
        let (worker, depth) = (self.worker, self.depth);
        Ok(worker
            .first_that((self, depth), candidates.take(tries), name, |_, _| None, has_it)?
            .is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_keeps_what_is_known_and_is_never_an_empty_slot() {
        for known in [
            Known::Is(0),
            Known::Is(crate::limits::size::OPTIONS),
            Known::IsNot(0),
            Known::IsNot(0xFF_FFFF),
        ] {
            for word in [1, u64::MAX].map(|nodes| known.to_word(nodes)) {
                assert_eq!(Known::from_word(word), known);
                assert!(word != 0 && word != u32::MAX);
            }
        }
    }
}
