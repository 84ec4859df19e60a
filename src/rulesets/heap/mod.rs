//! Games played on heaps, declared by a code or a set, and those that are made from them.

mod all_but;
mod code;
mod coins;
mod drafts;
mod entries;
mod game;
mod listed;
mod marked;
mod mexes;
mod moves;
mod outcomes;
mod pair_sums;
mod period;
mod products;
mod rare_sums;
mod relay;
mod saltus;
mod saved;
mod sequence;
mod sorting;
mod source;
mod sparse;
mod split_search;
mod splits;
mod turning;
mod value_set;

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
