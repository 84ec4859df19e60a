//! Who wins: the choice between values, search, theorems and retrograde analysis.

use std::ops::ControlFlow::{Break, Continue};

use super::statistics::Timing;
use super::tree::Sum;
use super::whole_sum::{Convention, state_of};
use super::workbench::{Analyst, Workbench};
use crate::error::{Error, Result, TrySearch};
use crate::game::{Compact, Game, Outcome, PerPlayer, Player};
use crate::limits::{with_stack, within};
use crate::loopy::{Link, Loopy};
use crate::number::Number;
use crate::search::{
    Algorithm, Compound, CompoundKind, Engine, Formula, Position, PositionGraph, dovetail,
    unless_cyclic,
};

/// Values get this many steps before any search is tried.
pub const STEPS_FOR_VALUES: u64 = 30_000;
/// A search of the whole sum gets this many steps for each one spent on values, and fewer where it
/// may be lost in a cycle.
const SEARCH_SHARE: u64 = 8;
const DOUBTFUL_SEARCH_SHARE: u64 = 2;
/// A larger star is kept out of sums, which would have to list its options.
const LARGE_STAR: usize = 32;

/// A sum as its regions, and apart from them the nim-sum of its large stars.
pub struct Parted {
    pub regions: Vec<Position>,
    pub star: Number,
}

fn has_formula(region: &Position) -> bool {
    match region {
        Position::Component(component) => component.handle().profile().formula == Formula::Always,
        _ => matches!(region, Position::Value(_)),
    }
}

impl Parted {
    pub fn of(engine: &Engine, position: &Position) -> Result<Parted> {
        let (store, mut parted) =
            (&engine.store, Parted { regions: Vec::new(), star: Number::ZERO });
        for region in position.uncancelled_regions(engine)? {
            let may_be_star = has_formula(&region)
                && (region.is_value() || region.properties(store).is_impartial);
            let value = (may_be_star && engine.algorithm() == Algorithm::Automatic)
                .then(|| engine.short_value(&region))
                .transpose()?;
            match value
                .and_then(|value| store.as_compact(value))
                .filter(|parts| parts.star.to_count() > LARGE_STAR)
            {
                Some(parts) => {
                    parted.star = parted.star.nim_sum(&parts.star);
                    parted.regions.push(Position::Value(
                        store.compact(Compact { star: Number::ZERO, ..parts.clone() }),
                    ));
                }
                None => parted.regions.push(region),
            }
        }
        parted.regions.retain(|region| *region != Position::Value(Game::ZERO));
        Ok(parted)
    }

    pub fn rest(&self) -> Result<Position> {
        Position::sum(self.regions.iter().cloned())
    }

    /// A small star that stands in for the large one, if there is a bound on the birthday of the
    /// rest. No follower of a game born by day n has a star past n + 1, and all stars that are
    /// remote for a game give the same winners.
    fn near_star(&self, engine: &Engine) -> Result<Option<Game>> {
        let mut remote = Number::from(2_i64);
        for region in self.regions.iter().filter(|_| !self.star.is_zero()) {
            let birthday = match region {
                _ if has_formula(region) => {
                    Some(engine.store.birthday(engine.short_value(region)?)?)
                }
                Position::Component(component) => {
                    component.rules().longest_play(component.state()).map(Number::from)
                }
                _ => None,
            };
            let Some(birthday) = birthday else { return Ok(None) };
            remote = &remote + &birthday;
        }
        Ok(Some(engine.store.nimber(remote.min(self.star.clone()))))
    }
}

/// Answers who wins under one convention.
#[derive(Clone, Copy)]
pub struct Solver<'a> {
    pub analyst: Analyst<'a>,
    pub convention: Convention,
}

