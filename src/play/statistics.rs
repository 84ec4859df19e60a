//! Numbers that are read off a game tree: misère values, remoteness, suspense, and coalition outcomes.

use std::fmt;

use hashbrown::HashMap;

use super::tree::{Recursion, Sum, Term, Tree};
use super::{Verdicts, Workbench};
use crate::game::Player;
use crate::limits::with_stack;
use crate::number::{Number, mex};
use crate::rules::{Engine, Position};

#[derive(Default)]
pub struct Tables {
    tame: HashMap<usize, Option<Tame>>,
    genera: Recursion<Genus>,
    /// By kind, and then by convention.
    timings: [[Recursion<usize>; 2]; 2],
    foreclosed: [Recursion<Foreclosed>; 2],
    coalition: Recursion<u8>,
    pub misere_values: Recursion<Position>,
}

/// A game that behaves in misère play as a Nim position does.
#[derive(Clone, Default)]
pub struct Tame {
    grundy: Number,
    /// As a Nim position with a heap of two or more.
    is_firm: bool,
}

impl Tame {
    pub fn misere_grundy(&self) -> Number {
        self.grundy.nim_sum(&usize::from(!self.is_firm).into())
    }
}

impl Tables {
    pub fn size(&self) -> usize {
        let timings = self.timings.iter().flatten().map(Recursion::size).sum::<usize>();
        let foreclosed = self.foreclosed.iter().map(Recursion::size).sum::<usize>();
        timings + foreclosed + self.genera.size() + self.coalition.size() + self.misere_values.size()
    }

    /// `None` unless every follower of every term of an impartial sum is tame. A sum of such games is tame.
    pub fn tame(&mut self, engine: &Engine, tree: &mut Tree, sum: &[Term]) -> Option<Tame> {
        sum.iter().try_fold(Tame::default(), |total, &term| {
            let tame = self.tame.get(&term.region()).cloned().unwrap_or_else(|| {
                // Until it is known it counts as wild, which is also what a cycle finds.
                self.tame.insert(term.region(), None);
                let tame = with_stack(|| self.find_tame(engine, tree, term));
                self.tame.insert(term.region(), tame.clone());
                tame
            })?;
            Some(Tame { grundy: total.grundy.nim_sum(&tame.grundy), is_firm: total.is_firm || tame.is_firm })
        })
    }

    fn find_tame(&mut self, engine: &Engine, tree: &mut Tree, term: Term) -> Option<Tame> {
        if let Some(size) = nim_heap(engine, tree.region(term)) {
            return Some(Tame { is_firm: size.to_count() > 1, grundy: size });
        }
        let options = tree.term_options(engine, term, Player::Left);
        let options: Vec<Tame> =
            options.iter().map(|option| self.tame(engine, tree, option)).collect::<Option<_>>()?;
        let least = |value: fn(&Tame) -> Number| {
            mex(&options.iter().map(|option| value(option).to_count()).collect::<Vec<_>>())
        };
        let normal = least(|option| option.grundy.clone());
        let misere = if options.is_empty() { 1 } else { least(Tame::misere_grundy) };
        (normal == misere || normal + misere == 1)
            .then(|| Tame { grundy: normal.into(), is_firm: normal == misere })
    }
}

pub fn nim_heap(engine: &Engine, region: &Position) -> Option<Number> {
    match region {
        Position::Value(game) => engine.store.as_nimber(*game).cloned(),
        _ => region.component()?.as_nim_heap().cloned(),
    }
}

/// Whether every follower of the simplest misère form has the Grundy values of a Nim position.
pub fn is_tame(engine: &Engine, position: &Position) -> bool {
    let holds = |position: &Position| {
        Workbench::lend(engine, |Workbench { tree, statistics, .. }| {
            let sum = tree.impartial_sum(engine, position, "`is_tame`");
            statistics.tame(engine, tree, &sum).is_some()
        })
    };
    holds(position) || holds(&super::misere_value(engine, position))
}

/// The Grundy value, and the misère Grundy values beside 0, 1, 2, … heaps of two. The last two repeat.
#[derive(Clone)]
pub struct Genus {
    grundy: Number,
    misere: Vec<Number>,
}

impl Genus {
    fn at(&self, twos: usize) -> &Number {
        let start = self.misere.len() - 2;
        &self.misere[if twos < start { twos } else { start + (twos - start) % 2 }]
    }

