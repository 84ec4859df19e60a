//! The rules of a ruleset by moves, which run its bytecode.

use std::sync::{Arc, Weak};

use super::identity::identity;
use crate::error::{Error, Result};
use crate::game::{Game, Player};
use crate::grid::Grid;
use crate::interpreter::bytecode::Part;
use crate::interpreter::compile;
use crate::interpreter::context::{Context, Host};
use crate::interpreter::model::{Callable, Value, Version};
use crate::interpreter::tabulation::{Owner, Tabulations};
use crate::interpreter::values::{is_portable, read_state, spell};
use crate::interpreter::vm::{Deaf, Listener, Machine};
use crate::limits::{Budget, size, with_stack, with_upgraded};
use crate::render::{Style, Writer};
use crate::search::{
    Engine, EntryVisitor, Options, OwnHandle, Picture, Position, Profile, Properties, Rules, Sheet,
    State,
};
use crate::syntax::ast::{Movers, StatementKind};

/// A host keeps its rules, so they cannot keep it.
pub fn with_host<T>(host: &Weak<Host>, work: impl FnOnce(&Arc<Host>) -> Result<T>) -> Result<T> {
    let ended = || Err(Error::new("the session that declared these rules has ended"));
    with_upgraded(host, work).unwrap_or_else(ended)
}

impl Version {
    pub fn arguments<'a>(&'a self, state: &'a [u64]) -> impl Iterator<Item = Value> + 'a {
        read_state(&self.arguments, state).take(self.declared.closure.function.parameters.len())
    }

    /// Appends the state that has some arguments, and says whether they are plain data.
    pub fn spell<'v>(
        &self,
        cx: Context,
        arguments: impl Iterator<Item = &'v Value>,
        words: &mut State,
    ) -> Result<bool> {
        let (end, mut is_data) = (words.len() + self.width, true);
        for argument in arguments {
            is_data &= spell(cx, &self.arguments, argument, words)?;
        }
        while words.len() < end {
            words.push(0);
        }
        Ok(is_data)
    }

    /// Runs the ruleset's own assertions.
    pub fn check(&self, cx: Context, arguments: impl Iterator<Item = Value>) -> Result<()> {
        if !self.declared.has_checks {
            return Ok(());
        }
        self.run(cx, Part::Checks, arguments, &mut Deaf)
    }

    fn run(
        &self,
        cx: Context,
        part: Part,
        arguments: impl Iterator<Item = Value>,
        listener: &mut dyn Listener,
    ) -> Result<()> {
        let (cx, closure) = (Context { globals: &self.globals, ..cx }, &self.declared.closure);
        let code = compile::function(cx.host, cx, &closure.function, Some(part))?;
        let itself = || Callable::Moves(self.declared.clone());
        Machine::inside(cx, code, (itself, closure), arguments.map(Some))?.run(listener).map(drop)
    }
}

struct OptionLister<'a> {
    version: &'a Version,
    own: &'a OwnHandle,
    out: &'a mut Options,
    /// The terms of the next option, each after its length.
    terms: State,
}

impl Listener for OptionLister<'_> {
    fn take(&mut self, cx: Context, options: Value) -> Result<bool> {
        options.each_game(cx, &mut |option| match &option {
            Position::Component(next) if self.own.is(next.handle()) && !next.is_negated => {
                self.out.push(next.state().iter().copied());
                self.out.check_count()
            }
            _ => self.out.push_sum(option),
        })?;
        Ok(true)
    }

    fn take_call(&mut self, cx: Context, callee: &Value, given: &[&Value]) -> Result<bool> {
        let (version, start) = (self.version, self.terms.len());
        let Value::Callable(Callable::Moves(declared)) = callee else {
            self.terms.clear();
            return Ok(false);
        };
        self.terms.push(0);
        let is_taken = Arc::ptr_eq(declared, &version.declared)
            && version.is_plain
            && given.len() == declared.closure.function.parameters.len()
            && !given.iter().any(|argument| matches!(argument, Value::Sequence(_)))
            && version.spell(cx, given.iter().copied(), &mut self.terms)?;
        if !is_taken {
            self.terms.clear();
            return Ok(false);
        }
        self.terms[start] = (self.terms.len() - start - 1) as u64;
        version.check(cx, given.iter().copied().cloned()).map(|()| true)
    }

    fn finish_option(&mut self) -> Result<()> {
        self.out.push_states(&self.terms);
        self.terms.clear();
        self.out.check_count()
    }
}

struct PictureLister(Vec<Picture>);

impl Listener for PictureLister {
    fn take(&mut self, cx: Context, drawn: Value) -> Result<bool> {
        match drawn {
            Value::Game(position) => self.0.extend(position.pictures(cx.engine)?),
            Value::None | Value::Nothing => {}
            board => self.0.push(Picture::Board(board.as_text(cx).and_then(Grid::parse_any)?)),
        }
        Ok(true)
    }
}

