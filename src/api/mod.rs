//! What a host program sees. Everything here is a thin, checked wrapper around the layers below.

mod engine;
mod game;
mod rational;
mod ruleset;
mod session;
mod value;

pub use engine::{Canceller, Engine, Limits};
pub use game::Game;
pub use rational::Rational;
pub use ruleset::Ruleset;
pub use session::Session;
pub use value::Value;
