//! The values of a heap game so far, each in as few bytes as the largest needs.

use indexmap::IndexSet;

use super::all_but::AllBut;
use super::sparse::SparseSpace;
use super::{HeapRules, Period};
use crate::error::Error;
use crate::game::{Game, Player};
use crate::limits::{halt, size};
use crate::number::{Number, mex};
use crate::rules::Engine;

const USUAL_LIMIT: usize = 1_000_000;

/// How far `periodicity` looks unless it is told.
pub fn usual_limit(rules: &HeapRules) -> usize {
    match rules {
        HeapRules::Code(code) if code.is_nim() => USUAL_LIMIT,
        HeapRules::Code(code) if code.reach().is_none() => 1000,
        HeapRules::Code(code) if code.kinds() >= 8 => 4000,
        HeapRules::Predicate(_) | HeapRules::Grundy => 10_000,
        HeapRules::Partizan(sets) if sets.0[0] != sets.0[1] => 100,
        _ => USUAL_LIMIT,
    }
}

pub trait Entry: Copy + Eq + Default + std::ops::BitXor<Output = Self> + Into<u32> {
    fn truncated(value: u32) -> Self;

    #[inline(always)]
    fn index(self) -> usize {
        self.into() as usize
    }
}

macro_rules! entries {
    ($($width:ty),*) => {$(
        impl Entry for $width {
            #[inline(always)]
            fn truncated(value: u32) -> Self {
                value as $width
            }
        }
    )*};
}

entries!(u8, u16, u32);

enum Entries {
    Bytes(Vec<u8>),
    Halves(Vec<u16>),
    Words(Vec<u32>),
}

macro_rules! at_any_width {
    ($entries:expr, $values:ident => $body:expr) => {
        match $entries {
            Entries::Bytes($values) => $body,
            Entries::Halves($values) => $body,
            Entries::Words($values) => $body,
        }
    };
}

impl Entries {
    fn len(&self) -> usize {
        at_any_width!(self, values => values.len())
    }

    fn get(&self, heap: usize) -> usize {
        at_any_width!(self, values => values[heap].index())
    }

    fn push(&mut self, value: usize) {
        fn widened<T: Copy, U: From<T>>(values: &[T]) -> Vec<U> {
            values.iter().map(|&value| value.into()).collect()
        }
        match self {
            Entries::Bytes(values) if value <= u8::MAX.into() => return values.push(value as u8),
            Entries::Halves(values) if value <= u16::MAX.into() => return values.push(value as u16),
            Entries::Words(values) => return values.push(value as u32),
            Entries::Bytes(values) => *self = Entries::Halves(widened(values)),
            Entries::Halves(values) => *self = Entries::Words(widened(values)),
        }
        self.push(value);
    }
}

/// Every step leaves this sound, as a halt may come between any two.
pub struct Sequence {
    /// Grundy values, or in a partizan game indices into `games`.
    entries: Entries,
    games: IndexSet<Game>,
    period: Option<Period>,
    /// The number of values at which a period might next be proved.
    promising: usize,
    /// The moves that are known so far, and the heap up to which they are known.
    takes: (Vec<(usize, u8)>, Option<usize>),
    sparse: SparseSpace,
    all_but: AllBut,
    /// For each number of counters, the nim-sums of the ways to make two heaps of them.
    pair_sums: Vec<Vec<usize>>,
}

impl Default for Sequence {
    fn default() -> Sequence {
        let (games, takes, sparse, all_but, pair_sums) = Default::default();
        Sequence {
            entries: Entries::Bytes(Vec::new()),
            period: None,
            promising: 0,
            games,
            takes,
            sparse,
            all_but,
            pair_sums,
        }
    }
}

impl Sequence {
    pub fn value(&mut self, engine: &Engine, rules: &HeapRules, heap: &Number) -> Game {
        let wanted = heap.to_count();
        self.advance(engine, rules, if wanted <= size::HEAP { wanted } else { usual_limit(rules) });
        if wanted >= self.entries.len() {
            self.look_for_period(rules);
        }
        if self.period.is_none() && wanted >= self.entries.len() {
            halt(
                Error::too_large(format!(
                    "this heap is too large: the limit is {} counters, as no period is proved",
                    size::HEAP
                ))
                .with_help("`periodicity(R, limit: n)` looks further for one"),
            );
        }
        match rules {
            HeapRules::Partizan(_) => self.games[self.entry(heap).to_count()],
            _ => engine.store.nimber(self.entry(heap)),
        }
    }

    /// The entry of a heap that has been reached, or that a period covers.
    pub fn entry(&self, heap: &Number) -> Number {
        match self.period {
            Some(Period { period, preperiod, saltus }) if heap.to_count() >= self.entries.len() => {
                let (periods, offset) =
                    (heap - &preperiod.into()).checked_div_mod(&period.into()).unwrap_or_default();
                &Number::from(self.entries.get(preperiod + offset.to_count())) + &(&periods * &saltus.into())
            }
            _ => self.entries.get(heap.to_count()).into(),
        }
    }

    /// The period, and the largest heap that its proof needs.
    pub fn proved(&self, rules: &HeapRules) -> Option<(Period, usize)> {
        let period = self.period?;
        Some((
            period,
            rules.reach().map_or(period.preperiod + period.period, |reach| period.values_needed(reach) - 1),
        ))
    }

