//! Positions that can repeat: their graph, and what is read from it.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::{Component, Engine, Part, Position};
use crate::error::{Error, ErrorKind};
use crate::game::{Game, Outcome, PerPlayer, Player};
use crate::limits::{catch, halt, hash_of, size};
use crate::loopy::{Arena, Link, Loopy, NEVER, SmithValue, Vertex, smith_values};

pub fn cycle_error(engine: &Engine, repeated: &dyn Component) -> Error {
    let text = repeated.describe(engine, &|_| "…".to_owned());
    let text: String = text.chars().take(200).collect();
    Error::of(ErrorKind::Cycle, format!("this game has a cycle: play can return to {text}"))
}

/// The result of `work`, or `None` if it ran into a cycle.
#[inline]
pub fn unless_cyclic<T>(work: impl FnOnce() -> T) -> Option<T> {
    match catch(|| Ok(work())) {
        Ok(result) => Some(result),
        Err(error) if error.kind() == ErrorKind::Cycle => None,
        Err(error) => halt(error),
    }
}

impl Engine {
    /// The value of any finite game, as a [`Position::Value`] or a [`Position::Loopy`].
    #[inline]
    pub fn value(&self, position: &Position) -> Position {
        match position {
            Position::Value(_) | Position::Loopy(_) => position.clone(),
            _ => unless_cyclic(|| self.short_value(position))
                .map_or_else(|| self.loopy_value(position).into(), Position::Value),
        }
    }

    pub fn loopy_value(&self, position: &Position) -> Loopy {
        let store = &self.store;
        let (mut short, mut total) = (Game::ZERO, Loopy::from(Game::ZERO));
        position.each_folded(self, &mut |term| match &term {
            Position::Loopy(loopy) => total = total.add(loopy, store),
            Position::Part(part) => {
                match self.known_loopy_value(part).ok_or_else(|| unless_cyclic(|| self.short_value(&term))) {
                    Ok(value) => total = total.add(&value, store),
                    Err(Some(value)) => short = store.add(short, value),
                    Err(None) => total = total.add(&self.solve(&term), store),
                }
            }
            _ => short = store.add(short, self.short_value(&term)),
        });
        total.add(&short.into(), store)
    }

    fn known_loopy_value(&self, part: &Part) -> Option<Loopy> {
        self.loopy_values.get(&part.component).map(|value| value.negative_if(&self.store, part.is_negated))
    }

    /// Solves a region's whole graph, and keeps the value of each region in it.
    fn solve(&self, region: &Position) -> Loopy {
        let exit = |position: &Position| {
            let is_settled = |term: &&Position| !matches!(term, Position::Part(part) if !part.component.traits().is_finite);
            let known =
                || if let Position::Part(part) = position { self.known_loopy_value(part) } else { None };
            position.terms().iter().all(is_settled).then(|| self.loopy_value(position)).or_else(known)
        };
        let PositionGraph { positions, vertices } = PositionGraph::explore(self, region, exit);
        let mut values = Loopy::of_graph(&self.store, &vertices);
        for (position, value) in positions.iter().zip(&values) {
            if let Position::Part(part) = position {
                self.loopy_values
                    .insert(part.component.clone(), value.clone().negative_if(&self.store, part.is_negated));
            }
        }
        values.swap_remove(0)
    }

    /// One way of writing a position, shared by all that differ only in symmetry or the order of parts.
    pub fn normal_form(&self, position: &Position) -> Position {
        let mut terms = Vec::new();
        position.each_folded(self, &mut |term| {
            terms.extend(Some(term).filter(|term| *term != Position::Value(Game::ZERO)))
        });
        terms.sort_by_cached_key(hash_of);
        Position::sum(terms)
    }
}

/// The followers of a position, itself first, and the moves between them.
pub struct PositionGraph<T> {
    positions: IndexSet<Position, foldhash::fast::FixedState>,
    vertices: Vec<Vertex<T>>,
}

