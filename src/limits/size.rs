//! The stated limits on size. `docs/limits.md` lists them for users.

use crate::error::{Error, Result};

/// Brackets and blocks inside one another in source text.
pub const NESTING: usize = if cfg!(target_family = "wasm") { 64 } else { 20_000 };
/// Bytes in one script.
pub const SOURCE_BYTES: usize = 16 << 20;
/// Function calls under way at once.
pub const CALL_DEPTH: usize = 100_000;
/// Levels of any recursion, where the stack cannot grow.
#[cfg(target_family = "wasm")]
pub const FIXED_STACK_DEPTH: usize = 400;
/// Moves in one line of play.
pub const PLAY_DEPTH: usize = 4_000_000;
/// Bits in a numerator or a denominator.
pub const NUMBER_BITS: u64 = 1 << 22;
/// Bits in the odd part of a denominator, which costs a greatest common divisor at each step.
pub const ODD_DENOMINATOR_BITS: u64 = 1 << 14;
/// Terms in a transfinite number, with those of its exponents.
pub const TRANSFINITE_TERMS: usize = 20_000;
/// Powers of ω on top of one another.
pub const TOWER_HEIGHT: usize = 32;
/// Items in a list, set, map or table, and parts in a sum of positions.
pub const ITEMS: usize = 20_000_000;
/// Bytes in a string or in one printed result.
pub const TEXT_BYTES: usize = 256 << 20;
/// Bytes of standard input that can be walked more than once.
pub const KEPT_INPUT_BYTES: usize = 16 << 20;
/// Cells on a board, and edges in a graph.
pub const CELLS: usize = 1 << 16;
/// Vertices in a graph, and edges in a Hackenbush drawing.
pub const VERTICES: usize = 1 << 12;

/// Rulesets that go into one that is made from others.
pub const RULESETS_WITHIN: usize = 100;
/// Options of one value or position.
pub const OPTIONS: usize = 1_000_000;
/// Positions in the graph of one game with cycles.
pub const LOOPY_POSITIONS: usize = 10_000_000;
/// Steps that are found for one proof, some of which may turn out not to be needed.
pub const PROOF_STEPS: usize = 10_000_000;
/// Games in a drawn tree or diagram.
pub const DIAGRAM_NODES: usize = 5000;
/// The largest heap whose Grundy value is computed rather than read from a proved period.
pub const HEAP: usize = 1 << 30;

/// Refuses `count` things of which at most `limit` are allowed.
#[inline]
pub fn check(count: usize, limit: usize, things: &str) -> Result<()> {
    if count <= limit { Ok(()) } else { Err(exceeded(limit, things)) }
}

#[cold]
pub fn exceeded(limit: usize, things: &str) -> Error {
    Error::too_large(format!("too large: the limit is {limit} {things}"))
}
