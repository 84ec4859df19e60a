//! The moves in a sweep as changes of rank.
//!
//! A placement puts fixed letters in place of fixed letters, so it changes every rank by the same
//! amount. Sets of moves are bits, and those that are legal are the ones that no cell rules out.

use std::ops::Range;

use super::layout::Layout;
use crate::game::{PerPlayer, Player};
use crate::rulesets::bits::Bits;
use crate::rulesets::placements::{ANY, Letters, Placement, only};

const MOST_MOVES: usize = 4096;

pub struct RankedMoves {
    /// By bit. `None` if it writes a letter that the sweep does not have.
    changes: Vec<Option<i32>>,
    /// By cell and digit: the moves that can be made with that letter there.
    allowed: Vec<Vec<Vec<u64>>>,
    /// The words that have each player's forced moves, and her others.
    groups: PerPlayer<[Range<usize>; 2]>,
}

/// A placement, with a letter chosen for each `?` that it overwrites.
#[derive(Clone)]
struct Move {
    /// Cells, with the letters that each may hold.
    tests: Vec<(usize, Letters)>,
    change: Option<i32>,
}

impl RankedMoves {
    /// `None` if there are too many.
    pub fn new(
        layout: &Layout,
        letters: &[u8],
        cells: usize,
        placements: &[Placement],
    ) -> Option<RankedMoves> {
        // `None` fills the last word of a group.
        let mut bits: Vec<Option<Move>> = Vec::new();
        let mut groups = PerPlayer::<[Range<usize>; 2]>::default();
        for player in Player::BOTH {
            for (group, is_forced) in groups[player].iter_mut().zip([true, false]) {
                let start = bits.len() / 64;
                for placement in placements {
                    if placement.movers[player as usize] && placement.is_forced == is_forced {
                        let moves = Move::all(layout, letters, cells, placement)?;
                        bits.extend(moves.into_iter().map(Some));
                        (bits.len() <= MOST_MOVES).then_some(())?;
                    }
                }
                bits.resize(bits.len().next_multiple_of(64), None);
                *group = start..bits.len() / 64;
            }
        }
        let allowed = |cell: usize, letter: u8| {
            let is_allowed =
                |bit: &Option<Move>| bit.as_ref().is_some_and(|own| own.allows(cell, letter));
            let word = |bits: &[Option<Move>]| {
                bits.iter().rfold(0, |word, bit| word << 1 | u64::from(is_allowed(bit)))
            };
            bits.chunks(64).map(word).collect()
        };
        let by_digit = |cell| letters.iter().map(|&letter| allowed(cell, letter)).collect();
        Some(RankedMoves {
            allowed: (0..cells).map(by_digit).collect(),
            changes: bits.iter().map(|bit| bit.as_ref()?.change).collect(),
            groups,
        })
    }

    /// The length of a set of moves.
    #[inline(always)]
    pub fn words(&self) -> usize {
        self.changes.len() / 64
    }

    /// The moves that none of these cells, with their digits, rules out.
    pub fn allowed_by(&self, digits: impl Iterator<Item = (usize, usize)>) -> Vec<u64> {
        let mut words = vec![u64::MAX; self.words()];
        for (cell, digit) in digits {
            words.iter_mut().zip(&self.allowed[cell][digit]).for_each(|(word, own)| *word &= own);
        }
        words
    }

    /// Given the moves that each half of a board allows. It stops, and gives false, at an option
    /// that is not in the sweep.
    #[inline(always)]
    pub fn each_option(
        &self,
        rank: usize,
        (leading, trailing): (&[u64], &[u64]),
        mut visit: impl FnMut(Player, usize),
    ) -> bool {
        let legal = |word: usize| leading[word] & trailing[word];
        for player in Player::BOTH {
            let [forced, others] = self.groups[player].clone();
            for word in if forced.clone().any(|word| legal(word) != 0) { forced } else { others } {
                for bit in legal(word).members() {
                    let Some(change) = self.changes[64 * word + bit] else { return false };
                    visit(player, rank.wrapping_add_signed(change as isize));
                }
            }
        }
        true
    }
}

impl Move {
    fn all(
        layout: &Layout,
        letters: &[u8],
        cells: usize,
        placement: &Placement,
    ) -> Option<Vec<Move>> {
        // The rules cannot tell apart letters that have one code.
        let digit_like =
            |letter| letters.iter().position(|&own| layout.code(own) == layout.code(letter));
        let mut moves = vec![Move { tests: Vec::new(), change: Some(0) }];
        for &(cell, before, after) in &placement.cells {
            let held = before.map_or(ANY, only);
            let Some(after) = after else {
                moves.iter_mut().for_each(|own| own.tests.push((cell, held)));
                continue;
            };
            let weight = letters.len().pow((cells - 1 - cell) as u32) as i32;
            let mut longer = Vec::new();
            for (digit, &letter) in letters.iter().enumerate() {
                if held & only(letter) != 0 {
                    let change =
                        digit_like(after).map(|after| (after as i32 - digit as i32) * weight);
                    longer.extend(moves.iter().map(|own| Move {
                        tests: [&own.tests[..], &[(cell, only(letter))]].concat(),
                        change: own.change.zip(change).map(|(own, more)| own + more),
                    }));
                }
            }
            moves = (longer.len() <= MOST_MOVES).then_some(longer)?;
        }
        Some(moves)
    }

    fn allows(&self, cell: usize, letter: u8) -> bool {
        self.tests.iter().all(|&(tested, held)| tested != cell || held & only(letter) != 0)
    }
}
