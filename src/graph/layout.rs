//! Where to draw the vertices of a graph: a grid as a grid, a tree as a tree, and the rest by
//! forces. An edge is about one unit long.

use std::f64::consts::TAU;

use super::operations::distances;
use super::simple::Graph;
use crate::error::Result;
use crate::limits::{Budget, sort_by_key};

pub type Point = (f64, f64);

/// A large graph gets fewer rounds of forces, of about this many pulls in all.
const MOST_PULLS: usize = 30_000_000;
/// No two vertices should be nearer than this.
const LEAST_GAP: f64 = 0.6;

impl Graph {
    /// The row and the column of each vertex, if it is a grid or a path, with no more rows than
    /// columns.
    pub fn as_grid(&self) -> Option<Vec<(usize, usize)>> {
        let graph = self.undirected();
        let neighbours = graph.neighbours();
        let least = neighbours.iter().map(Vec::len).min()?;
        let corners: Vec<usize> = (0..self.vertices)
            .filter(|&vertex| neighbours[vertex].len() == least)
            .take(5)
            .collect();
        let from_first =
            distances(&neighbours, corners[0]).into_iter().collect::<Option<Vec<_>>>()?;
        // The corner at the other end of the top row, and the distances from both, place every
        // vertex.
        let place_by = |&corner: &usize| {
            let (width, from_other) = (from_first[corner], distances(&neighbours, corner));
            let place = |vertex: usize| {
                let row = (from_first[vertex] + from_other[vertex]?).checked_sub(width)? / 2;
                Some((row, from_first[vertex].checked_sub(row)?))
            };
            let places: Vec<_> = (0..self.vertices).map(place).collect::<Option<_>>()?;
            let mut order: Vec<usize> = (0..self.vertices).collect();
            sort_by_key(&mut order, |&vertex| places[vertex]);
            let (rows, columns) = (self.vertices / (width + 1), width + 1);
            let is_in_place = |(rank, &vertex): (usize, &usize)| {
                places[vertex] == (rank / columns, rank % columns)
            };
            let is_grid = rows <= columns
                && order.iter().enumerate().all(is_in_place)
                && super::families::grid(rows, columns)
                    .is_ok_and(|grid| grid == graph.induced(&order));
            is_grid.then_some(places)
        };
        corners.iter().find_map(place_by)
    }

    /// The components go side by side, in rows. No coordinate is negative.
    pub fn layout(&self, budget: &Budget) -> Result<Vec<Point>> {
        let (mut points, widest) =
            (vec![(0.0, 0.0); self.vertices], (self.vertices as f64).sqrt().max(6.0) * 2.0);
        let (mut corner, mut bottom): (Point, f64) = ((0.0, 0.0), 0.0);
        for vertices in self.component_vertices() {
            budget.charge(1 + self.edges.len() / 64)?;
            let component = self.induced(&vertices).undirected();
            let own = match component.as_grid() {
                Some(places) => {
                    places.iter().map(|&(row, column)| (column as f64, row as f64)).collect()
                }
                None if component.is_tree() => as_tree(&component.neighbours()),
                None => by_forces(budget, &component.neighbours())?,
            };
            let least = own.iter().fold((f64::MAX, f64::MAX), |least, point| {
                (least.0.min(point.0), least.1.min(point.1))
            });
            if corner.0 > widest {
                corner = (0.0, bottom + 1.0);
            }
            let mut right = corner.0;
            for (&vertex, point) in vertices.iter().zip(own) {
                points[vertex] = (corner.0 + point.0 - least.0, corner.1 + point.1 - least.1);
                (right, bottom) = (right.max(points[vertex].0), bottom.max(points[vertex].1));
            }
            corner.0 = right + 1.0;
        }
        Ok(points)
    }
}

/// A centre is on top, and each vertex is over the middle of its leaves.
fn as_tree(neighbours: &[Vec<usize>]) -> Vec<Point> {
    let (count, from) = (neighbours.len(), |start| distances(neighbours, start));
    let farthest = |distances: &[Option<usize>]| {
        (0..count).max_by_key(|&vertex| distances[vertex]).unwrap_or(0)
    };
    let from_end = from(farthest(&from(0)));
    let from_other = from(farthest(&from_end));
    let centre =
        (0..count).min_by_key(|&vertex| from_end[vertex].max(from_other[vertex])).unwrap_or(0);
    let (depths, mut order) = (from(centre), (0..count).collect::<Vec<_>>());
    sort_by_key(&mut order, |&vertex| depths[vertex]);
    let depths = &depths;
    let children = |vertex: usize| {
        neighbours[vertex].iter().copied().filter(move |&next| depths[next] > depths[vertex])
    };
    let (mut leaves, mut starts) = (vec![0; count], vec![0; count]);
    for &vertex in order.iter().rev() {
        leaves[vertex] = children(vertex).map(|child| leaves[child]).sum::<usize>().max(1);
    }
    for &vertex in &order {
        let mut next = starts[vertex];
        children(vertex).for_each(|child| (starts[child], next) = (next, next + leaves[child]));
    }
    let place = |vertex: usize| {
        (
            0.75 * (starts[vertex] as f64 + leaves[vertex] as f64 / 2.0),
            depths[vertex].unwrap_or(0) as f64,
        )
    };
    (0..count).map(place).collect()
}

/// A spring between each two vertices is as long as their distance. They are relaxed one at a time,
/// ever more gently (Zheng, Pawar and Goodman, "Graph drawing by stochastic gradient descent",
/// 2018).
fn by_forces(budget: &Budget, neighbours: &[Vec<usize>]) -> Result<Vec<Point>> {
    let (count, mut random, mut springs) =
        (neighbours.len(), fastrand::Rng::with_seed(1), Vec::new());
    for first in 0..count {
        budget.charge(count)?;
        let lengths = distances(neighbours, first).into_iter().take(first).flatten().enumerate();
        springs.extend(
            lengths.map(|(second, length)| [first, second, length].map(|number| number as u16)),
        );
    }
    let on_circle = |vertex: usize| (vertex as f64 * TAU / count as f64).sin_cos();
    let mut points: Vec<Point> =
        (0..count).map(on_circle).map(|(sine, cosine)| (sine, -cosine)).collect();
    let longest = f64::from(springs.iter().map(|spring| spring[2]).max().unwrap_or(1));
    let rounds = (MOST_PULLS / springs.len().max(1)).clamp(4, 300);
    for round in 0..rounds {
        let strength =
            longest.powi(2) * (0.01 / longest.powi(2)).powf(round as f64 / (rounds - 1) as f64);
        random.shuffle(&mut springs);
        for &[first, second, length] in &springs {
            budget.poll()?;
            let (first, second, length) =
                (usize::from(first), usize::from(second), f64::from(length));
            let gap = (points[first].0 - points[second].0, points[first].1 - points[second].1);
            let distance = gap.0.hypot(gap.1).max(1e-9);
            let pull =
                (strength / length.powi(2)).min(1.0) * (distance - length) / (2.0 * distance);
            points[first] = (points[first].0 - pull * gap.0, points[first].1 - pull * gap.1);
            points[second] = (points[second].0 + pull * gap.0, points[second].1 + pull * gap.1);
        }
    }
    let gap = |spring: &[u16; 3]| {
        let (first, second) = (points[usize::from(spring[0])], points[usize::from(spring[1])]);
        (first.0 - second.0).hypot(first.1 - second.1)
    };
    let scale = (LEAST_GAP / springs.iter().map(gap).fold(f64::MAX, f64::min)).clamp(1.2, 8.0);
    Ok(points.iter().map(|point| (scale * point.0, scale * point.1)).collect())
}
