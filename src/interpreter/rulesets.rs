//! Rulesets that a program declares by their moves or by board rules.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::eval::{Closure, Frame};
use super::values::{Callable, Value};
use super::{Context, Globals, Host};
use crate::error::Result;
use crate::game::Player;
use crate::limits::{Deep, halt};
use crate::render::{Style, Writer};
use crate::rules::board::{BoardGame, Direction, Grid, Moves, Rule};
use crate::rules::{Component, Engine, Picture, Position};
use crate::syntax::ast::{BoardRule, Movers, StatementKind};

pub fn players(movers: Movers) -> &'static [Player] {
    match movers {
        Movers::Left => &[Player::Left],
        Movers::Right => &[Player::Right],
        Movers::Both => &Player::BOTH,
    }
}

pub fn on_board(name: &str, rules: &[BoardRule]) -> Result<Callable> {
    let compile = |rule: &BoardRule| {
        let mut directions = Vec::new();
        for (direction, span) in &rule.directions {
            directions.extend(Direction::named(direction).map_err(|error| error.at(*span))?);
        }
        Rule::new(players(rule.movers), rule.is_forced, [&rule.sides[0], &rule.sides[1]], directions)
            .map_err(|error| error.at(rule.span))
    };
    Ok(Callable::Board(BoardGame::new(name, Moves::Rules(rules.iter().map(compile).collect::<Result<_>>()?))))
}

/// A ruleset by moves, as it was written.
pub struct Declared {
    pub closure: Closure,
    has_same_options: bool,
    has_checks: bool,
    latest: Mutex<Weak<Instance>>,
}

/// A ruleset by moves with the global variables that it uses, as they were when a position was made.
/// Changing one of them gives new positions, so nothing that is cached can go stale.
struct Instance {
    declared: Arc<Declared>,
    host: Arc<Host>,
    globals: Arc<Globals>,
    stamps: Vec<(u32, u64)>,
}

impl Declared {
    pub fn new(closure: Closure) -> Arc<Declared> {
        let clauses = || closure.function.body.iter().map(|clause| &clause.kind);
        let has_same_options =
            !clauses().any(|clause| matches!(clause, StatementKind::Moves(Movers::Left | Movers::Right, _)));
        let has_checks = clauses().any(|clause| matches!(clause, StatementKind::Assert(..)));
        Arc::new(Declared { closure, has_same_options, has_checks, latest: Mutex::default() })
    }

    pub fn position(self: &Arc<Self>, cx: Context, arguments: Vec<Value>) -> Result<Position> {
        let arguments: Vec<Value> =
            arguments.into_iter().map(|argument| argument.into_key(cx)).collect::<Result<_>>()?;
        let position = ByMoves { instance: self.instance(cx, &arguments), arguments: Deep(arguments) };
        if self.has_checks {
            position.run(cx.engine, |frame, clause| match clause {
                StatementKind::Assert(claim, message) => frame.assert(claim, message.as_ref(), false),
                _ => Ok(()),
            })?;
        }
        Ok(Position::of(position))
    }

    fn instance(self: &Arc<Self>, cx: Context, arguments: &[Value]) -> Arc<Instance> {
        let mut mentions = Mentions { cx, slots: BTreeSet::new(), seen: hashbrown::HashSet::new() };
        mentions
            .add(arguments.iter().filter(|argument| !matches!(argument, Value::Number(_) | Value::Text(_))));
        let is_current = |instance: &Arc<Instance>| {
            mentions.slots.is_empty()
                && instance.stamps.iter().all(|&(slot, stamp)| cx.globals.stamp(slot) == stamp)
        };
        let latest = self.latest.lock().upgrade();
        latest.filter(is_current).unwrap_or_else(|| {
            mentions.add([&Value::Callable(Callable::Moves(self.clone()))]);
            let stamps = mentions.slots.iter().map(|&slot| (slot, cx.globals.stamp(slot))).collect();
            let instance = Arc::new(Instance {
                declared: self.clone(),
                host: cx.host.clone(),
                globals: cx.globals.clone(),
                stamps,
            });
            *self.latest.lock() = Arc::downgrade(&instance);
            instance
        })
    }
}

