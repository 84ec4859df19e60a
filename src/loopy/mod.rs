//! Games with cycles, in which play that never ends is drawn.
//!
//! Such a game is known by its two sides: the onside counts every draw as a win for Left, and the
//! offside as a win for Right. Each is kept as a stopper in simplest form wherever one is found.

mod arena;
mod comparison;
mod graph;
mod kos;
mod layers;
mod ordinal_sum;
mod retrograde;
mod sides;
mod simplest;
mod smith;

mod stops;
mod value;

pub use graph::{Link, Side, Vertex};
pub use kos::{Cycle, Kos};
pub use layers::all_values;
pub use retrograde::{NEVER, TurnGraph};
pub use sides::solve;
pub use smith::{SmithValue, smith_values};

pub use value::Loopy;
