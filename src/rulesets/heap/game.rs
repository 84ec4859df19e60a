//! A heap ruleset under a name, and what is known of its heaps.

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};

use super::moves::HeapRules;
use super::outcomes::Outcomes;
use super::period::Period;
use super::sequence::{Sequence, USUAL_LIMIT, usual_limit};
use crate::error::{Error, Result};
use crate::game::{Game, PerPlayer, Player};
use crate::limits::{Budget, size};
use crate::number::{Number, read_number, write_number};
use crate::search::{
    Engine, EntryVisitor, Formula, Handled, Options, OwnHandle, Picture, Position, Profile,
    Properties, Regions, Rules, RulesHandle, Sheet, State,
};

/// The state of a heap is its size.
pub fn heap_state(size: &Number) -> State {
    let mut state = State::new();
    write_number(size, &mut state);
    state
}

pub struct HeapGame {
    pub name: String,
    own: OwnHandle,
    /// Other names for the same rules share this.
    shared: Arc<Shared>,
}

struct Shared {
    rules: HeapRules,
    sequence: Mutex<Sequence>,
    outcomes: Mutex<Outcomes>,
}

impl HeapGame {
    pub fn new(name: &str, rules: HeapRules) -> Handled<HeapGame> {
        let shared =
            Arc::new(Shared { rules, sequence: Mutex::default(), outcomes: Mutex::default() });
        RulesHandle::make(|own| HeapGame { name: name.to_owned(), own, shared })
    }

    pub fn renamed(&self, name: &str) -> Handled<HeapGame> {
        self.own.get().renamed(|own| HeapGame {
            name: name.to_owned(),
            own,
            shared: self.shared.clone(),
        })
    }

    pub fn rules(&self) -> &HeapRules {
        &self.shared.rules
    }

    pub fn position(&self, size: &Number) -> Result<Position> {
        match size {
            _ if !size.is_integer() => {
                Err(Error::new(format!("a heap has a whole number of counters, not {size}")))
            }
            _ if size.is_negative() => {
                Err(Error::new(format!("a heap cannot be negative, as {size} is")))
            }
            _ => Ok(self.own.get().position(heap_state(size))),
        }
    }

    /// The values up to heap `largest`, or until a period is proved.
    fn advanced(&self, engine: &Engine, largest: usize) -> Result<MutexGuard<'_, Sequence>> {
        engine.adopt(&self.own.get());
        let mut sequence = self.sequence(engine, largest)?;
        // The thread that writes checkpoints waits for this lock.
        while engine.keeps_archive()
            && let Some(pause) = sequence.next_pause(largest)
        {
            sequence.advance(engine, self.rules(), pause)?;
            MutexGuard::bump(&mut sequence);
        }
        sequence.advance(engine, self.rules(), largest).map(|()| sequence)
    }

    /// The values so far, ready to go on to heap `largest`. A user's test may itself ask about
    /// these heaps, so it runs with no lock held.
    fn sequence(&self, engine: &Engine, largest: usize) -> Result<MutexGuard<'_, Sequence>> {
        loop {
            let sequence = self.shared.sequence.lock();
            let (HeapRules::Predicate(allows), take) = (self.rules(), sequence.first_untested())
            else {
                return Ok(sequence);
            };
            if take > largest {
                return Ok(sequence);
            }
            drop(sequence);
            let is_allowed = allows(engine, take)?;
            self.shared.sequence.lock().record_test(take, is_allowed);
        }
    }

    /// The Grundy values of the heaps up to `largest`, in an impartial game.
    pub fn grundy_values(&self, engine: &Engine, largest: usize) -> Result<Vec<Number>> {
        let sequence = self.advanced(engine, largest)?;
        (0..=largest)
            .map(|heap| engine.store.budget.poll().map(|()| sequence.entry(&heap.into())))
            .collect()
    }

    /// The period, if heaps up to `limit` prove one, and the largest heap that was needed or looked
    /// at.
    pub fn periodicity(
        &self,
        engine: &Engine,
        limit: Option<usize>,
    ) -> Result<(Option<Period>, usize)> {
        let limit = limit.unwrap_or_else(|| usual_limit(self.rules()));
        let mut sequence = self.advanced(engine, limit)?;
        sequence.look_for_period(&engine.store.budget, self.rules())?;
        Ok(within_limit(sequence.proved(self.rules()), limit))
    }

    /// As [`HeapGame::periodicity`], for who wins a single heap.
    pub fn outcome_periodicity(
        &self,
        engine: &Engine,
        limit: Option<usize>,
    ) -> Result<(Option<Period>, usize)> {
        let sets = match self.rules() {
            HeapRules::Partizan(sets) => sets.clone(),
            HeapRules::Code(code) if let Some(set) = code.subtraction_set() => {
                PerPlayer([set.clone(), set])
            }
            _ => {
                let (found, searched) = self.periodicity(engine, limit)?;
                return Ok((found.map(|found| self.period_of_zeros(found)), searched));
            }
        };
        let limit = limit.unwrap_or(USUAL_LIMIT);
        Ok(within_limit(
            self.shared.outcomes.lock().period(&engine.store.budget, &sets, limit)?,
            limit,
        ))
    }

    /// The period of the outcomes, from the proved one of the Grundy values.
    fn period_of_zeros(&self, values: Period) -> Period {
        let sequence = self.shared.sequence.lock();
        // With a saltus, no value is 0 after the first round.
        let outcomes = match values.saltus {
            0 => values,
            _ => Period { period: 1, preperiod: values.preperiod + values.period, saltus: 0 },
        };
        outcomes.least(|heap| usize::from(sequence.entry(&heap.into()).is_zero()))
    }
}

