//! The value of a position from those few of its options that matter.
//!
//! Let H be the game with only some of the options of G. By the gift horse principle, G = H if no other Left
//! option is ≥ H and no other Right option is ≤ H. A search can check that, and an option is valued only if it fails.

use smallvec::SmallVec;

use super::prover::Prover;
use super::{Compiled, Found};
use crate::game::{Game, PerPlayer, Player};

/// How many fractions a region is compared with before it is given up as a number.
const FRACTIONS_TRIED: usize = 2;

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
                false => {
                    self.as_number(region).unwrap_or_else(|| self.deeper(|prover| prover.by_options(region)))
                }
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

    /// Goes down the tree of numbers, simplest first. A number needs the value of no option at all.
    fn as_number(&mut self, region: &Found<C::State>) -> Option<Game> {
        let (mut passed, mut fractions) = (PerPlayer([None, None]), 0);
        loop {
            let number = self.store.game(passed[Player::Left], passed[Player::Right]);
            fractions += usize::from(self.store.as_integer(number).is_none());
            if fractions > FRACTIONS_TRIED {
                return None;
            }
            let first = Player::Left.swapped_if(self.member.index % 2 == 1);
            match [first, first.opponent()].map(|player| self.wins(region, number, player)) {
                [false, false] => return Some(number),
                [true, true] => return None,
                [is_first, _] => passed[first.swapped_if(!is_first)] = Some(number),
            }
        }
    }

    fn by_options(&mut self, region: &Found<C::State>) -> Game {
        let mut valued = PerPlayer::<SmallVec<[Game; 16]>>::default();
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
            let [left, right] = valued.0.each_ref().map(|side| side.iter().copied());
            let value = self.store.game(left, right);
            let needed = self.first_win(others.iter().copied(), value);
            let Some(place) = others.iter().position(|other| Some(other.0) == needed) else { return value };
            let (index, player) = others.remove(place);
            valued[player].push(self.choice_value(index));
        }
    }
}
