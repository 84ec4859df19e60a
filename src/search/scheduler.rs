//! Choosing among the algorithms, and giving them slices of steps and threads.
//!
//! Every algorithm keeps what it has finished in the tables, so a slice that runs out loses little.

use parking_lot::Mutex;

use super::evaluation::Evaluation;
use super::model::{Component, Engine, Position, RulesHandle};
use super::position::cycle_error;
use super::profile::{Algorithm, Formula};
use super::proof::ProofSearch;
use super::tasks::Worker;
use super::weakening::Weakenings;
use crate::error::{ErrorKind, Result};
use crate::game::{Game, Player};
use crate::limits::{with_stack, within, within_turn};

/// An evaluation gets this many steps before any proof is tried. In a sweep, that is nearly always
/// enough.
const STEPS_BEFORE_PROOFS: u64 = 4000;
/// A question that takes more steps than this is shared between the threads.
const STEPS_ALONE: u64 = 20_000;

/// `None` in place of the error that a cycle gives.
#[inline]
pub fn unless_cyclic<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::Cycle => Ok(None),
        other => other.map(Some),
    }
}

/// Takes turns between two methods, with twice the steps each round, until one finishes. The second
/// gets `share` times the steps of the first. If one meets a limit on size, the other goes on
/// alone.
pub fn dovetail<T>(
    share: u64,
    first: &mut dyn FnMut() -> Result<T>,
    second: &mut dyn FnMut() -> Result<T>,
) -> Result<T> {
    let mut steps = STEPS_ALONE;
    loop {
        match within_turn(steps, &mut *first) {
            Err(error) if error.kind() == ErrorKind::TooLarge => return second(),
            result => {
                if let Some(answer) = result? {
                    return Ok(answer);
                }
            }
        }
        match within_turn(steps.saturating_mul(share), &mut *second) {
            Err(error) if error.kind() == ErrorKind::TooLarge => return first(),
            result => {
                if let Some(answer) = result? {
                    return Ok(answer);
                }
            }
        }
        steps = steps.saturating_mul(2);
    }
}

/// Finds the values of many positions in turn, with one set of buffers.
pub struct Valuer<'a> {
    engine: &'a Engine,
    algorithm: Algorithm,
    evaluation: Evaluation<'a>,
}

impl<'a> Valuer<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        Valuer {
            engine,
            algorithm: engine.algorithm(),
            evaluation: Evaluation::new(engine, Worker::ALONE),
        }
    }

    /// Fails with [`ErrorKind::Cycle`] if play can go on for ever.
    pub fn short_value(&mut self, position: &Position) -> Result<Game> {
        let (engine, store) = (self.engine, &self.engine.store);
        match position {
            Position::Value(game) => Ok(*game),
            Position::Loopy(_) => Err(cycle_error(engine, None)),
            Position::Form(form) => self.short_value(&form.playable(engine)?),
            Position::Component(component) => {
                store.negative_if(self.unsigned_value(component)?, component.is_negated)
            }
            Position::Sum(_) => {
                let mut regions = position.uncancelled_regions(engine)?.into_iter();
                regions.try_fold(Game::ZERO, |total, region| {
                    store.add(total, self.short_value(&region)?)
                })
            }
        }
    }

    fn unsigned_value(&mut self, component: &Component) -> Result<Game> {
        let (engine, handle, state) = (self.engine, component.handle(), component.state());
        engine.store.budget.poll()?;
        if let Some(compiled) = handle.rules().compiled(engine, state)? {
            return self.short_value(&compiled);
        }
        if handle.profile().formula != Formula::Never
            && self.algorithm == Algorithm::Automatic
            && let Some(value) = with_stack(|| handle.rules().formula(engine, state))?
        {
            return Ok(value);
        }
        with_stack(|| self.state_value(handle, state))
    }

    #[inline]
    pub fn state_value(&mut self, rules: &RulesHandle, state: &[u64]) -> Result<Game> {
        let (engine, profile) = (self.engine, rules.profile());
        let uses_proofs = match self.algorithm {
            Algorithm::Automatic => profile.properties.is_loopfree && !profile.is_best_evaluated,
            algorithm if algorithm.only_searches() && profile.properties.is_loopfree => {
                return engine
                    .shared_out(&|worker| ProofSearch::new(engine, worker).value(rules, state));
            }
            _ => false,
        };
        let evaluation = self.evaluation.start(rules, state)?;
        if let Some(value) =
            within(if uses_proofs { STEPS_BEFORE_PROOFS } else { STEPS_ALONE }, || {
                evaluation.resume()
            })?
        {
            return Ok(value);
        }
        if self.algorithm == Algorithm::Automatic && rules.rules().is_mirrored(engine, state)? {
            return Ok(Game::ZERO);
        }
        if uses_proofs {
            return engine.by_turns(rules, state, &|search| search.value(rules, state), &Ok);
        }
        let shared = engine
            .workers
            .race(&|worker| Evaluation::new(engine, worker).start(rules, state)?.resume())?;
        shared.map_or_else(|| evaluation.resume(), Ok)
    }
}

