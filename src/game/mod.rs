//! Short games in canonical form, under normal play.
//!
//! A [`Game`] is an id into a [`Store`], canonical from creation, so equal values have equal ids.
//! Each file here adds one concept to the store.

mod arena;
mod atomic_weight;
mod birthday;
mod compact;
mod compact_games;
mod companion;
mod comparisons;
mod cut;
mod followers;
mod gauge;
mod heat;
mod id;
mod infinitesimal;
mod listing;
mod names;
mod order;
mod parity;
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
pub use id::{GOLDEN_RATIO, Game};
pub use infinitesimal::Infinitesimal;
pub use names::Name;
pub use parity::Parity;
pub use player::{Outcome, PerPlayer, Player};
pub use simplify::Draft;
pub use store::Store;
pub use trajectory::{Thermograph, Trajectory};
