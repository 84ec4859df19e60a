//! The value of a position from those few of its options that matter.
//!
//! Let H be the game with only some of the options of G. By the gift horse principle, G = H if no other Left
//! option is ≥ H and no other Right option is ≤ H. A search can check that, and an option is valued only if it fails.

use smallvec::SmallVec;

use super::prover::Prover;
use super::{Compiled, Found};
use crate::game::{Game, PerPlayer, Player};

/// How many fractions a region is compared with, and how many games that are not numbers, before its options are valued.
const FRACTIONS_GUESSED: usize = 3;
const OTHERS_GUESSED: usize = 2;

type Sides = PerPlayer<SmallVec<[Game; 16]>>;

impl<C: Compiled> Prover<'_, C> {
    pub fn value(&mut self, state: &C::State) -> Game {
        self.deeper(|prover| {
            let index = prover.consider(state.clone());
            prover.choice_value(index)
        })
    }

    fn choice_value(&mut self, index: usize) -> Game {
        let (known, open) = (self.choices[index].known, self.choices[index].open.clone());
        open.fold(known, |total, place| {
            self.store.add(total, self.region_value(&self.regions[place].clone()))
        })
    }

    pub(super) fn region_value(&mut self, region: &Found<C::State>) -> Game {
        self.values.value_of(self.store, region).unwrap_or_else(|| {
            let value = match self.rules.traits().is_impartial {
                true => self.as_nimber(region),
                false => self
                    .by_guessing(region)
                    .unwrap_or_else(|| self.deeper(|prover| prover.by_options(region))),
            };
            self.values.set_value(self.store, region, value);
            value
        })
    }

    fn as_nimber(&mut self, region: &Found<C::State>) -> Game {
        let store = self.store;
        let mut nimbers = (0_i64..).map(|star| store.nimber(star));
        nimbers
            .find(|&nimber| !self.wins(region, nimber, Player::Left))
            .expect("an impartial game is a nimber")
    }

    /// Tries the simplest game that fits the comparisons so far, which goes down the tree of numbers, and on to
    /// a number and star. Such a value needs that of no option at all.
    fn by_guessing(&mut self, region: &Found<C::State>) -> Option<Game> {
        let (store, first) = (self.store, Player::Left.swapped_if(self.member.index % 2 == 1));
        let (mut beaten, mut fractions, mut others) = (Sides::default(), 0, 0);
        loop {
            let guess = self.game(&beaten);
            fractions += usize::from(store.is_number(guess) && store.as_integer(guess).is_none());
            others += usize::from(!store.is_number(guess));
            if fractions > FRACTIONS_GUESSED || others > OTHERS_GUESSED {
                return None;
            }
            let mut is_equal = true;
            for player in [first, first.opponent()] {
                if self.wins(region, guess, player) {
                    beaten[player].push(guess);
                    is_equal = false;
                }
            }
            if is_equal {
                return Some(guess);
            }
        }
    }

    fn game(&self, options: &Sides) -> Game {
        let [left, right] = options.0.each_ref().map(|side| side.iter().copied());
        self.store.game(left, right)
    }

    fn by_options(&mut self, region: &Found<C::State>) -> Game {
        let mut valued = Sides::default();
        let mut others: SmallVec<[(usize, Player); 16]> = SmallVec::new();
        for player in Player::BOTH {
            let options = self.list_options(&region.in_place, player);
            options.clone().for_each(|index| self.split(index));
            self.rank(options.clone(), player);
            for index in options {
                match &self.choices[index] {
                    choice if choice.open.is_empty() => valued[player].push(choice.known),
                    _ => others.push((index, player)),
                }
            }
        }
        others.sort_by_key(|other| self.choices[other.0].rank);
        loop {
            let value = self.game(&valued);
            let needed = self.first_win(others.iter().copied(), value);
            let Some(place) = others.iter().position(|other| Some(other.0) == needed) else { return value };
            let (index, player) = others.remove(place);
            valued[player].push(self.choice_value(index));
        }
    }
}
