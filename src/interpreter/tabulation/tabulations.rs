//! The plans and tables of one version of a ruleset, and the questions that they answer.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hashbrown::HashMap;
use parking_lot::{Mutex, MutexGuard};

use super::entries::{Meaning, bit, game};
use super::holding::Holding;
use super::owner::Owner;
use super::pass::{Buffers, Pass, Stop};
use super::plan::Plan;
use super::planner;
use super::saved::{self, Restored};
use super::table::{KNOWN, Table};
use super::team;
use super::walk::Walk;
use crate::error::{ErrorKind, Result};
use crate::game::{Game, Player};
use crate::interpreter::formulas::Sort;
use crate::interpreter::model::Value;
use crate::interpreter::values::spell;
use crate::limits::{Budget, Evict, within};
use crate::search::{EntryVisitor, Options, Sheet, State};

/// After this many questions that no plan could answer, none is tried.
const MOST_FAILURES: usize = 16;

/// After this many steps the tables are let go for a moment, in case a checkpoint waits for them.
const STEPS_WITH_THE_LOCK: u64 = 1 << 28;
/// So many heaps are asked for at a time.
const HEAPS_IN_A_WALK: usize = 1 << 18;

#[derive(Default)]
pub struct Tabulations {
    kept: Mutex<Kept>,
    failures: AtomicUsize,
    /// The entries and the bytes of the tables.
    usage: [AtomicUsize; 2],
}

#[derive(Default)]
struct Kept {
    /// By the sorts of the coordinates, and the values of the other parameters.
    by_parameters: HashMap<State, Tabulation>,
    restored: Restored,
    buffers: Buffers,
    walk: Walk,
}

struct Tabulation {
    plan: Plan,
    coordinates: usize,
    /// How values are held: as nimbers, until one is not.
    of_values: Meaning,
    tables: HashMap<Meaning, Table>,
}

/// Asks a walk for some entries, given the coordinates of the position in question.
type Ask<'a> = dyn FnMut(&mut Walk, &mut Pass, &[i64]) -> Option<()> + 'a;

impl Tabulations {
    pub fn new(budget: &Budget) -> Arc<Tabulations> {
        let tabulations = Arc::new(Tabulations::default());
        budget.register(Arc::downgrade(&tabulations) as _);
        tabulations
    }

    pub fn value(&self, owner: &Owner, state: &[u64]) -> Result<Option<Game>> {
        let store = owner.cx.store();
        Ok(self.entry(owner, state, None)?.map(|(meaning, entry)| match meaning {
            Meaning::Nimber => store.nimber(entry as usize),
            _ => game(entry),
        }))
    }

    pub fn wins(
        &self,
        owner: &Owner,
        state: &[u64],
        mover: Player,
        is_misere: bool,
    ) -> Result<Option<bool>> {
        let entry = self.entry(owner, state, Some(Meaning::Winners { is_misere }))?;
        Ok(entry.map(|(_, entry)| entry & bit(mover) != 0))
    }

    pub fn heaps(&self, owner: &Owner, largest: usize) -> Result<Option<Vec<u32>>> {
        let mut values = Vec::new();
        let meaning = self.tabulate(owner, &[0.into()], None, &mut |walk, pass, _| {
            values.clear();
            let count = if pass.tally.meaning == Meaning::Nimber { largest + 1 } else { 0 };
            for first in (0..count).step_by(HEAPS_IN_A_WALK) {
                let heaps = first as i64..count.min(first + HEAPS_IN_A_WALK) as i64;
                team::fill(walk, pass, &Vec::from_iter(heaps.clone().rev()))?;
                values.extend(heaps.map(|heap| pass.table.get(&[heap]) & !KNOWN));
            }
            Some(())
        })?;
        Ok((meaning == Some(Meaning::Nimber)).then_some(values))
    }

    pub fn each_entry(&self, visit: &mut EntryVisitor) {
        let kept = self.kept.lock();
        for (parameters, Tabulation { coordinates, tables, .. }) in &kept.by_parameters {
            for (&meaning, table) in tables {
                saved::each_entry((parameters, meaning), (*coordinates, table), visit);
            }
        }
        for ((parameters, meaning), (coordinates, table)) in &kept.restored {
            saved::each_entry((parameters, *meaning), (*coordinates, table), visit);
        }
    }

    pub fn restore(&self, budget: &Budget, sheet: &Sheet) {
        let Kept { restored, buffers, .. } = &mut *self.kept.lock();
        // What is left out will be found again.
        let _ = saved::restore(budget, sheet, restored, &mut buffers.mex);
    }

    fn entry(
        &self,
        owner: &Owner,
        state: &[u64],
        meaning: Option<Meaning>,
    ) -> Result<Option<(Meaning, u32)>> {
        if self.failures.load(Relaxed) >= MOST_FAILURES {
            return Ok(None);
        }
        let (arguments, mut entry): (Vec<Value>, _) = (owner.version.arguments(state).collect(), 0);
        let meaning = self.tabulate(owner, &arguments, meaning, &mut |walk, pass, root| {
            team::fill(walk, pass, root).map(|()| entry = pass.table.get(root) & !KNOWN)
        })?;
        Ok(meaning.map(|meaning| (meaning, entry)))
    }

