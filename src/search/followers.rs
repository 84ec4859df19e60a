//! The graph of a position's followers, which threads explore together.

use std::ops::Range;

use super::model::{Engine, Position};
use super::parts::Part;
use super::workers::Sharing;
use crate::error::{Result, TrySearch};
use crate::game::PerPlayer;
use crate::limits::{Interner, size};
use crate::loopy::{Link, Vertex};

const SHARING: Sharing = Sharing::in_pieces_of(128);
const POSITIONS_IN_A_ROUND: usize = 1 << 16;
const UNPLACED: u32 = u32::MAX;

/// Gives what stands for a position, if the graph is not to go on from it.
type Exit<'a, T> = &'a (dyn Fn(&Position) -> Result<Option<T>> + Sync);

/// Positions in the order in which one thread would find them, however many did.
pub struct Followers {
    /// Numbered as they were really found.
    found: Interner<Position>,
    /// The number of each in turn, and for each number its place among those.
    numbers: Vec<u32>,
    places: Vec<u32>,
}

impl Followers {
    pub fn iter(&self) -> impl Iterator<Item = &Position> {
        (0..self.numbers.len()).map(|place| self.get(place))
    }

    pub fn place_of(&self, position: &Position) -> Option<usize> {
        let number = self.found.find(position, Position::eq)?;
        let place = *self.places.get(number)?;
        (place != UNPLACED).then_some(place as usize)
    }

    fn get(&self, place: usize) -> &Position {
        self.found.get(self.numbers[place] as usize)
    }

    /// The place of one that has been found. It comes last if it had none.
    fn place(&mut self, number: u32) -> u32 {
        if self.places.len() <= number as usize {
            self.places.resize(self.found.count(), UNPLACED);
        }
        let place = &mut self.places[number as usize];
        if *place == UNPLACED {
            *place = self.numbers.len() as u32;
            self.numbers.push(number);
        }
        *place
    }

    /// The moves from the position at a place. They lead to numbers, not yet to places.
    fn moves<T>(&self, engine: &Engine, place: usize, exit: Exit<T>) -> Result<Vertex<T>> {
        engine.store.budget.count_positions(1);
        PerPlayer::try_from_fn(|player| match self.get(place) {
            Position::Component(own) if own.handle().profile().is_self_contained => own
                .as_part()
                .split_options(engine, player, |parts, sums| self.links(parts, sums, exit)),
            position => {
                let options = position.options(engine, player)?;
                options.iter().map_ok(|option| self.link(option.normal_form(engine)?, exit))
            }
        })
    }

    /// To the sums of some parts. It makes no position of a lone part that has been found.
    fn links<T>(
        &self,
        parts: &[Part],
        sums: &[Range<usize>],
        exit: Exit<T>,
    ) -> Result<Vec<Link<T>>> {
        let known = self.found.find_most(parts.iter(), |part, position| part.is(position));
        sums.iter().map_ok(|places| match known[places.clone()] {
            [Some(number)] => link_to(number as usize),
            _ => {
                let regions = parts[places.clone()].iter().map(|part| part.position()).collect();
                self.link(Position::sum_in_normal_form(regions)?, exit)
            }
        })
    }

    /// To a position in normal form.
    fn link<T>(&self, option: Position, exit: Exit<T>) -> Result<Link<T>> {
        match exit(&option)? {
            Some(exit) => Ok(Link::Exit(exit)),
            None => link_to(self.found.number(option)),
        }
    }
}

fn link_to<T>(number: usize) -> Result<Link<T>> {
    size::check(number + 1, size::LOOPY_POSITIONS, "positions in a game with cycles")?;
    Ok(Link::Vertex(number as u32))
}

/// The followers of a position, itself first, and the moves between them.
pub struct PositionGraph<T> {
    pub(super) positions: Followers,
    pub(super) vertices: Vec<Vertex<T>>,
}

impl<T: Send> PositionGraph<T> {
    /// Breadth first, so that there are many positions for threads to share.
    pub(super) fn explore(engine: &Engine, root: &Position, exit: Exit<T>) -> Result<Self> {
        let found = Interner::new(&engine.store.budget);
        let root = found.number(root.normal_form(engine)?) as u32;
        let mut positions = Followers { found, numbers: vec![root], places: vec![0] };
        let mut vertices = Vec::new();
        while vertices.len() < positions.numbers.len() {
            let first = vertices.len();
            let count = (positions.numbers.len() - first).min(POSITIONS_IN_A_ROUND);
            let moves = |offset| positions.moves(engine, first + offset, exit);
            for mut vertex in engine.workers.map(count, SHARING, &moves)? {
                for link in vertex.0.iter_mut().flatten() {
                    if let Link::Vertex(number) = link {
                        *number = positions.place(*number);
                    }
                }
                vertices.push(vertex);
            }
        }
        Ok(PositionGraph { positions, vertices })
    }
}
