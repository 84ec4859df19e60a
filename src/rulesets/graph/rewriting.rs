//! Rewriting rules on graphs, as users see them: a letter for each vertex, and moves by the
//! definition.

use std::sync::{Arc, OnceLock};

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::error::{Error, Result, TrySearch};
use crate::game::Player;
use crate::graph::Graph;
use crate::grid::{Grid, undrawn};
use crate::limits::{Budget, size, with_stack, within};
use crate::number::{pack_bytes, read_bytes};
use crate::rulesets::board::{Change, Rule, spelling_of};
use crate::rulesets::placements::{Compiled, Listing, MOST_PLACEMENTS, Placement, Shared};
use crate::search::{
    Engine, Evident, Handled, Options, Picture, Position, Registry, Rules, RulesHandle, State,
};

const STEPS_TO_COMPILE: u64 = 1 << 22;

struct Definition {
    name: String,
    rules: Vec<Rule>,
    /// For each ASCII character, the letter that it stands for, or 0.
    spelling: [u8; 128],
    shared: Shared,
}

pub struct GraphRuleset {
    definition: Arc<Definition>,
    games: Registry<Arc<Graph>, GraphGame>,
}

impl GraphRuleset {
    pub fn new(name: &str, rules: Vec<Rule>) -> GraphRuleset {
        let definition = Definition {
            name: name.to_owned(),
            spelling: spelling_of(&rules),
            rules,
            shared: Shared::default(),
        };
        GraphRuleset { definition: Arc::new(definition), games: Registry::new(8) }
    }

    pub fn name(&self) -> &str {
        &self.definition.name
    }

    pub fn on(&self, graph: &Arc<Graph>) -> Handled<GraphGame> {
        let (definition, compiled) = (self.definition.clone(), OnceLock::new());
        self.games.get_or(graph.clone(), || {
            RulesHandle::make(|_| GraphGame {
                definition,
                graph: graph.clone(),
                compiled,
                listing: OnceLock::new(),
                neighbours: OnceLock::new(),
            })
        })
    }
}

/// A ruleset on one graph.
pub struct GraphGame {
    definition: Arc<Definition>,
    graph: Arc<Graph>,
    /// `None` if there are too many placements.
    compiled: OnceLock<Option<Compiled>>,
    /// The placements, for the checker of proofs.
    pub(super) listing: OnceLock<Option<Listing>>,
    neighbours: OnceLock<Vec<Vec<usize>>>,
}

/// The paths of distinct vertices along which a pattern can be read.
struct Paths<'a> {
    budget: &'a Budget,
    neighbours: &'a [Vec<usize>],
    pattern: &'a [Change],
    /// What the vertices hold, if that is to be tested.
    letters: Option<&'a [u8]>,
    path: Vec<usize>,
}

impl Paths<'_> {
    /// Goes on to a vertex. False if `visit` stopped it.
    fn step(
        &mut self,
        vertex: usize,
        visit: &mut dyn FnMut(&[usize]) -> Result<bool>,
    ) -> Result<bool> {
        self.budget.charge(1 + self.path.len() / 16)?;
        let wanted = self.pattern[self.path.len()].1;
        let fits =
            |letter: u8| letter != Grid::ABSENT && wanted.is_none_or(|wanted| wanted == letter);
        if self.path.contains(&vertex) || self.letters.is_some_and(|letters| !fits(letters[vertex]))
        {
            return Ok(true);
        }
        self.path.push(vertex);
        let goes_on = match self.path.len() == self.pattern.len() {
            true => visit(&self.path),
            false => {
                with_stack(|| self.neighbours[vertex].iter().all_ok(|&next| self.step(next, visit)))
            }
        };
        self.path.pop();
        goes_on
    }
}

impl GraphGame {
    pub fn state(&self, marks: Option<&str>) -> Result<State> {
        let (count, spelling) = (self.graph.vertices, &self.definition.spelling);
        let Some(marks) = marks else { return Ok(pack_bytes(&vec![b'.'; count]).collect()) };
        let letter =
            |mark: char| spelling.get(mark as usize).copied().filter(|&letter| letter != 0);
        let letters: Option<Vec<u8>> = undrawn(marks).trim().chars().map(letter).collect();
        letters
            .filter(|letters| letters.len() == count)
            .map(|letters| pack_bytes(&letters).collect())
            .ok_or_else(|| {
                let is_own =
                    |&byte: &u8| spelling[usize::from(byte)] == byte && !b".xo#_".contains(&byte);
                let own: String = (1..128)
                    .filter(is_own)
                    .map(|byte| format!("`{}`, ", char::from(byte)))
                    .collect();
                Error::new(format!(
                    "expected one of {own}`.`, `x`, `o` and `#` for each of the {count} vertices"
                ))
            })
    }

    pub(super) fn neighbours(&self) -> &[Vec<usize>] {
        self.neighbours.get_or_init(|| self.graph.neighbours())
    }

    pub(super) fn marks(&self, mut state: &[u64]) -> Vec<u8> {
        read_bytes(&mut state, self.graph.vertices).into_vec()
    }

