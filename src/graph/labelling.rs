//! Canonical labelling and automorphisms, by individualisation and refinement (McKay and Piperno,
//! "Practical graph isomorphism, II", 2014).
//!
//! A vertex's colour is a hash of all that tells it apart so far. Equal hashes could only leave two
//! cells together for longer, since leaves are compared by their edges.

use std::cmp::Ordering;

use indexmap::IndexSet;

use super::simple::Graph;
use crate::error::Result;
use crate::limits::{Budget, sort_by, with_stack};

pub type Permutation = Vec<u32>;

#[inline(always)]
pub fn scrambled(colour: u64) -> u64 {
    let product = u128::from(colour ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
    product as u64 ^ (product >> 64) as u64
}

/// A labelling, and the way to it through the search tree.
#[derive(Clone, Default)]
struct Leaf {
    /// The vertex that was chosen at each level, and an invariant of the node there.
    path: Vec<u32>,
    trace: Vec<u64>,
    order: Vec<u32>,
    /// The graph as it is labelled: its colours, and then its arcs.
    form: Vec<u64>,
}

/// Its buffers serve one graph after another.
#[derive(Default)]
pub struct Labeller {
    arcs: Vec<(u32, u32)>,
    given: Vec<u64>,
    /// A row of colours for each level.
    colours: Vec<u64>,
    sums: Vec<u64>,
    sorted: Vec<(u64, u32)>,
    current: Leaf,
    first: Option<Leaf>,
    best: Leaf,
    /// Each automorphism as the vertices that it moves, with their images.
    generators: Vec<Vec<(u32, u32)>>,
}

fn root(parents: &mut [u32], mut vertex: u32) -> u32 {
    while parents[vertex as usize] != vertex {
        parents[vertex as usize] = parents[parents[vertex as usize] as usize];
        vertex = parents[vertex as usize];
    }
    vertex
}

impl Labeller {
    /// Labels a coloured digraph. An edge is two arcs.
    pub fn run(
        &mut self,
        budget: &Budget,
        colours: impl Iterator<Item = u64>,
        arcs: impl Iterator<Item = (usize, usize)>,
    ) -> Result<&mut Labeller> {
        self.arcs.clear();
        self.arcs.extend(arcs.map(|(from, to)| (from as u32, to as u32)));
        self.given.clear();
        self.given.extend(colours);
        self.colours.clone_from(&self.given);
        self.generators.clear();
        self.current.path.clear();
        self.current.trace.clear();
        self.first = None;
        self.search(budget).map(|_| self)
    }

    pub fn of(budget: &Budget, graph: &Graph) -> Result<Labeller> {
        let mut labeller = Labeller::default();
        labeller.run(budget, (0..graph.vertices).map(|_| 0), graph.arcs())?;
        Ok(labeller)
    }

    /// The vertices in their canonical order.
    pub fn order(&self) -> &[u32] {
        &self.best.order
    }

    /// It is equal just for isomorphic graphs.
    pub fn form(&self) -> &[u64] {
        &self.best.form
    }

    /// Some automorphisms that generate all.
    pub fn generators(&self) -> impl Iterator<Item = Permutation> {
        self.generators.iter().map(|moves| {
            let mut images: Permutation = (0..self.given.len() as u32).collect();
            moves.iter().for_each(|&(vertex, image)| images[vertex as usize] = image);
            images
        })
    }

    pub fn are_alike(&self, first: usize, second: usize) -> bool {
        let mut orbits: Vec<u32> = (0..self.given.len() as u32).collect();
        self.join_orbits(&mut orbits, 0, &[]);
        root(&mut orbits, first as u32) == root(&mut orbits, second as u32)
    }

    /// By the generators from `start` on that fix some vertices.
    fn join_orbits(&self, orbits: &mut [u32], start: usize, is_fixed: &[bool]) {
        let keeps = |&(vertex, _): &(u32, u32)| is_fixed.get(vertex as usize) != Some(&true);
        for &(vertex, image) in
            self.generators[start..].iter().filter(|moves| moves.iter().all(keeps)).flatten()
        {
            let roots = (root(orbits, vertex), root(orbits, image));
            orbits[roots.0.max(roots.1) as usize] = roots.0.min(roots.1);
        }
    }

    /// Refines the last row of colours until no cell splits, and sorts the vertices by them.
    fn refine(&mut self, budget: &Budget) -> Result<()> {
        let (count, start, mut cells) =
            (self.given.len(), self.colours.len() - self.given.len(), 0);
        let colours = &mut self.colours[start..];
        while cells < count {
            budget.charge(1 + (count + self.arcs.len()) / 32)?;
            colours.iter_mut().for_each(|colour| *colour = scrambled(*colour));
            self.sums.clear();
            self.sums.extend(colours.iter().map(|colour| colour.rotate_left(17)));
            for &(from, to) in &self.arcs {
                let (from, to) = (from as usize, to as usize);
                self.sums[from] = self.sums[from].wrapping_add(colours[to]);
                self.sums[to] = self.sums[to].wrapping_add(colours[from].swap_bytes());
            }
            colours.copy_from_slice(&self.sums);
            self.sorted.clear();
            self.sorted.extend(colours.iter().copied().zip(0..));
            self.sorted.sort_unstable();
            let before =
                std::mem::replace(&mut cells, self.sorted.chunk_by(|a, b| a.0 == b.0).count());
            if cells <= before {
                break;
            }
        }
        self.sorted.truncate(count);
        Ok(())
    }

    /// Whether all permutations of a cell are automorphisms: whether each vertex has an arc to all
    /// its others or none, and likewise from them.
    fn are_twins(&mut self, cell: &[u32]) -> bool {
        const INSIDE: u64 = 1 << 63;
        self.sums.fill(0);
        cell.iter().for_each(|&vertex| self.sums[vertex as usize] = INSIDE);
        for &(from, to) in &self.arcs {
            self.sums[from as usize] += self.sums[to as usize] / INSIDE;
            self.sums[to as usize] += (self.sums[from as usize] / INSIDE) << 32;
        }
        let is_even = |&sum: &u64| {
            let (all, counts) =
                (cell.len() as u64 - sum / INSIDE, [sum & 0xFFFF, sum >> 32 & 0xFFFF]);
            counts.iter().all(|&count| count == 0 || count == all)
        };
        let first = self.sums[cell[0] as usize];
        self.sums.iter().all(is_even)
            && cell.iter().all(|&vertex| self.sums[vertex as usize] == first)
    }

    /// Searches below the current node. It gives the level at which the search is to go on.
    fn search(&mut self, budget: &Budget) -> Result<usize> {
        let (count, level) = (self.given.len(), self.current.path.len());
        self.refine(budget)?;
        self.current.trace.truncate(level);
        self.current
            .trace
            .push(self.sorted.iter().fold(0, |all, vertex| scrambled(all ^ vertex.0)));
        let (trace, best) = (&self.current.trace, &self.best.trace);
        if self.first.as_ref().is_some_and(|first| !first.trace.starts_with(trace))
            && trace[..] > best[..best.len().min(trace.len())]
        {
            return Ok(level);
        }
        let cells = self.sorted.chunk_by(|a, b| a.0 == b.0).filter(|cell| cell.len() > 1);
        let Some(cell) = cells.max_by_key(|cell| cell.len()) else { return Ok(self.visit_leaf()) };
        let cell: Vec<u32> = cell.iter().map(|vertex| vertex.1).collect();
        let are_twins = self.are_twins(&cell);
        if are_twins && self.first.is_none() {
            self.generators
                .extend(cell.windows(2).map(|two| vec![(two[0], two[1]), (two[1], two[0])]));
        }
        let (mut orbits, mut is_fixed, mut joined) = (Vec::new(), Vec::new(), 0);
        for (place, &vertex) in cell.iter().enumerate().take(if are_twins { 1 } else { count }) {
            if place == 1 {
                orbits = (0..count as u32).collect();
                is_fixed = self.singled_out();
            }
            if place > 0 {
                self.join_orbits(&mut orbits, joined, &is_fixed);
                joined = self.generators.len();
                // An orbit's root is its least vertex, which has been tried already.
                if root(&mut orbits, vertex) != vertex {
                    continue;
                }
            }
            self.colours.extend_from_within(level * count..);
            for (&chosen, rank) in
                cell[place..].iter().zip(1..=if are_twins { count as u64 } else { 1 })
            {
                let colour = &mut self.colours[(level + 1) * count + chosen as usize];
                *colour = scrambled(*colour).wrapping_add(rank);
            }
            self.current.path.push(vertex);
            let onward = with_stack(|| self.search(budget))?;
            self.current.path.pop();
            self.colours.truncate((level + 1) * count);
            if onward < level {
                return Ok(onward);
            }
        }
        Ok(level)
    }

    /// The vertices that have a cell to themselves at the current node. An automorphism that fixes
    /// those fixes the node.
    fn singled_out(&self) -> Vec<bool> {
        let colours = &self.colours[self.colours.len() - self.given.len()..];
        let mut sorted: Vec<(u64, usize)> = colours.iter().copied().zip(0..).collect();
        sorted.sort_unstable();
        let mut is_single = vec![false; colours.len()];
        sorted.chunk_by(|a, b| a.0 == b.0).for_each(|cell| is_single[cell[0].1] = cell.len() == 1);
        is_single
    }

    fn visit_leaf(&mut self) -> usize {
        let Leaf { path, order, form, .. } = &mut self.current;
        order.clear();
        order.extend(self.sorted.iter().map(|vertex| vertex.1));
        order.iter().zip(0..).for_each(|(&vertex, label)| self.sums[vertex as usize] = label);
        form.clear();
        form.extend(order.iter().map(|&vertex| self.given[vertex as usize]));
        form.extend(
            self.arcs
                .iter()
                .map(|&(from, to)| self.sums[from as usize] << 32 | self.sums[to as usize]),
        );
        form[order.len()..].sort_unstable();
        let (level, current) = (path.len(), &self.current);
        let Some(first) = &self.first else {
            (self.first, self.best) = (Some(current.clone()), current.clone());
            return level;
        };
        let order =
            |other: &Leaf| (&current.trace, &current.form).cmp(&(&other.trace, &other.form));
        if let Some(equal) = [first, &self.best].into_iter().find(|other| order(other).is_eq()) {
            let images = equal.order.iter().copied().zip(current.order.iter().copied());
            self.generators.push(images.filter(|(vertex, image)| vertex != image).collect());
            // The rest of this branch is the image of one that has been searched.
            return equal.path.iter().zip(&current.path).take_while(|(a, b)| a == b).count();
        }
        if order(&self.best) == Ordering::Less {
            self.best.clone_from(current);
        }
        level
    }
}

/// The elements of the group with some generators, the identity first, or the first `most` of them.
pub fn group(
    budget: &Budget,
    count: usize,
    generators: &[Permutation],
    most: usize,
) -> Result<Vec<Permutation>> {
    let (mut elements, mut done) =
        (IndexSet::from([(0..count as u32).collect::<Permutation>()]), 0);
    while let Some(element) = elements.get_index(done).cloned() {
        for generator in generators {
            if elements.len() < most {
                budget.charge(1 + count / 16)?;
                elements.insert(element.iter().map(|&image| generator[image as usize]).collect());
            }
        }
        done += 1;
    }
    Ok(elements.into_iter().collect())
}

impl Graph {
    /// The same graph for all that are isomorphic to this one.
    pub fn canonical(&self, budget: &Budget) -> Result<Graph> {
        let mut parts = Vec::new();
        for vertices in self.component_vertices() {
            budget.charge((self.vertices + self.edges.len()) / 64)?;
            let component = self.induced(&vertices);
            let labeller = Labeller::of(budget, &component)?;
            let order: Vec<usize> =
                labeller.order().iter().map(|&vertex| vertex as usize).collect();
            parts.push((
                component.induced(&order),
                order.iter().map(|&place| vertices[place]).collect(),
            ));
        }
        sort_by(&mut parts, Ord::cmp);
        Ok(self.induced(
            &parts.into_iter().flat_map(|part: (Graph, Vec<usize>)| part.1).collect::<Vec<_>>(),
        ))
    }
}
