//! For the checker of proofs: the placements on each size of board, and the symmetries that they have.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use super::geometry::Transform;
use crate::error::Result;
use crate::grid::Grid;
use crate::limits::{Budget, Interner};
use crate::rulesets::placements::Listing;

/// What holds of the boards of each size that has been met.
#[derive(Default)]
pub struct Sizes(OnceLock<Interner<Size>>);

/// It is known by its rows and columns alone.
pub struct Size {
    sides: (usize, usize),
    /// `None` unless the moves are a few placements.
    pub listing: Option<Listing>,
    /// The reflections and rotations that keep the rules, and the identity.
    pub images: Vec<Image>,
}

impl PartialEq for Size {
    fn eq(&self, other: &Size) -> bool {
        self.sides == other.sides
    }
}

impl Eq for Size {}

impl Hash for Size {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.sides.hash(hasher);
    }
}

/// Where a transform takes the cells of a board.
pub struct Image {
    pub columns: usize,
    /// For each cell, its place in the image, and for each place, its cell.
    places: Vec<usize>,
    sources: Vec<usize>,
}

impl Image {
    fn under(transform: Transform, grid: &Grid) -> Image {
        let columns = if transform.transposes() { grid.rows } else { grid.columns };
        let cells = || grid.cells().map(|cell| transform.apply(cell));
        let (top, left) = cells().min().unwrap_or_default();
        let place = |(row, column)| (row - top) as usize * columns + (column - left) as usize;
        let places: Vec<usize> = cells().map(place).collect();
        let mut sources = vec![0; places.len()];
        places.iter().enumerate().for_each(|(cell, &place)| sources[place] = cell);
        Image { columns, places, sources }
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
        if let Some(number) = sizes.find(&sides, |sides, size| size.sides == *sides) {
            return Ok(sizes.get(number));
        }
        let (listing, mut images) = (list(grid)?, Vec::new());
        let transposed = list(&Grid::filled(grid.columns, grid.rows, b'.')?)?;
        for transform in (0..8).map(Transform) {
            budget
                .charge(listing.as_ref().map_or(0, Listing::count) + grid.letters().len() / 16)?;
            let image = Image::under(transform, grid);
            let wanted = if transform.transposes() { &transposed } else { &listing };
            let keeps_rules = match &listing {
                Some(own) => *wanted == Some(own.moved(&image.places)),
                None => is_isotropic || transform == Transform(0),
            };
            images.extend(keeps_rules.then_some(image));
        }
        Ok(sizes.get(sizes.number(Size { sides, listing, images })))
    }
}
