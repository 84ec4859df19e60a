//! Positions, the one interface that every ruleset has, and finding a position's value.

mod bits;
pub mod board;
mod compiled;
mod component;
mod cycles;
mod engine;
mod evaluate;
mod form;
pub mod graph;
pub mod heap;
mod position;

pub use component::{Component, Picture, Traits};
pub use cycles::{PositionGraph, Races, cycle_error, unless_cyclic};
pub use engine::Engine;
pub use form::Form;
pub use position::{Part, Position};
