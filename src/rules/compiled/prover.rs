//! Comparing a position with a value, its *rival*, by a search of alternating play in their difference.
//!
//! A win needs only one good move, so a search sees few of the followers. Where a position splits, all its regions
//! but the largest are replaced by their values, and those are taken from the rival.

use std::ops::Range;

use smallvec::SmallVec;

use super::choices::{Choice, Records};
use super::facts::{FactReader, Facts};
use super::memo::Reader;
use super::recent::RecentSums;
use super::team::{Member, Task};
use super::{Compiled, Found, Table};
use crate::game::{Game, Player, Store};
use crate::limits::{hash_of, size, with_stack};
use crate::rules::Engine;

/// A region that one player has searched this often might be better valued.
const OFTEN: u32 = 4;
/// Deeper than this, threads do not tell each other what they are trying.
const SHARED_DEPTH: usize = 16;

/// One thread's search.
pub struct Prover<'a, C: Compiled> {
    pub(super) rules: &'a C,
    pub(super) store: &'a Store,
    pub(super) member: Member<'a>,
    pub(super) values: Reader<'a, C::State, 1>,
    facts: FactReader<'a, C::State>,
    /// The options of every position on the line of play, and their regions.
    pub(super) choices: Vec<Choice<C::State>>,
    pub(super) regions: Vec<Found<C::State>>,
    depth: usize,
    pub(super) sums: RecentSums,
    pub(super) records: Records,
    searches: u64,
    /// The steps spent on regions that had not often been searched.
    fresh_steps: u64,
}

impl<'a, C: Compiled> Prover<'a, C> {
    pub fn new(table: &'a Table<C>, engine: &'a Engine, member: Member<'a>) -> Self {
        let (rules, store) = (&table.rules, &engine.store);
        Prover {
            rules,
            store,
            member,
            values: table.values.reader(),
            facts: table
                .facts
                .get_or_init(|| Facts::new(&store.budget))
                .reader(store, rules.traits().is_impartial),
            choices: Vec::new(),
            regions: Vec::new(),
            depth: 0,
            sums: RecentSums::default(),
            records: Records::default(),
            searches: 0,
            fresh_steps: 0,
        }
    }

    /// Drops a line of play that was cut short, and gives the steps spent on fresh regions since the last call.
    pub fn restart(&mut self) -> u64 {
        self.member.poll();
        self.choices.clear();
        self.regions.clear();
        self.depth = 0;
        std::mem::take(&mut self.fresh_steps)
    }

    /// Whether `mover`, moving first, wins the difference of a position and `rival`.
    pub fn wins_whole(&mut self, state: &C::State, rival: Game, mover: Player) -> bool {
        self.deeper(|prover| {
            let index = prover.consider(state.clone());
            prover.wins_choice(index, rival, mover)
        })
    }

