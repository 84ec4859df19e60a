//! Who wins, and by which moves: the choice between values, search, theorems and retrograde analysis.

use std::ops::ControlFlow::{Break, Continue};

use super::search::Search;
use super::{Compound, Workbench};
use crate::game::{Outcome, PerPlayer, Player};
use crate::limits::within;
use crate::rules::heap::Heap;
use crate::rules::{Engine, Part, Position, PositionGraph, Races, unless_cyclic};

const FIRST_STEPS: u64 = 30_000;
/// The search gets this many steps for each one spent on the value, and fewer where it may be lost in a cycle.
const SEARCH_SHARE: u64 = 8;
const DOUBTFUL_SEARCH_SHARE: u64 = 2;

#[derive(Clone, Copy)]
pub struct Convention {
    pub is_misere: bool,
    /// If not, every answer comes from a search of the game tree.
    pub uses_theorems: bool,
}

impl Convention {
    pub const NORMAL: Convention = Convention { is_misere: false, uses_theorems: true };
}

/// A move in one term of a sum.
#[derive(Clone)]
pub struct Move {
    pub part: usize,
    pub from: Position,
    pub to: Position,
    pub result: Position,
}

impl Move {
    pub fn all(engine: &Engine, position: &Position, player: Player) -> Vec<Move> {
        Move::among(position, |_, term| term.options(engine, player))
    }

    fn among(position: &Position, mut options: impl FnMut(usize, &Position) -> Vec<Position>) -> Vec<Move> {
        let (terms, mut moves) = (position.terms(), Vec::new());
        for (part, &from) in terms.iter().enumerate() {
            for to in options(part, from).into_iter().collect::<indexmap::IndexSet<_>>() {
                moves.push(Move {
                    part,
                    from: from.clone(),
                    result: Position::replacing(&terms, part, to.clone()),
                    to,
                });
            }
        }
        moves
    }
}

/// Answers questions about one position and its followers.
pub struct Solver<'a> {
    engine: &'a Engine,
    convention: Convention,
    /// The solved graph of the first position that was found to have a cycle.
    races: Option<Races>,
}

