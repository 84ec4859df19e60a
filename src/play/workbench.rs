//! What has been worked out about forms, kept from one question to the next.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use parking_lot::Mutex;

use super::misere_parts::Algebra;
use super::partizan_misere::MisereUniverse;
use super::recursion::Recursion;
use super::saved_sums::Families;
use super::tame::Tameness;
use super::tree::{Sum, Term, Tree};
use super::whole_sum::{Convention, WholeSum};
use crate::error::{Error, ErrorKind, Result, TrySearch};
use crate::game::PerPlayer;
use crate::limits::{size, with_stack};
use crate::number::Number;
use crate::search::{Engine, Handled, Position, Properties, RulesHandle, Universe};

/// A workbench with more entries than this is thrown away after use.
const LARGEST_KEPT: usize = 2_000_000;
/// What the rules and the empty tables of a whole sum count for.
const ENTRIES_FOR_RULES: usize = 1000;

/// The Grundy value, and the misère Grundy values beside 0, 1, 2, … heaps of two. The last two
/// repeat.
#[derive(Clone)]
pub struct Genus {
    pub grundy: Number,
    pub misere: Vec<Number>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Foreclosed {
    Ended,
    AboutToEnd,
    Value(usize),
}

#[derive(Default)]
pub struct Recursions {
    pub genera: Recursion<Genus>,
    /// By kind, and then by convention.
    pub timings: [[Recursion<usize>; 2]; 2],
    pub foreclosed: [Recursion<Foreclosed>; 2],
    pub coalition: Recursion<u8>,
    pub misere_values: Recursion<Position>,
}

pub struct Workbench {
    pub tree: Arc<Tree>,
    pub tameness: Arc<Tameness>,
    pub recursions: Recursions,
    pub algebra: Algebra,
    universes: [MisereUniverse; 3],
    impartial: HashMap<usize, bool>,
    whole_sums: HashMap<(Convention, Properties, Option<Families>), Handled<WholeSum>>,
}

impl Workbench {
    pub fn new(engine: &Engine) -> Workbench {
        let tree = Arc::new(Tree::new(engine));
        let (recursions, impartial, whole_sums) = Default::default();
        Workbench {
            tameness: Arc::new(Tameness::new(tree.clone())),
            tree,
            recursions,
            algebra: Algebra::default(),
            universes: Universe::EACH.map(MisereUniverse::new),
            impartial,
            whole_sums,
        }
    }

    fn size(&self) -> usize {
        let Recursions { genera, timings, foreclosed, coalition, misere_values } = &self.recursions;
        let timings: usize = timings.iter().flatten().map(Recursion::size).sum();
        let foreclosed: usize = foreclosed.iter().map(Recursion::size).sum();
        self.tree.size()
            + ENTRIES_FOR_RULES * self.whole_sums.len()
            + timings
            + foreclosed
            + genera.size()
            + coalition.size()
            + misere_values.size()
            + self.algebra.size()
            + self.universes.iter().map(MisereUniverse::size).sum::<usize>()
    }

    /// The rules under which a sum and its followers are searched whole.
    pub fn whole_sum(
        &mut self,
        engine: &Engine,
        convention: Convention,
        sum: &[Term],
    ) -> &Handled<WholeSum> {
        let properties = sum
            .iter()
            .fold(Properties::IMPARTIAL, |all, &term| all.and(self.tree.node(term).properties));
        let families = engine.keeps_archive().then(|| Families::of(engine, &self.tree, sum));
        self.whole_sums.entry((convention, properties, families.clone())).or_insert_with(|| {
            RulesHandle::make(|_| WholeSum {
                tree: self.tree.clone(),
                tameness: self.tameness.clone(),
                convention,
                properties,
                families,
            })
        })
    }

    /// Whether the players have the same options in every follower.
    pub fn is_impartial(&mut self, engine: &Engine, sum: &[Term]) -> Result<bool> {
        let line = &mut HashSet::new();
        sum.iter().all_ok(|&term| self.is_impartial_along(engine, term, line))
    }