impl<T> PositionGraph<T> {
    fn explore(engine: &Engine, root: &Position, exit: impl Fn(&Position) -> Option<T>) -> PositionGraph<T> {
        let mut positions = IndexSet::from_iter([engine.normal_form(root)]);
        let mut vertices = Vec::new();
        while let Some(position) = positions.get_index(vertices.len()).cloned() {
            size::require(positions.len(), size::LOOPY_POSITIONS, "positions in a game with cycles");
            let mut link = |option: Position| {
                let option = engine.normal_form(&option);
                exit(&option).map_or_else(|| Link::Vertex(positions.insert_full(option).0 as u32), Link::Exit)
            };
            vertices.push(PerPlayer::from_fn(|player| {
                position.options(engine, player).into_iter().map(&mut link).collect()
            }));
        }
        PositionGraph { positions, vertices }
    }
}

impl PositionGraph<()> {
    pub fn of(engine: &Engine, root: &Position) -> PositionGraph<()> {
        PositionGraph::explore(engine, root, |_| None)
    }

    /// For each player, how many moves she needs to win from each position with each player to move.
    pub fn races(self, engine: &Engine) -> Races {
        let mut arena = Arena::default();
        for vertex in &self.vertices {
            for mover in Player::BOTH {
                arena.push(
                    mover,
                    vertex[mover].iter().filter_map(Link::vertex).map(|next| turn(next, mover.opponent())),
                );
            }
        }
        let distances =
            PerPlayer::from_fn(|player| arena.distances(&engine.store.budget, player, |_, _| false));
        Races { positions: self.positions, distances }
    }

    /// `None` unless the players have the same moves everywhere, to positions that are alike.
    pub fn smith_value(&self, engine: &Engine) -> Option<SmithValue> {
        let budget = &engine.store.budget;
        let moves = |vertex: &Vertex<()>, classes: &[usize]| {
            vertex.0.each_ref().map(|side| {
                side.iter().filter_map(Link::vertex).map(|next| classes[next]).collect::<BTreeSet<_>>()
            })
        };
        let is_impartial = |classes: &[usize]| {
            self.vertices.iter().map(|vertex| moves(vertex, classes)).all(|[left, right]| left == right)
        };
        let themselves: Vec<usize> = (0..self.vertices.len()).collect();
        // A form may spell one position twice, so classes are refined until their moves tell them apart.
        let (mut classes, mut count) =
            (if is_impartial(&themselves) { themselves.clone() } else { vec![0; themselves.len()] }, 0);
        while is_impartial(&classes) {
            budget.charge(classes.len());
            let mut finer = IndexSet::new();
            classes = self
                .vertices
                .iter()
                .zip(&classes)
                .map(|(vertex, &class)| finer.insert_full((class, moves(vertex, &classes))).0)
                .collect();
            if std::mem::replace(&mut count, finer.len()) == finer.len() {
                let options: Vec<Vec<usize>> =
                    finer.into_iter().map(|(_, [left, _])| left.into_iter().collect()).collect();
                return Some(smith_values(budget, &options).swap_remove(0));
            }
        }
        None
    }
}

fn turn(position: usize, mover: Player) -> usize {
    2 * position + mover as usize
}

/// A solved graph of positions.
pub struct Races {
    positions: IndexSet<Position, foldhash::fast::FixedState>,
    distances: PerPlayer<Vec<u32>>,
}

impl Races {
    /// Who wins a follower of the root with `mover` to move, and in how many moves; `None` for a draw.
    pub fn result(&self, engine: &Engine, position: &Position, mover: Player) -> Option<(Player, u32)> {
        let turn = turn(self.positions.get_index_of(&engine.normal_form(position))?, mover);
        Player::BOTH
            .into_iter()
            .map(|player| (player, self.distances[player][turn]))
            .find(|result| result.1 != NEVER)
    }

    pub fn outcome(&self, engine: &Engine) -> Outcome {
        Outcome(PerPlayer::from_fn(|first| {
            self.result(engine, &self.positions[0], first).map(|result| result.0)
        }))
    }
}
