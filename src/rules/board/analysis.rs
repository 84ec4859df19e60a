//! Which cells of a board can ever take part in a move, and which can affect each other.
//!
//! It finds every letter that each cell could ever hold, and so every placement that could ever be played.
//! Placements that share no cell are independent, unless one is forced. It may miss a split, but never invents one.

use indexmap::IndexSet;
use smallvec::SmallVec;

use super::geometry::{Frame, cells_where};
use super::shapes::{Shape, Shapes};
use crate::limits::Budget;
use crate::rules::bits::Bits;

/// Longer shapes are not checked for being made of shorter ones.
const LONGEST_CHECKED: usize = 128;

/// A shape, with each of its cells as a distance from the first.
struct Probe<B> {
    /// Where the first cell may be, for the shape to stay within the frame.
    anchors: B,
    tests: SmallVec<[(u32, u32); 4]>,
    gains: SmallVec<[(u32, u32); 4]>,
    /// For each cell but the first, which of the steps leads to it from the one before.
    joins: SmallVec<[(u32, u32); 4]>,
    is_forced: bool,
}

pub struct Analysis<B> {
    budget: Budget,
    probes: Vec<Probe<B>>,
    steps: IndexSet<usize>,
}

impl<B: Bits> Analysis<B> {
    pub fn new(budget: &Budget, frame: Frame, shapes: &Shapes) -> Analysis<B> {
        let mut analysis = Analysis { budget: budget.clone(), probes: Vec::new(), steps: IndexSet::new() };
        let mut all: Vec<&Shape> = shapes.of.0[0].union(&shapes.of.0[1]).collect();
        all.sort_by_key(|shape| shape.changes.len());
        let mut anchors: hashbrown::HashMap<(isize, isize), B> = hashbrown::HashMap::new();
        for shape in all {
            let cells = || {
                shape
                    .changes
                    .iter()
                    .map(|&(cell, before, after)| (frame.distance(cell) as u32, before, after))
            };
            let columns = || shape.changes.iter().map(|change| change.0.1);
            let fits = |&(least, most): &(isize, isize)| {
                cells_where(frame, |_, column| {
                    (-least..frame.stride as isize - most).contains(&(column as isize))
                })
            };
            let mut probe = Probe {
                anchors: anchors
                    .entry((columns().min().unwrap_or(0), columns().max().unwrap_or(0)))
                    .or_insert_with_key(fits)
                    .clone(),
                tests: cells().map(|(distance, before, _)| (distance, before.unwrap_or(0).into())).collect(),
                gains: cells()
                    .filter_map(|(distance, _, after)| {
                        Some((distance, after.filter(|&code| code != 0)?.into()))
                    })
                    .collect(),
                joins: SmallVec::new(),
                is_forced: shape.is_forced,
            };
            if probe.tests.len() > LONGEST_CHECKED || !analysis.covers(&probe, shapes.codes) {
                let join = |pair: &[(u32, u32)]| {
                    (pair[1].0, analysis.steps.insert_full((pair[1].0 - pair[0].0) as usize).0 as u32)
                };
                probe.joins = probe.tests.windows(2).map(join).collect();
                analysis.probes.push(probe);
            }
        }
        analysis
    }

    /// Whether the shapes so far find all that this one would, as single hops do for a multiple hop.
    fn covers(&self, probe: &Probe<B>, codes: u8) -> bool {
        let at = |distance: u32| B::single(probe.anchors.first() + distance as usize);
        let mut possible = vec![B::default(); codes.into()];
        for &(distance, code) in &probe.tests {
            [0, code as usize].into_iter().for_each(|code| possible[code] = possible[code].or(&at(distance)));
        }
        let (cells, mut is_whole) = (possible[0].clone(), false);
        self.split(&mut possible, |region| is_whole = region == cells);
        is_whole
            && !probe.is_forced
            && probe.gains.iter().all(|&(distance, code)| possible[code as usize].meets(&at(distance)))
    }

    /// Calls `visit` on each region. `possible` has every cell at place 0, and then those with each code.
    #[inline(always)]
    pub fn split(&self, possible: &mut [B], mut visit: impl FnMut(B)) {
        let matches = |probe: &Probe<B>, possible: &[B]| {
            let mut anchors = probe.anchors.clone();
            for &(distance, code) in &probe.tests {
                anchors = anchors.and(&possible[code as usize].down(distance as usize));
                if B::WIDTH == 0 && anchors.is_empty() {
                    break;
                }
            }
            anchors
        };
        let mut matched: SmallVec<[B; 16]> = self.probes.iter().map(|_| B::default()).collect();
        loop {
            let mut fresh = B::default();
            for (probe, matched) in self.probes.iter().zip(&mut matched[..]) {
                *matched = matches(probe, possible);
                for &(distance, code) in &probe.gains {
                    let (old, more) = (&possible[code as usize], matched.up(distance as usize));
                    fresh = fresh.or(&more.without(old));
                    possible[code as usize] = old.or(&more);
                }
            }
            if fresh.is_empty() {
                break;
            }
            if B::WIDTH == 0 {
                self.budget.poll();
            }
        }
        let mut joined: SmallVec<[(B, usize); 4]> =
            self.steps.iter().map(|&step| (B::default(), step)).collect();
        let (joined, mut live, mut is_forced) = (&mut joined[..], B::default(), false);
        for (probe, matched) in self.probes.iter().zip(&matched[..]) {
            is_forced |= probe.is_forced & !matched.is_empty();
            live = live.or(matched);
            for &(distance, step) in &probe.joins {
                joined[step as usize].0 = joined[step as usize].0.or(&matched.up(distance as usize));
            }
        }
        if is_forced {
            return visit(joined.iter().fold(live, |live, (cells, _)| live.or(cells)));
        }
        let all = joined.iter().fold(live, |live, (cells, _)| live.or(cells));
        if let [(cells, 1)] = joined {
            return all.each_run(cells, visit);
        }
        let grow = |region: &B| {
            joined.iter().fold(region.clone(), |region, (cells, step)| {
                region.or(&region.up(*step).and(cells)).or(&region.and(cells).down(*step))
            })
        };
        all.each_flood(grow, visit);
    }
}
