//! Numbers that are read off a game tree: misère values, remoteness, suspense, and coalition
//! outcomes.

use std::fmt;

use super::misere_form::simplest_misere_form;
use super::outcome_rule::OutcomeRule;
use super::workbench::{Analyst, Foreclosed, Genus};
use crate::error::Result;
use crate::game::Player;
use crate::number::{Number, mex};
use crate::search::{MisereForm, Position};

impl Genus {
    fn at(&self, twos: usize) -> &Number {
        let start = self.misere.len() - 2;
        &self.misere[if twos < start { twos } else { start + (twos - start) % 2 }]
    }

    fn of_options(options: &[&Genus]) -> Result<Genus> {
        let grundy =
            mex(&options.iter().map(|option| option.grundy.to_count()).collect::<Vec<_>>()).into();
        let settled = options.iter().map(|option| option.misere.len()).max().unwrap_or(3);
        let mut misere: Vec<usize> = Vec::new();
        while misere.len() <= settled || misere[misere.len() - 1] != misere[misere.len() - 3] {
            let mut seen: Vec<usize> =
                options.iter().map(|option| option.at(misere.len()).to_count()).collect();
            seen.extend(misere.last().into_iter().flat_map(|&last| [last, last ^ 1]));
            misere.push(if seen.is_empty() { 1 } else { mex(&seen) });
        }
        while misere.len() > 2 && misere[misere.len() - 1] == misere[misere.len() - 3] {
            misere.pop();
        }
        Ok(Genus { grundy, misere: misere.into_iter().map(Number::from).collect() })
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}^", self.grundy)?;
        self.misere.iter().try_for_each(|digit| {
            if digit.to_count() < 10 { write!(out, "{digit}") } else { write!(out, "({digit})") }
        })
    }
}

/// How long a game lasts.
#[derive(Clone, Copy)]
pub enum Timing {
    /// The winner hurries and the loser delays.
    Remoteness,
    /// The winner delays and the loser hurries.
    Suspense,
}

impl Analyst<'_> {
    pub fn misere_value(self, position: &Position) -> Result<Position> {
        let engine = self.engine;
        if let Some(size) = position.as_nim_heap(&engine.store) {
            return Ok(MisereForm::nim(engine, size));
        }
        self.on_bench(|bench| {
            let sum = bench.impartial_sum(engine, position, "a misère value")?;
            bench.recursions.misere_values.at(engine, &bench.tree, sum, None, &|options| {
                simplest_misere_form(engine, options.iter().copied())
            })
        })
    }
    /// Whether every follower of the simplest misère form has the Grundy values of a Nim position.
    pub fn is_tame(self, position: &Position) -> Result<bool> {
        let holds = |position: &Position| {
            self.on_bench(|bench| {
                let sum = bench.impartial_sum(self.engine, position, "`is_tame`")?;
                Ok(bench.tameness.of(self.engine, &sum)?.is_some())
            })
        };
        Ok(holds(position)? || holds(&self.misere_value(position)?)?)
    }

    pub fn genus(self, position: &Position) -> Result<Genus> {
        self.on_bench(|bench| {
            let sum = bench.impartial_sum(self.engine, position, "a genus")?;
            let Some(tame) = bench.tameness.of(self.engine, &sum)? else {
                return bench.recursions.genera.at(
                    self.engine,
                    &bench.tree,
                    sum,
                    None,
                    &Genus::of_options,
                );
            };
            let beside_two = tame.grundy.nim_sum(&2_i64.into());
            let fickle = (!tame.is_firm).then(|| tame.grundy.clone());
            Ok(Genus {
                misere: [tame.misere_grundy(), beside_two].into_iter().chain(fickle).collect(),
                grundy: tame.grundy,
            })
        })
    }

    /// With no `first` player, the game must be impartial.
    pub fn timing(
        self,
        position: &Position,
        kind: Timing,
        is_misere: bool,
        first: Option<Player>,
    ) -> Result<usize> {
        let (engine, store) = (self.engine, &self.engine.store);
        let rule = |options: &[&usize]| {
            let all = options.iter().copied();
            let good = all.clone().filter(|&&length| (length % 2 == 1) == is_misere);
            let chosen = match kind {
                Timing::Remoteness => good.min().or(all.max()),
                Timing::Suspense => good.max().or(all.min()),
            };
            Ok(chosen.map_or(0, |length| length + 1))
        };
        // A Nim heap of two or more has options that last 0 and 1 moves, and none that is better.
        if let Some(size) = position.as_nim_heap(store) {
            return Ok(size.to_count().min(if is_misere { 2 } else { 1 }));
        }
        self.on_bench(|bench| {
            let sum = match first {
                Some(_) => bench.tree.sum(engine, position)?,
                None => {
                    bench.impartial_sum(engine, position, "a length of play with no `first:`")?
                }
            };
            let first = first.filter(|_| !position.properties(store).is_impartial);
            bench.recursions.timings[kind as usize][usize::from(is_misere)].at(
                engine,
                &bench.tree,
                sum,
                first,
                &rule,
            )
        })
    }

    /// The Grundy value when moves that hand the opponent the game under the short rule are
    /// illegal.
    pub fn foreclosed_value(self, position: &Position, is_misere: bool) -> Result<Option<Number>> {
        if let Some(size) = position.as_nim_heap(&self.engine.store) {
            return Ok((is_misere && size.is_positive()).then(|| size.plus(-1)));
        }
        let value = |option: &Foreclosed| {
            if let Foreclosed::Value(value) = option { Some(*value) } else { None }
        };
        let rule = |options: &[&Foreclosed]| {
            Ok(match options {
                [] => Foreclosed::Ended,
                _ if !is_misere && options.contains(&&Foreclosed::Ended) => Foreclosed::AboutToEnd,
                _ => Foreclosed::Value(mex(&options
                    .iter()
                    .copied()
                    .filter_map(value)
                    .collect::<Vec<_>>())),
            })
        };
        self.on_bench(|bench| {
            let sum = bench.impartial_sum(self.engine, position, "a foreclosed value")?;
            let found = bench.recursions.foreclosed[usize::from(is_misere)].at(
                self.engine,
                &bench.tree,
                sum,
                None,
                &rule,
            )?;
            Ok(value(&found).map(Number::from))
        })
    }

    /// Three letters, for the lone player, the first ally and the second ally moving first.
    pub fn coalition_outcome(self, position: &Position) -> Result<String> {
        const RULE: OutcomeRule = OutcomeRule::Coalition;
        let rule = |options: &[&u8]| {
            Ok(RULE
                .of_signal(options.iter().fold(0, |signal, &&option| signal | RULE.signal(option))))
        };
        self.on_bench(|bench| {
            let sum = bench.impartial_sum(self.engine, position, "a coalition")?;
            Ok(RULE.name(bench.recursions.coalition.at(
                self.engine,
                &bench.tree,
                sum,
                None,
                &rule,
            )?))
        })
    }
}
