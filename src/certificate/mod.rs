//! Proofs that can be checked without trusting the search. `docs/formats.md` describes their text.
//!
//! [`check`] is the whole checker, on the [`steps`] of a proof, the [`parts`] of positions and their
//! plain options. [`prove`] has the engine choose the [`premises`] of each step, and the [`text`]
//! puts them in order. Those three need not be trusted.

mod check;
mod parts;
mod premises;
mod prove;
mod steps;
mod text;

pub use check::{FIRST_LINE, THEOREMS, check, rules_of};
pub use prove::prove;

/// One that has been checked.
pub struct Proof {
    pub claim: String,
    pub rules: String,
    pub steps: usize,
    pub text: String,
}