    /// Visits each placement of a rule, or each whose pattern matches some letters. False if
    /// `visit` stopped it.
    fn each_placement(
        &self,
        budget: &Budget,
        rule: &Rule,
        letters: Option<&[u8]>,
        visit: &mut dyn FnMut(Placement) -> Result<bool>,
    ) -> Result<bool> {
        let (neighbours, mut outcome) = (self.neighbours(), Ok(true));
        rule.each_spelling(budget, 1, self.graph.vertices, |pattern| {
            let mut paths = Paths { budget, neighbours, pattern, letters, path: Vec::new() };
            let visit = &mut |path: &[usize]| {
                let cells =
                    path.iter().zip(pattern).map(|(&vertex, change)| (vertex, change.1, change.2));
                rule.placed(cells, |vertex, all| all.extend(&neighbours[vertex]))
                    .map_or(Ok(true), &mut *visit)
            };
            if let Ok(true) = outcome {
                outcome = (0..neighbours.len()).all_ok(|start| paths.step(start, visit));
            }
        })?;
        outcome
    }

    /// `None` if there are too many.
    pub(super) fn all_placements(&self, budget: &Budget) -> Result<Option<Vec<Placement>>> {
        let mut all = Vec::new();
        let mut list = |rule: &Rule| {
            self.each_placement(budget, rule, None, &mut |placement| {
                all.push(placement);
                Ok(all.len() <= MOST_PLACEMENTS)
            })
        };
        // Paths too long to find may still take long to rule out.
        let are_few = within(STEPS_TO_COMPILE, || self.definition.rules.iter().all_ok(&mut list))?;
        Ok((are_few == Some(true)).then_some(all))
    }

    fn compile(&self, engine: &Engine) -> Result<Option<&Compiled>> {
        // Compiling may be stopped, so it happens outside the cell's initialiser.
        if self.compiled.get().is_none() {
            let compiled = self
                .all_placements(&engine.store.budget)?
                .map(|all| Compiled::new(engine, &self.graph, all));
            let _ = self.compiled.set(compiled.transpose()?);
        }
        Ok(self.compiled.get().and_then(Option::as_ref))
    }
}

impl Rules for GraphGame {
    fn options(
        &self,
        engine: &Engine,
        state: &[u64],
        mover: Player,
        out: &mut Options,
    ) -> Result<()> {
        let (budget, letters) = (&engine.store.budget, self.marks(state));
        let mut moves = IndexSet::<_, RandomState>::default();
        for is_forced in [true, false] {
            let is_hers =
                |rule: &&Rule| rule.is_forced == is_forced && rule.players.contains(&mover);
            for rule in self.definition.rules.iter().filter(is_hers) {
                self.each_placement(budget, rule, Some(&letters), &mut |placement| {
                    if placement.is_legal(&letters) {
                        let mut next = letters.clone();
                        placement.play(&mut next);
                        moves.insert(next);
                    }
                    size::check(moves.len(), size::OPTIONS, "options")?;
                    budget.charge(state.len() / 8).map(|()| true)
                })?;
            }
            if !moves.is_empty() {
                break;
            }
        }
        moves.iter().for_each(|next| out.push(pack_bytes(next)));
        Ok(())
    }

    fn describe(&self, _: &Engine, state: &[u64]) -> Result<String> {
        let (name, graph, marks) = (&self.definition.name, &self.graph, self.marks(state));
        Ok(match marks.iter().all(|&mark| mark == b'.') {
            true => format!("{name}({graph})"),
            false => format!("{name}({graph}, \"{}\")", String::from_utf8_lossy(&marks)),
        })
    }

    fn describe_move(&self, before: &[u64], after: &[u64]) -> Option<String> {
        let changes = self.marks(before).into_iter().zip(self.marks(after)).enumerate();
        let changed = changes.filter(|(_, (old, new))| old != new);
        let changed: Vec<_> = changed
            .map(|(vertex, (_, new))| {
                format!(
                    "{vertex}{}{}",
                    if new.is_ascii_digit() { ":" } else { "" },
                    char::from(new)
                )
            })
            .collect();
        Some(if changed.is_empty() { "pass".to_owned() } else { changed.join(" ") })
    }

    fn compiled(&self, engine: &Engine, state: &[u64]) -> Result<Option<Position>> {
        let position = |compiled: &Compiled| {
            compiled.position(engine, &self.definition.shared, &self.marks(state))
        };
        self.compile(engine)?.map(position).transpose()
    }

    fn evident(&self) -> Option<&dyn Evident> {
        Some(self)
    }

    fn shown_regions(&self, engine: &Engine, state: &[u64]) -> Result<Option<Vec<State>>> {
        let regions = self
            .compile(engine)?
            .map(|compiled| compiled.shown_regions(engine, &self.marks(state)));
        Ok(regions
            .transpose()?
            .map(|regions| regions.iter().map(|own| pack_bytes(own).collect()).collect()))
    }

    fn letters(&self) -> Vec<u8> {
        let is_own = |&byte: &u8| {
            self.definition.spelling[usize::from(byte)] == byte && !b".xo#_".contains(&byte)
        };
        b".xo".iter().copied().chain((1..128).filter(is_own)).chain(*b"#").collect()
    }

    fn pictures(&self, _: &Engine, state: &[u64]) -> Result<Vec<Picture>> {
        Ok(vec![Picture::Graph(self.graph.clone(), self.marks(state))])
    }
}
