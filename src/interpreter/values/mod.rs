//! The values of the language. All are immutable.

mod arithmetic;
mod callable;
mod comparison;
mod convert;
mod indexing;
mod polyominoes;
mod sequence;
mod table;
mod writing;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use smol_str::SmolStr;

pub use arithmetic::switch;
pub use callable::{Arguments, Callable, Given, HostFunction, bind, located};
pub use comparison::sort_by_key;
pub use polyominoes::Polyominoes;
pub use sequence::{Sequence, Visit, Window, binomial};
pub use table::Table;

use super::Context;
use crate::error::Result;
use crate::game::{Game, Store};
use crate::limits::{Deep, size, with_stack};
use crate::number::Number;
use crate::play::Quotient;
use crate::render::Figure;
use crate::rules::Position;
use crate::rules::graph::Graph;

pub type Shared<T> = Arc<Deep<T>>;

/// Equality and hashing here are by identity: they tell positions apart, as sets and maps do.
#[derive(Clone, Default)]
pub enum Value {
    /// What `print` and its like give: `none`, but it is not echoed.
    #[default]
    Nothing,
    None,
    Bool(bool),
    Number(Number),
    Text(SmolStr),
    /// A value or a position. The only number here is a 0 that games added up to, which misère play must refuse.
    Game(Position),
    List(Shared<Vec<Value>>),
    /// Sorted.
    Set(Shared<IndexSet<Value>>),
    Map(Shared<IndexMap<Value, Value>>),
    Record(Shared<Vec<(SmolStr, Value)>>),
    Table(Arc<Table>),
    Sequence(Arc<Sequence>),
    Callable(Callable),
    Graph(Arc<Graph>),
    Figure(Arc<Figure>),
    Quotient(Arc<Quotient>),
}

impl Value {
    #[inline]
    pub fn game(store: &Store, game: Game) -> Value {
        match store.as_number(game) {
            Some(number) if game != Game::ZERO => Value::Number(number.clone()),
            _ => Value::Game(Position::Value(game)),
        }
    }

    #[inline]
    pub fn position(store: &Store, position: Position) -> Value {
        if let Position::Value(game) = position { Value::game(store, game) } else { Value::Game(position) }
    }

    pub fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Value {
        Value::List(Arc::new(Deep(items.into_iter().map(Into::into).collect())))
    }

    pub fn record<K: Into<SmolStr>>(fields: impl IntoIterator<Item = (K, Value)>) -> Value {
        Value::Record(Arc::new(Deep(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())))
    }

    pub fn set(cx: Context, items: impl IntoIterator<Item = Value>) -> Result<Value> {
        let distinct: IndexSet<Value> =
            items.into_iter().map(|item| item.into_key(cx)).collect::<Result<_>>()?;
        let mut items: Vec<Value> = distinct.into_iter().collect();
        sort_by_key(cx, &mut items, |item| item);
        Ok(Value::Set(Arc::new(Deep(items.into_iter().collect()))))
    }

    pub fn map(cx: Context, entries: impl IntoIterator<Item = (Value, Value)>) -> Result<Value> {
        let entries = entries.into_iter().map(|(key, value)| Ok((key.into_key(cx)?, value)));
        Ok(Value::Map(Arc::new(Deep(entries.collect::<Result<_>>()?))))
    }

    #[inline]
    pub fn plain_number(&self) -> Option<&Number> {
        match self {
            Value::Number(number) => Some(number),
            Value::Game(Position::Value(Game::ZERO)) => Some(&Number::ZERO),
            _ => None,
        }
    }

    /// Made fit to be hashed. Hashing cannot be stopped, so the walk that can comes first.
    #[inline]
    pub fn into_key(self, cx: Context) -> Result<Value> {
        fn walk(cx: Context, value: &Value) {
            cx.poll();
            if !matches!(value, Value::Callable(_) | Value::Sequence(_)) && value.address().is_some() {
                with_stack(|| value.each_child(&mut |child| walk(cx, child)));
            }
        }
        walk(cx, &self);
        if let Value::Sequence(_) = self { Ok(Value::list(self.items(cx)?)) } else { Ok(self) }
    }

    /// Where a value that holds others lives.
    pub fn address(&self) -> Option<usize> {
        Some(match self {
            Value::List(items) => Arc::as_ptr(items).addr(),
            Value::Set(items) => Arc::as_ptr(items).addr(),
            Value::Map(entries) => Arc::as_ptr(entries).addr(),
            Value::Record(fields) => Arc::as_ptr(fields).addr(),
            Value::Table(table) => Arc::as_ptr(table).addr(),
            Value::Sequence(sequence) => Arc::as_ptr(sequence).addr(),
            Value::Callable(callable) => callable.address(),
            Value::Figure(figure) => Arc::as_ptr(figure).addr(),
            Value::Quotient(quotient) => Arc::as_ptr(quotient).addr(),
            _ => return None,
        })
    }

