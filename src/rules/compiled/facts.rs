//! What searches have proved of regions whose values are not known: who wins their differences with rivals.

use super::Found;
use super::memo::{Key, Memo, Reader};
use crate::game::{Game, PerPlayer, Player, Store};
use crate::limits::Budget;

/// An entry has the last two rivals that the mover beat, and the last two that she did not. Its first word has the
/// logarithm of its longest search, so that costly entries are kept longest, and below that the number of its searches.
const WORDS: usize = 5;
const BEATEN: usize = 1;
const UNBEATEN: usize = 3;

/// A table for each player who moves first.
pub struct Facts<K>(PerPlayer<Memo<K, WORDS>>);

impl<K: Key> Facts<K> {
    pub fn new(budget: &Budget) -> Facts<K> {
        Facts(PerPlayer::from_fn(|_| Memo::new(budget)))
    }

    pub fn reader<'a>(&'a self, store: &'a Store, is_impartial: bool) -> FactReader<'a, K> {
        FactReader { store, tables: PerPlayer::from_fn(|player| self.0[player].reader()), is_impartial }
    }
}

pub struct FactReader<'a, K> {
    store: &'a Store,
    tables: PerPlayer<Reader<'a, K, WORDS>>,
    is_impartial: bool,
}

impl<K: Key> FactReader<'_, K> {
    /// Whether a question is asked of the negative. An impartial game is its own, so Left asks all about those.
    #[inline(always)]
    fn is_negated(&self, region: &Found<K>, mover: Player) -> bool {
        if self.is_impartial { mover == Player::Right } else { region.is_negated }
    }

    /// The same question about the folded region.
    #[inline(always)]
    fn folded(&self, region: &Found<K>, rival: Game, mover: Player) -> (Game, Player) {
        let is_negated = self.is_negated(region, mover);
        (self.store.negative_if(rival, is_negated), mover.swapped_if(is_negated))
    }

    #[inline(always)]
    pub fn fetch(&self, region: &Found<K>, mover: Player) {
        self.tables[mover.swapped_if(self.is_negated(region, mover))].fetch(&region.folded);
    }

    /// Whether `mover` wins the region less `rival`, if that follows from what is known; else how often she has searched it.
    #[inline(always)]
    pub fn recall(&self, region: &Found<K>, rival: Game, mover: Player) -> Result<bool, u32> {
        let (rival, mover) = self.folded(region, rival, mover);
        let entry = self.tables[mover].get(&region.folded).ok_or(0_u32)?;
        for (first, wins) in [(BEATEN, true), (UNBEATEN, false)] {
            let mut known = entry[first..first + 2].iter().map_while(|&id| Game::from_id(id));
            if known.any(|known| settles(self.store, known, rival, mover.swapped_if(!wins))) {
                return Ok(wins);
            }
        }
        Err(entry[0] & 0xFF)
    }

    #[inline(always)]
    pub fn record(&mut self, region: &Found<K>, rival: Game, mover: Player, wins: bool, length: u64) {
        let ((rival, mover), store) = (self.folded(region, rival, mover), self.store);
        self.tables[mover].update(&store.budget, &region.folded, |entry| {
            let (mut entry, first) = (entry.unwrap_or_default(), if wins { BEATEN } else { UNBEATEN });
            let is_settled = |older| settles(store, rival, older, mover.swapped_if(!wins));
            if !Game::from_id(entry[first]).is_none_or(is_settled) {
                entry[first + 1] = entry[first];
            }
            entry[first] = rival.id();
            entry[0] = (entry[0] >> 8).max(length.ilog2()) << 8 | ((entry[0] & 0xFF) + 1).min(0xFF);
            entry
        });
    }

    #[inline(always)]
    pub fn catch_up(&mut self) {
        self.tables.0.iter_mut().for_each(Reader::catch_up);
    }
}

/// Whether a win for `winner` against the rival `known` is also one against `other`.
#[inline(always)]
fn settles(store: &Store, known: Game, other: Game, winner: Player) -> bool {
    known == other || store.is_no_better(winner, other, known)
}
