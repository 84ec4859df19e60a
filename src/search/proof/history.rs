//! What a search remembers of the moves that it has tried, to put later ones in order.

use crate::game::Player;
use crate::search::buffers::hash_words;

const MOVES: usize = MoveHash::COUNT;
const BEST_SCORE: i16 = 1024;
/// Only so many depths have scores, and a note of unfinished work, of their own.
const DEPTHS: usize = 32;

/// By the hash of a move, a running average of how often it has won where it was tried.
#[derive(Default)]
struct Scores(Option<Box<[i16; MOVES]>>);

impl Scores {
    #[inline(always)]
    fn get(&self, hash: MoveHash) -> i32 {
        self.0.as_ref().map_or(0, |scores| scores[hash.place()].into())
    }

    /// The average is over about the last `memory` tries.
    #[inline(always)]
    fn learn(&mut self, hash: MoveHash, has_won: bool, memory: i16) {
        // Most searches end before they have learnt anything.
        let score = &mut self.0.get_or_insert_with(bytemuck::zeroed_box)[hash.place()];
        *score += (if has_won { BEST_SCORE } else { -BEST_SCORE } - *score) / memory;
    }
}

#[derive(Clone, Copy, Default)]
pub struct MoveHash(u16);

impl MoveHash {
    pub const COUNT: usize = 1 << 12;

    #[inline(always)]
    pub fn place(self) -> usize {
        usize::from(self.0) % MoveHash::COUNT
    }

    /// A move is known by the bits that it changes.
    #[inline(always)]
    pub fn of(before: &[u64], after: &[u64], player: Player) -> MoveHash {
        let places = 0..before.len().min(after.len());
        let hash = hash_words(places.map(|place| before[place] ^ after[place]));
        MoveHash((hash >> (64 - MOVES.ilog2())) as u16 ^ player as u16)
    }
}

/// The history heuristic (Schaeffer, 1989): a move that has won elsewhere is tried early. One that
/// has won at the same depth counts again, as the same reply to two moves leads to transpositions.
#[derive(Default)]
pub struct HistoryHeuristic {
    anywhere: Scores,
    by_depth: [Scores; DEPTHS],
    lessons: usize,
}

impl HistoryHeuristic {
    #[inline(always)]
    pub fn score(&self, hash: MoveHash, depth: usize) -> i32 {
        let here = self.by_depth.get(depth).map_or(0, |scores| scores.get(hash));
        self.anywhere.get(hash) + here * 3 / 2
    }

    #[inline(always)]
    pub fn learn(&mut self, hash: MoveHash, depth: usize, has_won: bool) {
        self.anywhere.learn(hash, has_won, 16);
        self.lessons += 1;
        // A short search would not repay a table for each depth.
        if self.lessons > MOVES / 4 && depth < DEPTHS {
            self.by_depth[depth].learn(hash, has_won, 6);
        }
    }
}

/// By depth, the name of the move that was being tried when a search was last cut short. Trying it
/// first again keeps the work that was done below it, however the order has changed since.
#[derive(Default)]
pub struct UnfinishedLine([u64; DEPTHS]);

impl UnfinishedLine {
    #[cold]
    pub fn note(&mut self, depth: usize, name: u64) {
        if let Some(noted) = self.0.get_mut(depth) {
            *noted = name;
        }
    }

    /// The name at a depth, which is given only once.
    #[inline(always)]
    pub fn take(&mut self, depth: usize) -> Option<u64> {
        self.0.get_mut(depth).map(std::mem::take).filter(|&name| name != 0)
    }
}
