//! Which cells of a board can ever take part in a move, and which can affect each other.
//!
//! It finds every letter that each cell could ever hold, and so every placement that could ever be
//! played. Placements that share no cell are independent, unless one is forced. It may miss a
//! split, but never invents one.

use indexmap::IndexMap;

use smallvec::SmallVec;

use super::geometry::{Frame, anchors};
use super::lanes::{Joins, Lanes};
use super::probe::Probe;
use super::shapes::{Shape, Shapes};
use crate::error::Result;
use crate::limits::{Budget, sort_by_key};
use crate::rulesets::bits::Bits;

/// Longer shapes are not checked for being made of shorter ones.
const LONGEST_CHECKED: usize = 128;

/// On a board of more cells than this, letters that still spread after these rounds are taken to
/// reach every cell.
const LARGEST_SETTLED: usize = 1024;
const ROUNDS_ON_LARGER: usize = 6;

pub struct Analysis<B> {
    budget: Budget,
    probes: Vec<Probe<B>>,
    /// For each step from one cell of a shape to its next: the probes that have it, and where it
    /// arrives.
    joins: IndexMap<usize, Vec<(usize, usize)>>,
    forced: Vec<usize>,
    lanes: Option<Box<Lanes<B>>>,
}

impl<B: Bits> Analysis<B> {
    pub fn new(budget: &Budget, frame: Frame, shapes: &Shapes) -> Result<Analysis<B>> {
        let mut analysis = Analysis {
            budget: budget.clone(),
            probes: Vec::new(),
            joins: IndexMap::new(),
            forced: Vec::new(),
            lanes: None,
        };
        let mut all: Vec<&Shape> = shapes.of.0[0].union(&shapes.of.0[1]).collect();
        sort_by_key(&mut all, |shape| shape.changes.len());
        let mut known_anchors: hashbrown::HashMap<(isize, isize), B> = hashbrown::HashMap::new();
        for shape in all {
            budget.charge(shape.changes.len())?;
            let cells = || {
                shape
                    .changes
                    .iter()
                    .map(|&(cell, before, after)| (frame.distance(cell) as u32, before, after))
            };
            let probe = Probe {
                anchors: known_anchors
                    .entry(shape.columns())
                    .or_insert_with_key(|&columns| anchors(frame, columns))
                    .clone(),
                tests: cells()
                    .map(|(distance, before, _)| (distance, before.unwrap_or(0).into()))
                    .collect(),
                gains: cells()
                    .filter_map(|(distance, _, after)| {
                        Some((distance, after.filter(|&code| code != 0)?.into()))
                    })
                    .collect(),
            };
            if shape.is_forced
                || probe.tests.len() > LONGEST_CHECKED
                || !analysis.covers(&probe, shapes.codes)?
            {
                let index = analysis.probes.len();
                for pair in probe.tests.windows(2) {
                    analysis
                        .joins
                        .entry((pair[1].0 - pair[0].0) as usize)
                        .or_default()
                        .push((index, pair[1].0 as usize));
                }
                analysis.forced.extend(shape.is_forced.then_some(index));
                analysis.probes.push(probe);
            }
        }
        if !B::IS_LONG && analysis.forced.is_empty() {
            let steps: Vec<usize> = analysis.joins.keys().copied().collect();
            analysis.lanes = Lanes::new(&analysis.probes, shapes.codes, &steps);
        }
        Ok(analysis)
    }

    /// Whether the shapes so far find all that this one would, as single hops do for a multiple
    /// hop.
    fn covers(&self, probe: &Probe<B>, codes: u8) -> Result<bool> {
        let at = |distance: u32| B::single(probe.anchors.first() + distance as usize);
        let mut possible = vec![B::default(); codes.into()];
        for &(distance, code) in &probe.tests {
            [0, code as usize]
                .into_iter()
                .for_each(|code| possible[code] = possible[code].or(&at(distance)));
        }
        let (cells, mut is_whole) = (possible[0].clone(), false);
        self.split(&mut possible, |region| {
            is_whole = region == cells;
            Ok(())
        })?;
        Ok(is_whole
            && probe
                .gains
                .iter()
                .all(|&(distance, code)| possible[code as usize].meets(&at(distance))))
    }