    fn of_options(options: &[Genus]) -> Genus {
        let grundy = mex(&options.iter().map(|option| option.grundy.to_count()).collect::<Vec<_>>()).into();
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
        Genus { grundy, misere: misere.into_iter().map(Number::from).collect() }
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

pub fn genus(engine: &Engine, position: &Position) -> Genus {
    Workbench::lend(engine, |Workbench { tree, statistics, .. }| {
        let sum = tree.impartial_sum(engine, position, "a genus");
        match statistics.tame(engine, tree, &sum) {
            Some(tame) => {
                let (grundy, beside_two) = (tame.grundy.clone(), tame.grundy.nim_sum(&2_i64.into()));
                let fickle = (!tame.is_firm).then(|| grundy.clone());
                Genus {
                    misere: [tame.misere_grundy(), beside_two].into_iter().chain(fickle).collect(),
                    grundy,
                }
            }
            None => statistics.genera.at(engine, tree, sum, None, &Genus::of_options),
        }
    })
}

pub fn misere_grundy(engine: &Engine, position: &Position) -> Number {
    genus(engine, position).misere.swap_remove(0)
}

/// How long a game lasts.
#[derive(Clone, Copy)]
pub enum Timing {
    /// The winner hurries and the loser delays.
    Remoteness,
    /// The winner delays and the loser hurries.
    Suspense,
}

/// With no `first` player, the game must be impartial.
pub fn timing(
    engine: &Engine,
    position: &Position,
    kind: Timing,
    is_misere: bool,
    first: Option<Player>,
) -> usize {
    let rule = |options: &[usize]| {
        let (all, good) = (options.iter(), options.iter().filter(|&&length| (length % 2 == 1) == is_misere));
        let chosen = match kind {
            Timing::Remoteness => good.min().or(all.max()),
            Timing::Suspense => good.max().or(all.min()),
        };
        chosen.map_or(0, |length| length + 1)
    };
    // A Nim heap of two or more has options that last 0 and 1 moves, and none that is better.
    if let Some(size) = nim_heap(engine, position) {
        return size.to_count().min(if is_misere { 2 } else { 1 });
    }
    Workbench::lend(engine, |Workbench { tree, statistics, .. }| {
        let sum = if first.is_some() {
            tree.sum(engine, position)
        } else {
            tree.impartial_sum(engine, position, "a length of play with no `first:`")
        };
        let first = first.filter(|_| !position.traits(&engine.store).is_impartial);
        statistics.timings[kind as usize][usize::from(is_misere)].at(engine, tree, sum, first, &rule)
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Foreclosed {
    Ended,
    AboutToEnd,
    Value(usize),
}

/// The Grundy value when moves that hand the opponent the game under the short rule are illegal.
pub fn foreclosed_value(engine: &Engine, position: &Position, is_misere: bool) -> Option<Number> {
    if let Some(size) = nim_heap(engine, position) {
        return (is_misere && size.is_positive()).then(|| size.plus(-1));
    }
    let value = |option: &Foreclosed| if let Foreclosed::Value(value) = option { Some(*value) } else { None };
    let rule = |options: &[Foreclosed]| match options {
        [] => Foreclosed::Ended,
        _ if !is_misere && options.contains(&Foreclosed::Ended) => Foreclosed::AboutToEnd,
        _ => Foreclosed::Value(mex(&options.iter().filter_map(value).collect::<Vec<_>>())),
    };
    Workbench::lend(engine, |Workbench { tree, statistics, .. }| {
        let sum = tree.impartial_sum(engine, position, "a foreclosed value");
        value(&statistics.foreclosed[usize::from(is_misere)].at(engine, tree, sum, None, &rule))
            .map(Number::from)
    })
}

/// Three letters, for the lone player, the first ally and the second ally moving first.
pub fn coalition_outcome(engine: &Engine, position: &Position) -> String {
    let rule = |options: &[u8]| {
        Verdicts::Coalition
            .of_signal(options.iter().fold(0, |signal, &option| signal | Verdicts::Coalition.signal(option)))
    };
    Workbench::lend(engine, |Workbench { tree, statistics, .. }| {
        let sum: Sum = tree.impartial_sum(engine, position, "a coalition");
        Verdicts::Coalition.name(statistics.coalition.at(engine, tree, sum, None, &rule))
    })
}
