//! The relations, and the total order that sorts and sets use.

use std::cmp::Ordering;

use super::Value;
use crate::error::{Error, Result};
use crate::game::{Game, Player};
use crate::interpreter::Context;
use crate::limits::with_stack;
use crate::number::Number;
use crate::play::{MisereForm, misere_value};
use crate::render::{Style, Writer};
use crate::rules::Position;
use crate::syntax::ast::Relation;

/// A mean, and both adorned stops.
type Standing = (Number, [(Number, bool); 2]);

impl Value {
    #[inline]
    pub fn relates(&self, cx: Context, relation: Relation, other: &Value) -> Result<bool> {
        let order = || self.compare(cx, other);
        Ok(match relation {
            Relation::Equal => self.equals(cx, other)?,
            Relation::Unequal => !self.equals(cx, other)?,
            Relation::In => other.contains(cx, self)?,
            Relation::NotIn => !other.contains(cx, self)?,
            Relation::Less => order()?.is_some_and(Ordering::is_lt),
            Relation::AtMost => order()?.is_some_and(Ordering::is_le),
            Relation::Greater => order()?.is_some_and(Ordering::is_gt),
            Relation::AtLeast => order()?.is_some_and(Ordering::is_ge),
            Relation::Confused => order()?.is_none(),
            Relation::LessOrConfused => order()?.is_none_or(Ordering::is_lt),
            Relation::GreaterOrConfused => order()?.is_none_or(Ordering::is_gt),
        })
    }

    /// `==`, for which games are equal if their values are.
    pub fn equals(&self, cx: Context, other: &Value) -> Result<bool> {
        cx.poll();
        let all_equal = |pairs: &mut dyn Iterator<Item = (&Value, Option<&Value>)>| {
            with_stack(|| {
                pairs
                    .map(|(own, other)| other.map_or(Ok(false), |other| own.equals(cx, other)))
                    .find(|equal| !matches!(equal, Ok(true)))
            })
            .unwrap_or(Ok(true))
        };
        Ok(match (self, other) {
            (Value::Number(own), Value::Number(other)) => own == other,
            (Value::Text(own), Value::Text(other)) => own == other,
            (Value::Number(number), Value::Game(_)) | (Value::Game(_), Value::Number(number))
                if number.dyadic_exponent().is_none() =>
            {
                false
            }
            (Value::Game(own), Value::Game(others))
                if MisereForm::of(own).or(MisereForm::of(others)).is_some() =>
            {
                misere_value(cx.engine, &self.as_form(cx)?) == misere_value(cx.engine, &other.as_form(cx)?)
            }
            (Value::Number(_) | Value::Game(_), Value::Number(_) | Value::Game(_)) => {
                match (self.evaluated(cx)?, other.evaluated(cx)?) {
                    (Position::Value(own), Position::Value(other)) => own == other,
                    (own, other) => {
                        own == other
                            || Value::Game(own).compare(cx, &Value::Game(other))? == Some(Ordering::Equal)
                    }
                }
            }
            (Value::List(own), Value::List(other)) => {
                own.len() == other.len() && all_equal(&mut own.iter().zip(other.iter().map(Some)))?
            }
            (Value::List(_) | Value::Sequence(_), Value::List(_) | Value::Sequence(_)) => {
                self == other || Value::list(self.items(cx)?).equals(cx, &Value::list(other.items(cx)?))?
            }
            (Value::Map(own), Value::Map(other)) => {
                own.len() == other.len()
                    && all_equal(&mut own.iter().map(|(key, value)| (value, other.get(key))))?
            }
            (Value::Record(own), Value::Record(others)) => {
                own.len() == others.len()
                    && all_equal(&mut own.iter().map(|(name, value)| {
                        (value, others.iter().find(|field| field.0 == *name).map(|field| &field.1))
                    }))?
            }
            (Value::Table(own), Value::Table(other)) => {
                (&own.columns, own.rows.len()) == (&other.columns, other.rows.len())
                    && all_equal(&mut own.rows.iter().flatten().zip(other.rows.iter().flatten().map(Some)))?
            }
            _ => self == other,
        })
    }

    /// The partial order of games; strings and lists go by their first difference, and sets by inclusion.
    pub fn compare(&self, cx: Context, other: &Value) -> Result<Option<Ordering>> {
        Ok(match (self, other) {
            (Value::Number(own), Value::Number(other)) => Some(own.cmp(other)),
            (Value::Number(_) | Value::Game(_), Value::Number(_) | Value::Game(_)) => {
                match (self.evaluated(cx)?, other.evaluated(cx)?) {
                    (Position::Value(own), Position::Value(other)) => cx.store().compare(own, other),
                    (own, other) => {
                        cx.engine.loopy_value(&own).compare(&cx.engine.loopy_value(&other), cx.store())
                    }
                }
            }
            (Value::Text(own), Value::Text(other)) => Some(own.cmp(other)),
            (Value::Bool(own), Value::Bool(other)) => Some(own.cmp(other)),
            (Value::Set(own), Value::Set(other)) => {
                (own.is_subset(other) || other.is_subset(own)).then(|| own.len().cmp(&other.len()))
            }
            (Value::List(own), Value::List(other)) => {
                cx.poll();
                let mut orders = own.iter().zip(other.iter()).map(|(own, other)| own.compare(cx, other));
                with_stack(|| orders.find(|order| !matches!(order, Ok(Some(Ordering::Equal)))))
                    .unwrap_or(Ok(Some(own.len().cmp(&other.len()))))?
            }
            _ => {
                return Err(Error::new(format!(
                    "cannot compare {} with {}",
                    self.mention(cx),
                    other.mention(cx)
                )));
            }
        })
    }

