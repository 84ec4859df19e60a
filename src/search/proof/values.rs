//! The value of a position from those few of its options that matter.
//!
//! Let H be the game with only some of the options of G. By the gift horse principle, G = H if no
//! other Left option is ≥ H and no other Right option is ≤ H. A search can check that, and an
//! option is valued only if it fails.

use smallvec::SmallVec;

use super::children::ProofSearch;
use super::nimbers::NimberSearch;
use crate::error::Result;
use crate::game::{Game, PerPlayer, Player};
use crate::limits::try_sort_by_key;
use crate::search::buffers::Region;
use crate::search::model::RulesHandle;

/// How many fractions a region is compared with, and how many games that are not numbers, before
/// its options are valued.
const FRACTIONS_GUESSED: usize = 3;
const OTHERS_GUESSED: usize = 2;

type Sides = PerPlayer<SmallVec<[Game; 16]>>;

impl ProofSearch<'_> {
    pub fn value(&mut self, rules: &RulesHandle, state: &[u64]) -> Result<Game> {
        self.start(rules, state)?;
        self.child_value(0)
    }

    fn child_value(&mut self, index: usize) -> Result<Game> {
        let (known, mut open) = (self.children[index].known, self.children[index].open.clone());
        open.try_fold(known, |total, place| self.store.add(total, self.term_value(place)?))
    }

    /// What the region at a place adds to its sum.
    pub(super) fn term_value(&mut self, place: usize) -> Result<Game> {
        let region = self.work.regions.list[place];
        let value = match self.work.known_value(&region)? {
            Some(value) => value,
            None => self.find_value(&region).inspect_err(|_| self.note_unfinished(&region))?,
        };
        self.store.negative_if(value, region.is_subtracted)
    }

    fn find_value(&mut self, region: &Region) -> Result<Game> {
        let properties = self.work.profile(region.rules).properties;
        let value = if !properties.is_loopfree {
            // A proof could miss a cycle among the options that it passes over.
            return self.work.engine.short_value(&self.work.position(region));
        } else if properties.is_impartial {
            self.as_nimber(region)?
        } else if let Some(value) = self.by_guessing(region)? {
            value
        } else {
            self.deeper(|search| search.by_options(region))?
        };
        self.work.set_value(region, value).map(|()| value)
    }

    /// By the Sprague–Grundy theorem, an impartial game is the one nimber beside which the mover
    /// loses.
    fn as_nimber(&mut self, region: &Region) -> Result<Game> {
        if NimberSearch::serves(self.work.profile(region.rules)) {
            let (search, rules, state) = self.nimbers(region);
            return search.grundy(rules, state).map(|star| self.store.nimber(star));
        }
        let mut star = 0_i64;
        while self.region_beats(region, self.store.nimber(star), Player::Left)? {
            star += 1;
        }
        Ok(self.store.nimber(star))
    }

    /// Tries the simplest game that fits the comparisons so far, which goes down the tree of
    /// numbers, and on to a number and star. A guess that neither player beats is the value,
    /// and needs that of no option at all.
    fn by_guessing(&mut self, region: &Region) -> Result<Option<Game>> {
        let (store, first) = (self.store, Player::Left.swapped_if(self.worker.index % 2 == 1));
        let (mut beaten, mut fractions, mut others) = (Sides::default(), 0, 0);
        loop {
            let guess = self.game(&beaten)?;
            fractions += usize::from(store.is_number(guess) && store.as_integer(guess).is_none());
            others += usize::from(!store.is_number(guess));
            if fractions > FRACTIONS_GUESSED || others > OTHERS_GUESSED {
                return Ok(None);
            }
            let mut is_equal = true;
            for player in [first, first.opponent()] {
                if self.region_beats(region, guess, player)? {
                    beaten[player].push(guess);
                    is_equal = false;
                }
            }
            if is_equal {
                return Ok(Some(guess));
            }
        }
    }

    fn game(&self, options: &Sides) -> Result<Game> {
        let [left, right] = options.0.each_ref().map(|side| side.iter().copied());
        self.store.game(left, right)
    }

    fn by_options(&mut self, region: &Region) -> Result<Game> {
        let mut valued = Sides::default();
        let mut others: SmallVec<[(usize, Player); 16]> = SmallVec::new();
        for player in Player::BOTH {
            let options = self.list_options(region, player)?;
            options.clone().try_for_each(|index| self.split(index))?;
            self.rank(region, options.clone(), Game::ZERO, player)?;
            for index in options {
                match &self.children[index] {
                    child if child.open.is_empty() => valued[player].push(child.known),
                    _ => others.push((index, player)),
                }
            }
        }
        try_sort_by_key(&mut others, |other| Ok(self.children[other.0].rank))?;
        loop {
            let value = self.game(&valued)?;
            let needed = self.first_win(others.iter().copied(), value)?;
            let Some(place) = others.iter().position(|other| Some(other.0) == needed) else {
                return Ok(value);
            };
            let (index, player) = others.remove(place);
            valued[player].push(self.child_value(index)?);
        }
    }
}
