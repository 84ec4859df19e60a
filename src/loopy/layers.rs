//! The values of all the vertices of a large graph, on many threads.
//!
//! The strongly connected components of one height do not lead to one another. A stopper has one
//! simplest form, so it does not matter which thread solves which.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hashbrown::HashMap;
use parking_lot::Mutex;

use super::graph::{Link, Side, Vertex, components, is_stopper};
use super::sides::Solver;
use super::simplest::in_order;
use super::value::Loopy;
use crate::error::{Result, TrySearch};
use crate::game::{PerPlayer, Player, Store};

/// Runs a job for each number below a count, perhaps on several threads.
pub type Share<'a> = &'a dyn Fn(usize, &(dyn Fn(usize) -> Result<()> + Sync)) -> Result<()>;

/// A smaller graph is left to one thread.
const FEWEST_VERTICES: usize = 256;
const VERTICES_IN_A_JOB: usize = 512;

/// As [`Loopy::of_graph`], for every vertex.
pub fn all_values(store: &Store, vertices: &[Vertex<Loopy>], share: Share) -> Result<Vec<Loopy>> {
    if vertices.len() < FEWEST_VERTICES {
        return Loopy::of_graph(store, vertices, vertices.len());
    }
    let layers = Layers::of(store, vertices)?;
    if layers.are_stoppers(share)? {
        return layers.stoppers(share);
    }
    let sides: PerPlayer<Mutex<Vec<Side>>> = PerPlayer::default();
    share(2, &|index| {
        let favoured = Player::BOTH[index];
        *sides[favoured].lock() = Loopy::sides_of(store, vertices, vertices.len(), favoured)?;
        Ok(())
    })?;
    Ok(Loopy::paired(PerPlayer(sides.0.map(Mutex::into_inner))))
}

struct Layers<'a> {
    store: &'a Store,
    vertices: &'a [Vertex<Loopy>],
    /// By height, the components.
    layers: Vec<Vec<Vec<usize>>>,
    /// For each vertex, the height of its component, and its place in that component.
    places: Vec<(u32, u32)>,
}

impl<'a> Layers<'a> {
    fn of(store: &'a Store, vertices: &'a [Vertex<Loopy>]) -> Result<Self> {
        let (mut layers, mut places) = (Vec::new(), vec![(0, 0); vertices.len()]);
        for component in components(store, vertices, 0..vertices.len())? {
            // Heights count from 1, so its own vertices, which have none yet, add nothing.
            let links = component.iter().flat_map(|&index| vertices[index].all());
            let below =
                links.filter_map(Link::vertex).map(|next| places[next].0).max().unwrap_or(0);
            component
                .iter()
                .zip(0..)
                .for_each(|(&index, place)| places[index] = (below + 1, place));
            layers.resize_with(layers.len().max(below as usize + 1), Vec::new);
            layers[below as usize].push(component);
        }
        Ok(Layers { store, vertices, layers, places })
    }

    /// Gives some components at a time to `job`, from the lowest layer up.
    fn each(&self, share: Share, job: &(dyn Fn(&[Vec<usize>]) -> Result<()> + Sync)) -> Result<()> {
        for layer in &self.layers {
            let count = layer.iter().map(Vec::len).sum::<usize>().div_ceil(VERTICES_IN_A_JOB);
            let jobs = Vec::from_iter(layer.chunks(layer.len().div_ceil(count)));
            share(jobs.len(), &|index| job(jobs[index]))?;
        }
        Ok(())
    }

    /// A component as a graph of its own. `exit` is given each link that leaves it.
    fn alone<T: Ord>(
        &self,
        component: &[usize],
        mut exit: impl FnMut(&Link<Loopy>) -> Result<T>,
    ) -> Result<Vec<Vertex<T>>> {
        let height = self.places[component[0]].0;
        let mut link = |link: &Link<Loopy>| match link.vertex().map(|next| self.places[next]) {
            Some((own, place)) if own == height => Ok(Link::Vertex(place)),
            _ => exit(link).map(Link::Exit),
        };
        component.iter().map_ok(|&index| self.vertices[index].try_map_all(&mut link).map(in_order))
    }

    fn are_stoppers(&self, share: Share) -> Result<bool> {
        let are_all = AtomicBool::new(true);
        self.each(share, &|components| {
            for component in components.iter().take_while(|_| are_all.load(Relaxed)) {
                let mut exits_stop = true;
                let graph = self.alone(component, |link| {
                    exits_stop &= link.exit().is_none_or(|exit| exit.as_stopper().is_some());
                    Ok(())
                })?;
                if !exits_stop || !is_stopper(self.store, &graph)? {
                    are_all.store(false, Relaxed);
                }
            }
            Ok(())
        })?;
        Ok(are_all.into_inner())
    }

    fn stoppers(&self, share: Share) -> Result<Vec<Loopy>> {
        let sides: Vec<OnceLock<Side>> = vec![OnceLock::new(); self.vertices.len()];
        // A solver remembers its comparisons, so each serves many jobs.
        let idle = Mutex::new(Vec::new());
        self.each(share, &|components| {
            let kept = idle.lock().pop();
            let mut solver = kept.map_or_else(|| Solver::new(self.store, Player::Left), Ok)?;
            for component in components {
                let mut held = HashMap::new();
                let batch = self.alone(component, |link| match *link {
                    Link::Exit(ref exit) => solver.forms.of_side(&exit.sides[Player::Left]),
                    Link::Vertex(next) if let Some(&link) = held.get(&next) => Ok(link),
                    Link::Vertex(next) => {
                        let side = sides[next as usize].get().expect("it is in a lower layer");
                        solver.forms.of_side(side).inspect(|&link| _ = held.insert(next, link))
                    }
                })?;
                for (&index, link) in component.iter().zip(solver.sides_of_component(&batch)?) {
                    let _ = sides[index].set(solver.forms.side(link)?);
                }
            }
            idle.lock().push(solver);
            Ok(())
        })?;
        Ok(sides.into_iter().filter_map(OnceLock::into_inner).map(Loopy::from).collect())
    }
}
