//! The values that pass between a host and its scripts.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::engine::Engine;
use super::game::Game;
use super::rational::Rational;
use crate::error::{Error, Result};
use crate::interpreter::{Context, Globals, Value as Inner};
use crate::limits::size;
use crate::render::{Style, Writer};

/// Anything that a script can compute. A position stays a position until it is asked for its value.
///
/// `Display` gives it as it would appear inside a list, in ASCII, cut short if it is very long.
///
/// ```
/// use upstar::{Session, Style, Value};
///
/// let mut session = Session::new();
/// let row = session.eval("census(born_by(1))[0] + (name: \"first\", is_low: true, extra: none)")?;
/// assert_eq!(row.kind(), "record");
/// assert_eq!(row.field("count")?.to_i64()?, 1);
/// assert_eq!(row.field("value")?.to_number()?, (-1).into());
/// assert_eq!(row.field("name")?.as_str(), Some("first"));
/// assert_eq!(row.field("is_low")?.as_bool(), Some(true));
/// assert!(row.field("extra")?.is_none());
///
/// let heaps = session.eval("[nim(2), nim(0)]")?.to_vec()?;
/// assert_eq!(heaps[0].to_string(), "nim(2)");
/// assert_eq!(heaps[0].text(Style::Ascii)?, "*2");
/// assert_eq!(heaps[0].to_game()?, session.engine().nimber(2)?);
/// assert_eq!(heaps[1].outcome()?.to_string(), "P");
///
/// let list = Value::list([Value::from(1), "a".into(), Value::none()])?;
/// assert_eq!(list.to_string(), "[1, \"a\", none]");
/// # Ok::<(), upstar::Error>(())
/// ```
#[derive(Clone)]
pub struct Value {
    pub(super) inner: Inner,
    /// Numbers, strings and the like that a host made belong to no engine.
    home: Option<(Engine, Arc<Globals>)>,
}

/// Serves the values that belong to no engine. They hold no game, so nothing is ever stored in it
/// but numbers.
fn neutral() -> &'static Engine {
    // A `LazyLock` would name the whole interpreter, and so compile it into the unit tests.
    static NEUTRAL: OnceLock<Engine> = OnceLock::new();
    NEUTRAL.get_or_init(Engine::new)
}

impl Value {
    /// The value `none`. See [`Value`] for an example.
    pub fn none() -> Value {
        Value { inner: Inner::None, home: None }
    }

    /// A list of values, which must not come from different engines. See [`Value`] for an example.
    pub fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Result<Value> {
        let items: Vec<Value> = items.into_iter().map(Into::into).collect();
        let home = items.iter().find_map(|item| item.home.clone());
        let engine = home.as_ref().map_or(neutral(), |home| &home.0);
        Ok(Value {
            inner: Inner::list(
                items
                    .into_iter()
                    .map(|item| item.into_inner(engine))
                    .collect::<Result<Vec<_>>>()?,
            ),
            home,
        })
    }

