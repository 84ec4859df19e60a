//! Games on a grid of letters.
//!
//! A [`BoardGame`] keeps its letters and finds its moves the plain way. For speed it is compiled to
//! rules on bit planes, which split into regions and have one representative for each class of
//! symmetric ones.

mod alphabet;
mod amazons;
mod analysis;
mod bands;
mod domineering;
mod ending;
mod evident;
mod game;
mod geometry;
mod images;
mod lanes;
mod layout;
mod matcher;
mod mirror;
mod mobility;
mod nogo;
mod pattern;
mod probe;
mod ranked_moves;
mod ranking;
mod shapes;
mod sizes;
mod surface;
mod sweep;
mod symmetry;
mod territory;
mod toads;
mod windows;

pub use game::{BoardGame, Moves};
pub use geometry::Transform;
pub use pattern::{Change, Direction, Rule, spelling_of};
pub use surface::Wrap;
pub use sweep::Sweep;
