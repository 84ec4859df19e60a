//! The partial order: G ≤ H unless some G^L ≥ H or some H^R ≤ G.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::Player::{Left, Right};
use super::cut::Cut;
use super::gauge::leq_by_gauges;
use super::{Compact, Game, PerPlayer, Player, Store};
use crate::error::{Result, TrySearch};
use crate::limits::with_stack;

/// Past this size, a nimber is checked for being remote before its options are listed.
const LARGE_STAR: usize = 64;

/// A comparison that misses the lossy table this often goes on with an exact one. Each pair is then
/// worked out once, so no pattern of collisions can make the work exponential.
const LOSSY_MISSES: usize = 512;

/// Whether one game is ≤ another, where their cuts decide it.
#[inline(always)]
pub(super) fn leq_by_cuts(low: PerPlayer<Cut>, high: PerPlayer<Cut>) -> Option<bool> {
    if (low[Left] > high[Left]) | (low[Right] > high[Right]) {
        Some(false)
    } else if low[Left] < high[Right] {
        Some(true)
    } else {
        None
    }
}

impl Store {
    #[inline(always)]
    pub fn leq(&self, low: Game, high: Game) -> Result<bool> {
        self.leq_within(low, high, &mut 0)
    }

    /// Whether `worse` is no better than `better` for `player`.
    #[inline(always)]
    pub fn is_no_better(&self, player: Player, worse: Game, better: Game) -> Result<bool> {
        let (low, high) = player.ascending(worse, better);
        self.leq(low, high)
    }

    /// `None` if the games are confused.
    pub fn compare(&self, first: Game, second: Game) -> Result<Option<Ordering>> {
        Ok(if first == second {
            Some(Ordering::Equal)
        } else if self.leq(first, second)? {
            Some(Ordering::Less)
        } else {
            self.leq(second, first)?.then_some(Ordering::Greater)
        })
    }

    /// Whether `mover`, moving first, wins `game` less `threshold`.
    #[inline(always)]
    pub fn beats(&self, game: Game, threshold: Game, mover: Player) -> Result<bool> {
        Ok(!self.is_no_better(mover, game, threshold)?)
    }

    /// Whether `game`, whose cuts are at hand, is no better than `other` for `player`.
    #[inline(always)]
    pub(super) fn leq_with_cuts(
        &self,
        game: Game,
        cuts: PerPlayer<Cut>,
        other: Game,
        player: Player,
    ) -> Result<bool> {
        let (low_cuts, high_cuts) = player.ascending(cuts, self.node(other).cuts());
        let (low, high) = player.ascending(game, other);
        leq_by_cuts(low_cuts, high_cuts).map_or_else(|| self.leq_past_cuts(low, high, &mut 0), Ok)
    }

    /// One of the comparisons that a larger one rests on.
    #[inline(always)]
    fn leq_within(&self, low: Game, high: Game, misses: &mut usize) -> Result<bool> {
        leq_by_cuts(self.node(low).cuts(), self.node(high).cuts())
            .map_or_else(|| self.leq_past_cuts(low, high, misses), Ok)
    }

    #[inline]
    fn leq_past_cuts(&self, low: Game, high: Game, misses: &mut usize) -> Result<bool> {
        if low == high {
            return Ok(true);
        }
        if let Some(answer) = leq_by_gauges(self.node(low).reading(), self.node(high).reading()) {
            return Ok(answer);
        }
        let slot = self.comparisons.slot(low, high);
        if let Some(answer) = slot.get() {
            return Ok(answer);
        }
        let answer = self.leq_after_miss(low, high, misses)?;
        slot.set(answer);
        Ok(answer)
    }

    #[inline(never)]
    fn leq_after_miss(&self, low: Game, high: Game, misses: &mut usize) -> Result<bool> {
        self.budget.poll()?;
        *misses += 1;
        self.comparisons.note_miss(&self.budget);
        match *misses {
            ..LOSSY_MISSES => with_stack(|| self.leq_by_options(low, high, misses)),
            _ => {
                self.deep_comparisons.get_or((low, high), || self.leq_by_options(low, high, misses))
            }
        }
    }

    fn leq_by_options(&self, low: Game, high: Game, misses: &mut usize) -> Result<bool> {
        let (low_node, high_node) = (self.node(low), self.node(high));
        if (low_node.compact_index().is_some() || high_node.compact_index().is_some())
            && let Some(answer) = self.leq_with_compact(low, high, misses)?
        {
            return Ok(answer);
        }
        // Any of these pairs that is in order refutes it. All are looked up before any is worked
        // out, and together, so that the delays of memory overlap.
        let mut open: SmallVec<[(Game, Game); 16]> = SmallVec::new();
        for player in Player::BOTH {
            let (game, other) = player.ascending(low, high);
            // Number avoidance: beside any other game, a number's options never matter.
            if self.is_number(game) {
                continue;
            }
            let reading = self.node(other).reading();
            for option in self.options(game, player)? {
                let (low, high) = player.ascending(reading, self.node(option).reading());
                match leq_by_cuts(low.cuts, high.cuts).or_else(|| leq_by_gauges(low, high)) {
                    Some(false) => {}
                    None if option != other => {
                        let (low, high) = player.ascending(other, option);
                        self.comparisons.slot(low, high).fetch();
                        open.push((low, high));
                    }
                    _ => return Ok(false),
                }
            }
        }
        let mut unknown = 0;
        for place in 0..open.len() {
            let (low, high) = open[place];
            match self.comparisons.slot(low, high).get() {
                Some(true) => return Ok(false),
                Some(false) => {}
                None => (open[unknown], unknown) = ((low, high), unknown + 1),
            }
        }
        Ok(!open[..unknown].iter().any_ok(|&(low, high)| self.leq_past_cuts(low, high, misses))?)
    }

    fn leq_with_compact(&self, low: Game, high: Game, misses: &mut usize) -> Result<Option<bool>> {
        let nearer = match (self.as_compact(low), self.as_compact(high)) {
            (Some(low), Some(high)) => {
                return Ok(Some(low.plus(&high.negative()).sign().is_some_and(Ordering::is_le)));
            }
            (Some(parts), None) => self.with_nearer_star(parts, high)?.map(|low| (low, high)),
            (None, Some(parts)) => self.with_nearer_star(parts, low)?.map(|high| (low, high)),
            (None, None) => None,
        };
        nearer.map(|(low, high)| self.leq_within(low, high, misses)).transpose()
    }

    /// All stars that are remote for `other` compare with it alike, so a huge one may be swapped
    /// for a small one.
    fn with_nearer_star(&self, parts: &Compact, other: Game) -> Result<Option<Game>> {
        if parts.star.to_count() <= LARGE_STAR {
            return Ok(None);
        }
        let star = self.remote_star(other)?;
        Ok((star < parts.star).then(|| self.compact(Compact { star, ..parts.clone() })))
    }
}