    fn is_impartial_along(
        &mut self,
        engine: &Engine,
        term: Term,
        line: &mut HashSet<usize>,
    ) -> Result<bool> {
        if self.tree.node(term).properties.is_impartial {
            return Ok(true);
        }
        if let Some(&answer) = self.impartial.get(&term.region()) {
            return Ok(answer);
        }
        if !line.insert(term.region()) {
            return Err(self.tree.cycle_error(engine, &[term]));
        }
        size::check(line.len(), size::PLAY_DEPTH, "moves deep in one line of play")?;
        let options =
            PerPlayer::try_from_fn(|player| self.tree.term_options(engine, term, player))?;
        // If the options are impartial, their signs do not matter.
        let unsigned = |sums: &[Sum]| -> HashSet<Vec<usize>> {
            sums.iter().map(|sum| sum.iter().map(|term| term.region()).collect()).collect()
        };
        let [left, right] = &options.0;
        let answer = (left == right || unsigned(left) == unsigned(right))
            && with_stack(|| {
                left.iter().flatten().all_ok(|&term| self.is_impartial_along(engine, term, line))
            })?;
        line.remove(&term.region());
        self.impartial.insert(term.region(), answer);
        Ok(answer)
    }

    /// The position as a sum, or an error that says what `question` needs.
    pub fn impartial_sum(
        &mut self,
        engine: &Engine,
        position: &Position,
        question: &str,
    ) -> Result<Sum> {
        let sum = self.tree.sum(engine, position)?;
        if self.is_impartial(engine, &sum)? {
            return Ok(sum);
        }
        Err(Error::new(format!(
            "{question} needs an impartial game, and here the players have different moves"
        ))
        .with_help(
            "try a game such as `kayles(7)`; `outcome(p)` and `misere_outcome(p)` take any game",
        ))
    }
}

/// One for each thread that has asked.
#[derive(Default)]
pub struct Workbenches(Mutex<Vec<Workbench>>);

impl Workbenches {
    pub fn clear(&self) {
        self.0.lock().clear();
    }
}

/// An engine, with the workbenches for questions about form.
#[derive(Clone, Copy)]
pub struct Analyst<'a> {
    pub engine: &'a Engine,
    pub benches: &'a Workbenches,
}

impl Analyst<'_> {
    pub fn is_impartial(self, position: &Position) -> Result<bool> {
        self.on_bench(|bench| {
            bench.is_impartial(self.engine, &bench.tree.sum(self.engine, position)?)
        })
    }

    /// For questions about the simplest forms of impartial games in misère play.
    pub fn in_algebra<T>(self, work: impl FnOnce(&mut Algebra) -> Result<T>) -> Result<T> {
        self.on_bench(|bench| work(&mut bench.algebra))
    }

    pub fn in_universe<T>(
        self,
        universe: Universe,
        work: impl FnOnce(&mut MisereUniverse) -> Result<T>,
    ) -> Result<T> {
        self.on_bench(|bench| work(&mut bench.universes[universe as usize]))
    }

    pub(super) fn on_bench<T>(self, work: impl FnOnce(&mut Workbench) -> Result<T>) -> Result<T> {
        let kept = self.benches.0.lock().pop();
        let mut bench = kept.unwrap_or_else(|| Workbench::new(self.engine));
        let result = work(&mut bench);
        match result.as_ref().map_err(Error::kind) {
            Err(ErrorKind::MemoryLimit) => drop(bench),
            _ if bench.size() <= LARGEST_KEPT => self.benches.0.lock().push(bench),
            // Freeing millions of entries takes longer than a limit may be late.
            Err(_) => drop(std::thread::Builder::new().spawn(move || drop(bench))),
            Ok(_) => {
                bench.whole_sums.values().for_each(|rules| self.engine.retire(&rules.handle));
                self.engine.workers.discard(bench);
            }
        }
        result
    }
}
