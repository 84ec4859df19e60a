//! Positions as objects.

use super::{Builtin, Call, function};
use crate::error::Result;
use crate::game::Player;
use crate::interpreter::rulesets::ByMoves;
use crate::interpreter::values::Value;
use crate::rules::heap::Heap;
use crate::rules::{Engine, Picture, Position};

pub const ALL: &[Builtin] = &[
    function(
        "left_options",
        "g",
        "Where Left can move. The options of a position are positions, and those of a value are canonical.",
        &[("left_options(domineering(\"..|..\"))", "[domineering(\"#.|#.\"), domineering(\".#|.#\")]")],
        |call| options(call, Player::Left),
    ),
    function("right_options", "g", "Where Right can move.", &[("right_options(v*)", "[0, *]")], |call| {
        options(call, Player::Right)
    }),
    function(
        "options",
        "g, player",
        "Where a player can move.",
        &[("options(nim(2), \"L\")", "[nim(1), nim(0)]")],
        |call| options(call, call.player(1)?),
    ),
    function(
        "form",
        "g",
        "Keeps braces as they are written, unsimplified. Of a value, it is the canonical form as a position.",
        &[("left_options(form({0,1|}))", "[0, 1]"), ("misere_outcome(form(*2) + form(*2))", "P")],
        |call| call.value(0).to_form(call.cx).map(Value::Game).map_err(|error| call.blame(0, error)),
    )
    .constructor(),
    function(
        "parts",
        "p",
        "The terms of a sum, as they were added.",
        &[("parts(nim(2) + *)", "[nim(2), *]")],
        |call| Ok(Value::list(call.position(0)?.terms().into_iter().map(|term| call.wrap(term.clone())))),
    ),
    function(
        "regions",
        "p",
        "The independent parts that the analysis of the rules finds. Parts in which no one can ever move are left out.",
        &[("regions(domineering(\"..#.|###.\"))", "[domineering(\"..\"), domineering(\".|.\")]")],
        |call| {
            Ok(Value::list(
                regions(call.engine, &call.position(0)?).into_iter().map(|region| call.wrap(region)),
            ))
        },
    ),
    function(
        "parameters",
        "p",
        "What a position's ruleset was given: a heap's size, a board's text, or the arguments of a ruleset by moves.",
        &[("parameters(wythoff(3, 5))", "[3, 5]"), ("parameters(cram(1, 2))", "[\"..\"]")],
        |call| {
            let position = call.position(0)?;
            let parameters = position.component().and_then(|component| {
                let of_heap = component.downcast::<Heap>().map(|heap| Value::list([heap.size.clone()]));
                let of_moves =
                    component.downcast::<ByMoves>().map(|moves| Value::list(moves.arguments.iter().cloned()));
                of_heap.or(of_moves).or_else(|| match &component.pictures(call.engine)[..] {
                    [Picture::Board(grid)] => Some(Value::list([grid.to_string()])),
                    _ => None,
                })
            });
            parameters.ok_or_else(|| call.refuse(0, "one heap, board or position of a ruleset by moves"))
        },
    ),
];

fn options(call: &Call, player: Player) -> Result<Value> {
    let distinct: indexmap::IndexSet<Position> =
        call.position(0)?.options(call.engine, player).into_iter().collect();
    Ok(Value::list(distinct.into_iter().map(|option| call.wrap(option))))
}

pub fn regions(engine: &Engine, position: &Position) -> Vec<Position> {
    let split = |term: &Position| {
        let Position::Part(part) = term else { return None };
        Some(
            part.component
                .regions(engine)?
                .into_iter()
                .map(|region| region.negative_if(&engine.store, part.is_negated))
                .collect(),
        )
    };
    position.terms().into_iter().flat_map(|term| split(term).unwrap_or_else(|| vec![term.clone()])).collect()
}
