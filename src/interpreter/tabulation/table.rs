//! An entry for each tuple of integers: in an array over a box that holds them all, or where that
//! would be mostly empty, in a hash table.

use hashbrown::HashTable;

pub use super::rays::KNOWN;
use super::rays::Rays;
use crate::limits::{Budget, hash_of};

/// An entry is one of these two, or `KNOWN` with a value in the other bits.
pub const UNKNOWN: u32 = 0;
pub const ON_THE_LINE: u32 = 1;

/// An array may have this many cells and so many more for each entry, up to a bound. Untouched
/// pages cost nothing.
const FREE_CELLS: u64 = 1 << 14;
const CELLS_FOR_AN_ENTRY: u64 = 256;
const MOST_CELLS: u64 = 1 << 26;
/// With this few it is smaller than a hash table, and needs no bound.
const CELLS_AS_GOOD_AS_HASHED: u64 = 6;

/// One side of a box.
#[derive(Clone, Copy)]
pub struct Axis {
    pub low: i64,
    pub extent: u64,
    pub stride: usize,
}

impl Axis {
    #[inline(always)]
    pub fn offset(&self, coordinate: i64) -> Option<usize> {
        let offset = coordinate.wrapping_sub(self.low) as u64;
        (offset < self.extent).then_some(offset as usize)
    }
}

#[derive(Clone, Default)]
pub struct Table {
    /// Empty while the entries are hashed.
    pub axes: Vec<Axis>,
    /// The array, or else the entries in the order of `keys`.
    pub cells: Vec<u32>,
    keys: Vec<i64>,
    places: HashTable<u32>,
    pub count: usize,
    pub rays: Rays,
}

/// The least and the greatest of each coordinate.
type Bounds = Vec<(i64, i64)>;

impl Table {
    #[inline(always)]
    fn cell(&self, key: &[i64]) -> Option<usize> {
        if self.axes.is_empty() {
            return self.hashed_cell(key);
        }
        let mut cell = 0;
        for (axis, &coordinate) in self.axes.iter().zip(key) {
            cell += axis.offset(coordinate)? * axis.stride;
        }
        Some(cell)
    }

    #[inline(never)]
    fn hashed_cell(&self, key: &[i64]) -> Option<usize> {
        let is_key = |&place: &u32| {
            self.keys[place as usize * key.len()..].iter().zip(key).all(|(a, b)| a == b)
        };
        self.places.find(hash_of(key), is_key).map(|&place| place as usize)
    }

    #[inline(always)]
    pub fn get(&self, key: &[i64]) -> u32 {
        self.cell(key).map_or(UNKNOWN, |cell| self.cells[cell])
    }

    /// `None` if there is no room.
    #[inline(always)]
    pub fn set(&mut self, budget: &Budget, key: &[i64], entry: u32) -> Option<()> {
        let cell = self.cell(key).or_else(|| self.new_cell(budget, key))?;
        self.count += usize::from(self.cells[cell] == UNKNOWN);
        self.count -= usize::from(entry == UNKNOWN);
        self.cells[cell] = entry;
        Some(())
    }

    pub fn bytes(&self) -> usize {
        let hashed = 8 * self.keys.capacity() + self.places.allocation_size();
        4 * self.cells.capacity() + hashed + self.rays.bytes
    }

    fn new_cell(&mut self, budget: &Budget, key: &[i64]) -> Option<usize> {
        if !self.axes.is_empty() || self.cells.is_empty() || self.cells.len().is_power_of_two() {
            self.reshape(budget, key)?;
        }
        self.cell(key).or_else(|| Some(self.add_hashed(key)))
    }

    fn add_hashed(&mut self, key: &[i64]) -> usize {
        let place = self.cells.len();
        self.cells.push(UNKNOWN);
        self.keys.extend_from_slice(key);
        let hash = |&place: &u32| hash_of(&self.keys[place as usize * key.len()..][..key.len()]);
        self.places.insert_unique(hash_of(key), place as u32, hash);
        place
    }