    /// Works on until `largest` is reached or a period is proved.
    pub fn advance(&mut self, engine: &Engine, rules: &HeapRules, largest: usize) {
        if rules.is_nim() && self.period.is_none() {
            self.entries.push(0);
            self.period = Some(Period { period: 1, preperiod: 0, saltus: 1 });
        }
        while self.period.is_none() && self.entries.len() <= largest {
            let done = self.entries.len();
            size::require(done, size::HEAP, "heaps");
            let end = self
                .promising
                .clamp(done + done / 32 + 64, done + done / 5 + 64)
                .min(largest.saturating_add(1));
            engine.store.budget.reserve(end);
            self.learn_takes(engine, rules, end - 1);
            while self.entries.len() < end {
                if let Some(entry) = self.next_entry(engine, rules, end) {
                    self.entries.push(entry);
                }
            }
            // Looking costs a pass over the values, so asking for one more heap at a time must not look each time.
            if end - done >= 64 || end.is_power_of_two() {
                self.look_for_period(rules);
            }
        }
    }

    pub fn look_for_period(&mut self, rules: &HeapRules) {
        let is_checkable = |period: &Period| period.preperiod + 2 * period.period <= self.entries.len();
        self.period = self.period.or_else(|| match rules.reach() {
            Some(reach) => at_any_width!(&self.entries, values => Period::proved_by(values, reach))
                .map_err(|likeliest| {
                    self.promising = likeliest.map_or(usize::MAX, |period| period.values_needed(reach));
                    likeliest.inspect(|&period| self.sparse.notice(period, self.entries.len(), reach.1));
                })
                .ok(),
            None => self
                .all_but
                .period
                .filter(is_checkable)
                .map(|period| period.least(|heap| self.entries.get(heap))),
        });
    }

    fn learn_takes(&mut self, engine: &Engine, rules: &HeapRules, largest: usize) {
        let known = self.takes.1;
        if known.is_some_and(|known| known >= largest) {
            return;
        }
        match rules {
            HeapRules::Predicate(allows) => {
                let new: Vec<_> =
                    (known.unwrap_or(0) + 1..=largest).filter(|&take| allows(engine, take)).collect();
                self.takes.0.extend(new.into_iter().map(|take| (take, 3)));
            }
            HeapRules::Code(_) | HeapRules::Grundy => {
                self.takes.0 = rules.takes(engine, largest, Player::Left)
            }
            _ => {}
        }
        self.takes.1 = Some(largest);
    }

    /// The next entry to push. It may first push others itself, and gives `None` if those reach `end`.
    fn next_entry(&mut self, engine: &Engine, rules: &HeapRules, end: usize) -> Option<usize> {
        let (store, heap) = (&engine.store, self.entries.len());
        Some(match rules {
            HeapRules::AllBut(excluded) => self.all_but.next(&store.budget, excluded, heap),
            HeapRules::Partizan(_) => {
                let option = |(take, _)| self.games[self.entries.get(heap - take)];
                let [left, right] =
                    Player::BOTH.map(|player| rules.takes(engine, heap, player).into_iter().map(option));
                let value = store.game(left, right);
                self.games.insert_full(value).0
            }
            HeapRules::Code(code) if code.kinds() >= 8 || (code.kinds() >= 4 && code.reach().is_none()) => {
                self.by_pair_sums(engine, heap)
            }
            _ => {
                let may_halve = !matches!(rules, HeapRules::Grundy);
                at_any_width!(&mut self.entries, values => self.sparse.extend(&store.budget, values, end, &self.takes.0, may_halve))?
            }
        })
    }

    /// For codes with three-way splits or endless digits, which use each number of counters many times.
    fn by_pair_sums(&mut self, engine: &Engine, heap: usize) -> usize {
        let (entries, budget) = (&self.entries, &engine.store.budget);
        if self.pair_sums.len() == heap {
            let mut sums: Vec<usize> =
                (1..=heap / 2).map(|first| entries.get(first) ^ entries.get(heap - first)).collect();
            sums.sort_unstable();
            sums.dedup();
            self.pair_sums.push(sums);
        }
        let mut is_seen = Vec::new();
        let mut see = |value: usize| {
            if value >= is_seen.len() {
                is_seen.resize(2 * value + 1, false);
            }
            is_seen[value] = true;
        };
        for &(take, digit) in self.takes.0.iter().take_while(|take| take.0 <= heap) {
            let rest = heap - take;
            budget.charge(rest / 8);
            if digit & if rest == 0 { 1 } else { 2 } != 0 {
                see(if rest == 0 { 0 } else { entries.get(rest) });
            }
            if digit & 4 != 0 {
                self.pair_sums[rest].iter().for_each(|&sum| see(sum));
            }
            for least in (1..=rest / 3).take_while(|_| digit & 8 != 0) {
                let value = entries.get(least);
                self.pair_sums[rest - least].iter().for_each(|&sum| see(sum ^ value));
            }
        }
        mex(&(0..is_seen.len()).filter(|&value| is_seen[value]).collect::<Vec<_>>())
    }
}
