//! What the checker of proofs takes for granted about a board.

use smallvec::SmallVec;

use super::game::{BoardGame, Moves};
use super::sizes::{Image, Size};
use super::surface::Wrap;
use crate::error::Result;
use crate::grid::Grid;
use crate::limits::Budget;
use crate::number::pack_bytes;
use crate::rulesets::placements::Listing;
use crate::search::{Evident, State};

impl BoardGame {
    fn size_of(&self, budget: &Budget, grid: &Grid) -> Result<&Size> {
        let list = |grid: &Grid| Ok(self.all_placements(budget, grid)?.map(Listing::new));
        match self.moves {
            Moves::Rules(_) => self.sizes.of(budget, grid, &list, false),
            Moves::Amazons | Moves::NoGo => self.sizes.of(budget, grid, &|_| Ok(None), true),
        }
    }
}

impl Evident for BoardGame {
    /// On a flat board, each is cut down to the rows and columns that it needs.
    fn parts(&self, budget: &Budget, state: &[u64]) -> Result<Option<Vec<State>>> {
        let grid = Grid::from_words(state);
        let Some(listing) = &self.size_of(budget, &grid)?.listing else { return Ok(None) };
        budget.charge(listing.count() / 16)?;
        let on_board = |letters: Vec<u8>| {
            let mut part = grid.clone();
            part.letters_mut().copy_from_slice(&letters);
            if self.wrap == Wrap::Flat { part.trimmed() } else { part }.words().collect()
        };
        Ok(listing.parts(grid.letters()).map(|parts| parts.into_iter().map(on_board).collect()))
    }

    /// The least of its images.
    fn outline(&self, budget: &Budget, state: &[u64]) -> Result<State> {
        let grid = Grid::from_words(state);
        budget.charge(state.len() / 4)?;
        let order = |first: &&Image, second: &&Image| {
            let by_letters = || first.letters(&grid).cmp(second.letters(&grid));
            first.columns.cmp(&second.columns).then_with(by_letters)
        };
        let images = &self.size_of(budget, &grid)?.images;
        let least = images.iter().min_by(order).expect("the identity is among them");
        let letters: SmallVec<[u8; 64]> = least.letters(&grid).collect();
        let mut outline = State::from_slice(&[least.columns as u64]);
        pack_bytes(&letters).for_each(|word| outline.push(word));
        Ok(outline)
    }

    fn spelling(&self, state: &[u64]) -> String {
        Grid::from_words(state).to_string()
    }

    fn state_with(&self, letters: &str) -> Result<State> {
        Ok(self.read(letters)?.words().collect())
    }
}
