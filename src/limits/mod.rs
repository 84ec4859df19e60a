//! What stops a computation: cancellation, time, memory, steps and the stated sizes.
//!
//! Every long loop polls a [`Budget`], and passes its error up. Tables only ever record finished
//! results, which keeps a stopped session sound.

mod budget;
mod cache;
mod index;
mod interner;
mod memory;
mod pages;
pub mod size;
mod sort;
mod stack;
mod steps;
mod upgrades;

pub use budget::{Budget, Evict, Progress, Quotas};
pub use cache::{Cache, digest, digest_of_bytes, hash_of};
pub use index::Index;
pub use interner::{Interner, Keyed};
pub use pages::{prefer_large_pages, touch_pages};
pub use sort::{distinct_places, sort_by, sort_by_key, try_sort_by, try_sort_by_key};
pub use stack::{Deep, grow_stack, with_stack};
pub use steps::{
    is_unmetered, steps_spent, steps_to_share, take_over, until_raised, within, within_turn,
};
pub use upgrades::{keeping_upgrades, with_upgraded};