    fn contains(&self, cx: Context, item: &Value) -> Result<bool> {
        match self {
            Value::Set(items) => return Ok(items.contains(&item.clone().into_key(cx)?)),
            Value::Map(entries) => return Ok(entries.contains_key(&item.clone().into_key(cx)?)),
            Value::Text(text) => return Ok(text.contains(item.as_text(cx)?)),
            Value::Sequence(sequence) => {
                if let (Some((start, length)), Some(number)) = (sequence.as_range(), item.plain_number()) {
                    return Ok(number.is_integer() && start <= number && *number < start + length);
                }
            }
            _ => {}
        }
        Ok(!self.each(cx, &mut |member| Ok(!member.equals(cx, item)?))?)
    }

    /// A total order that depends on the values alone. It agrees with `<` on numbers and strings.
    fn order(&self, cx: Context, other: &Value) -> Ordering {
        cx.poll();
        let by_items = |own: &mut dyn Iterator<Item = &Value>, other: &mut dyn Iterator<Item = &Value>| {
            with_stack(|| own.zip(other).map(|(own, other)| own.order(cx, other)).find(|order| order.is_ne()))
                .unwrap_or(Ordering::Equal)
        };
        match (self, other) {
            (Value::Number(own), Value::Number(other)) => own.cmp(other),
            (Value::Text(own), Value::Text(other)) => own.cmp(other),
            (Value::List(own), Value::List(other)) => {
                by_items(&mut own.iter(), &mut other.iter()).then(own.len().cmp(&other.len()))
            }
            (Value::Set(own), Value::Set(other)) => {
                own.len().cmp(&other.len()).then_with(|| by_items(&mut own.iter(), &mut other.iter()))
            }
            (Value::Record(own), Value::Record(other)) => {
                by_items(&mut own.iter().map(|field| &field.1), &mut other.iter().map(|field| &field.1))
                    .then(own.len().cmp(&other.len()))
            }
            _ => match (self.standing(cx), other.standing(cx)) {
                (Some((own, own_game)), Some((other, other_game))) => own.cmp(&other).then_with(|| {
                    own_game
                        .zip(other_game)
                        .map_or(own_game.is_some().cmp(&other_game.is_some()), |(own, other)| {
                            cx.store().listing_order(own, other)
                        })
                }),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                _ => self.sort().cmp(other.sort()).then_with(|| self.call_order(cx, other)),
            },
        }
    }

    /// For a number or a short value: its mean and its adorned stops, and the game unless it is a number.
    fn standing(&self, cx: Context) -> Option<(Standing, Option<Game>)> {
        match (self.plain_number(), self) {
            (Some(number), _) => {
                Some(((number.clone(), [false, true].map(|is_above| (number.clone(), is_above))), None))
            }
            (_, &Value::Game(Position::Value(game))) => Some((
                (cx.store().mean(game), Player::BOTH.map(|player| cx.store().adorned_stop(game, player))),
                Some(game),
            )),
            _ => None,
        }
    }

    /// By printed text, shortest first.
    pub fn call_order(&self, cx: Context, other: &Value) -> Ordering {
        let known = || match (self, other) {
            (Value::Game(own), Value::Game(other)) => own.component()?.compare_calls(&**other.component()?),
            _ => None,
        };
        known()
            .or_else(|| (self == other).then_some(Ordering::Equal))
            .unwrap_or_else(|| self.call_key(cx).cmp(&other.call_key(cx)))
    }

    fn call_key(&self, cx: Context) -> (usize, String) {
        let text = Writer::start_of(cx.engine, Style::Ascii, 1 << 20, |writer| self.write(cx, writer)).0;
        (text.len(), text)
    }
}

/// A stable sort. If every key is a short value, a lesser game comes before a greater one.
pub fn sort_by_key<T>(cx: Context, items: &mut [T], key: impl Fn(&T) -> &Value) {
    let game = |item: &T| match key(item) {
        Value::Game(Position::Value(game)) => Some(*game),
        Value::Number(number) => number.dyadic_exponent().map(|_| cx.store().number(number)),
        _ => None,
    };
    if items.iter().any(|item| matches!(key(item), Value::Game(_)))
        && items.iter().all(|item| game(item).is_some())
    {
        cx.store().sort_by_value(items, |item| game(item).unwrap_or(Game::ZERO));
    } else if items.iter().all(|item| key(item).sort() == "position") {
        items.sort_by_cached_key(|item| key(item).call_key(cx));
    } else {
        items.sort_by(|first, second| key(first).order(cx, key(second)));
    }
}
