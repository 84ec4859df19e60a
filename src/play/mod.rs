//! Questions that depend on a position's form: who wins by search, misère play, compounds and
//! coalitions.

mod compound;
mod misere_form;
mod misere_kinds;
mod misere_parts;
mod moves;
mod outcome_rule;
mod partizan_misere;
mod plain;
mod quotient;
mod recursion;
mod saved_sums;
mod sensible;
mod solver;
mod statistics;
mod tame;
mod tree;
mod universe;
mod variant;
mod whole_sum;
mod workbench;

pub use misere_form::simplest_misere_form;
pub use misere_kinds::Kind as MisereKind;
pub use misere_parts::{Algebra, are_linked, misere_born_by};
pub use moves::{Move, MoveFinder};
pub use outcome_rule::OutcomeRule;
pub use plain::plain_value;
pub use quotient::{Family, Quotient};
pub use sensible::{sensible_lines, sensible_options};
pub use solver::Solver;
pub use statistics::Timing;
pub use variant::{Variant, VariantKind};
pub use whole_sum::Convention;
pub use workbench::{Analyst, Workbenches};
