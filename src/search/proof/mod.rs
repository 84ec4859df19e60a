//! Comparing a position with a value, its *threshold*, by a search of alternating play in their
//! difference.
//!
//! A win needs only one good move, so a search sees few of the followers. Where a position splits,
//! all its regions but the largest are replaced by their values, and those are taken from the
//! threshold. Two special cases have searches of their own: [`nimbers`] for impartial rules, and
//! [`alpha_beta`] for the winner of a board that seldom splits.

mod alpha_beta;
mod children;
mod choice;
mod continuations;
mod history;
mod nimbers;
mod ordering;
mod patterns;
mod sifting;
mod transpositions;
mod values;
mod winner;

pub use children::ProofSearch;
