//! What the checker of proofs takes for granted about rules on a board or a graph.

use super::buffers::State;
use crate::error::Result;
use crate::limits::Budget;

/// It is all found in the plainest way, and the search uses none of it.
pub trait Evident {
    /// Parts whose sum has the same game tree, if the rules are of a kind that splits.
    fn parts(&self, budget: &Budget, state: &[u64]) -> Result<Option<Vec<State>>>;

    /// States with one outline have one game tree.
    fn outline(&self, budget: &Budget, state: &[u64]) -> Result<State>;

    /// Its letters, as a user would write them.
    fn spelling(&self, state: &[u64]) -> String;

    fn state_with(&self, letters: &str) -> Result<State>;
}
