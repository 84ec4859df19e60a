//! A finite commutative monoid with an outcome for each element. Element 0 is the identity.

use indexmap::IndexSet;

/// A product of generators, as their sorted numbers.
pub type Word = Vec<usize>;

pub struct Monoid {
    /// Row by row.
    pub table: Vec<u32>,
    pub outcomes: Vec<u8>,
    /// The image of each generator.
    pub generators: Vec<usize>,
}

impl Monoid {
    pub fn order(&self) -> usize {
        self.outcomes.len()
    }

    pub fn row(&self, element: usize) -> &[u32] {
        &self.table[element * self.order()..][..self.order()]
    }

    pub fn product(&self, first: usize, second: usize) -> usize {
        self.row(first)[second] as usize
    }

    /// With its elements in the order in which its generators reach them, breadth first.
    pub fn renumbered(&self) -> Monoid {
        let (mut elements, mut done) = (IndexSet::from([0]), 0);
        while let Some(&element) = elements.get_index(done) {
            elements.extend(self.generators.iter().map(|&factor| self.product(element, factor)));
            done += 1;
        }
        let mut numbers = vec![0; self.order()];
        elements.iter().enumerate().for_each(|(number, &element)| numbers[element] = number);
        let mut table = Vec::with_capacity(self.table.len());
        for &first in &elements {
            table
                .extend(elements.iter().map(|&second| numbers[self.product(first, second)] as u32));
        }
        Monoid {
            table,
            outcomes: elements.iter().map(|&element| self.outcomes[element]).collect(),
            generators: self.generators.iter().map(|&image| numbers[image]).collect(),
        }
    }

    pub fn image(&self, word: &[usize]) -> usize {
        word.iter().fold(0, |product, &generator| self.product(product, self.generators[generator]))
    }
}