pub struct ByMoves {
    version: Arc<Version>,
    host: Weak<Host>,
    own: OwnHandle,
    tabulations: Arc<Tabulations>,
}

impl ByMoves {
    pub fn new(cx: Context, version: Arc<Version>, own: OwnHandle) -> ByMoves {
        let tabulations = Tabulations::new(&cx.store().budget);
        ByMoves { version, host: Arc::downgrade(cx.host), own, tabulations }
    }

    fn in_context<T>(&self, engine: &Engine, work: impl FnOnce(Context) -> Result<T>) -> Result<T> {
        let globals = &self.version.globals;
        // A rule may ask the engine about its own positions.
        with_host(&self.host, |host| with_stack(|| work(Context { engine, host, globals })))
    }

    fn as_owner<T>(&self, engine: &Engine, work: impl FnOnce(&Owner) -> Result<T>) -> Result<T> {
        let handle = self.own.get();
        engine.adopt(&handle);
        self.in_context(engine, |cx| work(&Owner { cx, version: &self.version, handle }))
    }

    fn run(
        &self,
        engine: &Engine,
        state: &[u64],
        part: Part,
        listener: &mut dyn Listener,
    ) -> Result<()> {
        self.in_context(engine, |cx| {
            self.version.run(cx, part, self.version.arguments(state), listener)
        })
    }

    /// The call, with at most about `limit` bytes of its arguments.
    fn call(&self, engine: &Engine, state: &[u64], limit: usize) -> Result<String> {
        let (arguments, _) = self.in_context(engine, |cx| {
            Writer::start_of(engine, Style::Ascii, limit, |writer| {
                writer.separated(", ", self.version.arguments(state), |writer, argument| {
                    argument.write(cx, writer)
                })
            })
        })?;
        Ok(format!("{}({arguments})", self.version.declared.name))
    }
}

impl Rules for ByMoves {
    fn options(
        &self,
        engine: &Engine,
        state: &[u64],
        mover: Player,
        out: &mut Options,
    ) -> Result<()> {
        let (version, own, terms) = (&*self.version, &self.own, State::new());
        let part = if mover == Player::Left { Part::LeftOptions } else { Part::RightOptions };
        let listed = self.run(engine, state, part, &mut OptionLister { version, own, out, terms });
        listed.map_err(|error| match error.kind().is_halt() {
            true => error,
            false => error.within_once(|| {
                format!("in the moves of {}", self.call(engine, state, 100).unwrap_or_default())
            }),
        })
    }

    fn describe(&self, engine: &Engine, state: &[u64]) -> Result<String> {
        self.call(engine, state, size::TEXT_BYTES)
    }

    fn profile(&self) -> Profile {
        let has_same_options = !self.version.declared.closure.function.body.iter().any(|clause| {
            matches!(clause.kind, StatementKind::Moves(Movers::Left | Movers::Right, _))
        });
        Profile {
            properties: Properties { has_same_options, ..Properties::UNKNOWN },
            width: self.version.width,
            is_tabulated: true,
            is_never_split: true,
            ..Profile::default()
        }
    }

    fn tabulated_value(&self, engine: &Engine, state: &[u64]) -> Result<Option<Game>> {
        self.as_owner(engine, |owner| self.tabulations.value(owner, state))
    }

    fn tabulated_winner(
        &self,
        engine: &Engine,
        state: &[u64],
        mover: Player,
        is_misere: bool,
    ) -> Result<Option<bool>> {
        self.as_owner(engine, |owner| self.tabulations.wins(owner, state, mover, is_misere))
    }

    fn tabulated_heaps(&self, engine: &Engine, largest: usize) -> Result<Option<Vec<u32>>> {
        self.as_owner(engine, |owner| self.tabulations.heaps(owner, largest))
    }

    fn identity(&self, engine: &Engine) -> Option<u64> {
        let ruleset = Callable::Moves(self.version.declared.clone()).into();
        self.in_context(engine, |cx| Ok(identity(cx, ruleset))).ok().flatten()
    }

    fn export(&self, state: &[u64]) -> Option<State> {
        is_portable(state).then(|| State::from_slice(state))
    }

    fn each_own_entry(&self, visit: &mut EntryVisitor) {
        self.tabulations.each_entry(visit)
    }

    fn restore_own(&self, budget: &Budget, sheet: Sheet) {
        self.tabulations.restore(budget, &sheet)
    }

    fn pictures(&self, engine: &Engine, state: &[u64]) -> Result<Vec<Picture>> {
        let mut lister = PictureLister(Vec::new());
        self.run(engine, state, Part::Pictures, &mut lister).map(|()| lister.0)
    }
}
