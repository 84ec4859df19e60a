//! The history heuristic for an impartial game, where the board says little about which move wins.
//!
//! A move is scored by how it has done for the same question, at the same depth, and after the
//! same earlier moves. Answering like lines alike makes them transpose, so that much of each proof
//! is found in the table.

use super::history::MoveHash;

/// Moves are numbered as they are met, so that the scores of one context lie together. In a game
/// with more, some share a number.
const MOVES: usize = 1 << u8::BITS;
const BEST_SCORE: i32 = 1 << 12;
/// A shorter search says more about the table than about the move.
const NODES_FOR_A_LESSON: u64 = 4;
/// Most searches end too soon to repay the scores' memory.
const LESSONS_IGNORED: usize = 64;

/// How many moves back on the line of play each of some contexts looks.
const LAGS: [usize; 3] = [1, 2, 4];
const CONTEXTS: usize = 2 + LAGS.len();
/// For the question, the depth and each lag: the most that it adds to a score, and about how many
/// tries it remembers.
const WEIGHTS: [i32; CONTEXTS] = [3000, 1500, 1500, 1500, 1000];
const MEMORIES: [i32; CONTEXTS] = [50, 12, 12, 12, 12];
/// Questions and depths past this share rows.
const FEW: usize = 32;
const ROWS: usize = 2 * FEW + LAGS.len() * MOVES;

/// The rows of scores that bear on one choice of a move.
#[derive(Clone, Copy)]
pub struct Contexts([usize; CONTEXTS]);

struct Tables {
    /// By a move's hash, its number, or 0 if it has none.
    numbers: Box<[u8; MoveHash::COUNT]>,
    /// Running averages of how often each move has won.
    scores: Box<[[i16; MOVES]; ROWS]>,
}

#[derive(Default)]
pub struct ContinuationHistory {
    tables: Option<Tables>,
    last_number: u8,
    lessons: usize,
    /// By depth, the number of the move that is being tried.
    line: [u8; FEW],
}

impl ContinuationHistory {
    #[inline(always)]
    pub fn number(&mut self, hash: MoveHash) -> u8 {
        let Some(Tables { numbers, .. }) = &mut self.tables else { return 0 };
        let number = &mut numbers[hash.place()];
        if *number == 0 {
            self.last_number = self.last_number % u8::MAX + 1;
            *number = self.last_number;
        }
        *number
    }

    pub fn enter(&mut self, depth: usize, number: u8) {
        self.line[depth % FEW] = number;
    }

    /// For a move at some depth that is to have the value `wanted`.
    #[inline(always)]
    pub fn contexts(&self, depth: usize, wanted: usize) -> Contexts {
        let mut rows = [wanted % FEW, FEW + depth % FEW, 0, 0, 0];
        for (place, lag) in LAGS.into_iter().enumerate() {
            let earlier = depth.checked_sub(lag).map_or(0, |depth| self.line[depth % FEW]);
            rows[2 + place] = 2 * FEW + place * MOVES + usize::from(earlier);
        }
        Contexts(rows)
    }

    #[inline(always)]
    pub fn score(&self, Contexts(rows): Contexts, number: u8) -> i32 {
        let Some(Tables { scores, .. }) = &self.tables else { return 0 };
        let part =
            |place: usize| WEIGHTS[place] * i32::from(scores[rows[place]][usize::from(number)]);
        (0..CONTEXTS).map(part).sum::<i32>() / BEST_SCORE
    }

    /// From a search of so many nodes. Wins are the rarer, and count double.
    pub fn learn(&mut self, Contexts(rows): Contexts, number: u8, has_won: bool, nodes: u64) {
        self.lessons += usize::from(nodes >= NODES_FOR_A_LESSON);
        if nodes < NODES_FOR_A_LESSON || self.lessons <= LESSONS_IGNORED {
            return;
        }
        let empty = || Tables { numbers: bytemuck::zeroed_box(), scores: bytemuck::zeroed_box() };
        let scores = &mut self.tables.get_or_insert_with(empty).scores;
        let (target, weight) = if has_won { (BEST_SCORE, 2) } else { (-BEST_SCORE, 1) };
        for (row, memory) in rows.into_iter().zip(MEMORIES) {
            let score = &mut scores[row][usize::from(number)];
            *score += ((target - i32::from(*score)) * weight / memory) as i16;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Player;

    #[test]
    fn a_reply_is_preferred_after_the_move_that_it_has_answered() {
        let mut history = ContinuationHistory::default();
        (0..=LESSONS_IGNORED).for_each(|_| history.learn(history.contexts(1, 0), 0, false, 100));
        let [first, second, reply, other] =
            [1, 2, 4, 8].map(|cells| history.number(MoveHash::of(&[0], &[cells], Player::Left)));
        for (earlier, winner, loser) in [(first, reply, other), (second, other, reply)].repeat(9) {
            history.enter(1, earlier);
            history.learn(history.contexts(2, 0), loser, false, 100);
            history.learn(history.contexts(2, 0), winner, true, 100);
        }
        let mut lead_of_reply = |earlier| {
            history.enter(1, earlier);
            let contexts = history.contexts(2, 0);
            history.score(contexts, reply) - history.score(contexts, other)
        };
        assert!(lead_of_reply(first) > 0 && lead_of_reply(second) < 0);
    }
}
