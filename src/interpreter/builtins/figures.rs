//! Figures. Each prints as text, and `save` writes it as SVG.

use std::sync::Arc;

use super::{Builtin, Call, function};
use crate::error::Result;
use crate::interpreter::Context;
use crate::interpreter::values::Value;
use crate::render::{Diagram, Figure};
use crate::rules::{Picture, Position};

pub const ALL: &[Builtin] = &[
    function(
        "thermograph",
        "games...",
        "The stops of games as they are cooled, on one pair of axes. That of one game has its `mean`, its `temperature`, and the \
         corners [t, stop] of its `left_wall` and `right_wall`.",
        &[("thermograph({2|0}).left_wall", "[[-1, 3], [1, 1]]")],
        |call| {
            let graph = |game: &Value| {
                Ok((game.as_position(call.cx)?, call.store.thermograph(game.as_game(call.cx)?)))
            };
            let graphs = call.several().items(call.cx).and_then(|games| games.iter().map(graph).collect());
            Ok(Figure::Thermographs(graphs.map_err(|error| call.blame(0, error))?).into())
        },
    ),
    function(
        "draw",
        "x",
        "The natural figure of something: the boards, heaps and graphs of a position, the graph of a value, or a plot of numbers.",
        &[("draw(konane(\"xo.|.#x\"))", "x o .\n. # x")],
        |call| figure_of(call.cx, call.value(0)).map(Value::Figure).map_err(|error| call.blame(0, error)),
    ),
    function(
        "game_tree",
        "g, depth?",
        "The tree of a game's moves, to a depth.",
        &[("game_tree(^)", "^\n  L: 0\n  R: *\n    L: 0\n    R: 0")],
        |call| of_play(call, true),
    ),
    function(
        "game_graph",
        "g, depth?",
        "The graph of a game's moves, with each follower once. It may have cycles.",
        &[("game_graph(over)", "over\n  L: 0\n  R: over  (as above)")],
        |call| of_play(call, false),
    ),
    function(
        "hasse",
        "games",
        "The Hasse diagram of the order among some games.",
        &[("hasse(born_by(1))", "1  >  0  *\n0  >  -1\n*  >  -1\n-1")],
        |call| Ok(Figure::Diagram(Diagram::hasse(call.engine, call.each_as(0, Value::as_game)?)?).into()),
    ),
    function(
        "plot",
        "points",
        "A plot of numbers against their indices, or of pairs [x, y].",
        &[("plot([0, 1, 0, 1])", "1 | * *\n0 |* *\n  +----\n   0  3")],
        |call| plot(call.cx, call.value(0)).map(Value::from).map_err(|error| call.blame(0, error)),
    ),
];

fn of_play(call: &Call, is_tree: bool) -> Result<Value> {
    let depth = call.optional(1, Call::count)?.unwrap_or(usize::MAX);
    Ok(Figure::Diagram(Diagram::of_play(call.engine, &call.position(0)?, depth, is_tree)?).into())
}

fn plot(cx: Context, points: &Value) -> Result<Figure> {
    let point = |(index, point): (usize, &Value)| match point {
        Value::List(pair) if pair.len() == 2 => Ok((pair[0].as_number(cx)?, pair[1].as_number(cx)?)),
        _ => Ok((index.into(), point.as_number(cx)?)),
    };
    Ok(Figure::Plot(points.items(cx)?.iter().enumerate().map(point).collect::<Result<_>>()?))
}

pub fn figure_of(cx: Context, value: &Value) -> Result<Arc<Figure>> {
    Ok(Arc::new(match value {
        Value::Figure(figure) => return Ok(figure.clone()),
        Value::Graph(graph) => Figure::Pictures(vec![graph.picture(vec![b'.'; graph.vertices])]),
        Value::List(_) | Value::Sequence(_) => plot(cx, value)?,
        Value::Number(_) | Value::Game(_) => {
            let position: Position = value.as_position(cx)?;
            let pictures: Vec<Picture> = position.pictures(cx.engine);
            if pictures.is_empty() {
                Figure::Diagram(Diagram::of_play(cx.engine, &position, usize::MAX, false)?)
            } else {
                Figure::Pictures(pictures)
            }
        }
        _ => return Err(value.is_not(cx, "a game, a graph, a figure or a list of numbers")),
    }))
}
