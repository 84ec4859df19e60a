//! A thread that holds a table never waits for another, so there can be no deadlock.

use std::cell::Cell;

thread_local!(static HOLDS_A_TABLE: Cell<bool> = const { Cell::new(false) });

/// While it lives, this thread counts as holding a table.
pub struct Holding {
    pub held_one_before: bool,
}

impl Holding {
    pub fn begin() -> Holding {
        Holding { held_one_before: HOLDS_A_TABLE.replace(true) }
    }
}

impl Drop for Holding {
    fn drop(&mut self) {
        HOLDS_A_TABLE.set(self.held_one_before);
    }
}
