//! Quotients: the monoid of sums of heaps, where two sums are one if no added sum tells them apart.
//!
//! The outcome of every sum is computed exactly as a decision diagram, and the monoid is read from
//! it. A separate verifier must then accept the monoid. Misère play and coalitions differ only in
//! their outcome rule.

mod diagram;
mod extension;
mod find;
mod monoid;
mod presentation;
mod verify;

pub use find::{Family, Quotient};
