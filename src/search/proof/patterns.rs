//! A guess at who wins a region, from the small patterns in it. It only orders moves.
//!
//! It is a logistic regression, as in Buro, "From simple features to sophisticated evaluation
//! functions" (1998). But it is fitted while the search runs, to the answers that it has proved, so
//! it serves rules that no one has studied.

use crate::game::{Game, PerPlayer, Player};
use crate::search::buffers::{Patterns, hash_words};

/// The rate of learning falls with the square root of the lessons past these. An order that has
/// settled leads to the same positions again, which are in the table.
const FIRST_RATE: f32 = 0.01;
const EARLY_LESSONS: f32 = 500.0;

/// What each pattern and each threshold adds to the logarithm of the odds that the mover wins.
pub struct PatternWeights {
    weights: PerPlayer<Box<[f32; 1 << u16::BITS]>>,
    lessons: u64,
}

impl Default for PatternWeights {
    fn default() -> Self {
        PatternWeights { weights: PerPlayer::from_fn(|_| bytemuck::zeroed_box()), lessons: 0 }
    }
}

impl PatternWeights {
    #[inline(always)]
    pub fn of_patterns(&self, patterns: &Patterns, mover: Player) -> f32 {
        patterns.all().iter().map(|&pattern| self.weights[mover][usize::from(pattern)]).sum()
    }

    #[inline(always)]
    pub fn of_threshold(&self, threshold: Game, mover: Player) -> f32 {
        self.weights[mover][place_of(threshold)]
    }

    /// One step of gradient descent, towards whether `mover` beat a threshold.
    pub fn learn(&mut self, patterns: &Patterns, threshold: Game, mover: Player, wins: bool) {
        let odds = self.of_patterns(patterns, mover) + self.of_threshold(threshold, mover);
        let error = f32::from(wins) - 1.0 / (1.0 + (-odds).exp());
        let rate = FIRST_RATE / (1.0 + self.lessons as f32 / EARLY_LESSONS).sqrt();
        let places = patterns.all().iter().map(|&pattern| usize::from(pattern));
        for place in places.chain([place_of(threshold)]) {
            self.weights[mover][place] += rate * error;
        }
        self.lessons += 1;
    }
}

#[inline(always)]
fn place_of(threshold: Game) -> usize {
    (hash_words([u64::from(threshold.id())]) >> (u64::BITS - u16::BITS)) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    fn patterns(all: &[u64]) -> Patterns {
        let mut patterns = Patterns::default();
        patterns.extend(all.iter().copied());
        patterns
    }

    #[test]
    fn the_pattern_that_decides_gets_the_weight() {
        let mut weights = PatternWeights::default();
        for round in 0..4000 {
            let (wins, idle) = (round % 2 == 0, 10 + round % 7);
            weights.learn(&patterns(&[1 + u64::from(wins), idle]), Game::ZERO, Player::Left, wins);
        }
        let weight = |pattern, mover| weights.of_patterns(&patterns(&[pattern]), mover);
        assert!(weight(2, Player::Left) > 1.0 && weight(1, Player::Left) < -1.0);
        assert!(weight(10, Player::Left).abs() < 0.1);
        assert_eq!(weight(2, Player::Right), 0.0);
    }
}
