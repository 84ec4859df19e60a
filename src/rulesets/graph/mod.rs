//! Games on graphs.

mod evident;
mod hackenbush;
mod rewriting;

pub use hackenbush::{Edge, Hackenbush, has_fallen_edge};
pub use rewriting::GraphRuleset;
