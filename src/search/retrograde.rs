//! Positions that can repeat: what is read from their graph.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::followers::{Followers, PositionGraph};
use super::model::{Engine, Position};
use super::scheduler::unless_cyclic;
use super::workers::Sharing;
use crate::error::Result;
use crate::game::{Game, Outcome, PerPlayer, Player};
use crate::loopy::{Link, Loopy, NEVER, SmithValue, TurnGraph, Vertex, all_values, smith_values};

/// A graph of more positions is worth waking the threads for.
const LARGE: usize = 1 << 14;

impl Engine {
    /// The value of any finite game, as a [`Position::Value`] or a [`Position::Loopy`].
    #[inline]
    pub fn value(&self, position: &Position) -> Result<Position> {
        if position.is_value() {
            return Ok(position.clone());
        }
        match unless_cyclic(self.short_value(position))? {
            Some(game) => Ok(Position::Value(game)),
            None => Ok(Position::loopy(self.loopy_value(position)?, Some(position.clone()))),
        }
    }

    pub fn loopy_value(&self, position: &Position) -> Result<Loopy> {
        let (loopy, short) = self.loopy_and_short_values(position)?;
        loopy.add(&short.into(), &self.store)
    }

    /// The sum of the regions that have cycles, and that of the others.
    pub fn loopy_and_short_values(&self, position: &Position) -> Result<(Loopy, Game)> {
        let store = &self.store;
        let (mut loopy, mut short) = (Loopy::from(Game::ZERO), Game::ZERO);
        for region in position.uncancelled_regions(self)? {
            if let Some(value) = self.known_loopy_value(&region)? {
                loopy = loopy.add(&value, store)?;
            } else if let Some(value) = unless_cyclic(self.short_value(&region))? {
                short = store.add(short, value)?;
            } else {
                loopy = loopy.add(&self.solve(&region)?, store)?;
            }
        }
        Ok((loopy, short))
    }

    fn known_loopy_value(&self, region: &Position) -> Result<Option<Loopy>> {
        if let Position::Loopy(loopy) = region {
            return Ok(Some(Loopy::clone(loopy)));
        }
        let (region, is_negated) = region.unsigned();
        self.loopy_values
            .get(&region)
            .map(|value| value.negative_if(&self.store, is_negated))
            .transpose()
    }

    /// Solves a region's whole graph, and keeps the value of each region in it.
    fn solve(&self, region: &Position) -> Result<Loopy> {
        let is_settled =
            |term: &Position| term.is_value() || term.properties(&self.store).is_loopfree;
        let exit = |position: &Position| match position.terms().into_iter().all(is_settled) {
            true => self.loopy_value(position).map(Some),
            false => self.known_loopy_value(position),
        };
        let PositionGraph { positions, vertices } = PositionGraph::explore(self, region, &exit)?;
        let mut values = all_values(&self.store, &vertices, &|count, job| {
            self.workers.map(count, Sharing::in_pieces_of(1), job).map(drop)
        })?;
        if vertices.len() > LARGE {
            self.workers.discard(vertices);
        }
        let positions = Vec::from_iter(positions.iter());
        let keep = |place: usize| {
            if !matches!(positions[place], Position::Sum(_)) {
                let (region, is_negated) = positions[place].unsigned();
                let value = values[place].clone().negative_if(&self.store, is_negated)?;
                self.loopy_values.insert(region, value);
            }
            Ok(())
        };
        // A region and its negative share an entry, and only a stopper has just one form.
        let are_stoppers = values.iter().all(|value| value.as_stopper().is_some());
        let fewest = if are_stoppers { LARGE } else { usize::MAX };
        self.workers.map(values.len(), Sharing { fewest, piece: 1 << 10 }, &keep)?;
        Ok(values.swap_remove(0))
    }
}

impl PositionGraph<()> {
    pub fn of(engine: &Engine, root: &Position) -> Result<Self> {
        PositionGraph::explore(engine, root, &|_| Ok(None))
    }

    /// For each player, how many moves she needs to win from each position with each player to
    /// move.
    pub fn retrograde(self, engine: &Engine) -> Result<Retrograde> {
        let mut graph = TurnGraph::default();
        for vertex in &self.vertices {
            for mover in Player::BOTH {
                graph.push(
                    mover,
                    vertex[mover]
                        .iter()
                        .filter_map(Link::vertex)
                        .map(|next| turn(next, mover.opponent())),
                );
            }
        }
        let is_large = self.vertices.len() > LARGE;
        let distances_for =
            |index: usize| graph.distances(&engine.store.budget, Player::BOTH[index], |_, _| false);
        let sharing = Sharing::in_pieces_of(if is_large { 1 } else { 2 });
        let mut both = engine.workers.map(2, sharing, &distances_for)?;
        let distances = PerPlayer::from_fn(|player| std::mem::take(&mut both[player as usize]));
        if is_large {
            engine.workers.discard(self.vertices);
        }
        Ok(Retrograde { positions: self.positions, distances })
    }

    /// `None` unless the players have the same moves everywhere, to positions that are alike.
    pub fn smith_value(&self, engine: &Engine) -> Result<Option<SmithValue>> {
        let budget = &engine.store.budget;
        let moves = |vertex: &Vertex<()>, classes: &[usize]| {
            vertex.0.each_ref().map(|side| {
                side.iter()
                    .filter_map(Link::vertex)
                    .map(|next| classes[next])
                    .collect::<BTreeSet<_>>()
            })
        };
        let is_impartial = |classes: &[usize]| {
            self.vertices
                .iter()
                .map(|vertex| moves(vertex, classes))
                .all(|[left, right]| left == right)
        };
        let themselves: Vec<usize> = (0..self.vertices.len()).collect();
        // A form may spell one position twice, so classes are refined until their moves tell them
        // apart.
        let (mut classes, mut count) = (
            if is_impartial(&themselves) { themselves.clone() } else { vec![0; themselves.len()] },
            0,
        );
        while is_impartial(&classes) {
            budget.charge(classes.len())?;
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
                return Ok(Some(smith_values(budget, &options)?.swap_remove(0)));
            }
        }
        Ok(None)
    }
}

fn turn(position: usize, mover: Player) -> usize {
    2 * position + mover as usize
}

/// A solved graph of positions.
pub struct Retrograde {
    positions: Followers,
    distances: PerPlayer<Vec<u32>>,
}

impl Retrograde {
    /// Who wins a follower of the root with `mover` to move, and in how many moves; `None` for a
    /// draw.
    pub fn result(
        &self,
        engine: &Engine,
        position: &Position,
        mover: Player,
    ) -> Result<Option<(Player, u32)>> {
        Ok(self
            .positions
            .place_of(&position.normal_form(engine)?)
            .and_then(|index| self.result_at(index, mover)))
    }

    fn result_at(&self, index: usize, mover: Player) -> Option<(Player, u32)> {
        let distance = |player| (player, self.distances[player][turn(index, mover)]);
        Player::BOTH.into_iter().map(distance).find(|result| result.1 != NEVER)
    }

    /// That of the root.
    pub fn into_outcome(self, engine: &Engine) -> Outcome {
        let winners = PerPlayer::from_fn(|first| self.result_at(0, first).map(|result| result.0));
        if self.distances[Player::Left].len() > 2 * LARGE {
            engine.workers.discard(self);
        }
        Outcome(winners)
    }
}
