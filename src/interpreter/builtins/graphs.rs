//! Graphs, and the games on them.

use super::{Builtin, Call, function};
use crate::error::{Error, Result};
use crate::game::Player;
use crate::interpreter::Context;
use crate::interpreter::values::Value;
use crate::limits::size;
use crate::rules::graph::{Colouring, Edge, Graph, colouring, hackenbush};

pub const ALL: &[Builtin] = &[
    function(
        "col",
        "graph, marks?",
        "Col: colour a vertex, but not beside one of your own colour. `marks` has a letter for each vertex: `.`, `x` for Left's, `o` for Right's, or `#` for none.",
        &[("col(path(1))", "*"), ("col(path(2), \"x.\")", "-1")],
        |call| coloured(call, Colouring::Col),
    )
    .constructor(),
    function("snort", "graph, marks?", "Snort: colour a vertex, but not beside one of the other colour. `marks` is as for `col`.", &[("snort(path(3))", "+-2")], |call| {
        coloured(call, Colouring::Snort)
    })
    .constructor(),
    function(
        "hackenbush",
        "edges",
        "Hackenbush: cut an edge of your colour, and whatever no longer touches the ground falls. It takes a stalk such as \"lre\", from \
         the ground up, or a list of edges with vertex 0 the ground. `E` is an edge that either player may cut.",
        &[("hackenbush(\"lrl\")", "3/4"), ("hackenbush([[0, 1, \"L\"], [1, 2, \"E\"]])", "1*")],
        |call| {
            let edges = match call.value(0) {
                Value::Text(stalk) => stalk.chars().enumerate().map(|(index, letter)| Ok((index, index + 1, owner(&letter.to_string())?))).collect(),
                _ => call.each_as(0, coloured_edge),
            };
            edges.and_then(hackenbush).map(Value::Game).map_err(|error| call.blame(0, error))
        },
    )
    .constructor(),
    function(
        "graph",
        "edges, vertices?",
        "The graph with these edges, on the vertices 0, 1, 2, ….",
        &[("graph([[1, 0]], vertices: 3)", "graph([[0, 1]], vertices: 3)")],
        |call| {
            let edges = call.each_as(0, |edge, cx| match &edge.items(cx)?[..] {
                [first, second] => Ok((vertex(first, cx)?, vertex(second, cx)?)),
                _ => Err(edge.is_not(cx, "an edge, such as [0, 1]")),
            })?;
            Ok(Graph::new(call.optional(1, Call::count)?.unwrap_or(0), edges)?.into())
        },
    )
    .constructor(),
    function("path", "n", "The path on n vertices.", &[("path(3)", "graph([[0, 1], [1, 2]])")], |call| grid(1, call.count(0)?)),
    function("cycle", "n", "The cycle on n vertices, where n is at least 3.", &[("cycle(3)", "graph([[0, 1], [0, 2], [1, 2]])")], |call| {
        let count = Some(call.count(0)?).filter(|&count| count >= 3).ok_or_else(|| call.refuse(0, "at least 3 vertices"))?;
        Ok(Graph::new(count, (0..count).map(|vertex| (vertex, (vertex + 1) % count)))?.into())
    }),
    function("grid", "rows, columns", "The grid, numbered row by row.", &[("grid(2, 2)", "graph([[0, 1], [0, 2], [1, 3], [2, 3]])")], |call| {
        grid(call.count(0)?, call.count(1)?)
    }),
    function("complete", "n", "The graph on n vertices with every edge.", &[("complete(3) == cycle(3)", "true")], |call| {
        let count = call.count(0)?;
        Ok(Graph::new(count, (0..count).flat_map(|second| (0..second).map(move |first| (first, second))))?.into())
    }),
];

fn vertex(value: &Value, cx: Context) -> Result<usize> {
    let vertex = value.as_count(cx)?;
    size::check(vertex, u32::MAX as usize, "for the number of a vertex").map(|()| vertex)
}

fn grid(rows: usize, columns: usize) -> Result<Value> {
    let count = rows.saturating_mul(columns);
    let across = (1..count).filter(|vertex| vertex % columns != 0).map(|vertex| (vertex - 1, vertex));
    Ok(Graph::new(count, across.chain((columns..count).map(|vertex| (vertex - columns, vertex))))?.into())
}

fn coloured(call: &Call, game: Colouring) -> Result<Value> {
    let Value::Graph(graph) = call.value(0) else {
        return Err(call.refuse(0, "a graph, such as graph([[0, 1], [1, 2]]) or path(3)"));
    };
    colouring(call.engine, game, graph, call.optional(1, Call::text)?)
        .map(Value::Game)
        .map_err(|error| call.blame(1, error))
}

fn owner(letter: &str) -> Result<Option<Player>> {
    match letter {
        "l" | "L" => Ok(Some(Player::Left)),
        "r" | "R" => Ok(Some(Player::Right)),
        "e" | "E" => Ok(None),
        _ => Err(Error::new(format!("{letter:?} is not the colour of an edge"))
            .with_help("an edge is L for Left, R for Right, or E for either")),
    }
}

fn coloured_edge(edge: &Value, cx: Context) -> Result<Edge> {
    match &edge.items(cx)?[..] {
        [first, second, colour] => Ok((vertex(first, cx)?, vertex(second, cx)?, owner(colour.as_text(cx)?)?)),
        _ => Err(edge.is_not(cx, "an edge, such as [0, 1, \"L\"]")),
    }
}
