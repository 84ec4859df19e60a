//! Making an engine, and its settings.

use super::model::Engine;
use super::profile::Algorithm;
use super::workers::Workers;
use crate::game::Store;
use crate::limits::Cache;

impl Engine {
    pub fn new() -> Engine {
        let store = Store::new();
        Engine {
            workers: Workers::new(&store.budget),
            algorithm: Default::default(),
            loopy_values: Cache::of_positions(&store.budget),
            shapes: Cache::new(&store.budget),
            searched_forms: Default::default(),
            archive: Default::default(),
            store,
        }
    }

    #[inline]
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm.load()
    }

    pub fn set_algorithm(&self, algorithm: Algorithm) {
        self.algorithm.store(algorithm);
    }

    /// Frees the forms that have been searched, which no eviction can.
    pub fn forget_forms(&self) {
        self.searched_forms.lock().take();
    }
}
