//! Lazy sequences, and walking any collection.
//!
//! A collection has numbered slots, and any window of them can be walked without the rest. That is what
//! shards and threads divide. A slot holds one item, except in a generator and among polyominoes.

use std::sync::Arc;

use smol_str::SmolStr;

use super::{Polyominoes, Value, push};
use crate::error::Result;
use crate::interpreter::Context;
use crate::interpreter::eval::Frame;
use crate::limits::{Deep, size, with_stack};
use crate::number::Number;
use crate::rules::board::{BoardGame, Grid, Sweep};
use crate::syntax::ast::Generator;

#[derive(Clone)]
pub struct Window {
    pub start: Number,
    pub length: Number,
}

impl Window {
    /// The `index`-th of `parts` parts, which differ in length by at most 1.
    pub fn part(&self, index: &Number, parts: &Number) -> Window {
        let edge = |index: &Number| (&self.length * index).checked_div_mod(parts).unwrap_or_default().0;
        Window { start: &self.start + &edge(index), length: &edge(&index.plus(1)) - &edge(index) }
    }
}

/// Takes an item, and says whether to go on.
pub type Visit<'a> = dyn FnMut(Value) -> Result<bool> + 'a;

pub enum Sequence {
    Range {
        start: Number,
        length: Number,
    },
    Boards {
        rows: usize,
        columns: usize,
        cells: Vec<u8>,
    },
    /// The ways to choose `size` items, in order, with or without repeats.
    Choices {
        items: Deep<Vec<Value>>,
        size: usize,
        may_repeat: bool,
    },
    Subsets(Deep<Vec<Value>>),
    Polyominoes(Polyominoes),
    /// With the source of its first `for`, and the variables around it.
    Generator {
        code: Arc<Generator>,
        source: Deep<Value>,
        locals: Deep<Vec<Option<Value>>>,
    },
    Shard {
        source: Deep<Value>,
        window: Window,
    },
}

pub fn binomial(cx: Context, all: usize, chosen: usize) -> Number {
    let Some(rest) = all.checked_sub(chosen) else { return Number::ZERO };
    (0..chosen.min(rest)).fold(Number::ONE, |ways, index| {
        cx.poll();
        (&ways * &(all - index).into()).checked_div_mod(&(index + 1).into()).unwrap_or_default().0
    })
}

/// The `places` digits of `number` in `base`, least first.
fn digits(cx: Context, number: &Number, base: usize, places: usize) -> Vec<usize> {
    let mut rest = number.clone();
    let digit = |_| {
        cx.poll();
        let (quotient, digit) = rest.checked_div_mod(&base.into()).unwrap_or_default();
        rest = quotient;
        digit.to_count()
    };
    (0..places).map(digit).collect()
}

/// Adds one to a number held as digits, least first, and says how many of them changed.
fn count_up(digits: &mut [usize], base: usize) -> usize {
    let carry = |digit: &mut usize| {
        *digit = if *digit + 1 == base { 0 } else { *digit + 1 };
        *digit != 0
    };
    digits.iter_mut().position(carry).map_or(0, |place| place + 1)
}

impl Sequence {
    pub fn as_range(&self) -> Option<(&Number, &Number)> {
        if let Sequence::Range { start, length } = self { Some((start, length)) } else { None }
    }

    pub fn each_child(&self, visit: &mut dyn FnMut(&Value)) {
        match self {
            Sequence::Choices { items, .. } | Sequence::Subsets(items) => items.iter().for_each(visit),
            Sequence::Generator { source, locals, .. } => {
                locals.iter().flatten().chain([&source.0]).for_each(visit)
            }
            Sequence::Shard { source, .. } => visit(source),
            _ => {}
        }
    }

    pub fn mentions(&self) -> &[u32] {
        if let Sequence::Generator { code, .. } = self { &code.mentions } else { &[] }
    }

