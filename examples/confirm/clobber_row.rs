//! The value of a row of Clobber, from the values of all its followers.

use hashbrown::HashMap;

use crate::games::{Game, Games, ZERO};

/// Whether (xxo)ⁿ is ⌊(n + 1)/2⌋ ups, for n from 1 on.
pub fn row_formula() -> impl Iterator<Item = bool> {
    let mut clobber = Clobber { games: Games::new(), values: HashMap::new() };
    let star = clobber.games.game([vec![ZERO], vec![ZERO]]);
    let up = clobber.games.game([vec![ZERO], vec![star]]);
    (1_usize..).map(move |n| {
        let ups = (0..n.div_ceil(2)).fold(ZERO, |sum, _| clobber.games.add(sum, up));
        clobber.value(&b"xxo".repeat(n)) == ups
    })
}

struct Clobber {
    games: Games,
    values: HashMap<Vec<u8>, Game>,
}

impl Clobber {
    /// A move leaves a gap, and so two rows.
    fn value(&mut self, row: &[u8]) -> Game {
        if let Some(&value) = self.values.get(row) {
            return value;
        }
        let mut options = [Vec::new(), Vec::new()];
        for place in (1..row.len()).filter(|&place| row[place - 1] != row[place]) {
            for (from, to) in [(place - 1, place), (place, place - 1)] {
                let mut after = row.to_vec();
                after[to] = row[from];
                let (west, east) = (self.value(&after[..from]), self.value(&after[from + 1..]));
                options[usize::from(row[from] == b'o')].push(self.games.add(west, east));
            }
        }
        let value = self.games.game(options);
        self.values.insert(row.to_vec(), value);
        value
    }
}