    pub fn each_entry(&self, width: usize, mut visit: impl FnMut(&[i64], u32)) {
        let mut key = vec![0; width];
        for (cell, &entry) in self.cells.iter().enumerate().filter(|cell| *cell.1 != UNKNOWN) {
            for (coordinate, axis) in key.iter_mut().zip(&self.axes) {
                *coordinate = axis.low + ((cell / axis.stride) as u64 % axis.extent) as i64;
            }
            visit(
                if self.axes.is_empty() { &self.keys[cell * width..][..width] } else { &key },
                entry,
            );
        }
    }

    /// Boxes that would hold the entries and `key`, the roomiest first.
    fn boxes(&self, key: &[i64]) -> [Bounds; 2] {
        if self.axes.is_empty() {
            let mut tight: Bounds =
                key.iter().map(|&coordinate| (coordinate, coordinate)).collect();
            self.each_entry(key.len(), |key, _| {
                for ((low, high), &coordinate) in tight.iter_mut().zip(key) {
                    (*low, *high) = (coordinate.min(*low), coordinate.max(*high));
                }
            });
            // Most games go down to 0.
            return [tight.iter().map(|&(low, high)| (low.min(0), high)).collect(), tight];
        }
        [1, 8].map(|fraction| {
            let grown = |(axis, &coordinate): (&Axis, &i64)| {
                let (high, margin) =
                    (axis.low + (axis.extent - 1) as i64, axis.extent as i64 / fraction);
                match coordinate {
                    _ if coordinate > high => {
                        (axis.low, coordinate.max(high.saturating_add(margin)))
                    }
                    _ if coordinate >= axis.low => (axis.low, high),
                    0.. => (coordinate.min(axis.low - margin).max(0), high),
                    _ => (coordinate.saturating_mul(2).min(coordinate.saturating_sub(4)), high),
                }
            };
            self.axes.iter().zip(key).map(grown).collect()
        })
    }

    /// An empty array over a box, if it is worth its room.
    fn array(&self, budget: &Budget, bounds: &Bounds) -> Option<Table> {
        let (mut axes, mut volume) = (Vec::new(), 1_u64);
        for &(low, high) in bounds.iter().rev() {
            let extent = high.abs_diff(low).checked_add(1)?;
            axes.insert(0, Axis { low, extent, stride: volume as usize });
            volume = volume.checked_mul(extent).filter(|&volume| volume < 1 << 29)?;
        }
        let count = self.count as u64;
        let most = (FREE_CELLS + CELLS_FOR_AN_ENTRY * count).min(MOST_CELLS);
        (volume <= most.max(CELLS_AS_GOOD_AS_HASHED * count)
            && has_room(budget, 4 * volume as usize))
        .then(|| Table { axes, cells: vec![UNKNOWN; volume as usize], ..Table::default() })
    }

    #[cold]
    fn reshape(&mut self, budget: &Budget, key: &[i64]) -> Option<()> {
        let array = self.boxes(key).iter().find_map(|bounds| self.array(budget, bounds));
        if array.is_none() {
            has_room(budget, 2 * self.count * (16 + size_of_val(key))).then_some(())?;
            if self.axes.is_empty() {
                return Some(());
            }
        }
        let mut next = array.unwrap_or_default();
        self.each_entry(key.len(), |key, entry| {
            let cell = next.cell(key).unwrap_or_else(|| next.add_hashed(key));
            next.cells[cell] = entry;
        });
        *self = Table { count: self.count, ..next };
        Some(())
    }
}

fn has_room(budget: &Budget, bytes: usize) -> bool {
    bytes < 1 << 18 || budget.has_spare_room(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_survive_every_change_of_shape() {
        let (budget, mut random) = (Budget::default(), fastrand::Rng::with_seed(1));
        for spread in [3, 40, 3000, i64::MAX / 300] {
            let (mut table, mut expected) = (Table::default(), std::collections::HashMap::new());
            for index in 0..3000 {
                let reach = spread * (1 + index / 300);
                let key = [random.i64(-reach / 4..reach), random.i64(0..1 + index / 100)];
                table.set(&budget, &key, KNOWN | index as u32).unwrap();
                expected.insert(key, KNOWN | index as u32);
            }
            assert!(expected.iter().all(|(key, &entry)| table.get(key) == entry));
            assert_eq!((table.count, table.get(&[0, -1])), (expected.len(), UNKNOWN));
        }
    }
}
