//! The split of a board or a graph that the checker of proofs trusts. The search does not use it.
//!
//! A site is *live* if a pattern could match its letter or a `then beside` rewrite it, and a
//! placement is live if all the sites of its pattern are. No move changes a dead site, so only live
//! placements are ever played. Each joins the live sites that it reads or writes. If no move is
//! forced, a move in one class of joined sites neither changes nor reads another class. So the
//! position is the sum of the classes, each with the dead sites that its placements look at.

use smallvec::SmallVec;

use super::placement::{Letters, Placement, only};
use crate::grid::Grid;
use crate::limits::sort_by;

/// All the placements on one board or graph, in order.
#[derive(PartialEq)]
pub struct Listing {
    placements: Vec<Placement>,
    /// The letters of live sites.
    live: Letters,
}

impl Listing {
    pub fn new(mut placements: Vec<Placement>) -> Listing {
        sort_by(&mut placements, Placement::cmp);
        placements.dedup();
        let live = placements.iter().fold(0, |all, one| all | one.tested() | one.beside.sources());
        Listing { placements, live }
    }

    pub fn count(&self) -> usize {
        self.placements.len()
    }

    /// The same placements, once each site has moved to its image.
    pub fn moved(&self, images: &[usize]) -> Listing {
        let moved = |one: &Placement| {
            let mut image = one.clone();
            image.cells.iter_mut().for_each(|cell| cell.0 = images[cell.0]);
            image.cells.sort_unstable();
            image.neighbours.iter_mut().for_each(|site| *site = images[*site]);
            image.neighbours.sort_unstable();
            image
        };
        Listing::new(self.placements.iter().map(moved).collect())
    }

    /// The letters of each part, with `_` at the sites that are nothing to it. `None` if a move is
    /// forced.
    pub fn parts(&self, letters: &[u8]) -> Option<Vec<Vec<u8>>> {
        let is_live: SmallVec<[bool; 64]> =
            letters.iter().map(|&letter| only(letter) & self.live != 0).collect();
        // Each site leads to another of its class, and in the end to the one that leads to itself.
        let mut next: SmallVec<[usize; 64]> = (0..letters.len()).collect();
        let mut live = Vec::with_capacity(self.count());
        for one in &self.placements {
            if one.is_forced {
                return None;
            }
            if one.cells.iter().all(|cell| is_live[cell.0]) {
                let head = last(&mut next, one.cells[0].0);
                for site in sites(one).filter(|&site| is_live[site]) {
                    let other = last(&mut next, site);
                    next[other] = head;
                }
                live.push(one);
            }
        }
        let (mut heads, mut parts) = (SmallVec::<[usize; 8]>::new(), Vec::new());
        for one in live {
            let head = last(&mut next, one.cells[0].0);
            let place = heads.iter().rposition(|&known| known == head).unwrap_or_else(|| {
                heads.push(head);
                parts.push(vec![Grid::ABSENT; letters.len()]);
                parts.len() - 1
            });
            let is_noticed = |site: usize| only(letters[site]) & one.beside.noticed() != 0;
            for site in sites(one).filter(|&site| is_live[site] || is_noticed(site)) {
                parts[place][site] = letters[site];
            }
        }
        Some(parts)
    }
}

/// Those of its pattern, and those beside it that it looks at.
fn sites(one: &Placement) -> impl Iterator<Item = usize> {
    one.cells.iter().map(|cell| cell.0).chain(one.neighbours.iter().copied())
}

fn last(next: &mut [usize], mut site: usize) -> usize {
    while next[site] != site {
        (next[site], site) = (next[next[site]], next[site]);
    }
    site
}