    fn slots(&self, cx: Context) -> Result<Number> {
        let power = |base: usize, exponent: usize| {
            Number::from(base).checked_pow(&exponent.into()).unwrap_or_default()
        };
        Ok(match self {
            Sequence::Range { length, .. } | Sequence::Shard { window: Window { length, .. }, .. } => {
                length.clone()
            }
            Sequence::Boards { rows, columns, cells } => power(cells.len(), rows * columns),
            Sequence::Choices { items, size, may_repeat } => {
                binomial(cx, items.len() + if *may_repeat { size.saturating_sub(1) } else { 0 }, *size)
            }
            Sequence::Subsets(items) => power(2, items.len()),
            Sequence::Polyominoes(shapes) => shapes.slots(cx)?.into(),
            Sequence::Generator { source, .. } => with_stack(|| source.slots(cx))?,
        })
    }

    fn each_in(&self, cx: Context, window: &Window, visit: &mut Visit) -> Result<bool> {
        let mut repeat = |next: &mut dyn FnMut() -> Result<Value>| {
            for _ in 0..window.length.to_count() {
                cx.poll();
                if !visit(next()?)? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        match self {
            Sequence::Range { start, .. } => {
                let mut number = (start + &window.start).plus(-1);
                repeat(&mut || {
                    number = number.plus(1);
                    Ok(Value::Number(number.clone()))
                })
            }
            Sequence::Boards { rows, columns, cells } => {
                let mut text = vec![vec![b'.'; *columns]; *rows].join(&b'|');
                let places: Vec<usize> = (0..text.len()).rev().filter(|&place| text[place] == b'.').collect();
                let (mut digits, mut changed) =
                    (digits(cx, &window.start, cells.len(), places.len()), places.len());
                repeat(&mut || {
                    (0..changed).for_each(|index| text[places[index]] = cells[digits[index]]);
                    changed = count_up(&mut digits, cells.len());
                    Ok(Value::Text(SmolStr::new(str::from_utf8(&text).unwrap_or_default())))
                })
            }
            Sequence::Subsets(items) => {
                let mut digits = digits(cx, &window.start, 2, items.len());
                repeat(&mut || {
                    let subset = Value::set(
                        cx,
                        items.iter().zip(&digits).filter(|pair| *pair.1 == 1).map(|pair| pair.0.clone()),
                    );
                    count_up(&mut digits, 2);
                    subset
                })
            }
            Sequence::Choices { items, size, may_repeat } => {
                // Adding 0, 1, 2, … to the places of a multiset makes them those of a subset.
                let spread = usize::from(*may_repeat);
                let all = items.len() + spread * size.saturating_sub(1);
                let mut places = if window.length.is_zero() {
                    Vec::new()
                } else {
                    nth_subset(cx, all, *size, &window.start)
                };
                repeat(&mut || {
                    let chosen =
                        places.iter().enumerate().map(|(index, place)| items[place - spread * index].clone());
                    let choice = if *may_repeat { Ok(Value::list(chosen)) } else { Value::set(cx, chosen) };
                    if let Some(moved) = (0..*size).rfind(|&index| places[index] < all - size + index) {
                        (moved..*size)
                            .rev()
                            .for_each(|index| places[index] = places[moved] + 1 + index - moved);
                    }
                    choice
                })
            }
            Sequence::Polyominoes(shapes) => shapes.each_in(cx, window, visit),
            Sequence::Generator { code, source, locals } => {
                with_stack(|| Frame::generate(cx, code, locals, source, window, visit))
            }
            Sequence::Shard { source, window: own } => with_stack(|| {
                source.each_in(
                    cx,
                    &Window { start: &own.start + &window.start, length: window.length.clone() },
                    visit,
                )
            }),
        }
    }
}

/// The places of the `rank`-th subset of `size` among `all`, in lexicographic order.
fn nth_subset(cx: Context, all: usize, size: usize, rank: &Number) -> Vec<usize> {
    let (mut places, mut rank) = (Vec::new(), rank.clone());
    for place in 0..all {
        let Some(wanted) = size.checked_sub(places.len() + 1) else { break };
        let with_it = if rank.is_zero() { Number::ONE } else { binomial(cx, all - place - 1, wanted) };
        if rank < with_it { places.push(place) } else { rank = &rank - &with_it }
    }
    places
}

impl Value {
    pub fn slots(&self, cx: Context) -> Result<Number> {
        Ok(Number::from(match self {
            Value::Text(text) => text.chars().count(),
            Value::List(items) => items.len(),
            Value::Set(items) => items.len(),
            Value::Map(entries) => entries.len(),
            Value::Table(table) => table.rows.len(),
            Value::Sequence(sequence) => return sequence.slots(cx),
            _ => return Err(self.is_not(cx, "a list, a range or another collection")),
        }))
    }

    /// Whether each slot holds one item.
    pub fn has_exact_slots(&self) -> bool {
        let Value::Sequence(sequence) = self else { return true };
        match &**sequence {
            Sequence::Shard { source, .. } => with_stack(|| source.has_exact_slots()),
            Sequence::Generator { code, source, .. } => {
                code.item.clauses.len() == 1 && with_stack(|| source.has_exact_slots())
            }
            other => !matches!(other, Sequence::Polyominoes(_)),
        }
    }

    /// For `R(b) for b in boards(…)`, with a shard taken of either.
    pub fn as_board_sweep(&self, cx: Context) -> Option<Sweep> {
        self.sweep_of(cx, None)
    }

    fn sweep_of(&self, cx: Context, game: Option<Arc<BoardGame>>) -> Option<Sweep> {
        let Value::Sequence(sequence) = self else { return None };
        match (&**sequence, game) {
            (Sequence::Generator { code, source, locals }, None) => {
                source.sweep_of(cx, Some(Frame::board_ruleset_applied(cx, code, locals)?))
            }
            (Sequence::Boards { rows, columns, cells }, Some(game)) => {
                Sweep::new(game, Grid::filled(*rows, *columns, b'.').ok()?, cells)
            }
            (Sequence::Shard { source, window }, game) => {
                let sweep = with_stack(|| source.sweep_of(cx, game))?;
                Some(sweep.part(window.start.to_count(), window.length.to_count()))
            }
            _ => None,
        }
    }

    pub fn length(&self, cx: Context) -> Result<Number> {
        if self.has_exact_slots() {
            return self.slots(cx);
        }
        let mut length: usize = 0;
        self.for_each(cx, |_| {
            length += 1;
            Ok(())
        })?;
        Ok(length.into())
    }

    pub fn whole_window(&self, cx: Context) -> Result<Window> {
        Ok(Window { start: Number::ZERO, length: self.slots(cx)? })
    }

    /// Walks a window that lies within the slots. False if `visit` stopped it.
    pub fn each_in(&self, cx: Context, window: &Window, visit: &mut Visit) -> Result<bool> {
        let start = window.start.to_count();
        let places = start..start.saturating_add(window.length.to_count());
        let mut walk = |items: &mut dyn Iterator<Item = Value>| {
            items
                .inspect(|_| cx.poll())
                .map(&mut *visit)
                .find(|goes_on| !matches!(goes_on, Ok(true)))
                .unwrap_or(Ok(true))
        };
        match self {
            Value::Text(text) if text.is_ascii() => walk(&mut places.map(|place| text[place..=place].into())),
            Value::Text(text) => {
                walk(&mut text.chars().skip(start).take(places.len()).map(|letter| letter.to_string().into()))
            }
            Value::List(items) => walk(&mut items[places].iter().cloned()),
            Value::Set(items) => walk(&mut places.map(|place| items[place].clone())),
            Value::Map(entries) => walk(&mut entries.as_slice()[places].keys().cloned()),
            Value::Table(table) => walk(&mut table.rows[places].iter().map(|row| table.record(row))),
            Value::Sequence(sequence) => sequence.each_in(cx, window, visit),
            _ => Ok(true),
        }
    }

    pub fn each(&self, cx: Context, visit: &mut Visit) -> Result<bool> {
        self.each_in(cx, &self.whole_window(cx)?, visit)
    }

    pub fn for_each(&self, cx: Context, mut visit: impl FnMut(Value) -> Result<()>) -> Result<()> {
        self.each(cx, &mut |item| visit(item).map(|()| true)).map(drop)
    }

    pub fn items(&self, cx: Context) -> Result<Vec<Value>> {
        if self.has_exact_slots() {
            size::check(self.slots(cx)?.to_count(), size::ITEMS, "items in a collection")?;
        }
        let mut items = Vec::new();
        self.for_each(cx, |item| push(cx, &mut items, item))?;
        Ok(items)
    }
}