    pub fn each_child(&self, visit: &mut dyn FnMut(&Value)) {
        match self {
            Value::List(items) => items.iter().for_each(visit),
            Value::Set(items) => items.iter().for_each(visit),
            Value::Map(entries) => entries.keys().chain(entries.values()).for_each(visit),
            Value::Record(fields) => fields.iter().map(|field| &field.1).for_each(visit),
            Value::Table(table) => table.rows.iter().flatten().for_each(visit),
            Value::Sequence(sequence) => sequence.each_child(visit),
            Value::Callable(callable) => callable
                .closure()
                .into_iter()
                .flat_map(|closure| closure.captured.iter().flatten())
                .for_each(visit),
            _ => {}
        }
    }

    /// The global variables that the value's own code reads.
    pub fn mentions(&self) -> &[u32] {
        match self {
            Value::Callable(callable) => callable.closure().map_or(&[], |closure| &closure.function.mentions),
            Value::Sequence(sequence) => sequence.mentions(),
            _ => &[],
        }
    }
}

/// Adds an item to a collection that is being built, within the limits.
#[inline]
pub fn push<T>(cx: Context, items: &mut Vec<T>, item: T) -> Result<()> {
    if items.len() == items.capacity() {
        cx.store().budget.reserve(items.len() * size_of::<T>());
    }
    items.push(item);
    size::check(items.len(), size::ITEMS, "items in a collection")
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        if let (Some(own), Some(other)) = (self.plain_number(), other.plain_number()) {
            return own == other;
        }
        (self.address().is_some() && self.address() == other.address())
            || match (self, other) {
                (Value::Nothing | Value::None, Value::Nothing | Value::None) => true,
                (Value::Bool(own), Value::Bool(other)) => own == other,
                (Value::Text(own), Value::Text(other)) => own == other,
                (Value::Game(own), Value::Game(other)) => own == other,
                (Value::List(own), Value::List(other)) => own == other,
                (Value::Set(own), Value::Set(other)) => own == other,
                (Value::Map(own), Value::Map(other)) => own == other,
                (Value::Record(own), Value::Record(other)) => {
                    own.len() == other.len() && with_stack(|| own.iter().all(|field| other.contains(field)))
                }
                (Value::Table(own), Value::Table(other)) => own == other,
                (Value::Graph(own), Value::Graph(other)) => own == other,
                (Value::Sequence(own), Value::Sequence(other)) => {
                    own.as_range().is_some() && own.as_range() == other.as_range()
                }
                _ => false,
            }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        fn in_any_order<T: Hash>(items: impl Iterator<Item = T>) -> u64 {
            with_stack(|| items.fold(0, |all, item| all ^ crate::limits::hash_of(&item)))
        }
        match (self.plain_number(), self) {
            (Some(number), _) => number.hash(hasher),
            (_, Value::Bool(flag)) => flag.hash(hasher),
            (_, Value::Text(text)) => text.hash(hasher),
            (_, Value::Game(position)) => position.hash(hasher),
            (_, Value::List(items)) => items.hash(hasher),
            (_, Value::Set(items)) => in_any_order(items.iter()).hash(hasher),
            (_, Value::Map(entries)) => in_any_order(entries.iter()).hash(hasher),
            (_, Value::Record(fields)) => in_any_order(fields.iter()).hash(hasher),
            (_, Value::Graph(graph)) => graph.hash(hasher),
            _ => {}
        }
    }
}

macro_rules! conversions {
    ($($source:ty: $item:ident => $value:expr,)*) => {$(
        impl From<$source> for Value {
            fn from($item: $source) -> Value {
                $value
            }
        }
    )*};
}

conversions! {
    bool: flag => Value::Bool(flag),
    Number: number => Value::Number(number),
    usize: count => Value::Number(count.into()),
    &str: text => Value::Text(text.into()),
    String: text => Value::Text(text.into()),
    Callable: callable => Value::Callable(callable),
    Sequence: sequence => Value::Sequence(Arc::new(sequence)),
    Table: table => Value::Table(Arc::new(table)),
    Graph: graph => Value::Graph(Arc::new(graph)),
    Figure: figure => Value::Figure(Arc::new(figure)),
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or(Value::None, Into::into)
    }
}
