//! Games as typed values.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use super::{Engine, Rational};
use crate::error::Result;
use crate::game::{Outcome, Player};
use crate::interpreter::values::Value;
use crate::render::Style;
use crate::rules::Position;
use crate::syntax::ast::{Binary, Unary};

/// A game in canonical form, short or loopy. Any question may run into a limit, so each gives a `Result`.
///
/// `==` holds between equal games of one engine, short or with stoppers for sides; [`Game::compare`] decides it for all.
///
/// ```
/// use upstar::{Engine, Player, Style};
///
/// let engine = Engine::new();
/// let switch = engine.game(&[engine.number(2)?], &[engine.number(0)?])?;
/// assert_eq!(switch.text(Style::Ascii)?, "{2|0}");
/// assert_eq!((switch.mean()?, switch.temperature()?), (1.into(), 1.into()));
/// assert_eq!(switch.options(Player::Left)?, [engine.number(2)?]);
/// assert_eq!(switch.outcome()?.to_string(), "N");
/// assert_eq!(switch.compare(&engine.number(1)?)?, None);
/// assert_eq!(switch.plus(&switch.negative()?)?.as_number(), Some(0.into()));
/// # Ok::<(), upstar::Error>(())
/// ```
#[derive(Clone)]
pub struct Game {
    pub(super) engine: Engine,
    pub(super) value: Position,
}

impl Game {
    fn inner(&self) -> Value {
        Value::position(&self.engine.core.store, self.value.clone())
    }

    /// The sum. See [`Game`] for an example.
    pub fn plus(&self, other: &Game) -> Result<Game> {
        self.engine.check_own(&other.engine)?;
        self.engine.make(|cx| self.inner().binary(cx, Binary::Add, &other.inner()))
    }

    /// The game with the players exchanged. See [`Game`] for an example.
    pub fn negative(&self) -> Result<Game> {
        self.engine.make(|cx| self.inner().unary(cx, Unary::Negate))
    }

    /// The partial order; `None` if the games are confused. See [`Game`] for an example.
    pub fn compare(&self, other: &Game) -> Result<Option<Ordering>> {
        self.engine.check_own(&other.engine)?;
        self.engine.run(|cx| self.inner().compare(cx, &other.inner()))
    }

    /// Who wins. See [`Game`] for an example.
    pub fn outcome(&self) -> Result<Outcome> {
        self.engine.run(|cx| Ok(self.inner().as_loopy(cx)?.outcome(cx.store())))
    }

    /// A player's canonical options. See [`Game`] for an example.
    pub fn options(&self, player: Player) -> Result<Vec<Game>> {
        let options = self.engine.run(|cx| Ok(self.value.options(cx.engine, player)))?;
        Ok(options.into_iter().map(|value| Game { engine: self.engine.clone(), value }).collect())
    }

    /// The mean of a short game. See [`Game`] for an example.
    pub fn mean(&self) -> Result<Rational> {
        self.engine.run(|cx| Ok(Rational(cx.store().mean(self.inner().as_game(cx)?))))
    }

    /// The temperature of a short game. See [`Game`] for an example.
    pub fn temperature(&self) -> Result<Rational> {
        self.engine.run(|cx| Ok(Rational(cx.store().temperature(self.inner().as_game(cx)?))))
    }

    /// The number that it equals, if any. See [`Game`] for an example.
    pub fn as_number(&self) -> Option<Rational> {
        self.inner().plain_number().cloned().map(Rational)
    }

    /// Text that reads back as this game. See [`Game`] for an example.
    pub fn text(&self, style: Style) -> Result<String> {
        self.engine.run(|cx| self.inner().printed(cx, style))
    }
}

impl From<Game> for super::Value {
    fn from(game: Game) -> super::Value {
        super::Value::at_home(game.inner(), game.engine.clone(), game.engine.host.no_globals.clone())
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Game) -> bool {
        self.engine.check_own(&other.engine).is_ok() && self.value == other.value
    }
}

impl Eq for Game {}

impl Hash for Game {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.value.hash(hasher);
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::Value::from(self.clone()).fmt(out)
    }
}
