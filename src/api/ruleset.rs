//! Rulesets that a host writes in Rust.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smol_str::SmolStr;

use super::Value;
use crate::error::Result;
use crate::game::Player;
use crate::rules::{Component, Engine, Position};

/// The rules of a game. Values, search, misère play, compounds and cycles all follow from its options.
///
/// ```
/// use std::sync::Arc;
/// use upstar::{Error, Player, Result, Ruleset, Session, Value};
///
/// /// Split a heap into two.
/// struct Halves;
///
/// impl Ruleset for Halves {
///     type Position = i64;
///
///     fn options(&self, &heap: &i64, _: Player) -> Vec<Vec<i64>> {
///         (1..=heap / 2).map(|part| vec![part, heap - part]).collect()
///     }
///
///     fn position(&self, arguments: &[Value]) -> Result<i64> {
///         let [heap] = arguments else { return Err(Error::new("expected one heap")) };
///         heap.to_i64()
///     }
///
///     fn arguments(&self, &heap: &i64) -> Vec<Value> {
///         vec![heap.into()]
///     }
/// }
///
/// let mut session = Session::new();
/// assert_eq!(session.engine().value(&Arc::new(Halves), 6)?, session.engine().nimber(1)?);
///
/// session.define_ruleset("halves", Halves)?;
/// assert_eq!(session.eval("left_options(halves(3))")?.to_string(), "[halves(1) + halves(2)]");
/// # Ok::<(), upstar::Error>(())
/// ```
pub trait Ruleset: Send + Sync + 'static {
    /// One independent part of a game. Equal positions must have the same options.
    type Position: Clone + Eq + Hash + Send + Sync;

    /// Where `player` can move. Each option is the sum of the parts listed in it.
    fn options(&self, position: &Self::Position, player: Player) -> Vec<Vec<Self::Position>>;

    /// The position that a script's call with these arguments stands for.
    fn position(&self, arguments: &[Value]) -> Result<Self::Position>;

    /// The arguments that rebuild a position, by which it is printed.
    fn arguments(&self, position: &Self::Position) -> Vec<Value>;
}

pub fn position<R: Ruleset>(rules: &Arc<R>, name: SmolStr, position: R::Position) -> Position {
    Position::of(Hosted { rules: rules.clone(), name, position })
}

struct Hosted<R: Ruleset> {
    rules: Arc<R>,
    name: SmolStr,
    position: R::Position,
}

impl<R: Ruleset> PartialEq for Hosted<R> {
    fn eq(&self, other: &Self) -> bool {
        self.position == other.position && Arc::ptr_eq(&self.rules, &other.rules)
    }
}

impl<R: Ruleset> Eq for Hosted<R> {}

impl<R: Ruleset> Hash for Hosted<R> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.position.hash(hasher);
    }
}

impl<R: Ruleset> Component for Hosted<R> {
    fn options(&self, _: &Engine, player: Player, visit: &mut dyn FnMut(Position)) {
        for parts in self.rules.options(&self.position, player) {
            visit(Position::sum(
                parts.into_iter().map(|part| position(&self.rules, self.name.clone(), part)),
            ));
        }
    }

    fn describe(&self, engine: &Engine, _: &dyn Fn(&Position) -> String) -> String {
        // An argument may be written under another engine's limits, so this one is polled here.
        let literal = |argument: &Value| {
            engine.store.budget.poll();
            argument.literal()
        };
        let arguments: Vec<String> = self.rules.arguments(&self.position).iter().map(literal).collect();
        format!("{}({})", self.name, arguments.join(", "))
    }
}