    /// Adds letters until no more can arise, and gives the first cells of each probe's placements.
    fn settle(&self, possible: &mut [B]) -> Result<SmallVec<[B; 16]>> {
        let mut matched: SmallVec<[B; 16]> = self.probes.iter().map(|_| B::default()).collect();
        for round in 0.. {
            self.budget.charge(1 + self.probes.len() / 16)?;
            let is_tired =
                B::WIDTH == 0 && round >= ROUNDS_ON_LARGER && possible[0].count() > LARGEST_SETTLED;
            let mut fresh = B::default();
            for (probe, matched) in self.probes.iter().zip(&mut matched[..]) {
                *matched = probe.matched(probe.tests.iter(), possible);
                if B::IS_LONG && matched.is_empty() {
                    continue;
                }
                if B::IS_LONG && probe.tests.len() <= 8 {
                    *matched = probe.with_slides(std::mem::take(matched), possible);
                }
                for &(distance, code) in &probe.gains {
                    let (old, more) = (&possible[code as usize], matched.up(distance as usize));
                    let gained = more.without(old);
                    possible[code as usize] =
                        old.or(if is_tired && !gained.is_empty() { &possible[0] } else { &more });
                    fresh = fresh.or(&gained);
                }
            }
            if fresh.is_empty() {
                break;
            }
        }
        Ok(matched)
    }

    /// Calls `visit` on each region. `possible` has every cell at place 0, and then those with each
    /// code.
    #[inline(always)]
    pub fn split(&self, possible: &mut [B], mut visit: impl FnMut(B) -> Result<()>) -> Result<()> {
        let Some(lanes) = self.lanes.as_ref().filter(|_| const { !B::IS_LONG }) else {
            return self.split_by_any_probes(possible, &mut visit);
        };
        let (Joins { all, matched, joined: [first, second] }, steps) =
            (lanes.joins(possible), lanes.steps);
        let visit = |region: B| if region.meets(&matched) { visit(region) } else { Ok(()) };
        if steps == [1, 0] {
            return all.each_run(&first, visit);
        }
        all.each_flood(|region| spread(&spread(region, &first, steps[0]), &second, steps[1]), visit)
    }

    #[inline(never)]
    fn split_by_any_probes(
        &self,
        possible: &mut [B],
        visit: &mut dyn FnMut(B) -> Result<()>,
    ) -> Result<()> {
        let matched = self.settle(possible)?;
        let (mut live, mut joined): (B, SmallVec<[(B, usize); 4]>) =
            (B::default(), SmallVec::new());
        matched.iter().for_each(|cells| live = live.or(cells));
        for (&step, joins) in &self.joins {
            joined.push((
                joins.iter().fold(B::default(), |cells, &(probe, distance)| {
                    cells.or(&matched[probe].up(distance))
                }),
                step,
            ));
        }
        let (joined, is_forced) =
            (&joined[..], self.forced.iter().any(|&probe| !matched[probe].is_empty()));
        let all = joined.iter().fold(live, |live, (cells, _)| live.or(cells));
        if is_forced {
            return visit(all);
        }
        if let [(cells, 1)] = joined {
            return all.each_run(cells, visit);
        }
        let grow = |region: &B| {
            joined
                .iter()
                .fold(region.clone(), |region, (cells, step)| spread(&region, cells, *step))
        };
        if !B::IS_LONG {
            return all.each_flood(grow, visit);
        }
        // A long region is crossed in strides that double.
        let strides = |region: &B| {
            joined.iter().fold(region.clone(), |mut region, (cells, step)| {
                let (mut cells, mut step) = (cells.clone(), *step);
                while B::can_shift(step)
                    && let more = region
                        .up(step)
                        .and(&cells)
                        .or(&region.and(&cells).down(step))
                        .without(&region)
                    && !more.is_empty()
                {
                    (region, cells) = (region.or(&more), cells.and(&cells.up(step)));
                    step *= 2;
                }
                region
            })
        };
        all.each_flood(strides, visit)
    }
}

/// A region with the cells that one step joins to it. `joined` has the far end of each such step.
#[inline(always)]
fn spread<B: Bits>(region: &B, joined: &B, step: usize) -> B {
    region.or(&region.up(step).and(joined)).or(&region.and(joined).down(step))
}
