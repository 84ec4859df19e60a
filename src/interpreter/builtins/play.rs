//! Who wins, and how.

use super::{Builtin, Call, explain, function};
use crate::error::Result;
use crate::game::Player;
use crate::interpreter::values::Value;
use crate::play::{Convention, Move, Solver};
use crate::rules::Position;

pub const ALL: &[Builtin] = &[
    function(
        "outcome",
        "g, search?",
        "Who wins with best play. It is \"L\" or \"R\" if that player always does, \"N\" if the next player does, and \"P\" if the \
         previous one does. With cycles it may be \"D\", a draw, or two letters such as \"LD\": the winner when Left starts, and when \
         Right does. It need not find the value. With `search: true` it uses no theorem.",
        &[("outcome(*)", "N"), ("outcome(domineering(4, 4))", "N"), ("outcome(on + off)", "D")],
        |call| {
            Ok(Solver::new(call.engine, convention(false, call.flag(1)?))
                .outcome(&call.position(0)?)
                .to_string()
                .into())
        },
    ),
    function(
        "winner",
        "g, first, misere?, search?",
        "The winner when `first` starts: \"L\", \"R\", or \"D\" for a draw.",
        &[("winner({1|-1}, \"R\")", "R"), ("winner(nim(1), \"L\", misere: true)", "R")],
        |call| {
            ask(call, |solver, position, first| {
                solver.winner(position, first).map_or("D", Player::letter).into()
            })
        },
    ),
    function(
        "winning_moves",
        "g, player, misere?, search?",
        "The moves with which a player wins. Each is a record: the index of the `part` of the sum to move in, that part `from` and \
         `to`, and the whole `result`. Where play can repeat, they are the moves that win soonest.",
        &[(
            "winning_moves(nim(3) + nim(1), \"L\")",
            "[(part: 0, from: nim(3), to: nim(1), result: nim(1) + nim(1))]",
        )],
        |call| {
            ask(call, |solver, position, player| {
                Value::list(
                    solver.winning_moves(position, player).into_iter().map(|found| described(call, found)),
                )
            })
        },
    ),
    function(
        "winning_move",
        "g, player, misere?, search?",
        "One winning move, or `none`. In a compound it needs no list of all the moves.",
        &[
            ("winning_move(selective([nim(10 ^ 9), nim(7)]), \"L\").result", "0"),
            ("winning_move(0, \"L\")", "none"),
        ],
        |call| {
            ask(call, |solver, position, player| {
                solver.winning_move(position, player).map(|found| described(call, found)).into()
            })
        },
    ),
    function(
        "explain",
        "g",
        "Says what a game is worth, who wins it, and by which move. For a form it shows which options are dominated or reversible; \
         for a sum, or a list of parts, it gives each part's mean and temperature.",
        &[(
            "explain(^)",
            "^ is an infinitesimal of atomic weight 1.\nLeft wins, whoever starts.\nLeft, starting, wins by moving to 0.",
        )],
        explain::explain,
    ),
];

pub fn convention(is_misere: bool, searches: bool) -> Convention {
    Convention { is_misere, uses_theorems: !searches }
}

fn ask(call: &Call, question: impl FnOnce(&mut Solver, &Position, Player) -> Value) -> Result<Value> {
    let is_misere = call.flag(2)?;
    let position = if is_misere { call.form(0)? } else { call.position(0)? };
    Ok(question(
        &mut Solver::new(call.engine, convention(is_misere, call.flag(3)?)),
        &position,
        call.player(1)?,
    ))
}

fn described(call: &Call, Move { part, from, to, result }: Move) -> Value {
    Value::record([
        ("part", part.into()),
        ("from", call.wrap(from)),
        ("to", call.wrap(to)),
        ("result", call.wrap(result)),
    ])
}
