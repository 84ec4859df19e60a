//! Graphs, and the drawings of Hackenbush.

use super::canvas::{Anchor, Canvas, FAINT, INK, Point, WHITE, colour_of};
use crate::error::Result;
use crate::game::Player;
use crate::graph::Graph;
use crate::grid::stone;
use crate::limits::{Budget, sort_by};
use crate::rulesets::graph::Edge;

/// About the length of an edge.
const UNIT: f64 = 56.0;
const RADIUS: f64 = 12.0;

/// Where each vertex goes, in a box of some size.
#[derive(Default)]
pub struct Layout {
    pub points: Vec<Point>,
    pub size: Point,
}

impl Layout {
    pub fn of_graph(budget: &Budget, graph: &Graph) -> Result<Layout> {
        let margin = RADIUS + 2.0;
        let points: Vec<Point> = graph
            .layout(budget)?
            .iter()
            .map(|point| (margin + UNIT * point.0, margin + UNIT * point.1))
            .collect();
        let far = points
            .iter()
            .fold((0.0, 0.0), |far: Point, point| (far.0.max(point.0), far.1.max(point.1)));
        Ok(Layout { points, size: (far.0 + margin, far.1 + margin) })
    }

    /// In rows, by distance from the ground.
    pub fn grounded(vertices: usize, edges: &[Edge]) -> Layout {
        let (mut rows, mut is_placed) = (vec![vec![0]], vec![false; vertices]);
        is_placed[0] = true;
        while let Some(last) = rows.last().filter(|row| !row.is_empty()) {
            let ends = last
                .iter()
                .flat_map(|&from| edges.iter().filter(move |edge| edge.0 == from || edge.1 == from))
                .flat_map(|edge| [edge.0, edge.1]);
            rows.push(
                ends.filter(|&vertex| !std::mem::replace(&mut is_placed[vertex], true)).collect(),
            );
        }
        rows.pop();
        rows.extend(
            Some((0..vertices).filter(|&vertex| !is_placed[vertex]).collect::<Vec<_>>())
                .filter(|row| !row.is_empty()),
        );
        let size = (
            50.0 * (rows.iter().map(Vec::len).max().unwrap_or(0) + 1) as f64,
            45.0 * rows.len() as f64 - 20.0,
        );
        let mut points = vec![(0.0, 0.0); vertices];
        for (height, row) in rows.iter().enumerate() {
            for (place, &vertex) in row.iter().enumerate() {
                points[vertex] = (
                    size.0 * (place + 1) as f64 / (row.len() + 1) as f64,
                    size.1 - 45.0 * height as f64,
                );
            }
        }
        Layout { points, size }
    }

    fn from(&self, corner: Point) -> impl Fn(usize) -> Point {
        move |vertex| (corner.0 + self.points[vertex].0, corner.1 + self.points[vertex].1)
    }
}

/// A line for each vertex, with what it is joined to.
pub fn adjacency_lines(
    names: Vec<String>,
    line: &str,
    ends: impl Iterator<Item = (usize, String)>,
) -> Vec<String> {
    let mut joined = vec![Vec::new(); names.len()];
    ends.for_each(|(vertex, end)| joined[vertex].push(end));
    let listed = |(name, ends): (String, Vec<String>)| match ends.is_empty() {
        true => name,
        false => format!("{name} {line} {}", ends.join(", ")),
    };
    names.into_iter().zip(joined).map(listed).collect()
}

/// A grid as a grid, and any other graph as lists of neighbours.
pub fn graph_lines(graph: &Graph, names: Vec<String>) -> Vec<String> {
    let Some(places) = graph.as_grid().filter(|_| !graph.is_directed) else {
        let ends = graph.edges.iter().map(|edge| (edge.0, edge.1.to_string()));
        return adjacency_lines(names, if graph.is_directed { "->" } else { "--" }, ends);
    };
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let mut cells: Vec<_> = places.into_iter().zip(names).collect();
    sort_by(&mut cells, Ord::cmp);
    let mut lines = Vec::new();
    for row in cells.chunk_by(|first, second| first.0.0 == second.0.0) {
        if !lines.is_empty() {
            lines.push(vec!["|"; row.len()].join(&" ".repeat(width + 3)));
        }
        let (last, rest) = row.split_last().expect("a row has a cell");
        let joined =
            rest.iter().map(|(_, name)| format!("{:-<1$} ", format!("{name} "), width + 3));
        lines.push(joined.collect::<String>() + &last.1);
    }
    lines
}

pub fn draw_graph(
    canvas: &mut Canvas,
    corner: Point,
    layout: &Layout,
    graph: &Graph,
    marks: &[u8],
) {
    let at = layout.from(corner);
    for &(first, second) in &graph.edges {
        canvas.line(&[at(first), at(second)], INK, 1.0);
        if graph.is_directed {
            canvas.polygon(&arrowhead(at(first), at(second)), INK);
        }
    }
    for (vertex, &mark) in marks.iter().enumerate() {
        let (owner, (x, y)) =
            (Player::BOTH.into_iter().find(|&player| stone(player) == mark), at(vertex));
        let (fill, ink) = match (owner, mark) {
            (None, b'.') => (WHITE, INK),
            (None, b'#' | b'_') => (FAINT, INK),
            _ => (colour_of(owner), WHITE),
        };
        canvas.disc((x, y), RADIUS, fill, Some(INK));
        canvas.text((x, y), Anchor::Middle, ink, &vertex.to_string());
        if owner.is_none() && !b".#_".contains(&mark) {
            canvas.text(
                (x + RADIUS, y - RADIUS - 2.0),
                Anchor::Start,
                INK,
                &char::from(mark).to_string(),
            );
        }
    }
}

/// Its tip touches the disc at `to`.
fn arrowhead(from: Point, to: Point) -> [Point; 3] {
    let length = (to.0 - from.0).hypot(to.1 - from.1).max(1.0);
    let way = ((to.0 - from.0) / length, (to.1 - from.1) / length);
    [(RADIUS + 1.0, 0.0), (RADIUS + 9.0, 3.0), (RADIUS + 9.0, -3.0)].map(|(back, aside)| {
        (to.0 - back * way.0 - aside * way.1, to.1 - back * way.1 + aside * way.0)
    })
}

pub fn draw_grounded(canvas: &mut Canvas, corner: Point, layout: &Layout, edges: &[Edge]) {
    let (at, ground) = (layout.from(corner), corner.1 + layout.size.1);
    canvas.line(&[(corner.0, ground), (corner.0 + layout.size.0, ground)], INK, 1.0);
    let mut copies = hashbrown::HashMap::new();
    for &(first, second, owner) in edges {
        let (first, second) = (first.min(second), first.max(second));
        let copy = *copies
            .entry((first, second))
            .and_modify(|copy| *copy += 1)
            .or_insert(u32::from(first == second));
        let bow = 14.0 * f64::from(copy.div_ceil(2)) * if copy % 2 == 0 { -1.0 } else { 1.0 };
        canvas.curve(at(first), at(second), bow, colour_of(owner), 3.0);
    }
    (0..layout.points.len()).for_each(|vertex| canvas.disc(at(vertex), 3.0, WHITE, Some(INK)));
}
