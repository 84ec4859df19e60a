//! One pass over the options of one position, a value of each variable at a time.

use std::ops::Range;

use super::entries::{Meaning, Tally};
use super::leftovers::{Leftovers, Mode};
use super::mex::Mex;
use super::owner::Owner;
use super::plan::{Loop, Plan, Step, Term};
use super::table::{KNOWN, Table};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::interpreter::formulas::{Block, Integer, LANES, Lanes, Mask, Operation, Sort};
use crate::interpreter::model::Value;
use crate::interpreter::vm::{Deaf, Machine};
use crate::limits::size;
use crate::search::{Position, RecentSums};

/// A pass ends once it has met this many followers that have no entry.
const MOST_MISSING: usize = 4096;
/// A shorter loop is not worth a block.
const FEWEST_LANES: i64 = 5;
/// An option by itself takes about as long as this many in a block, and a step as this many of
/// those.
const WORK_OF_A_ROUND: usize = 8;
const WORK_OF_A_STEP: usize = 1024;

/// Why a pass gave `None`.
#[derive(Default)]
pub enum Stop {
    /// A plan cannot do it. The bytecode may fail too, or may not.
    #[default]
    Unfit,
    /// An option is no small nimber.
    NoNimber,
    TooManyMissing,
    Failed(Error),
}

/// What passes reuse.
#[derive(Default)]
pub struct Buffers {
    pub mex: Mex,
    pub sums: RecentSums,
    pub scratch: Scratch,
}

#[derive(Default)]
pub struct Scratch {
    pub variables: Vec<i64>,
    /// The coordinates of one follower, and of all those that have no entry.
    pub key: Vec<i64>,
    pub missing: Vec<i64>,
    pub block: Block,
    /// The variables of the loop that has the block, and the columns of its options' entries.
    pub lanes: Vec<Lanes>,
    pub arguments: Vec<Lanes>,
    pub found: Vec<(usize, Mask)>,
    /// The first cell and the step of each line of options, and some entries of one.
    pub lines: Vec<(usize, isize)>,
    pub line: Vec<i32>,
    pub leftovers: Leftovers,
}

pub struct Pass<'a> {
    pub owner: &'a Owner<'a>,
    pub plan: &'a Plan,
    pub table: &'a mut Table,
    pub tally: Tally<'a>,
    pub scratch: Scratch,
    /// The total so far, if the steps are giving the terms of one option.
    pub sum: Option<u32>,
    pub stop: Stop,
    pub work: usize,
}

impl<'a> Pass<'a> {
    /// For positions of `width` coordinates. It takes the scratch from the buffers.
    pub fn new(
        owner: &'a Owner<'a>,
        plan: &'a Plan,
        (meaning, table): (Meaning, &'a mut Table),
        Buffers { mex, sums, scratch }: &'a mut Buffers,
        width: usize,
    ) -> Pass<'a> {
        let mut scratch = std::mem::take(scratch);
        scratch.variables.resize(plan.variables, 0);
        scratch.lanes.resize(plan.variables, Lanes::all(0));
        scratch.key.resize(width, 0);
        scratch.arguments.resize(width, Lanes::all(0));
        let tally = Tally::new(meaning, owner.cx.store(), mex, sums);
        Pass { owner, plan, table, tally, scratch, sum: None, stop: Stop::Unfit, work: 0 }
    }

    /// Tallies the options of the position whose coordinates are in the first variables.
    #[inline(always)]
    pub fn run(&mut self, mode: Mode) -> Option<()> {
        self.scratch.missing.clear();
        self.scratch.leftovers.start(mode);
        self.sum = None;
        if mode != Mode::Redone {
            self.tally.start();
        }
        self.steps(&self.plan.steps)
    }

