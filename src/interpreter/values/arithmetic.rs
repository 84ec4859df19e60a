//! The operators.

use std::sync::Arc;

use super::{Sequence, Value};
use crate::error::{Error, Result};
use crate::game::{Game, Infinitesimal, PerPlayer, Player};
use crate::interpreter::Context;
use crate::limits::size;
use crate::loopy::{Link, Loopy};
use crate::number::Number;
use crate::play::{MisereForm, misere_value};
use crate::rules::{Form, Position};
use crate::syntax::ast::{Binary, Unary};

/// More copies of a position than this are added as values.
const COPIES_KEPT: usize = 1_000_000;

fn is_value(position: &Position) -> bool {
    matches!(position, Position::Value(_) | Position::Loopy(_))
}

fn by_zero() -> Error {
    Error::new("division by zero")
}

impl Value {
    /// The value of the game with these options.
    pub fn with_options(cx: Context, options: PerPlayer<Vec<Position>>) -> Value {
        let values = options.map_all(|option| cx.engine.value(option));
        if values.all().all(|value| matches!(value, Position::Value(_))) {
            let [left, right] = values.map_all(|value| cx.engine.short_value(value)).0;
            return Value::game(cx.store(), cx.store().game(left, right));
        }
        Value::of_graph(cx, &[values.map_all(|value| Link::Exit(value.clone()))])
    }

    pub fn of_graph(cx: Context, vertices: &[crate::loopy::Vertex<Position>]) -> Value {
        let vertices: Vec<_> = vertices
            .iter()
            .map(|vertex| vertex.map_all(|link| link.map_exit(|exit| cx.engine.loopy_value(exit))))
            .collect();
        Value::position(cx.store(), Loopy::of_graph(cx.store(), &vertices).swap_remove(0).into())
    }

    /// A position with this game tree: for a value, its canonical form.
    pub fn to_form(&self, cx: Context) -> Result<Position> {
        let position = self.as_position(cx)?;
        let form = |term: &Position| {
            if is_value(term) {
                Form::with_options(cx.engine, term.distinct_options(cx.engine))
            } else {
                term.clone()
            }
        };
        Ok(Position::sum(position.terms().into_iter().map(form)))
    }

    pub fn unary(&self, cx: Context, operator: Unary) -> Result<Value> {
        let store = cx.store();
        let is_on = || {
            Ok::<_, Error>(
                matches!(self, Value::Game(_)) && self.as_loopy(cx)? == Loopy::endless(store, Player::Left),
            )
        };
        let infinitesimal = |named| Value::game(store, store.infinitesimal(named));
        let braces = |left: Value, right: Value| {
            Ok::<_, Error>(Value::with_options(
                cx,
                PerPlayer([vec![left.as_position(cx)?], vec![right.as_position(cx)?]]),
            ))
        };
        Ok(match operator {
            Unary::Negate => match self {
                Value::Number(number) => Value::Number(-number),
                _ => Value::position(store, self.as_position(cx)?.negative_if(store, true)),
            },
            Unary::Plus if matches!(self, Value::Number(_) | Value::Game(_)) => self.clone(),
            Unary::Plus => return Err(self.is_not(cx, "a game")),
            Unary::Not => Value::Bool(!self.as_bool(cx)?),
            Unary::PlusMinus => Value::with_options(cx, switch(cx, self)?),
            Unary::Star => Value::game(store, store.nimber(self.as_natural(cx)?)),
            Unary::Ups => Value::game(store, store.ups(self.as_integer(cx)?)),
            Unary::UpSum if is_on()? => Value::Game(Loopy::upon(store, Player::Left).into()),
            Unary::UpSum => infinitesimal(Infinitesimal::UpSum(self.as_count(cx)?)),
            Unary::UpPower if is_on()? => {
                let below = Loopy::upon(store, Player::Right).add(&store.nimber(1_i64).into(), store);
                braces(0.into(), Value::Game(below.into()))?
            }
            Unary::UpPower if self.as_count(cx)? == 0 => {
                return Err(Error::new("the powers of up start at 1"));
            }
            Unary::UpPower => infinitesimal(Infinitesimal::UpPower(self.as_count(cx)?)),
            Unary::Tiny => braces(0.into(), braces(0.into(), self.unary(cx, Unary::Negate)?)?)?,
            Unary::MisereForm => match self {
                Value::List(items) if items.len() == 1 => Value::Game(items[0].to_misere_form(cx)?),
                _ => Value::Game(self.to_misere_form(cx)?),
            },
        })
    }

