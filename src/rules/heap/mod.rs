//! Games played on heaps, declared by a code or a set.

mod all_but;
mod code;
mod period;
mod rare_sums;
mod sequence;
mod sparse;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use parking_lot::Mutex;

pub use code::Code;
pub use period::Period;

use self::sequence::Sequence;
use super::{Component, Engine, Picture, Position, Traits};
use crate::error::{Error, Result};
use crate::game::{Game, PerPlayer, Player};
use crate::limits::{halt, size};
use crate::number::Number;

/// Says whether that many counters may be taken.
pub type Predicate = Arc<dyn Fn(&Engine, usize) -> bool + Send + Sync>;

pub enum HeapRules {
    /// Octal and hexadecimal games, Nim, and finite subtraction sets.
    Code(Code),
    /// Any number may be taken but these, which are sorted.
    AllBut(Vec<usize>),
    Predicate(Predicate),
    /// A heap is split into two of different sizes.
    Grundy,
    Partizan(PerPlayer<Vec<usize>>),
}

impl HeapRules {
    /// The most heaps that a move leaves, and the most counters that it takes, if that is bounded.
    pub fn reach(&self) -> Option<(usize, usize)> {
        match self {
            HeapRules::Code(code) => code.reach(),
            HeapRules::Partizan(sets) => Some((1, sets.all().copied().max().unwrap_or(0))),
            _ => None,
        }
    }

    pub fn is_nim(&self) -> bool {
        matches!(self, HeapRules::Code(code) if code.is_nim())
            || matches!(self, HeapRules::AllBut(set) if set.is_empty())
    }

    /// Each number of counters up to `heap` that `player` may take, with the digit that says what she may leave.
    fn takes(&self, engine: &Engine, heap: usize, player: Player) -> Vec<(usize, u8)> {
        let any = || {
            size::require(heap, size::OPTIONS, "options");
            1..=heap
        };
        let subtract = |take: usize| (take, 3);
        match self {
            HeapRules::Code(code) => code.takes(heap),
            HeapRules::AllBut(set) => {
                any().filter(|take| set.binary_search(take).is_err()).map(subtract).collect()
            }
            HeapRules::Predicate(allows) => {
                any().filter(|&take| allows(engine, take)).map(subtract).collect()
            }
            HeapRules::Grundy => vec![(0, 4)],
            HeapRules::Partizan(sets) => {
                sets[player].iter().copied().filter(|&take| take <= heap).map(subtract).collect()
            }
        }
    }
}

/// A heap ruleset under a name. Rulesets with the same rules may share what has been computed.
#[derive(Clone)]
pub struct HeapGame {
    pub name: Arc<str>,
    shared: Arc<(HeapRules, Mutex<Sequence>)>,
}

impl PartialEq for HeapGame {
    fn eq(&self, other: &HeapGame) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }
}

impl Eq for HeapGame {}

impl HeapGame {
    pub fn new(name: &str, rules: HeapRules) -> HeapGame {
        HeapGame { name: name.into(), shared: Arc::new((rules, Mutex::default())) }
    }

    pub fn renamed(&self, name: &str) -> HeapGame {
        HeapGame { name: name.into(), ..self.clone() }
    }

    pub fn rules(&self) -> &HeapRules {
        &self.shared.0
    }

    pub fn is_impartial(&self) -> bool {
        !matches!(self.rules(), HeapRules::Partizan(sets) if sets.0[0] != sets.0[1])
    }

    pub fn position(&self, size: &Number) -> Result<Position> {
        match size {
            _ if !size.is_integer() => {
                Err(Error::new(format!("a heap has a whole number of counters, not {size}")))
            }
            _ if size.is_negative() => Err(Error::new(format!("a heap cannot be negative, as {size} is"))),
            _ => Ok(self.heap(size.clone())),
        }
    }

    pub fn heap(&self, size: impl Into<Number>) -> Position {
        Position::of(Heap { game: self.clone(), size: size.into() })
    }

    pub fn value(&self, engine: &Engine, size: &Number) -> Game {
        if self.rules().is_nim() {
            return engine.store.nimber(size.clone());
        }
        self.shared.1.lock().value(engine, self.rules(), size)
    }

    /// The Grundy values of the heaps up to `largest`, in an impartial game.
    pub fn grundy_values(&self, engine: &Engine, largest: usize) -> Vec<Number> {
        let mut sequence = self.shared.1.lock();
        sequence.advance(engine, self.rules(), largest);
        (0..=largest).map(|heap| sequence.entry(&heap.into())).collect()
    }

    /// The period, if heaps up to `limit` prove one, and the largest heap that was needed or looked at.
    pub fn periodicity(&self, engine: &Engine, limit: Option<usize>) -> (Option<Period>, usize) {
        let limit = limit.unwrap_or_else(|| sequence::usual_limit(self.rules()));
        let mut sequence = self.shared.1.lock();
        sequence.advance(engine, self.rules(), limit);
        sequence.look_for_period(self.rules());
        match sequence.proved(self.rules()) {
            Some((period, needed)) if needed <= limit => (Some(period), needed),
            _ => (None, limit),
        }
    }
}

#[derive(Eq, PartialEq)]
pub struct Heap {
    pub game: HeapGame,
    pub size: Number,
}

impl Hash for Heap {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (Arc::as_ptr(&self.game.shared), &self.size).hash(hasher);
    }
}

impl Component for Heap {
    fn options(&self, engine: &Engine, player: Player, visit: &mut dyn FnMut(Position)) {
        let heap = |size: usize| self.game.heap(size);
        let rules = self.game.rules();
        for (take, digit) in rules.takes(engine, self.size.to_count(), player) {
            let rest = &self.size - &take.into();
            if digit & if rest.is_zero() { 1 } else { 2 } != 0 {
                visit(self.game.heap(rest.clone()));
            }
            let rest = rest.to_count();
            if digit >= 4 && rest / 2 > size::OPTIONS {
                halt(size::exceeded(size::OPTIONS, "options"));
            }
            for first in (1..=rest / 2).take_while(|_| digit >= 4) {
                if digit & 4 != 0 && (2 * first < rest || !matches!(rules, HeapRules::Grundy)) {
                    visit(Position::sum([heap(first), heap(rest - first)]));
                }
                for second in (first..=(rest - first) / 2).take_while(|_| digit & 8 != 0) {
                    visit(Position::sum([heap(first), heap(second), heap(rest - first - second)]));
                }
            }
        }
    }

    fn describe(&self, _: &Engine, _: &dyn Fn(&Position) -> String) -> String {
        format!("{}({})", self.game.name, self.size)
    }

    fn traits(&self) -> Traits {
        if self.game.is_impartial() { Traits::IMPARTIAL } else { Traits::FINITE }
    }

    fn folded(&self, _: &Engine) -> Option<Position> {
        self.size.is_zero().then(|| Position::sum([]))
    }

    fn value(&self, engine: &Engine) -> Option<Game> {
        Some(self.game.value(engine, &self.size))
    }

    fn has_quick_value(&self) -> bool {
        true
    }

    fn as_nim_heap(&self) -> Option<&Number> {
        self.game.rules().is_nim().then_some(&self.size)
    }

    fn pictures(&self, _: &Engine) -> Vec<Picture> {
        vec![Picture::Heap(self.size.clone())]
    }
}