impl Engine {
    /// Fails with [`ErrorKind::Cycle`] if play can go on for ever.
    pub fn short_value(&self, position: &Position) -> Result<Game> {
        if let Position::Value(game) = position {
            Ok(*game)
        } else {
            Valuer::new(self).short_value(position)
        }
    }

    /// Whether `mover`, moving first, wins a region less `threshold`. It may or may not notice a
    /// cycle.
    pub fn beats(&self, region: &Position, threshold: Game, mover: Player) -> Result<bool> {
        let store = &self.store;
        let component = match region {
            Position::Form(form) => return self.beats(&form.playable(self)?, threshold, mover),
            Position::Component(component) => component,
            _ => return store.beats(self.short_value(region)?, threshold, mover),
        };
        let (rules, state) = (component.handle(), component.state());
        let (threshold, mover) = (
            store.negative_if(threshold, component.is_negated)?,
            mover.swapped_if(component.is_negated),
        );
        let weakenings = Mutex::new(Weakenings::of(rules, state)?);
        let by_weakening = |steps| weakenings.lock().settle(self, steps, threshold, mover);
        if self.algorithm().only_searches() {
            let settled = if self.algorithm() == Algorithm::AlphaBeta {
                by_weakening(STEPS_ALONE)?
            } else {
                None
            };
            return settled.map_or_else(|| self.search(rules, state, threshold, mover), Ok);
        }
        let prove = |search: &mut ProofSearch| {
            let settled =
                if search.worker.index == 0 { by_weakening(search.last_allowance)? } else { None };
            settled.map_or_else(|| search.beats(rules, state, threshold, mover), Ok)
        };
        self.by_turns(rules, state, &prove, &|value| store.beats(value, threshold, mover))
    }

    /// As [`Engine::beats`], by proof search alone.
    pub fn search(
        &self,
        rules: &RulesHandle,
        state: &[u64],
        threshold: Game,
        mover: Player,
    ) -> Result<bool> {
        self.shared_out(&|worker| {
            ProofSearch::new(self, worker).beats(rules, state, threshold, mover)
        })
    }

    /// Does `work` alone if it is short, and otherwise on all threads.
    pub fn shared_out<T: Send>(&self, work: &(dyn Fn(Worker) -> Result<T> + Sync)) -> Result<T> {
        let alone = || with_stack(|| work(Worker::ALONE));
        match within(STEPS_ALONE, alone)? {
            Some(answer) => Ok(answer),
            None => self.workers.race(work)?.map_or_else(alone, Ok),
        }
    }

    /// The answer from `prove`, or from the position's value, whichever comes first.
    ///
    /// Where play ends, the evaluation gets only half the steps that the proofs spend on arithmetic
    /// and on regions that they have often seen, which is where they can be the slower. That
    /// also bounds what their lossy tables cost.
    #[inline(never)]
    fn by_turns<T: Send>(
        &self,
        rules: &RulesHandle,
        state: &[u64],
        prove: &(dyn Fn(&mut ProofSearch) -> Result<T> + Sync),
        from_value: &(dyn Fn(Game) -> Result<T> + Sync),
    ) -> Result<T> {
        self.shared_out(&|worker| {
            let (mut search, mut evaluation) =
                (ProofSearch::new(self, worker), Evaluation::new(self, worker));
            evaluation.start(rules, state)?;
            // The threads share a slice, or they would spend longer on the short ones than one does.
            let mut steps = (STEPS_BEFORE_PROOFS / worker.count).max(2);
            loop {
                steps = if search.uses_alpha_beta() {
                    steps.saturating_mul(4)
                } else {
                    steps.saturating_add(steps / 2)
                };
                (search.last_allowance, search.allowance) = (search.allowance, steps);
                if let Some(answer) = within(steps, || prove(&mut search))? {
                    return Ok(answer);
                }
                let fresh = if search.uses_alpha_beta() {
                    steps - steps / 64
                } else if rules.profile().properties.is_loopfree {
                    search.take_fresh_steps()
                } else {
                    0
                };
                // The evaluation needs every follower, so it begins with those that a slow proof
                // needs too. A brisk one is left alone, as new values change the questions it asks.
                let is_slow = fresh < steps / 2;
                let evaluate = || {
                    for (rules, state) in search.take_unfinished().filter(|_| is_slow) {
                        Evaluation::new(self, worker).start(&rules, &state)?.resume()?;
                    }
                    evaluation.resume()
                };
                if let Some(value) = within(steps.saturating_sub(fresh) / 2, evaluate)? {
                    return from_value(value);
                }
            }
        })
    }
}
