//! The kinds of heap rules, and what each lets a player take.

use super::code::Code;
use crate::error::{Result, TrySearch};
use crate::game::{PerPlayer, Player};
use crate::limits::{digest, digest_of_bytes, size};
use crate::search::Engine;

/// Says whether that many counters may be taken.
pub type Predicate = Box<dyn Fn(&Engine, usize) -> Result<bool> + Send + Sync>;

pub enum HeapRules {
    /// Octal and hexadecimal games, Nim, and finite subtraction sets.
    Code(Code),
    /// Any number may be taken but these, which are sorted.
    AllBut(Vec<usize>),
    Predicate(Predicate),
    /// A heap is split into two of different sizes.
    Grundy,
    Partizan(PerPlayer<Vec<usize>>),
}

impl HeapRules {
    /// The most heaps that a move leaves, and the most counters that it takes, if that is bounded.
    pub fn reach(&self) -> Option<(usize, usize)> {
        match self {
            HeapRules::Code(code) => code.reach(),
            HeapRules::Partizan(sets) => Some((1, sets.all().copied().max().unwrap_or(0))),
            _ => None,
        }
    }

    /// For the rules whose sequence can go on from its Grundy values alone.
    pub(super) fn identity(&self) -> Option<u64> {
        match self {
            HeapRules::Code(code) if !code.is_nim() => {
                Some(digest([digest_of_bytes(b"heap code"), code.digest()]))
            }
            HeapRules::Grundy => Some(digest_of_bytes(b"Grundy's game")),
            _ => None,
        }
    }

    pub fn is_nim(&self) -> bool {
        matches!(self, HeapRules::Code(code) if code.is_nim())
            || matches!(self, HeapRules::AllBut(set) if set.is_empty())
    }

    pub fn is_impartial(&self) -> bool {
        !matches!(self, HeapRules::Partizan(_))
    }

    /// Each number of counters up to `heap` that `player` may take, with the digit that says what
    /// she may leave.
    pub(super) fn takes(
        &self,
        engine: &Engine,
        heap: usize,
        player: Player,
    ) -> Result<Vec<(usize, u8)>> {
        let any = || size::check(heap, size::OPTIONS, "options").map(|()| 1..=heap);
        let amounts = match self {
            HeapRules::Code(code) => return code.takes(heap),
            HeapRules::Grundy => return Ok(vec![(0, 4)]),
            HeapRules::AllBut(set) => {
                any()?.filter(|take| set.binary_search(take).is_err()).collect()
            }
            HeapRules::Predicate(allows) => any()?.filter_ok(|&take| allows(engine, take))?,
            HeapRules::Partizan(sets) => {
                sets[player].iter().copied().filter(|&take| take <= heap).collect()
            }
        };
        Ok(amounts.into_iter().map(|take| (take, 3)).collect())
    }
}
