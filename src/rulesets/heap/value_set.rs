//! The Grundy values that some options of a heap have.

#[derive(Default)]
pub struct ValueSet(Vec<bool>);

impl ValueSet {
    #[inline(always)]
    pub fn insert(&mut self, value: usize) {
        match self.0.get_mut(value) {
            Some(is_seen) => *is_seen = true,
            None => self.grow_for(value),
        }
    }

    #[cold]
    fn grow_for(&mut self, value: usize) {
        self.0.resize(2 * value + 1, false);
        self.0[value] = true;
    }

    pub fn mex(&self) -> usize {
        self.0.iter().take_while(|&&is_seen| is_seen).count()
    }

    pub fn members(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|&value| self.0[value])
    }

    pub fn clear(&mut self) {
        self.0.fill(false);
    }
}