    fn to_misere_form(&self, cx: Context) -> Result<Position> {
        Ok(match self {
            Value::List(items) => {
                let options: Result<Vec<_>> =
                    crate::limits::with_stack(|| items.iter().map(|item| item.to_misere_form(cx)).collect());
                MisereForm::with_options(cx.engine, &options?)
            }
            Value::Number(_) => MisereForm::nim(cx.engine, self.as_natural(cx)?),
            _ => misere_value(cx.engine, &self.as_form(cx)?),
        })
    }

    /// Any operator but `and` and `or`.
    #[inline]
    pub fn binary(&self, cx: Context, operator: Binary, other: &Value) -> Result<Value> {
        let numbers = || Ok::<_, Error>((self.as_number(cx)?, other.as_number(cx)?));
        Ok(match (operator, self, other) {
            (Binary::Add, Value::Number(left), Value::Number(right)) => Value::Number(left + right),
            (Binary::Subtract, Value::Number(left), Value::Number(right)) => Value::Number(left - right),
            (Binary::Multiply, Value::Number(left), Value::Number(right)) => Value::Number(left * right),
            (Binary::Add, ..) => self.add(cx, other)?,
            (Binary::Subtract | Binary::Sides, Value::Set(left), Value::Set(right)) => Value::set(
                cx,
                left.iter().filter(|item| right.contains(*item) == (operator == Binary::Sides)).cloned(),
            )?,
            (Binary::Subtract, Value::Number(_) | Value::Game(_), _) => {
                self.add(cx, &other.unary(cx, Unary::Negate)?)?
            }
            (Binary::Subtract, ..) => return Err(self.is_not(cx, "a game or a set to subtract from")),
            (Binary::Multiply, ..) => self.multiply(cx, other)?,
            (Binary::Divide, ..) => {
                numbers().and_then(|(left, right)| left.checked_div(&right).ok_or_else(by_zero))?.into()
            }
            (Binary::FloorDivide | Binary::Modulo, ..) => {
                let (quotient, remainder) =
                    numbers().and_then(|(left, right)| left.checked_div_mod(&right).ok_or_else(by_zero))?;
                Value::Number(if operator == Binary::Modulo { remainder } else { quotient })
            }
            (Binary::Power, ..) => {
                self.as_number(cx)?.checked_pow(&other.as_integer(cx)?).ok_or_else(by_zero)?.into()
            }
            (Binary::Range | Binary::RangeBelow, ..) => {
                let start = self.as_integer(cx)?;
                let length = (&other.as_integer(cx)? - &start).plus(i64::from(operator == Binary::Range));
                Sequence::Range { start, length: length.max(Number::ZERO) }.into()
            }
            (Binary::Sides, ..) => {
                let sides = Loopy::from_sides(cx.store(), &self.as_loopy(cx)?, &other.as_loopy(cx)?);
                let sides = sides.ok_or_else(|| {
                    Error::new("in `onside & offside`, the onside must be at least the offside")
                })?;
                Value::position(cx.store(), sides.into())
            }
            (Binary::And | Binary::Or, ..) => Value::Bool(other.as_bool(cx)?),
        })
    }

    fn add(&self, cx: Context, other: &Value) -> Result<Value> {
        let store = cx.store();
        Ok(match (self, other) {
            (Value::Game(_), Value::Number(zero)) if zero.is_zero() => self.clone(),
            (Value::Number(zero), Value::Game(_)) if zero.is_zero() => other.clone(),
            (Value::Number(_) | Value::Game(_), Value::Number(_) | Value::Game(_)) => {
                if let (Some(left), Some(right)) = (self.plain_number(), other.plain_number())
                    && !(left.is_zero() && right.is_zero())
                {
                    return Ok(Value::Number(left + right));
                }
                match (self.as_position(cx)?, other.as_position(cx)?) {
                    (Position::Value(left), Position::Value(right)) => {
                        Value::game(store, store.add(left, right))
                    }
                    (left, right) if is_value(&left) && is_value(&right) => {
                        Value::position(store, self.as_loopy(cx)?.add(&other.as_loopy(cx)?, store).into())
                    }
                    (left, right) if MisereForm::of(&left).and(MisereForm::of(&right)).is_some() => {
                        Value::Game(misere_value(cx.engine, &Position::sum([left, right])))
                    }
                    (left, right) => Value::Game(Position::sum([left, right])),
                }
            }
            (Value::Text(left), Value::Text(right)) => {
                size::check(left.len() + right.len(), size::TEXT_BYTES, "bytes in a string")?;
                store.budget.reserve(2 * (left.len() + right.len()));
                [left.as_str(), right].concat().into()
            }
            (Value::Set(left), Value::Set(right)) => {
                Value::set(cx, left.iter().chain(right.iter()).cloned())?
            }
            (Value::List(_) | Value::Sequence(_), Value::List(_) | Value::Sequence(_)) => {
                let mut joined = Value::list(self.items(cx)?);
                joined.append(cx, other.items(cx)?)?;
                joined
            }
            (Value::Map(left), Value::Map(right)) => Value::map(
                cx,
                left.iter().chain(right.iter()).map(|(key, value)| (key.clone(), value.clone())),
            )?,
            (Value::Record(left), Value::Record(right)) => {
                Value::record(left.iter().chain(right.iter()).cloned().collect::<indexmap::IndexMap<_, _>>())
            }
            _ => {
                let error = Error::new(format!("cannot add {} and {}", self.mention(cx), other.mention(cx)));
                let has_text = matches!(self, Value::Text(_)) || matches!(other, Value::Text(_));
                return Err(if has_text {
                    error.with_help("to put a value in a string, write f\"heap {n}\"")
                } else {
                    error
                });
            }
        })
    }

