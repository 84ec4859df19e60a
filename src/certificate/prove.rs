//! Finding a proof, breadth first from its claim.
//!
//! Threads choose the premises of a batch of steps, which are then added in a fixed order. So the
//! proof does not depend on how many there are.

use super::parts::{Parts, Sum};
use super::premises::{Chooser, Premise, Term};
use super::steps::{Step, Steps};
use super::text;
use crate::error::{Error, Result};
use crate::game::Player;
use crate::limits::size;
use crate::play::Solver;
use crate::search::{Position, Sharing, unless_cyclic};

/// A step cannot use what another of its batch adds, so a level is dealt out into several.
const BATCHES_IN_A_LEVEL: usize = 16;
const STEPS_IN_A_BATCH: (usize, usize) = (64, 4096);
/// A smaller batch is left to one thread, whose searches the others can then help with.
const SHARING: Sharing = Sharing { fewest: 16, piece: 1 };

/// The lines of a proof from its claim on. It is of who wins when `mover` starts, or with no mover,
/// of a Grundy value.
pub fn prove(solver: Solver, position: &Position, mover: Option<Player>) -> Result<String> {
    let is_impartial = unless_cyclic(solver.analyst.is_impartial(position))? == Some(true);
    let Some(mover) = mover else {
        if !is_impartial {
            return Err(Error::new(
                "only an impartial game in which play must end has a Grundy value to prove",
            )
            .with_help("to prove who wins, say who starts: `prove(p, \"L\")`"));
        }
        return Prover::new(solver, false).prove(position, &|chooser, terms, premises| {
            Ok(format!("grundy {}", chooser.add_value(&terms, premises)?))
        });
    };
    let winner = solver
        .winner(position, mover)?
        .ok_or_else(|| Error::new("this is a draw, and only a win has a proof"))?;
    let (wins, claim) = (winner == mover, format!("winner {} {}", mover.letter(), winner.letter()));
    let by_values: Begin = &|chooser, terms, premises| {
        match wins {
            true => chooser.add_difference(terms, 0, premises)?,
            false => _ = chooser.add_value(&terms, premises)?,
        }
        Ok(claim.clone())
    };
    let by_strategy: Begin = &|chooser, terms, premises| {
        premises.push(chooser.winner(mover, wins, terms));
        Ok(claim.clone())
    };
    let begin = if is_impartial { by_values } else { by_strategy };
    match unless_cyclic(Prover::new(solver, false).prove(position, begin))? {
        Some(text) => Ok(text),
        None => Prover::new(solver, true).prove(position, by_strategy),
    }
}

/// Given the terms of a position, adds the premises of a claim about it, and words that claim.
type Begin<'a> = &'a dyn Fn(&Chooser, Vec<Term>, &mut Vec<Premise>) -> Result<String>;

struct Prover<'a> {
    solver: Solver<'a>,
    wins_soonest: bool,
    parts: Parts<'a>,
    steps: Steps,
    /// For each step, the places of those that it rests on.
    premises: Vec<Vec<usize>>,
}

impl<'a> Prover<'a> {
    fn new(solver: Solver<'a>, wins_soonest: bool) -> Self {
        let (parts, (steps, premises)) = (Parts::new(solver.analyst.engine), Default::default());
        Prover { solver, wins_soonest, parts, steps, premises }
    }

    fn chooser(&self) -> Chooser<'_> {
        let Prover { solver, wins_soonest, ref parts, .. } = *self;
        Chooser { solver, parts, facts: self.steps.all(), wins_soonest }
    }

    fn prove(mut self, position: &Position, begin: Begin) -> Result<String> {
        let (chooser, mut premises) = (self.chooser(), Vec::new());
        let claim = begin(&chooser, chooser.terms(position, &[])?, &mut premises)?;
        let roots = self.add_all(premises)?;
        while self.premises.len() < self.steps.listed.len() {
            self.finish_level()?;
        }
        let claim = format!("claim {claim} {}\n", self.parts.text(position)?);
        text::write(claim, &self.parts, &self.steps, &roots, &self.premises)
    }

    /// Finds the premises of all the steps that have none yet.
    fn finish_level(&mut self) -> Result<()> {
        let level = self.premises.len()..self.steps.listed.len();
        self.premises.resize(level.end, Vec::new());
        let (fewest, most) = STEPS_IN_A_BATCH;
        let batches = level.len().div_ceil((level.len() / BATCHES_IN_A_LEVEL).clamp(fewest, most));
        // Neighbours in a level are the likeliest to have a move in common.
        for first in level.clone().take(batches) {
            let batch: Vec<usize> = (first..level.end).step_by(batches).collect();
            let (chooser, steps) = (self.chooser(), &self.steps.listed);
            let choose = |index: usize| chooser.premises(&steps[batch[index]]);
            let chosen = self.parts.engine.workers.map(batch.len(), SHARING, &choose)?;
            for (place, premises) in batch.into_iter().zip(chosen) {
                self.premises[place] = self.add_all(premises)?;
            }
        }
        Ok(())
    }

    /// Gives their places among the steps.
    fn add_all(&mut self, premises: Vec<Premise>) -> Result<Vec<usize>> {
        self.parts.engine.store.budget.charge(premises.len())?;
        let places = premises.into_iter().map(|premise| self.add(premise)).collect();
        size::check(self.steps.listed.len(), size::PROOF_STEPS, "steps in a proof")?;
        Ok(places)
    }

    fn add(&mut self, premise: Premise) -> usize {
        let mut number = |term| match term {
            Term::Numbered(number) => number,
            Term::New(part) => self.parts.listed.insert_full(part).0,
        };
        self.steps.add(match premise {
            Premise::Listed(place) => return place,
            Premise::Winner { mover, wins, terms } => {
                let mut sum: Sum = terms.into_iter().map(number).collect();
                sum.sort_unstable();
                Step::Winner { mover, wins, sum }
            }
            Premise::Reaches { term, star } => Step::Reaches { part: number(term), star },
            Premise::Value { term, star } => Step::Value { part: number(term), star },
        })
    }
}