fn within_limit(proved: Option<(Period, usize)>, limit: usize) -> (Option<Period>, usize) {
    match proved {
        Some((period, needed)) if needed <= limit => (Some(period), needed),
        _ => (None, limit),
    }
}

impl Rules for HeapGame {
    fn options(
        &self,
        engine: &Engine,
        mut state: &[u64],
        mover: Player,
        out: &mut Options,
    ) -> Result<()> {
        let (whole, own, rules) = (read_number(&mut state), self.own.get(), self.rules());
        let push_split = |out: &mut Options, sizes: &[usize]| {
            engine.store.budget.poll()?;
            out.push_sum(Position::sum(
                sizes.iter().map(|&size| own.position(heap_state(&size.into()))),
            )?)
        };
        for (take, digit) in rules.takes(engine, whole.to_count(), mover)? {
            let rest = &whole - &take.into();
            if digit & if rest.is_zero() { 1 } else { 2 } != 0 {
                out.push(heap_state(&rest));
            }
            let rest = if digit >= 4 { rest.to_count() } else { continue };
            size::check(rest / 2, size::OPTIONS, "options")?;
            for first in 1..=rest / 2 {
                if digit & 4 != 0 && (2 * first < rest || !matches!(rules, HeapRules::Grundy)) {
                    push_split(out, &[first, rest - first])?;
                }
                for second in (first..=(rest - first) / 2).take_while(|_| digit & 8 != 0) {
                    push_split(out, &[first, second, rest - first - second])?;
                }
            }
        }
        Ok(())
    }

    fn describe(&self, _: &Engine, mut state: &[u64]) -> Result<String> {
        Ok(format!("{}({})", self.name, read_number(&mut state)))
    }

    fn profile(&self) -> Profile {
        let properties =
            if self.rules().is_impartial() { Properties::IMPARTIAL } else { Properties::LOOPFREE };
        Profile {
            properties,
            width: 1,
            formula: Formula::Always,
            is_heap: true,
            is_nim: self.rules().is_nim(),
            ..Profile::default()
        }
    }

    fn split(&self, _: &Engine, state: &[u64], out: &mut Regions) -> Result<()> {
        if !read_number(&mut { state }).is_zero() {
            out.push(state.iter().copied());
        }
        Ok(())
    }

    fn formula(&self, engine: &Engine, mut state: &[u64]) -> Result<Option<Game>> {
        let heap = read_number(&mut state);
        if self.rules().is_nim() {
            return Ok(Some(engine.store.nimber(heap)));
        }
        let largest = Some(heap.to_count())
            .filter(|&heap| heap <= size::HEAP)
            .unwrap_or(usual_limit(self.rules()));
        self.advanced(engine, largest)?.value(engine, self.rules(), &heap).map(Some)
    }

    fn wins_alone(
        &self,
        engine: &Engine,
        mut state: &[u64],
        mover: Player,
    ) -> Result<Option<bool>> {
        let HeapRules::Partizan(sets) = self.rules() else { return Ok(None) };
        self.shared
            .outcomes
            .lock()
            .wins(&engine.store.budget, sets, &read_number(&mut state), mover)
            .map(Some)
    }

    fn identity(&self, _: &Engine) -> Option<u64> {
        self.rules().identity()
    }

    fn each_own_entry(&self, visit: &mut EntryVisitor) {
        self.shared.sequence.lock().each_row(visit);
    }

    fn restore_own(&self, _: &Budget, sheet: Sheet) {
        self.shared.sequence.lock().restore(&sheet);
    }

    fn pictures(&self, _: &Engine, mut state: &[u64]) -> Result<Vec<Picture>> {
        Ok(vec![Picture::Heap(read_number(&mut state))])
    }
}
