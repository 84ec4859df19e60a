//! The values of a heap game so far, and their period once it is proved.

use indexmap::IndexSet;

use super::all_but::AllBut;
use super::entries::{Entries, at_any_width};
use super::moves::HeapRules;
use super::pair_sums::PairSums;
use super::period::Period;
use super::saltus;
use super::sparse::SparseSpace;
use crate::error::{Error, Result};
use crate::game::{Game, PerPlayer, Player};
use crate::limits::{Budget, size};
use crate::number::Number;
use crate::search::{Engine, EntryVisitor, Sheet};

pub const USUAL_LIMIT: usize = 1_000_000;

/// How far `periodicity` looks unless it is told.
pub fn usual_limit(rules: &HeapRules) -> usize {
    match rules {
        HeapRules::Code(code) if code.is_nim() => USUAL_LIMIT,
        HeapRules::Code(code) if code.reach().is_none() => 1000,
        HeapRules::Code(code) if code.kinds() >= 8 => 4000,
        HeapRules::Predicate(_) | HeapRules::Grundy => 10_000,
        HeapRules::Partizan(_) => 100,
        _ => USUAL_LIMIT,
    }
}

/// Every step leaves this sound, as a limit may be met between any two.
pub struct Sequence {
    /// Grundy values, or in a partizan game indices into `games`.
    entries: Entries,
    games: IndexSet<Game>,
    period: Option<Period>,
    /// The number of values at which a period might next be proved.
    promising: usize,
    /// The latest guess at a saltus that could not be proved.
    unproved: Option<Period>,
    /// The moves that are known so far, and the heap up to which they are known.
    takes: (Vec<(usize, u8)>, Option<usize>),
    sparse: SparseSpace,
    all_but: AllBut,
    pair_sums: PairSums,
}

impl Default for Sequence {
    fn default() -> Sequence {
        let (games, takes, sparse, all_but, pair_sums) = Default::default();
        Sequence {
            entries: Entries::Bytes(Vec::new()),
            period: None,
            promising: 0,
            unproved: None,
            games,
            takes,
            sparse,
            all_but,
            pair_sums,
        }
    }
}

impl Sequence {
    /// The value of a heap, once the sequence has advanced as far towards it as it may.
    pub fn value(&mut self, engine: &Engine, rules: &HeapRules, heap: &Number) -> Result<Game> {
        if heap.to_count() >= self.entries.len() {
            self.look_for_period(&engine.store.budget, rules)?;
            if self.period.is_none() {
                let message = format!(
                    "this heap is too large: the limit is {} counters, as no period is proved",
                    size::HEAP
                );
                return Err(Error::too_large(message)
                    .with_help("`periodicity(R, limit: n)` looks further for one"));
            }
        }
        Ok(match rules {
            HeapRules::Partizan(_) => self.games[self.entry(heap).to_count()],
            _ => engine.store.nimber(self.entry(heap)),
        })
    }

    /// The least number of counters that a user's test has not been asked about.
    pub fn first_untested(&self) -> usize {
        self.takes.1.unwrap_or(0) + 1
    }

    pub fn record_test(&mut self, take: usize, is_allowed: bool) {
        if take == self.first_untested() {
            self.takes.0.extend(is_allowed.then_some((take, 3)));
            self.takes.1 = Some(take);
        }
    }

    /// The entry of a heap that has been reached, or that a period covers.
    pub fn entry(&self, heap: &Number) -> Number {
        match self.period {
            Some(period) if heap.to_count() >= self.entries.len() => {
                let (periods, first) = period.reduce(heap);
                &Number::from(self.entries.get(first)) + &(&periods * &period.saltus.into())
            }
            _ => self.entries.get(heap.to_count()).into(),
        }
    }

    /// The period, and the largest heap that its proof needs.
    pub fn proved(&self, rules: &HeapRules) -> Option<(Period, usize)> {
        let period = self.period?;
        if period.saltus > 0 && rules.reach().is_some() {
            // So many terms let it be guessed, and its proof needs no more.
            let terms = (period.preperiod + 3 * period.period).max(2 * period.preperiod);
            return Some((period, terms - 1));
        }
        Some((
            period,
            rules
                .reach()
                .map_or(period.preperiod + period.period, |reach| period.values_needed(reach) - 1),
        ))
    }

    /// For a checkpoint.
    pub fn each_row(&self, visit: &mut EntryVisitor) {
        self.entries.each_row(visit);
    }

    pub fn restore(&mut self, sheet: &Sheet) {
        self.entries.extend_from(sheet);
        self.sparse = SparseSpace::after(self.entries.len());
    }

