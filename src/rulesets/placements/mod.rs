//! Rewriting rules on any set of *sites*: the vertices of a graph, or the cells of a board that
//! wraps or whose rules look beside a match.
//!
//! The rules are spelled out as [`Placement`]s. Where a move only ever rules out others, the game
//! is played on the graph of their [`conflicts`], or on [`relabelled`] parts of it where many are
//! isomorphic. Any other is played on its [`letters`].

mod compiled;
mod components;
mod conflicts;
mod evident;
mod images;
mod letters;
mod placement;
mod relabelled;

pub use compiled::{Compiled, MOST_PLACEMENTS, Shared};
pub use evident::Listing;
pub use placement::{ANY, Beside, Letters, Placement, only};