/// The global variables that the code in some values could read.
struct Mentions<'a> {
    cx: Context<'a>,
    slots: BTreeSet<u32>,
    seen: hashbrown::HashSet<usize>,
}

impl Mentions<'_> {
    fn add<'a>(&mut self, values: impl IntoIterator<Item = &'a Value>) {
        let mut pending: Vec<Value> = values.into_iter().cloned().collect();
        while let Some(value) = pending.pop() {
            self.cx.poll();
            let slots = value.mentions();
            if value.address().is_some_and(|address| self.seen.insert(address)) {
                value.each_child(&mut |child| pending.extend(child.address().map(|_| child.clone())));
                pending.extend(
                    slots
                        .iter()
                        .filter(|&&slot| self.slots.insert(slot))
                        .filter_map(|&slot| self.cx.globals.get(slot).cloned()),
                );
            }
        }
    }
}

pub struct ByMoves {
    instance: Arc<Instance>,
    pub arguments: Deep<Vec<Value>>,
}

impl PartialEq for ByMoves {
    fn eq(&self, other: &ByMoves) -> bool {
        let (own, others) = (&self.instance, &other.instance);
        self.arguments == other.arguments
            && Arc::ptr_eq(&own.declared, &others.declared)
            && own.stamps == others.stamps
    }
}

impl Eq for ByMoves {}

impl Hash for ByMoves {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (Arc::as_ptr(&self.instance.declared), &self.arguments).hash(hasher);
    }
}

impl ByMoves {
    fn context<'a>(&'a self, engine: &'a Engine) -> Context<'a> {
        Context { engine, host: &self.instance.host, globals: &self.instance.globals }
    }

    /// Goes through the clauses in order, making the definitions and leaving the rest to `visit`.
    fn run(
        &self,
        engine: &Engine,
        mut visit: impl FnMut(&mut Frame, &StatementKind) -> Result<()>,
    ) -> Result<()> {
        let declared = &self.instance.declared;
        let itself = || Callable::Moves(declared.clone());
        declared.closure.enter(
            self.context(engine),
            itself,
            self.arguments.iter().cloned().map(Some),
            |frame| {
                declared.closure.function.body.iter().try_for_each(|clause| match &clause.kind {
                    StatementKind::Assign(..) => frame.execute(clause).map(drop),
                    kind => visit(frame, kind),
                })
            },
        )
    }

    fn call(&self, engine: &Engine, limit: usize) -> String {
        let cx = self.context(engine);
        let write = |writer: &mut Writer| {
            writer.separated(", ", self.arguments.iter(), |writer, argument| argument.write(cx, writer))
        };
        format!(
            "{}({})",
            self.instance.declared.closure.name(),
            Writer::start_of(engine, Style::Ascii, limit, write).0
        )
    }
}

impl Component for ByMoves {
    fn options(&self, engine: &Engine, player: Player, visit: &mut dyn FnMut(Position)) {
        let found = self.run(engine, |frame, clause| match clause {
            StatementKind::Moves(movers, items) if players(*movers).contains(&player) => {
                frame.each_option(items, visit)
            }
            _ => Ok(()),
        });
        if let Err(error) = found {
            halt(if error.kind().is_halt() {
                error
            } else {
                error.within_once(|| format!("in the moves of {}", self.call(engine, 100)))
            });
        }
    }

    fn describe(&self, engine: &Engine, _: &dyn Fn(&Position) -> String) -> String {
        self.call(engine, crate::limits::size::TEXT_BYTES)
    }

    fn has_same_options(&self) -> bool {
        self.instance.declared.has_same_options
    }

    fn pictures(&self, engine: &Engine) -> Vec<Picture> {
        let mut pictures = Vec::new();
        let drawn = self.run(engine, |frame, clause| {
            let StatementKind::Draw(expr) = clause else { return Ok(()) };
            match frame.evaluate(expr)? {
                Value::Game(position) => pictures.extend(position.pictures(engine)),
                Value::None | Value::Nothing => {}
                board => pictures.push(Picture::Board(
                    board
                        .as_text(frame.context())
                        .and_then(Grid::parse_any)
                        .map_err(|error| error.at(expr.span))?,
                )),
            }
            Ok(())
        });
        drawn.map_or_else(|error| halt(error), |()| pictures)
    }
}
