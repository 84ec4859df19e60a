//! Positions: games that keep their form and their parts.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Component, Engine, Picture, Traits};
use crate::error::Error;
use crate::game::{Game, PerPlayer, Player, Store};
use crate::limits::{Deep, halt, size, with_stack};
use crate::loopy::Loopy;

/// A component, perhaps with the players' roles exchanged.
#[derive(Clone, Eq)]
pub struct Part {
    pub component: Arc<dyn Component>,
    pub is_negated: bool,
}

impl PartialEq for Part {
    fn eq(&self, other: &Part) -> bool {
        self.is_negated == other.is_negated && *self.component == *other.component
    }
}

impl Hash for Part {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.component, self.is_negated).hash(hasher);
    }
}

/// A game that can be played. A value in it is played as its canonical form.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Position {
    Value(Game),
    /// Never a short game.
    Loopy(Arc<Loopy>),
    Part(Part),
    Sum(Arc<Sum>),
}

/// Sums nest, so that adding one more term copies nothing. How they nest makes no difference.
pub struct Sum {
    terms: Deep<Vec<Position>>,
    count: usize,
}

impl Sum {
    fn flattened(&self) -> Vec<&Position> {
        let (mut terms, mut pending) = (Vec::new(), self.terms.iter().rev().collect::<Vec<_>>());
        while let Some(term) = pending.pop() {
            match term {
                Position::Sum(sum) => pending.extend(sum.terms.iter().rev()),
                _ => terms.push(term),
            }
        }
        terms
    }
}

impl PartialEq for Sum {
    fn eq(&self, other: &Sum) -> bool {
        self.count == other.count && self.flattened() == other.flattened()
    }
}

impl Eq for Sum {}

impl Hash for Sum {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.flattened().hash(hasher);
    }
}

impl From<Loopy> for Position {
    fn from(loopy: Loopy) -> Position {
        loopy.as_short().map_or_else(|| Position::Loopy(Arc::new(loopy)), Position::Value)
    }
}

impl Position {
    pub fn of(component: impl Component) -> Position {
        Position::Part(Part { component: Arc::new(component), is_negated: false })
    }

    pub fn sum(terms: impl IntoIterator<Item = Position>) -> Position {
        let mut terms: Vec<Position> = terms.into_iter().collect();
        if terms.len() == 1 {
            return terms.remove(0);
        }
        let count =
            terms.iter().map(|term| if let Position::Sum(sum) = term { sum.count.max(1) } else { 1 }).sum();
        size::require(count, size::ITEMS, "parts in a sum");
        Position::Sum(Arc::new(Sum { terms: Deep(terms), count }))
    }

    /// The terms from left to right; none is a sum.
    pub fn terms(&self) -> Vec<&Position> {
        match self {
            Position::Sum(sum) => sum.flattened(),
            _ => vec![self],
        }
    }

    /// Calls `visit` on each term, with no allocation in the usual cases.
    pub fn each_term(&self, visit: &mut dyn FnMut(&Position)) {
        match self {
            Position::Sum(sum) if sum.count == sum.terms.len() => {
                sum.terms.iter().for_each(|term| match term {
                    Position::Sum(inner) => inner.flattened().into_iter().for_each(&mut *visit),
                    _ => visit(term),
                })
            }
            Position::Sum(sum) => sum.flattened().into_iter().for_each(visit),
            _ => visit(self),
        }
    }

    /// Calls `visit` on each value and each folded region. Together they have this position's game tree.
    pub fn each_folded(&self, engine: &Engine, visit: &mut dyn FnMut(Position)) {
        self.each_term(&mut |term| {
            engine.store.budget.poll();
            let Position::Part(part) = term else { return visit(term.clone()) };
            match part.component.folded(engine) {
                Some(folded) => folded
                    .each_term(&mut |term| visit(term.clone().negative_if(&engine.store, part.is_negated))),
                None => visit(
                    term.clone()
                        .negative_if(&engine.store, part.is_negated && part.component.traits().is_impartial),
                ),
            }
        });
    }

    /// The component, if this is just one and not negated.
    pub fn component(&self) -> Option<&Arc<dyn Component>> {
        match self {
            Position::Part(Part { component, is_negated: false }) => Some(component),
            _ => None,
        }
    }

    pub fn negative_if(self, store: &Store, is_negated: bool) -> Position {
        match self {
            _ if !is_negated => self,
            Position::Value(game) => Position::Value(store.negative(game)),
            Position::Loopy(loopy) => loopy.negative(store).into(),
            Position::Part(part) => Position::Part(Part { is_negated: !part.is_negated, ..part }),
            Position::Sum(sum) => {
                Position::sum(sum.flattened().into_iter().map(|term| term.clone().negative_if(store, true)))
            }
        }
    }

    pub fn traits(&self, store: &Store) -> Traits {
        let mut traits = Traits::IMPARTIAL;
        self.each_term(&mut |term| {
            traits = traits.and(match term {
                Position::Value(game) if store.as_nimber(*game).is_some() => Traits::IMPARTIAL,
                Position::Value(_) => Traits::FINITE,
                Position::Part(part) => part.component.traits(),
                _ => Traits::default(),
            });
        });
        traits
    }

    pub fn options(&self, engine: &Engine, player: Player) -> Vec<Position> {
        let store = &engine.store;
        let mut options = Vec::new();
        let mut push = |option| {
            store.budget.poll();
            options.push(option);
            size::require(options.len(), size::OPTIONS, "options");
        };
        match self {
            Position::Value(game) => store.listed_options(*game)[player].iter().for_each(|&game| push(Position::Value(game))),
            Position::Loopy(loopy) => match loopy.as_stopper() {
                Some(stopper) => stopper.options(store, player).into_iter().for_each(|side| push(Loopy::from(side).into())),
                None if **loopy == Loopy::dud(store) => push(self.clone()),
                None => halt(Error::new("a value with two different sides has no options of its own").with_help(
                    "ask about `onside(g)` or `offside(g)`, or keep the moves: `form(over) + form(under)`, `form(a{0|{a|}})`",
                )),
            },
            Position::Part(Part { component, is_negated }) => with_stack(|| {
                component.options(engine, player.swapped_if(*is_negated), &mut |option| push(option.negative_if(store, *is_negated)));
            }),
            Position::Sum(sum) => {
                let terms = sum.flattened();
                for (index, term) in terms.iter().enumerate() {
                    term.options(engine, player).into_iter().for_each(|option| push(Position::replacing(&terms, index, option)));
                }
            }
        }
        options
    }

    /// The pictures of those terms that have one.
    pub fn pictures(&self, engine: &Engine) -> Vec<Picture> {
        let picture = |term: &Position| {
            if let Position::Part(part) = term { part.component.pictures(engine) } else { Vec::new() }
        };
        self.terms().into_iter().flat_map(picture).collect()
    }

    /// Both players' options, each once.
    pub fn distinct_options(&self, engine: &Engine) -> PerPlayer<Vec<Position>> {
        PerPlayer::from_fn(|player| {
            self.options(engine, player).into_iter().collect::<indexmap::IndexSet<_>>().into_iter().collect()
        })
    }

    /// The sum of `terms`, with `option` in place of the one at `index`.
    pub fn replacing(terms: &[&Position], index: usize, option: Position) -> Position {
        let copies = |terms: &[&Position]| terms.iter().map(|&term| term.clone()).collect::<Vec<_>>();
        Position::sum(
            [copies(&terms[..index]), vec![option], copies(&terms[index + 1..])].into_iter().flatten(),
        )
    }
}
