//! Questions that depend on a position's form: who wins by search, misère play, compounds and coalitions.

mod compound;
mod misere_form;
mod plain;
mod quotient;
mod search;
mod solver;
mod statistics;
mod tree;

pub use compound::{Compound, CompoundKind};
pub use misere_form::{MisereForm, misere_value};
pub use plain::plain_value;
pub use quotient::{Family, Quotient, Verdicts};
pub use solver::{Convention, Move, Solver};
pub use statistics::{Timing, coalition_outcome, foreclosed_value, genus, is_tame, misere_grundy, timing};

use crate::rules::Engine;

/// What has been worked out about positions, kept from one question to the next.
#[derive(Default)]
struct Workbench {
    tree: tree::Tree,
    search: search::Tables,
    statistics: statistics::Tables,
}

/// A workbench with more entries than this is thrown away after use.
const LARGEST_KEPT: usize = 2_000_000;

impl Workbench {
    /// Lends a workbench to `work`. One that a halt interrupts is never used again.
    fn lend<T>(engine: &Engine, work: impl FnOnce(&mut Workbench) -> T) -> T {
        let mut bench: Box<Workbench> = engine.take_scratch();
        let result = work(&mut bench);
        bench.put_away(engine);
        result
    }

    fn put_away(self: Box<Self>, engine: &Engine) {
        if self.tree.size() + self.search.size() + self.statistics.size() <= LARGEST_KEPT {
            engine.keep_scratch(self);
        }
    }
}