    /// Runs `work`, and then drops the choices that it made.
    #[inline(always)]
    pub(super) fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (choices, regions) = (self.choices.len(), self.regions.len());
        self.member.poll();
        self.values.catch_up();
        self.facts.catch_up();
        self.depth += 1;
        size::require(self.depth, size::PLAY_DEPTH, "moves deep in one line of play");
        let result = with_stack(|| work(self));
        self.depth -= 1;
        self.choices.truncate(choices);
        self.regions.truncate(regions);
        result
    }

    pub(super) fn wins_choice(&mut self, index: usize, rival: Game, mover: Player) -> bool {
        if !self.choices[index].is_split {
            if let Some(wins) = self.wins_by_counting(&self.choices[index].state, rival, mover) {
                return wins;
            }
            self.split(index);
        }
        let (store, mut known, open) =
            (self.store, self.choices[index].known, self.choices[index].open.clone());
        let Some(largest) = open.clone().max_by_key(|&place| self.rules.size(&self.regions[place].in_place))
        else {
            return !store.is_no_better(mover, known, rival);
        };
        for place in open.filter(|&place| place != largest) {
            let value = self.region_value(&self.regions[place].clone());
            known = self.sums.add(store, known, value);
        }
        let rival = self.sums.subtract(store, rival, known);
        self.wins(&self.regions[largest].clone(), rival, mover)
    }

    /// As [`Prover::wins_whole`], for one region.
    pub(super) fn wins(&mut self, region: &Found<C::State>, rival: Game, mover: Player) -> bool {
        if let Some(value) = self.values.value_of(self.store, region) {
            return !self.store.is_no_better(mover, value, rival);
        }
        self.facts.recall(region, rival, mover).unwrap_or_else(|searches| {
            if let Some(wins) = self.wins_by_counting(&region.in_place, rival, mover) {
                return wins;
            }
            let before = self.searches;
            self.searches += 1;
            let wins = self.deeper(|prover| {
                let options = prover.list_options(&region.in_place, mover);
                prover.fresh_steps += if searches < OFTEN { 1 + options.len() as u64 } else { 0 };
                prover.has_winning_move(region, options, rival, mover)
            });
            self.facts.record(region, rival, mover, wins, self.searches - before);
            wins
        })
    }

    #[inline(always)]
    fn wins_by_counting(&self, state: &C::State, rival: Game, mover: Player) -> Option<bool> {
        let (store, rules, next) = (self.store, self.rules, mover.opponent());
        let is_enough = |player: Player| {
            let lead = rules.sure_lead(state, player, player == mover)?;
            store.is_matched_by(lead, rival, player).then_some(player == mover)
        };
        // A game that lasts n moves lies between -n and n, and an all-small one is infinitesimal.
        let by_length = || {
            let reach = if rules.traits().is_all_small { 0 } else { rules.longest_play(state)? };
            store.leader_by_more_than(reach, rival, next).map(|leader| leader == next)
        };
        is_enough(next).or_else(|| is_enough(mover)).or_else(by_length)
    }

    fn has_winning_move(
        &mut self,
        region: &Found<C::State>,
        mut options: Range<usize>,
        rival: Game,
        mover: Player,
    ) -> bool {
        let (store, next) = (self.store, mover.opponent());
        let is_number = store.is_number(rival);
        if !(is_number && self.rules.is_best_counted()) {
            let Some(end) = self.sift(options.clone(), rival, next) else { return true };
            options.end = end;
        }
        // A move in a number is a last resort. One in any other rival is cheap to try, as it leaves a simpler question.
        let wins_in_rival = |prover: &mut Self| {
            let name = |_: &Self, simpler: Game| hash_of(&(&region.folded, simpler, next));
            let wins = |prover: &mut Self, simpler| !prover.wins(region, simpler, next);
            prover.first_that(store.options(rival, next), name, wins).is_some()
        };
        (!is_number && wins_in_rival(self))
            || self.wins_among(options, rival, mover)
            || (is_number && wins_in_rival(self))
    }

    /// Splits the options and looks them up. `None` if `next` is known to lose one; else it moves those that are
    /// still in doubt to the front, and gives their end.
    #[inline(always)]
    fn sift(&mut self, options: Range<usize>, rival: Game, next: Player) -> Option<usize> {
        let mut end = options.start;
        // Each is split a turn early, so that its facts are on their way from memory meanwhile.
        for ahead in options.start..options.end + 1 {
            if ahead < options.end {
                self.split(ahead);
                if let [region] = &self.regions[self.choices[ahead].open.clone()] {
                    self.facts.fetch(region, next);
                }
            }
            if ahead > options.start {
                let Choice { known, open, .. } = &self.choices[ahead - 1];
                let wins = match &self.regions[open.clone()] {
                    [] => Some(!self.store.is_no_better(next, *known, rival)),
                    [region] => {
                        self.facts.recall(region, self.sums.subtract(self.store, rival, *known), next).ok()
                    }
                    _ => None,
                };
                match wins {
                    Some(false) => return None,
                    Some(true) => continue,
                    None => self.choices.swap(end, ahead - 1),
                }
                end += 1;
            }
        }
        Some(end)
    }

    #[inline(always)]
    fn wins_among(&mut self, options: Range<usize>, rival: Game, mover: Player) -> bool {
        if options.len() < 2 {
            return options.into_iter().any(|index| !self.wins_choice(index, rival, mover.opponent()));
        }
        self.rank(options.clone(), mover);
        let winner = self.first_win(options.clone().map(|index| (index, mover)), rival);
        winner.inspect(|&winner| self.learn(options.start..winner, winner)).is_some()
    }

    /// The place of a choice with which the player who made it wins against `rival`.
    #[inline(always)]
    pub(super) fn first_win(
        &mut self,
        moves: impl Iterator<Item = (usize, Player)>,
        rival: Game,
    ) -> Option<usize> {
        let name =
            |prover: &Self, (index, _): (usize, Player)| hash_of(&(&prover.choices[index].state, rival));
        let wins = |prover: &mut Self, (index, mover): (usize, Player)| {
            !prover.wins_choice(index, rival, mover.opponent())
        };
        self.first_that(moves, name, wins).map(|(index, _)| index)
    }

    /// A move that `wins`. One that another thread is trying waits until last.
    #[inline(always)]
    fn first_that<T: Copy>(
        &mut self,
        moves: impl Iterator<Item = T>,
        name: impl Fn(&Self, T) -> u64,
        wins: impl Fn(&mut Self, T) -> bool,
    ) -> Option<T> {
        let mut waiting: SmallVec<[T; 4]> = SmallVec::new();
        for next in moves {
            let task = if self.depth <= SHARED_DEPTH { self.member.task(|| name(self, next)) } else { None };
            if task.as_ref().is_some_and(Task::is_taken) {
                waiting.push(next);
                continue;
            }
            let _taken = task.map(Task::take);
            if wins(self, next) {
                return Some(next);
            }
        }
        waiting.into_iter().find(|&next| wins(self, next))
    }
}
