//! Finding a side of every vertex of a graph, one strongly connected component at a time.

use hashbrown::HashMap;
use indexmap::IndexSet;

use super::graph::{components, is_stopper};
use super::{Link, Loopy, Side, Vertex, comparison, stopper};
use crate::game::{PerPlayer, Player, Store};

/// Sidling that has not settled after this many rounds is taken to go on for ever.
const SIDLING_ROUNDS: usize = 24;
/// How far alternating play is unravelled before a game is left as a graph that is no stopper.
const LONGEST_RUN: usize = 32;

/// The side that favours `favoured`, for each vertex.
pub fn solve(store: &Store, vertices: &[Vertex<Side>], favoured: Player) -> Vec<Side> {
    let mut solver = Solver { store, favoured, composed: HashMap::new() };
    let mut sides: Vec<Option<Side>> = vec![None; vertices.len()];
    for component in components(store, vertices, 0..vertices.len()) {
        let members: IndexSet<usize> = component.into_iter().collect();
        let link = |link: &Link<Side>| match link.vertex() {
            None => link.clone(),
            Some(index) => match &sides[index] {
                Some(side) => Link::Exit(side.clone()),
                None => {
                    Link::Vertex(members.get_index_of(&index).expect("lower components are solved") as u32)
                }
            },
        };
        let inner: Vec<_> = members.iter().map(|&index| vertices[index].map_all(link)).collect();
        for (index, side) in members.into_iter().zip(solver.component(&inner)) {
            sides[index] = Some(side);
        }
    }
    sides.into_iter().flatten().collect()
}

struct Solver<'a> {
    store: &'a Store,
    favoured: Player,
    composed: HashMap<Vertex<Side>, Side>,
}

impl Solver<'_> {
    fn component(&mut self, vertices: &[Vertex<Side>]) -> Vec<Side> {
        let store = self.store;
        let has_stoppers_below = vertices.iter().flat_map(Vertex::all).all(|link| match link {
            Link::Exit(side) => side.is_stopper(),
            Link::Vertex(_) => true,
        });
        if has_stoppers_below {
            if vertices[0].all().all(|link| link.vertex().is_none()) {
                return vec![self.compose(vertices[0].clone())];
            }
            if let Some(sides) = (vertices.len() > 1).then(|| self.sidle(vertices)).flatten() {
                return sides;
            }
        }
        let joined = joined(vertices);
        let roots: Vec<usize> = (0..vertices.len()).collect();
        if is_stopper(store, &joined) {
            return stopper::simplest(store, joined, &roots);
        }
        self.unravel(&joined, &roots)
    }

    /// The stopper with these options, all of them stoppers.
    fn compose(&mut self, mut options: Vertex<Side>) -> Side {
        let store = self.store;
        store.budget.poll();
        for side in &mut options.0 {
            side.sort_by_cached_key(crate::limits::hash_of);
            side.dedup();
        }
        let compose = |options: &Vertex<Side>| {
            let vertices = joined(std::slice::from_ref(options));
            match vertices.len() {
                1 => Side::at(store, &vertices, Link::Vertex(0)),
                _ => stopper::simplest(store, vertices, &[0]).remove(0),
            }
        };
        self.composed.entry(options).or_insert_with_key(compose).clone()
    }

    /// The sidling theorem: the onsides are the greatest solution of G = {G^L | G^R}, so if the
    /// approximations that start from `on` settle, they are the onsides.
    fn sidle(&mut self, vertices: &[Vertex<Side>]) -> Option<Vec<Side>> {
        let mut sides = vec![self.extreme(); vertices.len()];
        for _ in 0..SIDLING_ROUNDS {
            let mut has_changed = false;
            for (index, vertex) in vertices.iter().enumerate().rev() {
                let guess = |link: &Link<Side>| {
                    link.vertex().map_or(link.clone(), |index| Link::Exit(sides[index].clone()))
                };
                let side = self.compose(vertex.map_all(guess));
                has_changed |= side != sides[index];
                sides[index] = side;
            }
            if !has_changed {
                return Some(sides);
            }
        }
        None
    }

    fn extreme(&self) -> Side {
        Loopy::endless(self.store, self.favoured).sides[self.favoured].clone()
    }

    /// Cuts every alternating run off after some moves, as a win for the favoured player. That gives a
    /// stopper at least as good for her; it is kept only once it is proved to be no better.
    fn unravel(&self, vertices: &[Vertex], roots: &[usize]) -> Vec<Side> {
        let (store, favoured) = (self.store, self.favoured);
        let mut sides: Vec<Side> =
            roots.iter().map(|&root| Side::at(store, vertices, Link::Vertex(root as u32))).collect();
        let mut longest = 1;
        while longest <= LONGEST_RUN && !sides.iter().all(Side::is_stopper) {
            // A state is a vertex, who moved last, and the length of the run so far.
            let mut states: IndexSet<_> = roots.iter().map(|&root| (root, favoured, 0)).collect();
            let mut cut: Vec<Vertex<Side>> = Vec::new();
            let extreme = Link::Exit(self.extreme());
            while let Some(&(index, last, run)) = states.get_index(cut.len()) {
                store.budget.poll();
                cut.push(PerPlayer::from_fn(|player| {
                    let run = if player == last { 0 } else { run + 1 };
                    let link = |link: &Link| match link.vertex() {
                        None => link.map_exit(|&game| Side::Short(game)),
                        Some(_) if run > longest => extreme.clone(),
                        Some(next) => Link::Vertex(states.insert_full((next, player, run)).0 as u32),
                    };
                    vertices[index][player].iter().map(link).collect()
                }));
            }
            let mut proved: HashMap<(Side, Side), bool> = HashMap::new();
            for (side, guess) in sides.iter_mut().zip(stopper::simplest(store, joined(&cut), roots)) {
                let is_equal = |(side, guess): &(Side, Side)| {
                    let (low, high) = favoured.ascending(guess, side);
                    comparison::survives(store, high, low, Player::Right, favoured)
                };
                if *proved.entry((side.clone(), guess.clone())).or_insert_with_key(is_equal) {
                    *side = guess;
                }
            }
            longest *= 2;
        }
        sides
    }
}

/// One graph: these vertices first, then those of their exits.
fn joined(vertices: &[Vertex<Side>]) -> Vec<Vertex> {
    let mut joined = vec![Vertex::default(); vertices.len()];
    let mut copied: HashMap<Side, Link> = HashMap::new();
    for (index, vertex) in vertices.iter().enumerate() {
        joined[index] = vertex.map_all(|link| match link {
            Link::Vertex(next) => Link::Vertex(*next),
            Link::Exit(side) => *copied.entry(side.clone()).or_insert_with(|| side.copy_into(&mut joined)),
        });
    }
    joined
}
