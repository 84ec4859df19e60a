//! Counting the values in a sweep, on all threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use hashbrown::HashMap;

use super::{Builtin, Call, function};
use crate::error::Result;
use crate::game::Game;
use crate::interpreter::Context;
use crate::interpreter::values::{Table, Value, Window, sort_by_key};
use crate::limits::{catch, halt};
use crate::number::Number;
use crate::rules::Position;
use crate::rules::board::BoardGame;

/// A sweep is cut into at most this many pieces, which threads take in turn and progress is counted in.
const PIECES: usize = 256;
const COLUMNS: [&str; 3] = ["value", "count", "witness"];

pub const ALL: &[Builtin] = &[
    function(
        "census",
        "games",
        "A table with a row for each value among some games: the `value`, its `count`, and a `witness`. It streams, and uses all \
         threads. Rows are sorted by value, and the witness is the first as text, shortest first, so the order of the games does not matter.",
        &[("census(konane(b) for b in boards(1, 3)).count", "[2, 23, 2]")],
        |call| census(call.cx, call.value(0)).map_err(|error| call.blame(0, error))?.into_table(call.cx),
    ),
    function(
        "merge",
        "censuses",
        "The census of all that some censuses counted.",
        &[("merge(census(shard(born_by(2), i, 3)) for i in 0..<3) == census(born_by(2))", "true")],
        merge,
    ),
];

#[derive(Default)]
struct Census(HashMap<Position, (Number, Value)>);

impl Census {
    #[inline]
    fn add(&mut self, cx: Context, value: Position, count: &Number, witness: Value) {
        match self.0.get_mut(&value) {
            Some(row) => {
                row.0 = &row.0 + count;
                if witness.call_order(cx, &row.1).is_lt() {
                    row.1 = witness;
                }
            }
            None => drop(self.0.insert(value, (count.clone(), witness))),
        }
    }

    /// The fast path, which makes a position only of each witness. At an error or a cycle it counts
    /// nothing and says so, and the plain path takes over.
    fn add_boards(
        &mut self,
        cx: Context,
        (game, boards): &(Arc<BoardGame>, Value),
        value_of: &mut impl FnMut(&str) -> Result<Game>,
        window: &Window,
    ) -> bool {
        let mut rows: HashMap<Game, (usize, String)> = HashMap::new();
        let mut count = |board: Value| {
            let text = board.as_text(cx)?;
            let row = rows.entry(value_of(text)?).or_insert_with(|| (0, text.to_owned()));
            row.0 += 1;
            if *text < *row.1 {
                text.clone_into(&mut row.1);
            }
            Ok(true)
        };
        match catch(|| boards.each_in(cx, window, &mut count)) {
            Err(error) if error.kind().is_halt() => halt(error),
            Err(_) => return false,
            Ok(_) => {}
        }
        for (value, (count, text)) in rows {
            self.add(
                cx,
                Position::Value(value),
                &count.into(),
                game.position(&text).map_or(Value::None, Value::Game),
            );
        }
        true
    }

    fn into_table(self, cx: Context) -> Result<Value> {
        let row = |(value, (count, witness)): (Position, (Number, Value))| {
            vec![Value::position(cx.store(), value), count.into(), witness]
        };
        let (mut rows, mut loopy): (Vec<_>, Vec<_>) =
            self.0.into_iter().map(row).partition(|row| !matches!(row[0], Value::Game(Position::Loopy(_))));
        sort_by_key(cx, &mut rows, |row| &row[0]);
        sort_by_key(cx, &mut loopy, |row| &row[0]);
        rows.append(&mut loopy);
        Ok(Table::new(COLUMNS.map(Into::into).into(), rows)?.into())
    }
}

fn census(cx: Context, games: &Value) -> Result<Census> {
    let whole: Window = games.whole_window(cx)?;
    let sweep = games.as_board_sweep(cx);
    let pieces = whole.length.to_count().min(PIECES);
    cx.store().budget.sweep(pieces as u64, |count_done| {
        let (next, has_failed) = (AtomicUsize::new(0), AtomicBool::new(false));
        let take_pieces = || {
            let (mut census, mut fast) =
                (Census::default(), sweep.as_ref().map(|sweep| (sweep, sweep.0.valuer(cx.engine))));
            while let Some(piece) = Some(next.fetch_add(1, Relaxed)).filter(|&piece| piece < pieces) {
                let window = whole.part(&piece.into(), &pieces.into());
                if !fast
                    .as_mut()
                    .is_some_and(|(sweep, value_of)| census.add_boards(cx, sweep, value_of, &window))
                {
                    games.each_in(cx, &window, &mut |game| {
                        census.add(cx, game.evaluated(cx)?, &Number::ONE, game);
                        Ok(!has_failed.load(Relaxed))
                    })?;
                }
                count_done(1);
            }
            Ok(census)
        };
        // A few large games are better served by sharing each evaluation.
        if let Some(pool) = (pieces >= 32).then(|| cx.engine.pool()).flatten() {
            let parts =
                pool.broadcast(|_| catch(take_pieces).inspect_err(|_| has_failed.store(true, Relaxed)));
            match parts.into_iter().collect::<Result<Vec<_>>>() {
                Ok(parts) => {
                    let mut total = Census::default();
                    parts
                        .into_iter()
                        .flat_map(|part| part.0)
                        .for_each(|(value, (count, witness))| total.add(cx, value, &count, witness));
                    return Ok(total);
                }
                Err(error) if error.kind().is_halt() => return Err(error),
                // One thread finds the first error, and prints in order.
                Err(_) => {
                    next.store(0, Relaxed);
                    has_failed.store(false, Relaxed);
                }
            }
        }
        take_pieces()
    })
}

fn merge(call: &Call) -> Result<Value> {
    let (cx, mut total) = (call.cx, Census::default());
    call.for_each(0, |census| {
        let refusal = || census.is_not(cx, "a census, with the columns value, count and witness");
        let Value::Table(table) = &census else { return Err(refusal()) };
        let column = |name| table.columns.iter().position(|column| column.eq_ignore_ascii_case(name));
        let [Some(value), Some(count), Some(witness)] = COLUMNS.map(column) else { return Err(refusal()) };
        table.rows.iter().try_for_each(|row| {
            total.add(cx, row[value].evaluated(cx)?, &row[count].as_natural(cx)?, row[witness].clone());
            Ok(())
        })
    })?;
    total.into_table(cx)
}
