//! A guess at who wins a region, from the small patterns in it. It only orders moves.
//!
//! It is a logistic regression, as in Buro, "From simple features to sophisticated evaluation
//! functions" (1998). But it is fitted while the search runs, to the answers that it has proved, so
//! it serves rules that no one has studied.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::game::{Game, Player};
use crate::search::buffers::{Patterns, hash_words};
use crate::search::tasks::Worker;

/// The rate of learning falls with the square root of the lessons past these. An order that has
/// settled leads to the same positions again, which are in the table.
const FIRST_RATE: f32 = 0.01;
const EARLY_LESSONS: f32 = 500.0;
/// One for each mover and pattern.
const WEIGHTS: usize = 2 << u16::BITS;
/// At least. The gaps grow as the rate of learning falls.
const LESSONS_BETWEEN_EXCHANGES: u64 = 512;

type Weights = Box<[f32; WEIGHTS]>;

/// What each pattern and each threshold adds to the logarithm of the odds that the mover wins.
pub struct PatternWeights<'a> {
    weights: Weights,
    pool: Option<Pool<'a>>,
    threads: u64,
    lessons: u64,
}

/// Threads learn together, so that they choose the same moves and can use each other's proofs. Each
/// works on a copy, as it is slow to use what another writes.
struct Pool<'a> {
    shared: &'a [AtomicU32],
    /// This thread's weights just after its last exchange.
    agreed: Weights,
    next_exchange: u64,
}

impl Pool<'_> {
    /// Hands in what the thread has learnt since, and takes the rest. A lost update does no harm.
    fn exchange(&mut self, own: &mut Weights) {
        for ((own, agreed), shared) in own.iter_mut().zip(&mut *self.agreed).zip(self.shared) {
            let learnt = *own - *agreed;
            *own = f32::from_bits(shared.load(Relaxed)) + learnt;
            *agreed = *own;
            if learnt != 0.0 {
                shared.store(own.to_bits(), Relaxed);
            }
        }
    }
}

impl<'a> PatternWeights<'a> {
    pub fn new(worker: Worker<'a>) -> Self {
        let pool = |shared| Pool { shared, agreed: bytemuck::zeroed_box(), next_exchange: 0 };
        PatternWeights {
            weights: bytemuck::zeroed_box(),
            pool: worker.pooled_lessons(WEIGHTS).map(pool),
            threads: worker.count,
            lessons: 0,
        }
    }

    #[inline(always)]
    pub fn of_patterns(&self, patterns: &Patterns, mover: Player) -> f32 {
        patterns.all().iter().map(|&pattern| self.weights[place_of(pattern, mover)]).sum()
    }

    #[inline(always)]
    pub fn of_threshold(&self, threshold: Game, mover: Player) -> f32 {
        self.weights[place_of(as_pattern(threshold), mover)]
    }

    /// One step of gradient descent, towards whether `mover` beat a threshold.
    pub fn learn(&mut self, patterns: &Patterns, threshold: Game, mover: Player, wins: bool) {
        let odds = self.of_patterns(patterns, mover) + self.of_threshold(threshold, mover);
        let error = f32::from(wins) - 1.0 / (1.0 + (-odds).exp());
        let rate = FIRST_RATE / (1.0 + (self.lessons * self.threads) as f32 / EARLY_LESSONS).sqrt();
        for &pattern in patterns.all().iter().chain(&[as_pattern(threshold)]) {
            self.weights[place_of(pattern, mover)] += rate * error;
        }
        self.lessons += 1;
        if let Some(pool) = &mut self.pool
            && self.lessons >= pool.next_exchange
        {
            pool.exchange(&mut self.weights);
            pool.next_exchange = self.lessons + LESSONS_BETWEEN_EXCHANGES.max(self.lessons / 32);
        }
    }
}

#[inline(always)]
fn place_of(pattern: u16, mover: Player) -> usize {
    (mover as usize) << u16::BITS | usize::from(pattern)
}

#[inline(always)]
fn as_pattern(threshold: Game) -> u16 {
    (hash_words([u64::from(threshold.id())]) >> (u64::BITS - u16::BITS)) as u16
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::tasks::{Noticeboard, Team};

    fn patterns(all: &[u64]) -> Patterns {
        let mut patterns = Patterns::default();
        patterns.extend(all.iter().copied());
        patterns
    }

    #[test]
    fn the_pattern_that_decides_gets_the_weight() {
        let mut weights = PatternWeights::new(Worker::ALONE);
        for round in 0..4000 {
            let (wins, idle) = (round % 2 == 0, 10 + round % 7);
            weights.learn(&patterns(&[1 + u64::from(wins), idle]), Game::ZERO, Player::Left, wins);
        }
        let weight = |pattern, mover| weights.of_patterns(&patterns(&[pattern]), mover);
        assert!(weight(2, Player::Left) > 1.0 && weight(1, Player::Left) < -1.0);
        assert!(weight(10, Player::Left).abs() < 0.1);
        assert_eq!(weight(2, Player::Right), 0.0);
    }

    #[test]
    fn one_thread_learns_from_the_lessons_of_another() {
        let board = Noticeboard::default();
        let team = Team::new(&board);
        let [mut first, mut second] =
            [0, 1].map(|index| PatternWeights::new(Worker { index, count: 2, team: Some(&team) }));
        let (seen, other) = (patterns(&[1]), patterns(&[2]));
        second.learn(&other, Game::ZERO, Player::Right, true);
        (0..=LESSONS_BETWEEN_EXCHANGES)
            .for_each(|_| first.learn(&seen, Game::ZERO, Player::Left, true));
        for _ in 0..LESSONS_BETWEEN_EXCHANGES {
            second.learn(&other, Game::ZERO, Player::Right, true);
        }
        let learnt = first.of_patterns(&seen, Player::Left);
        assert!(learnt > 0.0);
        assert_eq!(second.of_patterns(&seen, Player::Left), learnt);
    }
}
