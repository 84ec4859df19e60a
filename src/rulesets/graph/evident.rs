//! What the checker of proofs takes for granted about a graph.

use super::rewriting::GraphGame;
use crate::error::Result;
use crate::grid::Grid;
use crate::limits::Budget;
use crate::number::pack_bytes;
use crate::rulesets::placements::Listing;
use crate::search::{Evident, State};

impl GraphGame {
    /// For each of some vertices, its letter and then the places of its neighbours among them.
    fn subgraph(&self, marks: &[u8], vertices: &[usize]) -> State {
        let mut places = vec![None; marks.len()];
        vertices.iter().zip(0..).for_each(|(&vertex, place)| places[vertex] = Some(place));
        // No letter or place is written as the largest number, which ends each vertex's list.
        let mut numbers: Vec<u16> = Vec::with_capacity(8 * vertices.len());
        for &vertex in vertices {
            numbers.push(marks[vertex].into());
            let first = numbers.len();
            numbers.extend(self.neighbours()[vertex].iter().filter_map(|&other| places[other]));
            numbers[first..].sort_unstable();
            numbers.push(u16::MAX);
        }
        pack_bytes(bytemuck::cast_slice(&numbers)).collect()
    }
}

impl Evident for GraphGame {
    fn parts(&self, budget: &Budget, state: &[u64]) -> Result<Option<Vec<State>>> {
        // Listing may be stopped, so it happens outside the cell's initialiser.
        if self.listing.get().is_none() {
            let _ = self.listing.set(self.all_placements(budget)?.map(Listing::new));
        }
        let Some(Some(listing)) = self.listing.get() else { return Ok(None) };
        budget.charge(listing.count() / 16)?;
        let parts = listing.parts(&self.marks(state));
        Ok(parts.map(|parts| parts.iter().map(|part| pack_bytes(part).collect()).collect()))
    }

    /// Rules see only the letters and the arcs among the vertices that are there. Those are taken in
    /// their own order or in its reverse, so a part of a grid is known when slid or turned round.
    fn outline(&self, budget: &Budget, state: &[u64]) -> Result<State> {
        let marks = self.marks(state);
        let mut vertices: Vec<usize> =
            (0..marks.len()).filter(|&vertex| marks[vertex] != Grid::ABSENT).collect();
        let forwards = self.subgraph(&marks, &vertices);
        budget.charge(forwards.len() / 4)?;
        vertices.reverse();
        Ok(forwards.min(self.subgraph(&marks, &vertices)))
    }

    fn spelling(&self, state: &[u64]) -> String {
        String::from_utf8_lossy(&self.marks(state)).into_owned()
    }

    fn state_with(&self, letters: &str) -> Result<State> {
        self.state(Some(letters))
    }
}
