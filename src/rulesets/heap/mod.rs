//! Games played on heaps, declared by a code or a set, and those that are made from them.

mod all_but;
mod code;
mod coins;
mod entries;
mod game;
mod listed;
mod moves;
mod outcomes;
mod period;
mod products;
mod rare_sums;
mod saltus;
mod saved;
mod sequence;
mod source;
mod sparse;
mod splits;
mod turning;

pub use code::Code;
pub use coins::Coins;
pub use game::{HeapGame, heap_state};
pub use listed::{ListedHeaps, Moves};
pub use moves::HeapRules;
pub use period::Period;
pub use products::{Product, ProductKind};
pub use source::HeapSource;
pub use splits::Splits;
pub use turning::Turning;