impl Solver<'_> {
    pub fn outcome(self, position: &Position) -> Result<Outcome> {
        let by_search = || {
            PerPlayer::try_from_fn(|first| Ok(Some(first.swapped_if(!self.wins(position, first)?))))
                .map(Outcome)
        };
        self.if_short(by_search)?.map_or_else(|| self.loopy_outcome(position), Ok)
    }

    pub fn winner(self, position: &Position, first: Player) -> Result<Option<Player>> {
        match self.if_short(|| self.wins(position, first))? {
            Some(wins) => Ok(Some(first.swapped_if(!wins))),
            None => Ok(self.loopy_outcome(position)?.winner(first)),
        }
    }

    /// `None` if the answer must come from retrograde analysis.
    fn if_short<T>(self, search: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        match self.analyst.engine.algorithm() {
            _ if self.convention.is_misere => search().map(Some),
            Algorithm::Retrograde => Ok(None),
            _ => unless_cyclic(search()),
        }
    }

    fn loopy_outcome(self, position: &Position) -> Result<Outcome> {
        let (engine, store) = (self.analyst.engine, &self.analyst.engine.store);
        let parted = Parted::of(engine, position)?;
        let by_graph = &mut || {
            Ok(PositionGraph::of(engine, position)?.retrograde(engine)?.into_outcome(engine))
        };
        let by_value = &mut || {
            let (loopy, short) = engine.loopy_and_short_values(&parted.rest()?)?;
            if parted.star.is_zero() {
                return loopy.outcome_beside(short, store);
            }
            let loopy = loopy.add(&short.into(), store)?;
            loopy.outcome_beside(
                store.nimber(parted.star.clone().min(remote_star(engine, &loopy)?.into())),
                store,
            )
        };
        let has_no_options = |term: &Position| match term {
            Position::Loopy(loopy) => loopy.as_stopper().is_none(),
            _ => false,
        };
        match position.terms()[..] {
            [Position::Loopy(_)] => by_value(),
            ref terms if !parted.star.is_zero() || terms.iter().copied().any(has_no_options) => {
                by_value()
            }
            [_] => by_graph(),
            _ if engine.algorithm() == Algorithm::Retrograde => by_graph(),
            _ => dovetail(1, by_value, by_graph),
        }
    }

    /// Whether `first` wins when she starts. It may fail at a cycle.
    pub(super) fn wins(self, position: &Position, first: Player) -> Result<bool> {
        let (engine, Convention { is_misere, uses_theorems }) =
            (self.analyst.engine, self.convention);
        if position.is_value() && !is_misere {
            return engine.store.beats(engine.short_value(position)?, Game::ZERO, first);
        }
        if let Some(compound) = position.as_compound().filter(|_| uses_theorems)
            && let Some(answer) = with_stack(|| self.compound_wins(compound, first))?
        {
            return Ok(answer);
        }
        let search = &mut || match self.convention {
            Convention::NORMAL => self.wins_in_normal_play(position, first),
            _ => self.analyst.on_bench(|bench| self.search_whole(bench, position, first)),
        };
        match position {
            Position::Component(only)
                if only.handle().profile().is_tabulated
                    && engine.algorithm() == Algorithm::Automatic =>
            {
                let mover = first.swapped_if(only.is_negated);

                let by_table = &mut || {
                    let wins =
                        only.rules().tabulated_winner(engine, only.state(), mover, is_misere);
                    // At this kind of error the search goes on alone.
                    unless_cyclic(wins)?.flatten().ok_or_else(|| Error::too_large("no table"))
                };
                with_stack(|| dovetail(1, by_table, search))
            }
            _ => with_stack(search),
        }
    }

    fn search_whole(
        self,
        bench: &mut Workbench,
        position: &Position,
        first: Player,
    ) -> Result<bool> {
        let engine = self.analyst.engine;
        let (terms, mut sum) = (bench.tree.sum(engine, position)?, Sum::new());
        let rules = bench.whole_sum(engine, self.convention, &terms);
        let beside = rules.add(engine, &mut sum, &terms)?;
        engine.search(&rules.handle, &state_of(&sum), engine.store.negative(beside)?, first)
    }

    fn wins_in_normal_play(self, position: &Position, first: Player) -> Result<bool> {
        let (engine, store, algorithm) =
            (self.analyst.engine, &self.analyst.engine.store, self.analyst.engine.algorithm());
        let parted = Parted::of(engine, position)?;
        if let [Position::Component(only)] = &parted.regions[..]
            && parted.star.is_zero()
            && algorithm == Algorithm::Automatic
            && let Some(answer) =
                only.rules().wins_alone(engine, only.state(), first.swapped_if(only.is_negated))?
        {
            return Ok(answer);
        }
        let by_value = || {
            store.beats(
                engine.short_value(&parted.rest()?)?,
                store.nimber(parted.star.clone()),
                first,
            )
        };
        if !algorithm.only_searches() {
            // A search pays only where a region may be too large for its value.
            if algorithm != Algorithm::Automatic || parted.regions.iter().all(has_formula) {
                return by_value();
            }
            if let Some(answer) = within(STEPS_FOR_VALUES, by_value)? {
                return Ok(answer);
            }
        }
        let Some(star) = parted.near_star(engine)? else { return by_value() };
        self.wins_by_search([&parted.regions[..], &[Position::Value(star)]].concat(), first)
    }

    /// The largest region needs no value, once the others have theirs. Until then they take turns
    /// with a search of the whole.
    fn wins_by_search(self, mut regions: Vec<Position>, first: Player) -> Result<bool> {
        let (engine, store) = (self.analyst.engine, &self.analyst.engine.store);
        let whole = Position::sum(regions.iter().cloned())?;
        let size = |region: &Position| match region {
            Position::Component(component) => {
                (!has_formula(region), component.rules().size(component.state()) + 1)
            }
            _ => (!region.is_value(), 0),
        };
        let largest = (0..regions.len()).max_by_key(|&index| size(&regions[index])).unwrap_or(0);
        let (largest, others) = (regions.swap_remove(largest), Position::sum(regions)?);
        let properties = whole.properties(store);
        let found = if properties.is_impartial {
            Continue(engine.short_value(&others)?)
        } else {
            let share = if properties.is_loopfree { SEARCH_SHARE } else { DOUBTFUL_SEARCH_SHARE };
            self.analyst.on_bench(|bench| {
                dovetail(share, &mut || engine.short_value(&others).map(Continue), &mut || {
                    self.search_whole(bench, &whole, first).map(Break)
                })
            })?
        };
        match found {
            Break(answer) => Ok(answer),
            Continue(others) => engine.beats(&largest, store.negative(others)?, first),
        }
    }

    /// Whether the mover wins a compound, where a theorem of *On Numbers and Games*, chapter 14,
    /// says.
    pub(super) fn compound_wins(
        self,
        Compound { kind, parts }: &Compound,
        first: Player,
    ) -> Result<Option<bool>> {
        let (analyst, engine, is_misere) =
            (self.analyst, self.analyst.engine, self.convention.is_misere);
        if let Some(timing) = timing_of(*kind) {
            let lengths = parts
                .iter()
                .map_ok(|part| analyst.timing(part, timing, is_misere, Some(first)))?
                .into_iter();
            let length =
                if *kind == CompoundKind::Conjunctive { lengths.min() } else { lengths.max() };
            return Ok(Some((length.unwrap_or(0) % 2 == 1) != is_misere));
        }
        if !parts.iter().all_ok(|part| analyst.is_impartial(part))? {
            return Ok(None);
        }
        let live = parts.iter().filter_ok(|part| Ok(!has_ended(engine, part, first)?))?;
        let wins_one =
            |is_misere| live.iter().any_ok(|part| self.wins_alone(part, first, is_misere));
        Ok(Some(match kind {
            CompoundKind::Selective if !live.is_empty() => wins_one(is_misere && live.len() == 1)?,
            _ if live.is_empty() || live.len() < parts.len() => is_misere,
            CompoundKind::ShortenedSelective => wins_one(is_misere)?,
            _ => {
                let values =
                    parts.iter().map_ok(|part| analyst.foreclosed_value(part, is_misere))?;
                let total = values
                    .iter()
                    .try_fold(Number::ZERO, |total, value| Some(total.nim_sum(value.as_ref()?)));
                total.is_none_or(|total| !total.is_zero())
            }
        }))
    }

    pub(super) fn wins_alone(
        self,
        part: &Position,
        first: Player,
        is_misere: bool,
    ) -> Result<bool> {
        let solver = Solver { convention: Convention { is_misere, uses_theorems: true }, ..self };
        Ok(solver.winner(part, first)? == Some(first))
    }
}

pub fn timing_of(kind: CompoundKind) -> Option<Timing> {
    match kind {
        CompoundKind::Conjunctive => Some(Timing::Remoteness),
        CompoundKind::ContinuedConjunctive => Some(Timing::Suspense),
        _ => None,
    }
}

pub fn has_ended(engine: &Engine, part: &Position, mover: Player) -> Result<bool> {
    match part.as_nim_heap(&engine.store) {
        Some(size) => Ok(size.is_zero()),
        None => Ok(part.options(engine, mover)?.is_empty()),
    }
}

/// An n from which on the winners of `game` + ∗n stay the same.
///
/// Who survives each follower of a side beside ∗n depends only on the set of pairs of a follower
/// and a player who does so by moving to a smaller star. That set only grows with n, and once it
/// stays the same it does so for ever.
fn remote_star(engine: &Engine, game: &Loopy) -> Result<usize> {
    let mut followers = 0;
    for side in &game.sides.0 {
        let (vertices, root) = side.parts();
        followers += vertices.len();
        for link in vertices.iter().flat_map(|vertex| vertex.all()).chain([&root]) {
            if let Link::Exit(exit) = link {
                followers += engine.store.followers(*exit, |_| false)?.len();
            }
        }
    }
    Ok(2 * followers)
}
