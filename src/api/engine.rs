//! The engine, its limits, and stopping it.

use std::sync::Arc;
use std::time::Duration;

use super::{Game, Rational, Ruleset, ruleset};
use crate::error::{Error, Result};
use crate::game::PerPlayer;
use crate::interpreter::values::Value;
use crate::interpreter::{Context, Host};
use crate::limits::Budget;
use crate::rules;

/// A store of games and of what is known about them. Clones share it, and threads may share those.
///
/// ```
/// use upstar::Engine;
/// let engine = Engine::new();
/// let (zero, star) = (engine.number(0)?, engine.nimber(1)?);
/// assert_eq!(engine.game(&[zero], &[star])?, engine.ups(1)?);
/// # Ok::<(), upstar::Error>(())
/// ```
#[derive(Clone)]
pub struct Engine {
    pub(crate) core: Arc<rules::Engine>,
    pub(crate) host: Arc<Host>,
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::new()
    }
}

impl Engine {
    /// An empty engine with no limits but the machine's memory. See [`Engine`] for an example.
    pub fn new() -> Engine {
        Engine { core: Arc::new(rules::Engine::new()), host: Host::new() }
    }

    /// Limits each later call. See [`Limits`] for an example.
    pub fn set_limits(&self, limits: Limits) {
        self.budget().set_limits(limits.time, limits.memory, limits.steps);
    }

    /// Sets the number of threads; 0, the default, is one for each core. No answer depends on it.
    ///
    /// ```
    /// let mut session = upstar::Session::new();
    /// session.engine().set_threads(1);
    /// assert_eq!(session.eval("mean(domineering(3, 3))")?.to_i64()?, 0);
    /// # Ok::<(), upstar::Error>(())
    /// ```
    pub fn set_threads(&self, threads: usize) {
        self.core.set_threads(threads);
    }

    /// A handle that stops this engine's work from another thread. See [`Canceller`] for an example.
    pub fn canceller(&self) -> Canceller {
        Canceller(self.budget().clone())
    }

    /// A dyadic number as a game. See [`Engine`] for an example.
    pub fn number(&self, number: impl Into<Rational>) -> Result<Game> {
        self.make(|_| Ok(Value::Number(number.into().0)))
    }

    /// The nimber ∗`size`. See [`Engine`] for an example.
    pub fn nimber(&self, size: u64) -> Result<Game> {
        self.make(|cx| Ok(Value::game(cx.store(), cx.store().nimber(num_bigint::BigInt::from(size)))))
    }

    /// That many ups, or downs if it is negative. See [`Engine`] for an example.
    pub fn ups(&self, count: i64) -> Result<Game> {
        self.make(|cx| Ok(Value::game(cx.store(), cx.store().ups(count))))
    }

    /// The game with these options. See [`Engine`] for an example.
    pub fn game(&self, left: &[Game], right: &[Game]) -> Result<Game> {
        let options = |games: &[Game]| {
            games
                .iter()
                .map(|game| self.check_own(&game.engine).map(|()| game.value.clone()))
                .collect::<Result<_>>()
        };
        self.make(|cx| Ok(Value::with_options(cx, PerPlayer([options(left)?, options(right)?]))))
    }

    /// The value of a position. What is found is kept for later calls with the same `Arc`. See [`Ruleset`] for an example.
    pub fn value<R: Ruleset>(&self, rules: &Arc<R>, position: R::Position) -> Result<Game> {
        self.make(|_| Ok(Value::Game(ruleset::position(rules, "position".into(), position))))
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.core.store.budget
    }

    /// Runs `work` under the limits.
    pub(crate) fn run<T>(&self, work: impl FnOnce(Context) -> Result<T>) -> Result<T> {
        let cx = Context { engine: &self.core, host: &self.host, globals: &self.host.no_globals };
        self.budget().run(|| work(cx)).map_err(|error| self.host.finish(error))
    }

    pub(super) fn make(&self, work: impl FnOnce(Context) -> Result<Value>) -> Result<Game> {
        Ok(Game { value: self.run(|cx| work(cx)?.evaluated(cx))?, engine: self.clone() })
    }

    pub(super) fn check_own(&self, other: &Engine) -> Result<()> {
        if Arc::ptr_eq(&self.core, &other.core) {
            Ok(())
        } else {
            Err(Error::new("this value belongs to another engine"))
        }
    }
}

/// How much one call may take. The default is no limit.
///
/// ```
/// use std::time::Duration;
/// use upstar::{ErrorKind, Limits, Session};
///
/// let mut session = Session::new();
/// session.engine().set_limits(Limits::default().time(Duration::from_secs(60)).memory(8 << 30).steps(10_000));
/// assert_eq!(session.eval("while true do end").unwrap_err().kind(), ErrorKind::StepLimit);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    time: Option<Duration>,
    memory: Option<u64>,
    steps: Option<u64>,
}

impl Limits {
    /// Limits the time on the clock. See [`Limits`] for an example.
    #[must_use]
    pub fn time(self, time: Duration) -> Limits {
        Limits { time: Some(time), ..self }
    }

    /// Limits the resident memory of the whole process. See [`Limits`] for an example.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Limits {
        Limits { memory: Some(bytes), ..self }
    }

    /// Limits the steps of work, which then runs on one thread. How many a task takes may change
    /// between releases. See [`Limits`] for an example.
    #[must_use]
    pub fn steps(self, steps: u64) -> Limits {
        Limits { steps: Some(steps), ..self }
    }
}

/// Stops the call that is under way, which then gives [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted).
/// The engine stays sound. A cancel between calls has no effect.
///
/// ```
/// use upstar::{ErrorKind, Session};
///
/// let mut session = Session::new();
/// let canceller = session.engine().canceller();
/// let worker = std::thread::spawn(move || session.eval("while true do end").unwrap_err());
/// while !worker.is_finished() {
///     canceller.cancel();
/// }
/// assert_eq!(worker.join().unwrap().kind(), ErrorKind::Interrupted);
/// ```
#[derive(Clone)]
pub struct Canceller(Budget);

impl Canceller {
    /// Asks the call under way to stop. See [`Canceller`] for an example.
    pub fn cancel(&self) {
        self.0.cancel();
    }
}