    #[inline(always)]
    pub fn attempt<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.stop = Stop::Failed(error)).ok()
    }

    #[inline(always)]
    pub fn charge(&mut self, work: usize) -> Option<()> {
        self.work += work;
        if self.work < WORK_OF_A_STEP {
            return Some(());
        }
        let steps = std::mem::take(&mut self.work) / WORK_OF_A_STEP;
        self.attempt(self.tally.store.budget.charge(steps))
    }

    #[inline(always)]
    pub fn integer(&mut self, integer: &Integer) -> Option<i64> {
        match *integer {
            Integer::Variable(variable) => Some(self.scratch.variables[variable]),
            Integer::Constant(constant) => Some(constant),
            Integer::Shifted(variable, by) => {
                Operation::Add.apply(self.scratch.variables[variable], by.into())
            }
            _ => self.computed(integer),
        }
    }

    #[inline(always)]
    fn holds(&mut self, condition: &Integer) -> Option<bool> {
        match condition {
            Integer::Compare(orders, pair) => {
                Some(orders.hold(self.integer(&pair[0])?, self.integer(&pair[1])?))
            }
            _ => Some(self.integer(condition)? != 0),
        }
    }

    /// Whether no follower is missing from the part of the pass that is under way.
    #[inline(always)]
    pub fn has_all_entries(&self) -> bool {
        self.scratch.missing.len() == self.scratch.leftovers.forgiven
    }

    /// Once a follower is missing, only Grundy values are worth tallying. A sum of those may then be
    /// false, so a tally that is to be resumed takes none.
    #[inline(always)]
    pub fn is_tallying(&self) -> bool {
        self.has_all_entries()
            || (self.tally.meaning == Meaning::Nimber
                && self.scratch.leftovers.mode == Mode::Ignored)
    }

    fn computed(&mut self, integer: &Integer) -> Option<i64> {
        match integer {
            Integer::Apply(operation, pair) => {
                operation.apply(self.integer(&pair[0])?, self.integer(&pair[1])?)
            }
            Integer::Compare(orders, pair) => {
                Some(orders.hold(self.integer(&pair[0])?, self.integer(&pair[1])?).into())
            }
            _ => self.computed_rarely(integer),
        }
    }

    #[inline(never)]
    fn computed_rarely(&mut self, integer: &Integer) -> Option<i64> {
        match integer {
            Integer::Choose(parts) => {
                let chosen = if self.integer(&parts[0])? != 0 { 1 } else { 2 };
                self.integer(&parts[chosen])
            }
            Integer::With(variable, pair) => {
                self.scratch.variables[*variable] = self.integer(&pair[0])?;
                self.integer(&pair[1])
            }
            Integer::Item(list, index) => self.plan.lists.item(*list, self.integer(index)?),
            Integer::IsAmong(list, member) => {
                Some(self.plan.lists.has(*list, self.integer(member)?).into())
            }
            Integer::Ask(question, sort) => sort.read(&self.answer(*question)?),
            _ => self.integer(integer),
        }
    }

    fn answer(&mut self, question: usize) -> Option<Value> {
        let question = &self.plan.questions[question];
        let mut machine = Machine::new(self.owner.cx, &question.code, &question.known);
        for &(slot, variable, sort) in &question.filled {
            *machine.register(slot) = Some(sort.value(self.scratch.variables[variable]));
        }
        let answer = machine.count_as_call().and_then(|()| machine.run(&mut Deaf));
        self.attempt(answer)
    }

    pub fn steps(&mut self, steps: &[Step]) -> Option<()> {
        for step in steps {
            match step {
                Step::Option(terms) => self.option(terms)?,
                Step::If(condition, yes, no) => {
                    let chosen = if self.holds(condition)? { yes } else { no };
                    match &chosen[..] {
                        [] => {}
                        [Step::Option(terms)] => self.option(terms)?,
                        steps => self.steps(steps)?,
                    }
                }
                Step::Let(variable, value) => {
                    self.scratch.variables[*variable] = self.integer(value)?
                }
                Step::For(range) => self.each_in_range(range)?,
                Step::Stencil(stencil) => self.stencil(stencil)?,
                _ => self.rarer_step(step)?,
            }
        }
        Some(())
    }

    #[inline(never)]
    fn rarer_step(&mut self, step: &Step) -> Option<()> {
        match *step {
            Step::Require(ref claim) => (self.integer(claim)? != 0).then_some(()),
            Step::Movers(movers) => {
                self.tally.movers = movers;
                Some(())
            }
            Step::Sum(ref times, ref terms) => {
                let (times, outer) = (self.integer(times)?, self.sum.replace(0));
                self.steps(terms)?;
                let total = std::mem::replace(&mut self.sum, outer)?;
                let multiple = self.tally.multiple(times, total);
                self.attempt(multiple).and_then(|entry| self.add(entry))
            }
            Step::Each { question, first, parts, ref body } => {
                let items = self.answer(question)?.items(self.owner.cx);
                self.attempt(items)?.iter().try_for_each(|item| {
                    let numbers = match (item, parts) {
                        (Value::List(numbers), Some(parts)) if numbers.len() == parts => numbers,
                        (_, None) => std::slice::from_ref(item),
                        _ => return None,
                    };
                    for (number, variable) in numbers.iter().zip(first..) {
                        self.scratch.variables[variable] = Sort::Number.read(number)?;
                    }
                    self.charge(WORK_OF_A_ROUND).and_then(|()| self.steps(body))
                })
            }
            Step::Ask(question) => self.asked_options(question),
            _ => self.steps(std::slice::from_ref(step)),
        }
    }

    #[inline(always)]
    fn each_in_range(&mut self, range: &Loop) -> Option<()> {
        let (next, end) = (self.integer(&range.start)?, self.integer(&range.end)?);
        // Only the engine can say whether so long a loop gives too many options.
        (end.saturating_sub(next) <= size::ITEMS as i64).then_some(())?;
        let has_parts = range.has_lanes && !range.is_linear && self.sum.is_none();
        match self.scratch.leftovers.mode {
            Mode::Noted if has_parts => self.note_leftovers(range, next..end),
            Mode::Redone if has_parts => self.redo_leftovers(range),
            _ => self.rounds(range, next..end),
        }
    }

    fn note_leftovers(&mut self, range: &Loop, values: Range<i64>) -> Option<()> {
        self.scratch.leftovers.begin_loop();
        for first in values.clone().step_by(LANES) {
            let part = first..values.end.min(first.saturating_add(LANES as i64));
            self.scratch.leftovers.forgiven = self.scratch.missing.len();
            self.rounds(range, part.clone())?;
            if !self.has_all_entries() {
                self.scratch.leftovers.note(part);
            }
        }
        Some(())
    }

    fn redo_leftovers(&mut self, range: &Loop) -> Option<()> {
        self.scratch.leftovers.begin_loop();
        while let Some(part) = self.scratch.leftovers.take() {
            self.rounds(range, part)?;
        }
        Some(())
    }

    #[inline(never)]
    fn rounds(&mut self, range: &Loop, Range { start: mut next, end }: Range<i64>) -> Option<()> {
        let (mut has_lanes, mut is_linear) = (range.has_lanes, range.is_linear);
        while next < end {
            if is_linear && self.suits_lines((end - next) as usize) {
                match self.along_lines(range, next..end) {
                    Some(length) => next += length as i64,
                    None if matches!(self.stop, Stop::Unfit) => is_linear = false,
                    None => return None,
                }
                continue;
            }
            if has_lanes && end - next >= FEWEST_LANES {
                match self.block(range, next..end) {
                    Some(length) => next += length as i64,
                    None if matches!(self.stop, Stop::Unfit) => has_lanes = false,
                    None => return None,
                }
                continue;
            }
            (self.scratch.variables[range.variable], next) = (next, next + 1);
            self.charge(WORK_OF_A_ROUND)?;
            self.steps(&range.body)?;
        }
        Some(())
    }

    #[inline(always)]
    fn option(&mut self, terms: &[Term]) -> Option<()> {
        let mut total = self.term(&terms[0])?;
        for term in &terms[1..] {
            total = self.term(term).and_then(|entry| self.plus(total, entry))?;
        }
        self.add(total)
    }

    #[inline(always)]
    pub fn plus(&mut self, first: u32, second: u32) -> Option<u32> {
        let sum = self.tally.sum(first, second);
        self.attempt(sum)
    }

    /// Takes an option, or a term of the sum under way.
    #[inline(always)]
    pub fn add(&mut self, entry: u32) -> Option<()> {
        match self.sum {
            _ if !self.is_tallying() => {}
            Some(total) => self.sum = Some(self.plus(total, entry)?),
            None => {
                let added = self.tally.add(std::iter::once(entry));
                self.attempt(added)?
            }
        }
        Some(())
    }

    #[inline(always)]
    fn term(&mut self, term: &Term) -> Option<u32> {
        match term {
            Term::Follower(coordinates) => {
                for (place, coordinate) in coordinates.iter().enumerate() {
                    self.scratch.key[place] = self.integer(coordinate)?;
                }
                self.entry_of_key()
            }
            Term::Star(size) | Term::Number(size) => {
                self.integer(size).and_then(|size| self.constant(term, size))
            }
            Term::Value(_) => self.constant(term, 0),
        }
    }

    /// The entry of a term that is no follower, given its integer.
    #[inline(never)]
    pub fn constant(&mut self, term: &Term, size: i64) -> Option<u32> {
        let entry = match *term {
            Term::Star(_) if size < 0 => return None,
            Term::Star(_) => self.tally.star(size),
            Term::Value(game) => self.tally.entry_of(game),
            _ => self.tally.entry_of(self.tally.store.integer(size)),
        };
        entry.or_else(|| self.lacks_entry())
    }

    fn lacks_entry(&mut self) -> Option<u32> {
        if self.tally.meaning == Meaning::Nimber {
            self.stop = Stop::NoNimber;
        }
        None
    }

    /// The entry of the follower in `key`. One that is missing is noted.
    #[inline(always)]
    pub fn entry_of_key(&mut self) -> Option<u32> {
        let Scratch { key, missing, .. } = &mut self.scratch;
        let entry = self.table.get(key);
        if entry >= KNOWN {
            return Some(entry);
        }
        key.iter().for_each(|&coordinate| missing.push(coordinate));
        if missing.len() > MOST_MISSING * key.len() {
            self.stop = Stop::TooManyMissing;
            return None;
        }
        Some(self.tally.placeholder())
    }

    fn asked_options(&mut self, question: usize) -> Option<()> {
        let (answer, cx) = (self.answer(question)?, self.owner.cx);
        let is_one = matches!(answer, Value::Game(_) | Value::Number(_));
        // Whether a list may stand here is for the bytecode to say.
        (is_one || self.plan.questions[question].may_be_several).then_some(())?;
        self.attempt(answer.games(cx))?.iter().try_for_each(|option| {
            let mut total = 0;
            for term in option.terms() {
                total = self.entry_of_position(term).and_then(|entry| self.plus(total, entry))?;
            }
            self.add(total)
        })
    }

    fn entry_of_position(&mut self, term: &Position) -> Option<u32> {
        let Owner { cx, version, ref handle } = *self.owner;
        let value: Game = match term {
            Position::Component(follower) if follower.handle() == handle => {
                self.scratch.key = self.plan.coordinates(version.arguments(follower.state()))?;
                let entry = self.entry_of_key()?;
                let signed = self.tally.multiple(if follower.is_negated { -1 } else { 1 }, entry);
                return self.attempt(signed);
            }
            // Play cannot come back from there.
            _ if term.properties(cx.store()).is_loopfree => {
                self.attempt(cx.engine.short_value(term))?
            }
            _ => return None,
        };
        self.tally.entry_of(value).or_else(|| self.lacks_entry())
    }
}