    /// Runs `ask` on the table of some meaning, or else of values, and says which it had.
    fn tabulate(
        &self,
        owner: &Owner,
        arguments: &[Value],
        meaning: Option<Meaning>,
        ask: &mut Ask,
    ) -> Result<Option<Meaning>> {
        let holding = Holding::begin();
        let kept =
            if holding.held_one_before { self.kept.try_lock() } else { Some(self.kept.lock()) };
        let Some(mut kept) = kept else { return Ok(None) };
        // Inside a slice no work goes to the workers, which may be waiting for this lock.
        let mut steps = STEPS_WITH_THE_LOCK;
        loop {
            if let Some(answer) =
                within(steps, || self.with_lock(&mut kept, owner, arguments, meaning, ask))?
            {
                return Ok(answer);
            }
            MutexGuard::bump(&mut kept);
            steps = steps.saturating_add(steps / 8);
        }
    }

    fn with_lock(
        &self,
        Kept { by_parameters, restored, buffers, walk }: &mut Kept,
        owner: &Owner,
        arguments: &[Value],
        wanted: Option<Meaning>,
        ask: &mut Ask,
    ) -> Result<Option<Meaning>> {
        let (mut key, mut root) = (State::new(), Vec::new());
        for argument in arguments {
            let (kind, coordinate) = Sort::of(argument).unzip();
            let kind = kind.map_or_else(|| argument.clone(), |sort| sort.value(0));
            spell(owner.cx, &owner.version.arguments, &kind, &mut key)?;
            root.extend(coordinate);
        }
        if !by_parameters.contains_key(&key) {
            let plan = planner::plan(owner.cx, &owner.version.declared, arguments);
            // A planner takes a limit for something that it cannot plan.
            owner.cx.store().budget.check()?;
            let Some(plan) = plan else { return Ok(self.fail()) };
            let of_values = if plan.is_impartial { Meaning::Nimber } else { Meaning::Value };
            by_parameters.insert(
                key.clone(),
                Tabulation { plan, coordinates: root.len(), of_values, tables: HashMap::new() },
            );
        }
        let Some(Tabulation { plan, of_values, tables, .. }) = by_parameters.get_mut(&key) else {
            return Ok(None);
        };
        // In normal play a Grundy value costs no more than a winner, and says more.
        let is_pointless =
            *of_values == Meaning::Nimber && wanted == Some(Meaning::Winners { is_misere: false });
        if wanted.is_some() && (is_pointless || !plan.has_no_sums) {
            return Ok(None);
        }
        loop {
            let meaning = wanted.unwrap_or(*of_values);
            let table = tables.entry(meaning).or_default();
            let before = [table.count, table.bytes()];
            if !restored.is_empty()
                && let Some((_, saved)) =
                    restored.remove(&(key.clone(), meaning)).filter(|saved| saved.0 == root.len())
            {
                *table = saved;
            }
            let stopped = run(owner, plan, (meaning, table), (buffers, walk), &root, ask);
            if matches!(stopped, Some((Stop::NoNimber | Stop::Unfit, _))) {
                *table = Table::default();
            }
            for (total, (before, after)) in
                self.usage.iter().zip(before.into_iter().zip([table.count, table.bytes()]))
            {
                total.fetch_add(after.wrapping_sub(before), Relaxed);
            }
            match stopped {
                None => return Ok(Some(meaning)),
                Some((Stop::NoNimber, _)) => *of_values = Meaning::Value,
                Some((Stop::Failed(error), _))
                    if error.kind().is_halt() || error.kind() == ErrorKind::Cycle =>
                {
                    return Err(error);
                }
                // The search may not need the position that failed.
                Some(_) if wanted.is_some() => return Ok(None),
                Some((stop, suspects)) => {
                    list_options(owner, plan, &suspects)?;
                    return if let Stop::Failed(error) = stop {
                        Err(error)
                    } else {
                        Ok(self.fail())
                    };
                }
            }
        }
    }

    fn fail(&self) -> Option<Meaning> {
        self.failures.fetch_add(1, Relaxed);
        None
    }
}

/// `None` if all went well, and otherwise why not, and near which positions.
fn run(
    owner: &Owner,
    plan: &Plan,
    (meaning, table): (Meaning, &mut Table),
    (buffers, walk): (&mut Buffers, &mut Walk),
    root: &[i64],
    ask: &mut Ask,
) -> Option<(Stop, Vec<Vec<i64>>)> {
    let mut pass = Pass::new(owner, plan, (meaning, table), buffers, root.len());
    let suspects = ask(walk, &mut pass, root).is_none().then(|| walk.abandon(&mut pass));
    let Pass { scratch, stop, .. } = pass;
    buffers.scratch = scratch;
    suspects.map(|suspects| (stop, suspects))
}

/// Has the bytecode list some positions' options. If a plan failed there through a fault in the
/// rules, this gives the error with its place in the source.
fn list_options(owner: &Owner, plan: &Plan, positions: &[Vec<i64>]) -> Result<()> {
    for coordinates in positions {
        let position = owner.position(plan, coordinates)?;
        let Some(component) = position.component() else { continue };
        for player in Player::BOTH {
            component.rules().options(
                owner.cx.engine,
                component.state(),
                player,
                &mut Options::new(true),
            )?;
        }
    }
    Ok(())
}

/// A table that is in use stays. It gives way by itself if it cannot grow.
impl Evict for Tabulations {
    fn evict(&self, _: usize) {
        if let Some(mut kept) = self.kept.try_lock() {
            *kept = Kept::default();
            self.usage.iter().for_each(|total| total.store(0, Relaxed));
        }
    }

    fn usage(&self) -> (usize, usize) {
        (self.usage[0].load(Relaxed), self.usage[1].load(Relaxed))
    }

    fn holds_positions(&self) -> bool {
        true
    }
}