    /// Adds items to a list, in place if no one else has it. On an error the list is as it was.
    pub fn append(&mut self, cx: Context, more: Vec<Value>) -> Result<()> {
        if let Value::List(items) = self {
            size::check(items.len() + more.len(), size::ITEMS, "items in a collection")?;
            if items.len() + more.len() > items.capacity() || Arc::strong_count(items) > 1 {
                cx.store().budget.reserve((items.len() + more.len()) * size_of::<Value>());
            }
            Arc::make_mut(items).extend(more);
        }
        Ok(())
    }

    fn multiply(&self, cx: Context, other: &Value) -> Result<Value> {
        match (self, other) {
            (Value::Text(text), count) | (count, Value::Text(text)) => {
                let count = count.as_count(cx)?;
                size::check(text.len().saturating_mul(count), size::TEXT_BYTES, "bytes in a string")?;
                cx.store().budget.reserve(2 * text.len() * count);
                Ok(text.repeat(count).into())
            }
            (Value::List(items), count) | (count, Value::List(items)) => {
                let length = items.len().saturating_mul(count.as_count(cx)?);
                size::check(length, size::ITEMS, "items in a collection")?;
                cx.store().budget.reserve(length * size_of::<Value>());
                Ok(Value::list(items.iter().cycle().take(length).cloned()))
            }
            (Value::Number(count), Value::Game(game)) | (Value::Game(game), Value::Number(count)) if count.is_integer() => multiple(cx, count, game),
            (Value::Number(_) | Value::Game(_), Value::Number(_) | Value::Game(_)) => match (self.as_number(cx), other.as_number(cx)) {
                (Ok(left), Ok(right)) => Ok(Value::Number(&left * &right)),
                (Ok(count), _) if count.is_integer() => multiple(cx, &count, &other.as_position(cx)?),
                (_, Ok(count)) if count.is_integer() => multiple(cx, &count, &self.as_position(cx)?),
                _ => Err(Error::new(format!("cannot multiply {} by {}", self.mention(cx), other.mention(cx)))
                    .with_help("`*` takes two numbers, or an integer and a game; for other games see `conway_product` and `norton_product`")),
            },
            _ => Err(Error::new(format!("cannot multiply {} by {}", self.mention(cx), other.mention(cx)))),
        }
    }
}

fn multiple(cx: Context, count: &Number, game: &Position) -> Result<Value> {
    let (store, copies) = (cx.store(), count.abs().to_count());
    let signed = game.clone().negative_if(store, count.is_negative());
    if !is_value(game) && copies <= COPIES_KEPT {
        return Ok(Value::Game(Position::sum(std::iter::repeat_n(signed, copies))));
    }
    match cx.engine.value(&signed) {
        Position::Value(game) => Ok(Value::game(store, store.multiple(&count.abs(), game))),
        loopy => {
            let (loopy, bits) = (cx.engine.loopy_value(&loopy), count.abs().numerator().into_owned());
            let total = (0..bits.bits()).rev().fold(Loopy::from(Game::ZERO), |total, place| {
                let doubled = total.add(&total, store);
                if bits.bit(place) { doubled.add(&loopy, store) } else { doubled }
            });
            Ok(Value::position(store, total.into()))
        }
    }
}

/// The options of `+-games`.
pub fn switch(cx: Context, games: &Value) -> Result<PerPlayer<Vec<Position>>> {
    let mut left = Vec::new();
    games.each_game(cx, &mut |option| left.push(option))?;
    let right = left.iter().map(|option| option.clone().negative_if(cx.store(), true)).collect();
    Ok(PerPlayer([left, right]))
}