    /// A heap that is a little further on, if there is much to do before `largest`.
    pub fn next_pause(&self, largest: usize) -> Option<usize> {
        let pause = self.entries.len() + self.entries.len() / 64 + 256;
        (self.period.is_none() && pause < largest).then_some(pause)
    }

    /// Works on until `largest` is reached or a period is proved.
    pub fn advance(&mut self, engine: &Engine, rules: &HeapRules, largest: usize) -> Result<()> {
        if rules.is_nim() && self.period.is_none() {
            self.entries.push(0);
            self.period = Some(Period { period: 1, preperiod: 0, saltus: 1 });
        }
        while self.period.is_none() && self.entries.len() <= largest {
            let done = self.entries.len();
            size::check(done, size::HEAP, "heaps")?;
            let end = self
                .promising
                .clamp(done + done / 32 + 64, done + done / 5 + 64)
                .min(largest.saturating_add(1));
            engine.store.budget.reserve(end)?;
            if matches!(rules, HeapRules::Code(_) | HeapRules::Grundy)
                && self.takes.1 < Some(end - 1)
            {
                self.takes = (rules.takes(engine, end - 1, Player::Left)?, Some(end - 1));
            }
            while self.entries.len() < end {
                if let Some(entry) = self.next_entry(engine, rules, end)? {
                    self.entries.push(entry);
                }
            }
            engine.store.budget.count_positions(end - done);
            // Looking costs a pass over the values, so asking for one more heap at a time must not
            // look each time.
            if end - done >= 64 || end.is_power_of_two() {
                self.look_for_period(&engine.store.budget, rules)?;
            }
        }
        Ok(())
    }

    pub fn look_for_period(&mut self, budget: &Budget, rules: &HeapRules) -> Result<()> {
        let is_checkable =
            |period: &Period| period.preperiod + 2 * period.period <= self.entries.len();
        self.period = self.period.or_else(|| match rules.reach() {
            Some(reach) => at_any_width!(&self.entries, values => Period::proved_by(values, reach))
                .map_err(|likeliest| {
                    self.promising =
                        likeliest.map_or(usize::MAX, |period| period.values_needed(reach));
                    likeliest
                        .inspect(|&period| self.sparse.notice(period, self.entries.len(), reach.1));
                })
                .ok(),
            None => self
                .all_but
                .period
                .filter(is_checkable)
                .map(|period| period.least(|heap| self.entries.get(heap))),
        });
        match rules {
            HeapRules::Code(code)
                if self.period.is_none() && matches!(code.reach(), Some((3, _))) =>
            {
                self.look_for_saltus(budget, &code.takes(usize::MAX)?)
            }
            _ => Ok(()),
        }
    }

    fn look_for_saltus(&mut self, budget: &Budget, takes: &[(usize, u8)]) -> Result<()> {
        let value = |heap| self.entries.get(heap);
        let differences: Vec<usize> =
            (1..self.entries.len()).map(|heap| value(heap).wrapping_sub(value(heap - 1))).collect();
        let guess = Period::guessed(&differences).and_then(|guess| {
            let saltus =
                value(guess.preperiod + guess.period).checked_sub(value(guess.preperiod))?;
            Some(Period { saltus, ..guess })
        });
        if let Some(claim) = guess.filter(|claim| claim.saltus > 0 && guess != self.unproved) {
            let is_proved = saltus::proves(budget, takes, claim, value)?;
            *(if is_proved { &mut self.period } else { &mut self.unproved }) = guess;
        }
        Ok(())
    }

    /// The next entry to push. It may first push others itself, and gives `None` if those reach
    /// `end`.
    fn next_entry(
        &mut self,
        engine: &Engine,
        rules: &HeapRules,
        end: usize,
    ) -> Result<Option<usize>> {
        let (store, heap) = (&engine.store, self.entries.len());
        Ok(Some(match rules {
            HeapRules::AllBut(excluded) => {
                store.budget.charge(1 + excluded.len())?;
                self.all_but.next(excluded, heap)
            }
            HeapRules::Partizan(sets) => {
                let option =
                    |take: &usize| Some(self.games[self.entries.get(heap.checked_sub(*take)?)]);
                let options =
                    PerPlayer::from_fn(|player| sets[player].iter().filter_map(option).collect());
                self.games.insert_full(store.game_of(&options)?).0
            }
            HeapRules::Code(code)
                if code.kinds() >= 8 || (code.kinds() >= 4 && code.reach().is_none()) =>
            {
                self.pair_sums.extend(engine, &mut self.entries, end, &self.takes.0)?;
                return Ok(None);
            }
            _ => {
                let (takes, may_halve) = (&self.takes.0, !matches!(rules, HeapRules::Grundy));
                return at_any_width!(&mut self.entries, values => {
                    self.sparse.extend(engine, values, end, takes, may_halve)
                });
            }
        }))
    }
}
