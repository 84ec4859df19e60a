//! Conway's compounds: which components a move is made in, and when play stops.

use super::statistics::nim_heap;
use super::{Convention, Solver, Timing, Workbench, foreclosed_value, timing};
use crate::error::Error;
use crate::game::Player;
use crate::limits::{Deep, halt, hash_of, size, with_stack};
use crate::number::Number;
use crate::rules::heap::Heap;
use crate::rules::{Component, Engine, Picture, Position, Traits};

/// The disjunctive compound is an ordinary sum.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum CompoundKind {
    DiminishedDisjunctive,
    Conjunctive,
    ContinuedConjunctive,
    Selective,
    ShortenedSelective,
}

use CompoundKind::{Conjunctive, ContinuedConjunctive, DiminishedDisjunctive, Selective, ShortenedSelective};

#[derive(PartialEq, Eq)]
pub struct Compound {
    kind: CompoundKind,
    pub parts: Deep<Vec<Position>>,
    hash: u64,
    is_impartial: bool,
    is_finite: bool,
}

impl std::hash::Hash for Compound {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.hash);
    }
}

impl Compound {
    pub fn position(engine: &Engine, kind: CompoundKind, parts: Vec<Position>) -> Position {
        let Traits { is_impartial, is_finite, .. } =
            parts.iter().fold(Traits::IMPARTIAL, |all, part| all.and(part.traits(&engine.store)));
        Position::of(Compound {
            kind,
            hash: hash_of(&(kind, &parts)),
            parts: Deep(parts),
            is_impartial,
            is_finite,
        })
    }

    pub fn of(position: &Position) -> Option<&Compound> {
        position.component()?.downcast()
    }

    fn timing_kind(&self) -> Option<Timing> {
        match self.kind {
            Conjunctive => Some(Timing::Remoteness),
            ContinuedConjunctive => Some(Timing::Suspense),
            _ => None,
        }
    }

    /// Whether the mover wins, where a theorem says.
    pub fn wins(&self, engine: &Engine, first: Player, is_misere: bool) -> Option<bool> {
        let parts = || self.parts.iter();
        if let Some(kind) = self.timing_kind() {
            let lengths = parts().map(|part| timing(engine, part, kind, is_misere, Some(first)));
            let length = if self.kind == Conjunctive { lengths.min() } else { lengths.max() };
            return Some((length.unwrap_or(0) % 2 == 1) != is_misere);
        }
        Workbench::lend(engine, |bench| {
            let mut is_impartial = |part| {
                let sum = bench.tree.sum(engine, part);
                bench.tree.is_impartial(engine, &sum)
            };
            parts().all(&mut is_impartial).then_some(())
        })?;
        let live: Vec<&Position> = parts().filter(|part| !has_ended(engine, part, first)).collect();
        let wins_one = |is_misere| live.iter().any(|part| wins_alone(engine, part, first, is_misere));
        Some(match self.kind {
            Selective if !live.is_empty() => wins_one(is_misere && live.len() == 1),
            _ if live.is_empty() || live.len() < self.parts.len() => is_misere,
            ShortenedSelective => wins_one(is_misere),
            _ => {
                let values = parts().map(|part| foreclosed_value(engine, part, is_misere));
                values.collect::<Option<Vec<_>>>().is_none_or(|values| {
                    !values.iter().fold(Number::ZERO, |all, value| all.nim_sum(value)).is_zero()
                })
            }
        })
    }

    /// A winning move or that there is none, where the proof of a theorem gives one without listing them all.
    pub fn winning_move(&self, engine: &Engine, mover: Player, is_misere: bool) -> Option<Option<Position>> {
        if !self.wins(engine, mover, is_misere)?
            || (self.is_short() && self.parts.iter().any(|part| has_ended(engine, part, mover)))
        {
            return Some(None);
        }
        let next = mover.opponent();
        let options: Vec<Vec<Position>> =
            self.parts.iter().map(|part| telling_options(engine, part, mover)).collect();
        let choose = |is_wanted: &dyn Fn(&Position, &Position) -> bool| -> Vec<Position> {
            let chosen = |(part, options): (&Position, &Vec<Position>)| {
                options.iter().find(|option| is_wanted(part, option)).cloned()
            };
            let stays = |part: &Position| self.timing_kind().is_none().then(|| part.clone());
            self.parts
                .iter()
                .zip(&options)
                .filter_map(|pair| chosen(pair).or_else(|| stays(pair.0)))
                .collect()
        };
        let candidates = match (self.kind, self.timing_kind()) {
            (DiminishedDisjunctive, _) => return None,
            (_, Some(kind)) => {
                let length =
                    |position: &Position, first| timing(engine, position, kind, is_misere, Some(first));
                vec![choose(&|part, option| length(option, next) + 1 == length(part, mover))]
            }
            _ => {
                let base = choose(&|_, option| {
                    !wins_alone(engine, option, next, is_misere && self.kind == ShortenedSelective)
                });
                // In misère play the last live component is left differently.
                let base_terms = &base;
                let variations = options.iter().enumerate().flat_map(|(index, options)| {
                    let choices = options.iter().chain([&self.parts[index]]);
                    choices.map(move |option| {
                        [&base_terms[..index], std::slice::from_ref(option), &base_terms[index + 1..]]
                            .concat()
                    })
                });
                [base.clone()].into_iter().chain(variations).collect()
            }
        };
        let results = candidates
            .into_iter()
            .filter(|parts| *parts != *self.parts)
            .map(|parts| Compound::position(engine, self.kind, parts));
        let loses = |result: &Position| {
            Compound::of(result).and_then(|result| result.wins(engine, next, is_misere)) == Some(false)
        };
        results.into_iter().find(loses).map(Some)
    }

