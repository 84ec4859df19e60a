//! The name of a value in its store.

/// A canonical form: the address of its record. The order of ids is an accident of history.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Game(pub(super) u32);

impl Game {
    /// The first record of every store.
    pub const ZERO: Game = Game(1);

    /// A word for a table to keep, which is neither 0 nor the largest.
    pub fn id(self) -> u32 {
        self.0
    }

    /// The game that gave this word, or `None` for 0.
    #[inline(always)]
    pub fn from_id(id: u32) -> Option<Game> {
        (id != 0).then_some(Game(id))
    }
}

/// A multiplier that scatters ids over a table.
pub const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
