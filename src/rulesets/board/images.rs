//! The boards of one size in turn, each with the ranks of its images under symmetry.

use std::ops::Range;

use indexmap::IndexMap;

use super::geometry::Frame;
use super::symmetry::Symmetry;
use crate::grid::Grid;

/// A board read as a number, with its first cell as the leading digit: in the order of the sweep,
/// and in that of text.
#[derive(Clone, Copy, Default)]
pub struct Ranks {
    pub in_sweep: usize,
    pub in_text: usize,
}

/// A board, and the ranks of its images under a group of symmetries. The identity is first.
#[derive(Clone)]
pub struct Images {
    pub letters: Vec<u8>,
    pub grid: Grid,
    pub digits: Vec<usize>,
    pub ranks: Vec<Ranks>,
    pub negates: Vec<bool>,
    /// By cell, digit and symmetry: what it adds to the ranks.
    weights: Vec<Ranks>,
}

impl Images {
    pub fn new(blank: &Grid, letters: &[u8], symmetries: &[Symmetry]) -> Images {
        let (cells, group) = (blank.letters().len(), generated_group(blank, letters, symmetries));
        let weight = |image: usize| {
            let (cell, digit) = (image / letters.len(), image % letters.len());
            let unit = letters.len().pow((cells - 1 - cell) as u32);
            let lesser = letters.iter().filter(|&&letter| letter < letters[digit]).count();
            Ranks { in_sweep: unit * digit, in_text: unit * lesser }
        };
        let weights = (0..cells * letters.len())
            .flat_map(|index| group.keys().map(move |map| weight(map[index])));
        Images {
            letters: letters.to_vec(),
            grid: blank.clone(),
            digits: vec![0; cells],
            ranks: vec![Ranks::default(); group.len()],
            negates: group.values().copied().collect(),
            weights: weights.collect(),
        }
    }

    /// What some cells of the board add to the ranks of each image.
    pub fn share_of(&self, cells: Range<usize>) -> Vec<Ranks> {
        let mut share = vec![Ranks::default(); self.ranks.len()];
        for cell in cells {
            for (ranks, weight) in share.iter_mut().zip(&self.weights[self.weights_of(cell)..]) {
                ranks.in_sweep += weight.in_sweep;
                ranks.in_text += weight.in_text;
            }
        }
        share
    }

    /// Where the weights of the letter in a cell begin.
    #[inline(always)]
    fn weights_of(&self, cell: usize) -> usize {
        (cell * self.letters.len() + self.digits[cell]) * self.ranks.len()
    }

    pub fn go_to(&mut self, mut rank: usize) {
        self.ranks.fill(Ranks::default());
        for cell in (0..self.digits.len()).rev() {
            self.digits[cell] = rank % self.letters.len();
            rank /= self.letters.len();
            self.put(cell);
        }
    }

    #[inline(always)]
    pub fn advance(&mut self) {
        for cell in (0..self.digits.len()).rev() {
            self.combine(cell, usize::wrapping_sub);
            self.digits[cell] =
                if self.digits[cell] + 1 == self.letters.len() { 0 } else { self.digits[cell] + 1 };
            self.put(cell);
            if self.digits[cell] > 0 {
                break;
            }
        }
    }

    #[inline(always)]
    fn put(&mut self, cell: usize) {
        self.grid.letters_mut()[cell] = self.letters[self.digits[cell]];
        self.combine(cell, usize::wrapping_add);
    }

    #[inline(always)]
    fn combine(&mut self, cell: usize, with: impl Fn(usize, usize) -> usize) {
        let weights = &self.weights[self.weights_of(cell)..];
        for (ranks, weight) in self.ranks.iter_mut().zip(weights) {
            ranks.in_sweep = with(ranks.in_sweep, weight.in_sweep);
            ranks.in_text = with(ranks.in_text, weight.in_text);
        }
    }
}

/// Each symmetry as a map on pairs of a cell and a digit, and whether it negates. Only one swap of
/// letters is used, which keeps the group to sixteen members.
fn generated_group(
    blank: &Grid,
    letters: &[u8],
    symmetries: &[Symmetry],
) -> IndexMap<Vec<usize>, bool> {
    let frame = Frame::around(blank);
    let is_in_sweep = |swap: &(u8, u8)| letters.contains(&swap.0) && letters.contains(&swap.1);
    let swap = symmetries.iter().filter_map(|symmetry| symmetry.swap).find(is_in_sweep);
    let is_usable = |symmetry: &&Symmetry| {
        (symmetry.swap.is_none() || symmetry.swap == swap)
            && (!symmetry.transform.transposes() || blank.rows == blank.columns)
    };
    let as_map = |symmetry: &Symmetry| {
        let image = |cell| frame.turned(symmetry.transform.apply(frame.turned(cell)));
        let far = image((blank.rows as isize - 1, blank.columns as isize - 1));
        let places = blank.cells().map(image).map(|(row, column)| {
            (row - far.0.min(0)) as usize * blank.columns + (column - far.1.min(0)) as usize
        });
        let digit =
            |&letter: &u8| letters.iter().position(|&other| other == symmetry.swapped(letter));
        let pairs = places.flat_map(|place| {
            letters.iter().filter_map(digit).map(move |digit| place * letters.len() + digit)
        });
        (pairs.collect::<Vec<_>>(), symmetry.negates)
    };
    let generators: Vec<_> = symmetries.iter().filter(is_usable).map(as_map).collect();
    let mut group =
        IndexMap::from([((0..blank.letters().len() * letters.len()).collect::<Vec<_>>(), false)]);
    let mut done = 0;
    while let Some((map, &negates)) = group.get_index(done) {
        let map = map.clone();
        for (step, step_negates) in &generators {
            group
                .entry(map.iter().map(|&pair| step[pair]).collect())
                .or_insert(negates != *step_negates);
        }
        done += 1;
    }
    group
}
