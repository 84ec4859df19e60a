//! Short games in canonical form, under normal play.
//!
//! A [`Game`] is an id into a [`Store`], canonical from creation, so equal values have equal ids.
//! Each file here adds one concept to the store.

mod arena;
mod atomic_weight;
mod birthday;
mod compact;
mod comparisons;
mod cut;
mod followers;
mod heat;
mod listing;
mod names;
mod order;
mod player;
mod products;
mod reduced;
mod simplify;
mod stops;
mod store;
mod sum;
mod thermograph;
mod trajectory;
mod uptimal;

pub use compact::Compact;
pub use names::{Infinitesimal, Name};
pub use player::{Outcome, PerPlayer, Player};
pub use simplify::Draft;
pub use store::{Game, Store};
pub use thermograph::Thermograph;
pub use trajectory::Trajectory;