    fn is_short(&self) -> bool {
        !matches!(self.kind, ContinuedConjunctive | Selective)
    }
}

fn has_ended(engine: &Engine, part: &Position, mover: Player) -> bool {
    nim_heap(engine, part).map_or_else(|| part.options(engine, mover).is_empty(), |size| size.is_zero())
}

fn wins_alone(engine: &Engine, part: &Position, first: Player, is_misere: bool) -> bool {
    Solver::new(engine, Convention { is_misere, uses_theorems: true }).winner(part, first) == Some(first)
}

/// The options, except that of a Nim heap's only the three least can matter.
fn telling_options(engine: &Engine, part: &Position, mover: Player) -> Vec<Position> {
    match part
        .component()
        .and_then(|component| component.downcast::<Heap>())
        .filter(|heap| heap.game.rules().is_nim())
    {
        Some(heap) => (0..heap.size.to_count().min(3)).map(|size| heap.game.heap(size)).collect(),
        None => part.options(engine, mover),
    }
}

impl Component for Compound {
    fn options(&self, engine: &Engine, player: Player, visit: &mut dyn FnMut(Position)) {
        let mut choices: Vec<Vec<Position>> =
            self.parts.iter().map(|part| part.options(engine, player)).collect();
        if choices.iter().all(Vec::is_empty) || (self.is_short() && choices.iter().any(Vec::is_empty)) {
            return;
        }
        let mut visit = |parts| visit(Compound::position(engine, self.kind, parts));
        if self.kind == DiminishedDisjunctive {
            for (index, options) in choices.into_iter().enumerate() {
                options.into_iter().for_each(|option| {
                    visit([&self.parts[..index], &[option], &self.parts[index + 1..]].concat())
                });
            }
            return;
        }
        let may_stay = self.timing_kind().is_none();
        if may_stay {
            choices
                .iter_mut()
                .zip(self.parts.iter())
                .for_each(|(options, part)| options.insert(0, part.clone()));
        }
        choices.retain(|options| !options.is_empty());
        let count = choices.iter().fold(1, |count: usize, options| count.saturating_mul(options.len()));
        if count > size::OPTIONS {
            halt(Error::with_help(
                size::exceeded(size::OPTIONS, "options"),
                "`winning_move` finds one winning move without listing them",
            ));
        }
        for mut number in usize::from(may_stay)..count {
            let pick = |options: &Vec<Position>| {
                let index = number % options.len();
                number /= options.len();
                options[index].clone()
            };
            visit(choices.iter().map(pick).collect());
        }
    }

    fn describe(&self, _: &Engine, write: &dyn Fn(&Position) -> String) -> String {
        let name = match self.kind {
            DiminishedDisjunctive => "diminished_disjunctive",
            Conjunctive => "conjunctive",
            ContinuedConjunctive => "continued_conjunctive",
            Selective => "selective",
            ShortenedSelective => "shortened_selective",
        };
        format!("{name}([{}])", with_stack(|| self.parts.iter().map(write).collect::<Vec<_>>().join(", ")))
    }

    fn pictures(&self, engine: &Engine) -> Vec<Picture> {
        with_stack(|| self.parts.iter().flat_map(|part| part.pictures(engine)).collect())
    }

    fn traits(&self) -> Traits {
        Traits { is_impartial: self.is_impartial, is_finite: self.is_finite, is_all_small: self.is_impartial }
    }

    fn folded(&self, engine: &Engine) -> Option<Position> {
        let mut parts: Vec<Position> =
            with_stack(|| self.parts.iter().map(|part| engine.normal_form(part)).collect());
        parts.sort_by_cached_key(hash_of);
        (parts != *self.parts).then(|| Compound::position(engine, self.kind, parts))
    }
}
