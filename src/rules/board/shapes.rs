//! Rules spelled out for one frame, and what can be derived from them.

use std::collections::BTreeSet;

use super::ending;
use super::folding::Symmetry;
use super::geometry::{Frame, Transform};
use super::grid::Grid;
use super::packed::Alphabet;
use super::pattern::{Change, Rule};
use crate::game::{PerPlayer, Player};
use crate::limits::Budget;
use crate::rules::Traits;

/// One way to move: its cells in reading order from the first, with codes for letters.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape {
    pub is_forced: bool,
    pub changes: Vec<Change>,
}

impl Shape {
    pub fn new(is_forced: bool, changes: impl Iterator<Item = Change>) -> Shape {
        let mut changes: Vec<Change> =
            changes.map(|(cell, before, after)| (cell, before, after.filter(|_| after != before))).collect();
        changes.sort_unstable();
        let (top, left) = changes[0].0;
        changes.iter_mut().for_each(|((row, column), ..)| (*row, *column) = (*row - top, *column - left));
        Shape { is_forced, changes }
    }

    fn fits(&self, rows: usize, columns: usize) -> bool {
        let across = || self.changes.iter().map(|change| change.0.1);
        let width = across().max().unwrap_or(0) - across().min().unwrap_or(0);
        self.changes.iter().all(|change| (change.0.0 as usize) < rows) && (width as usize) < columns
    }

    fn image(&self, symmetry: Symmetry) -> Shape {
        let (transform, swapped) = (symmetry.transform, |code| symmetry.swapped(code));
        let changes = self
            .changes
            .iter()
            .map(|&(cell, before, after)| (transform.apply(cell), before.map(swapped), after.map(swapped)));
        Shape::new(self.is_forced, changes)
    }
}

/// Letters that no rule tests for take no part, unless a `?` could match them.
pub fn alphabet(rules: &[Rule]) -> Alphabet {
    let mut tested: BTreeSet<u8> = rules.iter().flat_map(Rule::tested_letters).collect();
    if tested.remove(&b'?') {
        tested.extend(rules.iter().flat_map(Rule::letters).chain(*b"xo.#"));
    }
    let filler = if tested.contains(&b'#') { Grid::ABSENT } else { b'#' };
    Alphabet::new(&[filler].into_iter().chain(tested).collect::<Vec<_>>())
}

pub struct Shapes {
    pub of: PerPlayer<BTreeSet<Shape>>,
    pub codes: u8,
    frame: Frame,
}

impl Shapes {
    pub fn new(budget: &Budget, rules: &[Rule], frame: Frame, alphabet: &Alphabet) -> Shapes {
        let mut of = PerPlayer::<BTreeSet<Shape>>::default();
        let (rows, columns) = frame.turned((frame.rows as isize, frame.stride as isize));
        let code = |letter: u8| alphabet.codes[letter as usize];
        for rule in rules {
            rule.each_spelling(budget, rows as usize, columns as usize, |changes| {
                let coded = changes
                    .iter()
                    .map(|&(cell, before, after)| (frame.turned(cell), before.map(code), after.map(code)));
                let shape = Shape::new(rule.is_forced, coded);
                if shape.fits(frame.rows, frame.stride) {
                    rule.players.iter().for_each(|&player| of[player].extend([shape.clone()]));
                }
            });
        }
        Shapes { of, codes: alphabet.letters.len() as u8, frame }
    }

    /// Each reflection, rotation and swap of two letters that maps the shapes to themselves, or Left's to Right's.
    pub fn symmetries(&self, budget: &Budget) -> Vec<Symmetry> {
        let pairs = (1..self.codes).flat_map(|second| (1..second).map(move |first| Some((first, second))));
        let swaps: Vec<_> = [None].into_iter().chain(pairs).collect();
        let candidates =
            (0..8).map(Transform).flat_map(|transform| swaps.iter().map(move |&swap| (transform, swap)));
        let symmetry = |(transform, swap): (Transform, _)| {
            // Only a region that fits a square is ever transposed.
            let rows = if transform.transposes() { self.frame.stride } else { self.frame.rows };
            let maps = |player: Player, negates: bool| {
                budget.poll();
                let mut shapes = self.of[player].iter().filter(|shape| shape.fits(rows, self.frame.stride));
                shapes.all(|shape| {
                    self.of[player.swapped_if(negates)].contains(&shape.image(Symmetry {
                        transform,
                        swap,
                        negates,
                    }))
                })
            };
            let negates = [false, true]
                .into_iter()
                .find(|&negates| Player::BOTH.iter().all(|&player| maps(player, negates)))?;
            Some(Symmetry { transform, swap, negates })
        };
        candidates
            .skip(1)
            .filter(|(transform, _)| self.frame.stride > 1 || transform.0 < 2)
            .filter_map(symmetry)
            .take(32)
            .collect()
    }

    pub fn traits(&self, budget: &Budget) -> Traits {
        let tests = |player: Player| -> BTreeSet<Vec<_>> {
            self.of[player]
                .iter()
                .map(|shape| shape.changes.iter().map(|change| (change.0, change.1)).collect())
                .collect()
        };
        Traits {
            is_impartial: self.of[Player::Left] == self.of[Player::Right],
            is_finite: ending::always_ends(budget, self),
            is_all_small: tests(Player::Left) == tests(Player::Right),
        }
    }
}