    /// One of `none`, `boolean`, `number`, `string`, `game`, `position`, `list`, `set`, `map`,
    /// `record`, `table`, `sequence`, `function`, `ruleset`, `graph`, `figure` and `quotient`.
    /// See [`Value`] for an example.
    pub fn kind(&self) -> &'static str {
        self.inner.sort()
    }

    /// Whether it is `none`. See [`Value`] for an example.
    pub fn is_none(&self) -> bool {
        self.inner == Inner::None
    }

    /// The truth value, if it is one. See [`Value`] for an example.
    pub fn as_bool(&self) -> Option<bool> {
        if let Inner::Bool(flag) = self.inner { Some(flag) } else { None }
    }

    /// The string, if it is one. See [`Value`] for an example.
    pub fn as_str(&self) -> Option<&str> {
        if let Inner::Text(text) = &self.inner { Some(text) } else { None }
    }

    /// The number that it equals. See [`Value`] for an example.
    pub fn to_number(&self) -> Result<Rational> {
        self.inner
            .plain_number()
            .cloned()
            .map_or_else(|| self.run(|cx| self.inner.as_number(cx)), Ok)
            .map(Rational)
    }

    /// The machine integer that it equals. See [`Value`] for an example.
    pub fn to_i64(&self) -> Result<i64> {
        self.to_number()?.to_i64().ok_or_else(|| {
            Error::new(format!("expected a whole number of at most 18 digits, but got {self}"))
        })
    }

    /// The value of a game or a position that came from an engine. See [`Value`] for an example.
    pub fn to_game(&self) -> Result<Game> {
        let (engine, _) = self.home.as_ref().ok_or_else(|| {
            Error::new("a host's own number becomes a game through `Engine::number`")
        })?;
        engine.make(|_| Ok(self.inner.clone()))
    }

    /// What a `for` loop would walk: the items of a collection, the keys of a map, or the rows of a
    /// table. See [`Value`] for an example.
    pub fn to_vec(&self) -> Result<Vec<Value>> {
        Ok(self
            .run(|cx| self.inner.items(cx))?
            .into_iter()
            .map(|inner| self.beside(inner))
            .collect())
    }

    /// A field of a record, a quotient or a thermograph, a column of a table, or a map's entry for
    /// a string. See [`Value`] for an example.
    pub fn field(&self, name: &str) -> Result<Value> {
        let inner = self.run(|cx| {
            self.inner.field(name).map_or_else(|| self.inner.index(cx, &name.into()), Ok)
        })?;
        Ok(self.beside(inner))
    }

    /// Another value of the same engine and variables.
    pub(super) fn beside(&self, inner: Inner) -> Value {
        Value { inner, home: self.home.clone() }
    }

    pub(super) fn at_home(inner: Inner, engine: Engine, globals: Arc<Globals>) -> Value {
        Value { inner, home: Some((engine, globals)) }
    }

    pub(super) fn into_inner(self, engine: &Engine) -> Result<Inner> {
        self.check_home(engine).map(|()| self.inner)
    }

    pub(super) fn check_home(&self, engine: &Engine) -> Result<()> {
        self.home.as_ref().map_or(Ok(()), |home| engine.check_own(&home.0))
    }

    pub(super) fn run<T>(&self, work: impl FnOnce(Context) -> Result<T>) -> Result<T> {
        match &self.home {
            Some((engine, globals)) => engine.run(|cx| work(Context { globals, ..cx })),
            None => neutral().run(work),
        }
    }

    /// Its whole text as an argument, from inside a run.
    pub(super) fn literal(&self) -> Result<String> {
        Ok(self.start(Style::Ascii, size::TEXT_BYTES)?.0)
    }

    /// At most about `bytes` of its text as an argument, and whether that is all.
    pub(super) fn start(&self, style: Style, bytes: usize) -> Result<(String, bool)> {
        self.run(|cx| {
            Writer::start_of(cx.engine, style, bytes, |writer| self.inner.write(cx, writer))
        })
    }
}

macro_rules! conversions {
    ($($source:ty: $item:ident => $inner:expr,)*) => {$(
        impl From<$source> for Value {
            fn from($item: $source) -> Value {
                Value { inner: $inner, home: None }
            }
        }
    )*};
}

conversions! {
    bool: flag => flag.into(),
    i64: integer => Inner::Number(integer.into()),
    Rational: number => number.0.into(),
    &str: text => text.into(),
    String: text => text.into(),
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST: usize = 10_000;
        let (text, is_whole) = self.start(Style::Ascii, LONGEST).unwrap_or_default();
        write!(out, "{text}{}", if is_whole { "" } else { "..." })
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{self}")
    }
}

impl From<Game> for Value {
    fn from(game: Game) -> Value {
        let globals = game.engine.parts().host.no_globals.clone();
        Value::at_home(game.inner(), game.engine, globals)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", Value::from(self.clone()))
    }
}
