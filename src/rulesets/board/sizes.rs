//! For the checker of proofs: the placements on each size of board, and the symmetries that they have.

use std::sync::OnceLock;

use super::geometry::Transform;
use crate::error::Result;
use crate::grid::Grid;
use crate::limits::{Budget, Interner, Keyed};
use crate::rulesets::placements::Listing;

/// The rows and the columns.
type Sides = (usize, usize);

/// What holds of the boards of each size that has been met.
#[derive(Default)]
pub struct Sizes(OnceLock<Interner<Keyed<Sides, Size>>>);

pub struct Size {
    /// `None` unless the moves are a few placements.
    pub listing: Option<Listing>,
    /// The reflections and rotations that keep the rules, and the identity.
    pub images: Vec<Image>,
}

/// Where a transform takes the cells of a board.
pub struct Image {
    pub columns: usize,
    /// For each place in the image, its cell.
    sources: Vec<usize>,
}

/// For each cell, its place in the image, which has so many columns.
fn places_under(transform: Transform, grid: &Grid, columns: usize) -> Vec<usize> {
    let cells = || grid.cells().map(|cell| transform.apply(cell));
    let (top, left) = cells().min().unwrap_or_default();
    cells().map(|(row, column)| (row - top) as usize * columns + (column - left) as usize).collect()
}

impl Image {
    fn new(columns: usize, places: &[usize]) -> Image {
        let mut sources = vec![0; places.len()];
        places.iter().enumerate().for_each(|(cell, &place)| sources[place] = cell);
        Image { columns, sources }
    }

    pub fn letters<'a>(&'a self, grid: &'a Grid) -> impl Iterator<Item = u8> {
        self.sources.iter().map(|&cell| grid.letters()[cell])
    }
}

impl Sizes {
    /// `list` gives the placements on a board. Rules that are not written as those may be known to
    /// prefer no direction.
    pub fn of(
        &self,
        budget: &Budget,
        grid: &Grid,
        list: &dyn Fn(&Grid) -> Result<Option<Listing>>,
        is_isotropic: bool,
    ) -> Result<&Size> {
        let (sizes, sides) =
            (self.0.get_or_init(|| Interner::new(budget)), (grid.rows, grid.columns));
        if let Some(size) = sizes.value_of(&sides) {
            return Ok(size);
        }
        let (listing, mut images) = (list(grid)?, Vec::new());
        let transposed = match grid.rows == grid.columns {
            true => &listing,
            false => &list(&Grid::filled(grid.columns, grid.rows, b'.')?)?,
        };
        for transform in (0..8).map(Transform) {
            budget
                .charge(listing.as_ref().map_or(0, Listing::count) + grid.letters().len() / 16)?;
            let (columns, wanted) = match transform.transposes() {
                true => (grid.rows, transposed),
                false => (grid.columns, &listing),
            };
            let places = places_under(transform, grid, columns);
            let keeps_rules = match &listing {
                _ if transform == Transform(0) => true,
                Some(own) => *wanted == Some(own.moved(&places)),
                None => is_isotropic,
            };
            images.extend(keeps_rules.then(|| Image::new(columns, &places)));
        }
        Ok(sizes.keep(sides, Size { listing, images }))
    }
}
