//! A language and engine for combinatorial game theory.
//!
//! A [`Session`] runs source text and gives [`Value`]s. An [`Engine`] makes [`Game`]s with no text at all.
//! A host adds a game of its own by implementing [`Ruleset`]. The library never prints or exits, and touches
//! files only after [`Session::allow_files`].
//!
//! ```
//! use upstar::{Session, Style};
//!
//! let mut session = Session::new();
//! let game = session.eval("domineering(2, 3) + ^*")?.to_game()?;
//! assert_eq!(game.text(Style::Ascii)?, "{2^*|-1/2^*}");
//! assert_eq!(game.temperature()?.to_string(), "5/4");
//! # Ok::<(), upstar::Error>(())
//! ```

// Help texts and the opponent in `:play` serve only the program.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

// `docs/design.md` says what each module is for, and which may use which.
mod api;
#[cfg(feature = "cli")]
mod cli;
mod error;
mod game;
mod interpreter;
mod limits;
mod loopy;
mod number;
mod play;
mod render;
mod rules;
mod syntax;

pub use api::{Canceller, Engine, Game, Limits, Rational, Ruleset, Session, Value};
pub use error::{Error, ErrorKind, Place, Result};
pub use game::{Outcome, Player};
pub use limits::Progress;
pub use render::Style;

/// The `upstar` program. It is no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;

/// Runs the Rust examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/embedding.md")]
struct Manual;