impl<'a> Solver<'a> {
    pub fn new(engine: &'a Engine, convention: Convention) -> Solver<'a> {
        Solver { engine, convention, races: None }
    }

    pub fn outcome(&self, position: &Position) -> Outcome {
        let by_search =
            || Outcome(PerPlayer::from_fn(|first| Some(first.swapped_if(!self.wins(position, first)))));
        self.or_with_cycles(position, by_search, |outcome| outcome)
    }

    pub fn winner(&self, position: &Position, first: Player) -> Option<Player> {
        self.or_with_cycles(
            position,
            || Some(first.swapped_if(!self.wins(position, first))),
            |outcome| outcome.winner(first),
        )
    }

    fn or_with_cycles<T>(
        &self,
        position: &Position,
        search: impl FnOnce() -> T,
        read: impl FnOnce(Outcome) -> T,
    ) -> T {
        let engine = self.engine;
        match position {
            _ if self.convention.is_misere => search(),
            Position::Loopy(loopy) => read(loopy.outcome(&engine.store)),
            _ => unless_cyclic(search).unwrap_or_else(|| {
                let by_graph = || PositionGraph::of(engine, position).races(engine).outcome(engine);
                let by_value = || engine.loopy_value(position).outcome(&engine.store);
                let terms = position.terms();
                read(match terms.len() {
                    1 => by_graph(),
                    _ if terms.iter().any(
                        |term| matches!(term, Position::Loopy(loopy) if loopy.as_stopper().is_none()),
                    ) =>
                    {
                        by_value()
                    }
                    _ => dovetail(1, by_value, by_graph),
                })
            }),
        }
    }

    fn wins(&self, position: &Position, first: Player) -> bool {
        let (engine, Convention { is_misere, uses_theorems }) = (self.engine, self.convention);
        if let Position::Value(game) = position
            && !is_misere
        {
            return engine.store.wins_moving_first(*game, first);
        }
        if let Some(answer) = Compound::of(position)
            .filter(|_| uses_theorems)
            .and_then(|compound| compound.wins(engine, first, is_misere))
        {
            return answer;
        }
        let by_value = || engine.store.wins_moving_first(engine.short_value(position), first);
        if is_misere || !uses_theorems {
            return Workbench::lend(engine, |bench| {
                Search::new(engine, bench, self.convention).wins_moving_first(position, first)
            });
        }
        if let Some(answer) = within(FIRST_STEPS, by_value) {
            return answer;
        }
        let mut regions = Vec::new();
        position.each_folded(engine, &mut |region| regions.push(region));
        let component = |region: &Position| match region {
            Position::Part(part) => Some(part.component.clone()),
            _ => None,
        };
        // A search pays only where a region may be too large for its value.
        if regions.iter().filter_map(component).all(|component| component.has_quick_value()) {
            return by_value();
        }
        let share = if regions.iter().all(|region| region.traits(&engine.store).is_finite) {
            SEARCH_SHARE
        } else {
            DOUBTFUL_SEARCH_SHARE
        };
        // The largest region that has a search of its own needs no value, once the others have theirs.
        let size = |index: usize| Some((component(&regions[index])?.search_size()?, index));
        let largest = (0..regions.len()).filter_map(size).max().map(|(_, index)| regions.swap_remove(index));
        let others = Position::sum(regions);
        let by_search = |bench: &mut Workbench| {
            Search::new(engine, bench, self.convention).wins_moving_first(position, first)
        };
        let first_found = Workbench::lend(engine, |bench| {
            dovetail(share, || Continue(engine.short_value(&others)), || Break(by_search(bench)))
        });
        match (first_found, largest) {
            (Break(answer), _) => answer,
            (Continue(others), Some(Position::Part(Part { component, is_negated }))) => {
                let rival = engine.store.negative_if(others, !is_negated);
                component
                    .wins_moving_first(engine, rival, first.swapped_if(is_negated))
                    .unwrap_or_else(by_value)
            }
            (Continue(value), _) => engine.store.wins_moving_first(value, first),
        }
    }

    fn has_cycle(&self, position: &Position) -> bool {
        let mut has_cycle = false;
        position.each_folded(self.engine, &mut |region| {
            has_cycle |= !region.traits(&self.engine.store).is_finite
                && match Compound::of(&region) {
                    Some(compound) => compound.parts.iter().any(|part| self.has_cycle(part)),
                    None => unless_cyclic(|| self.engine.short_value(&region)).is_none(),
                };
        });
        has_cycle
    }

    /// The moves that win. Where play can repeat, they are those that win soonest, and so make progress.
    pub fn winning_moves(&mut self, position: &Position, player: Player) -> Vec<Move> {
        self.each_winning_move(position, player, usize::MAX)
    }

    pub fn winning_move(&mut self, position: &Position, player: Player) -> Option<Move> {
        let by_theorem = Compound::of(position).filter(|_| self.convention.uses_theorems);
        match by_theorem
            .and_then(|compound| compound.winning_move(self.engine, player, self.convention.is_misere))
        {
            Some(found) => {
                found.map(|result| Move { part: 0, from: position.clone(), to: result.clone(), result })
            }
            None => self.each_winning_move(position, player, 1).pop(),
        }
    }

    fn each_winning_move(&mut self, position: &Position, player: Player, most: usize) -> Vec<Move> {
        let engine = self.engine;
        if self.races.is_none() && !self.convention.is_misere && self.has_cycle(position) {
            self.races = Some(PositionGraph::of(engine, position).races(engine));
        }
        if let Some(races) = &self.races {
            let sooner = races
                .result(engine, position, player)
                .filter(|result| result.0 == player)
                .map(|result| (player, result.1 - 1));
            let is_sooner = |found: &Move| {
                sooner.is_some() && races.result(engine, &found.result, player.opponent()) == sooner
            };
            return Move::all(engine, position, player).into_iter().filter(is_sooner).take(most).collect();
        }
        if !self.wins(position, player) {
            return Vec::new();
        }
        let candidates = Move::among(position, |_, term| {
            self.nim_candidates(position, term).unwrap_or_else(|| term.options(engine, player))
        });
        candidates
            .into_iter()
            .filter(|found| !self.wins(&found.result, player.opponent()))
            .take(most)
            .collect()
    }

    /// The few moves in a huge Nim heap that could win an impartial sum.
    fn nim_candidates(&self, position: &Position, term: &Position) -> Option<Vec<Position>> {
        let (store, size) = (&self.engine.store, super::statistics::nim_heap(self.engine, term)?);
        let is_nim = |term: &&Position| super::statistics::nim_heap(self.engine, term).is_some();
        if size.to_count() < 1000
            || !self.convention.uses_theorems
            || (self.convention.is_misere && !position.terms().iter().all(is_nim))
        {
            return None;
        }
        let rest = store.as_nimber(self.engine.short_value(position))?.nim_sum(&size);
        let sizes = [rest.nim_sum(&1_i64.into()), rest].into_iter().filter(|smaller| *smaller < size);
        Some(match term.component().and_then(|component| component.downcast::<Heap>()) {
            Some(heap) => sizes.map(|size| heap.game.heap(size)).collect(),
            None => sizes.map(|size| Position::Value(store.nimber(size))).collect(),
        })
    }

    /// What perfect play does: win if it can, else draw, else hold out. `None` if there is no move.
    pub fn best_move(&mut self, position: &Position, player: Player) -> Option<Move> {
        self.winning_move(position, player).or_else(|| {
            let length = |found: &Move| {
                let result = self
                    .races
                    .as_ref()
                    .map(|races| races.result(self.engine, &found.result, player.opponent()));
                result.map_or(0, |result| result.map_or(u32::MAX, |result| result.1))
            };
            Move::all(self.engine, position, player).into_iter().max_by_key(length)
        })
    }
}

/// Takes turns between two methods, with twice the steps each round, until one finishes.
/// The second gets `share` times the steps of the first.
fn dovetail<T>(share: u64, mut sometimes: impl FnMut() -> T, mut usually: impl FnMut() -> T) -> T {
    let mut steps = FIRST_STEPS;
    loop {
        if let Some(answer) =
            within(steps, &mut sometimes).or_else(|| within(steps.saturating_mul(share), &mut usually))
        {
            return answer;
        }
        steps = steps.saturating_mul(2);
    }
}
