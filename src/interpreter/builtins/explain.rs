//! A few lines on what a game is, and why.

use super::Call;
use crate::error::Result;
use crate::game::{Game, Player};
use crate::interpreter::values::{Table, Value};
use crate::play::{Convention, Solver};
use crate::render::Writer;
use crate::rules::{Form, Position};

pub fn explain(call: &Call) -> Result<Value> {
    let mut terms = Vec::new();
    call.value(0).each_game(call.cx, &mut |term| terms.push(term)).map_err(|error| call.blame(0, error))?;
    let position = Position::sum(terms);
    let value = call.engine.value(&position);
    let mut lines = vec![match position == value {
        true => format!("{} is {}.", text(call, &value), nature(call, &value)),
        false => {
            format!("{} is worth {}, {}.", text(call, &position), text(call, &value), nature(call, &value))
        }
    }];
    if let (Position::Value(game), Some(_)) =
        (&value, position.component().and_then(|component| component.downcast::<Form>()))
    {
        Player::BOTH
            .into_iter()
            .for_each(|player| lines.extend(simplification(call, &position, *game, player)));
    }
    lines.extend(account(call, &position, &value)?);
    lines.extend(verdict(call, &position, &value));
    Ok(lines.join("\n").into())
}

fn text(call: &Call, position: &Position) -> String {
    Writer::brief(call.engine, call.cx.style(), |writer| writer.position(position))
}

fn nature(call: &Call, value: &Position) -> String {
    let (store, number) =
        (call.store, |number| Writer::brief(call.engine, call.cx.style(), |writer| writer.number(&number)));
    let Position::Value(game) = *value else {
        let is_stopper = call.engine.loopy_value(value).as_stopper().is_some();
        return if is_stopper {
            "a stopper: it has a cycle, but alternating play ends"
        } else {
            "a loopy game with two different sides"
        }
        .to_owned();
    };
    match (store.kind(game), store.is_infinitesimal(game).then(|| store.atomic_weight(game)).flatten()) {
        ("integer", _) => "an integer".to_owned(),
        (kind @ ("number" | "nimber"), _) => format!("a {kind}"),
        ("infinitesimal", Some(weight)) => {
            format!("an infinitesimal of atomic weight {}", text(call, &Position::Value(weight)))
        }
        ("infinitesimal", None) => "an infinitesimal".to_owned(),
        ("tepid", _) => format!("infinitely close to the number {}", number(store.mean(game))),
        (kind, _) => {
            let kind = if kind == "switch" { "a switch" } else { "a hot game" };
            format!(
                "{kind} of mean {} and temperature {}",
                number(store.mean(game)),
                number(store.temperature(game))
            )
        }
    }
}

/// What becomes of each of a player's options on the way to the canonical form.
fn simplification(call: &Call, form: &Position, value: Game, player: Player) -> Vec<String> {
    let (store, engine, show) = (call.store, call.engine, |game| text(call, &Position::Value(game)));
    let mut pending: Vec<Game> = form
        .options(engine, player)
        .iter()
        .filter_map(|option| engine.loopy_value(option).as_short())
        .collect();
    let (mut lines, mut kept): (_, Vec<Game>) = (Vec::new(), Vec::new());
    pending.reverse();
    while let Some(option) = pending.pop() {
        let mut rivals = kept.iter().chain(pending.iter().rev());
        let replies = store.listed_options(option);
        if let Some(&better) = rivals.find(|&&rival| store.is_no_better(player, option, rival)) {
            lines
                .extend((better != option).then(|| {
                    format!("{player}'s option {} is dominated by {}.", show(option), show(better))
                }));
        } else if let Some(&reply) =
            replies[player.opponent()].iter().find(|&&reply| store.is_no_better(player, reply, value))
        {
            let next = &store.listed_options(reply)[player];
            let fate = if next.is_empty() {
                "goes".to_owned()
            } else {
                format!("gives way to {}", next.iter().map(|&game| show(game)).collect::<Vec<_>>().join(", "))
            };
            lines.push(format!(
                "{player}'s option {} is reversible through {}, and {fate}.",
                show(option),
                show(reply)
            ));
            pending.extend(next.iter().rev());
        } else {
            kept.push(option);
        }
    }
    lines
}

/// The orthodox account of a sum, or of a board that falls into regions.
fn account(call: &Call, position: &Position, value: &Position) -> Result<Option<String>> {
    let parts = super::positions::regions(call.engine, position);
    if parts.len() < 2 {
        return Ok(None);
    }
    let row = |name: Value, value: Position| {
        let short = if let Position::Value(game) = value { Some(game) } else { None };
        let (mean, temperature) =
            (short.map(|game| call.store.mean(game)), short.map(|game| call.store.temperature(game)));
        vec![name, call.wrap(value), mean.into(), temperature.into()]
    };
    let mut rows: Vec<_> =
        parts.iter().map(|part| row(call.wrap(part.clone()), call.engine.value(part))).collect();
    rows.push(row("total".into(), value.clone()));
    let table = Table::new(["part", "value", "mean", "temperature"].map(Into::into).into(), rows)?;
    Ok(Some(table.sheet(call.cx, call.cx.style(), usize::MAX, 60)?.aligned(call.cx.style())))
}

fn verdict(call: &Call, position: &Position, value: &Position) -> Vec<String> {
    let outcome = call.engine.loopy_value(value).outcome(call.store);
    let result =
        |first| outcome.winner(first).map_or("it is a draw".to_owned(), |winner| format!("{winner} wins"));
    let mut lines = vec![match outcome.to_string().as_str() {
        "L" | "R" => format!("{}, whoever starts.", result(Player::Left)),
        "N" => "Whoever starts wins.".to_owned(),
        "P" => "Whoever starts loses.".to_owned(),
        "D" => "It is a draw, whoever starts.".to_owned(),
        _ => format!("If Left starts, {}; if Right starts, {}.", result(Player::Left), result(Player::Right)),
    }];
    let has_options = position
        .terms()
        .iter()
        .all(|term| !matches!(term, Position::Loopy(loopy) if loopy.as_stopper().is_none()));
    let mut solver = Solver::new(call.engine, Convention::NORMAL);
    for player in
        Player::BOTH.into_iter().filter(|&player| has_options && outcome.winner(player) == Some(player))
    {
        lines.extend(solver.winning_move(position, player).map(|found| match found.from == *position {
            true => format!("{player}, starting, wins by moving to {}.", text(call, &found.to)),
            false => format!(
                "{player}, starting, wins by moving {} to {}.",
                text(call, &found.from),
                text(call, &found.to)
            ),
        }));
    }
    lines
}
