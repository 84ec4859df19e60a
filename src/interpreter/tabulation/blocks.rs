//! Running the body of an innermost loop on a block of values at once.
//!
//! Nothing is tallied until the whole body has run, so a block that is cut short or cannot be done
//! counts no option twice.

use std::ops::Range;

use multiversion::multiversion;

use super::entries::Meaning;
use super::mex::IGNORED;
use super::pass::{Pass, Scratch};
use super::plan::{Lists, Loop, Step, Term};
use super::table::{Axis, KNOWN, UNKNOWN};
use crate::interpreter::formulas::{Column, Inputs, Integer, LANES, Lanes, Mask, Variable};

/// The loop's own variable, from which on the variables have lanes, and the lanes that count.
#[derive(Clone, Copy)]
struct Within {
    first: Variable,
    mask: Mask,
}

struct Variables<'a> {
    first: Variable,
    variables: &'a [i64],
    lanes: &'a mut [Lanes],
    lists: &'a Lists,
}

impl Inputs for Variables<'_> {
    #[inline(always)]
    fn variable(&self, variable: Variable) -> Option<Lanes> {
        let has_lanes = variable >= self.first;
        Some(if has_lanes { self.lanes[variable] } else { Lanes::all(self.variables[variable]) })
    }

    fn assign(&mut self, variable: Variable, lanes: Lanes) {
        self.lanes[variable] = lanes;
    }

    #[inline(always)]
    fn item(&self, list: usize, index: i64) -> Option<i64> {
        self.lists.item(list, index)
    }

    fn has(&self, list: usize, member: i64) -> Option<bool> {
        Some(self.lists.has(list, member))
    }
}

impl Pass<'_> {
    /// Runs a loop for some of the first of `values`, and says for how many.
    pub fn block(&mut self, range: &Loop, values: Range<i64>) -> Option<usize> {
        let length = (values.end - values.start).min(LANES as i64) as usize;
        self.scratch.lanes[range.variable] = self.scratch.block.start(values.start, length)?;
        self.scratch.found.clear();
        self.steps_in_lanes(&range.body, Within { first: range.variable, mask: None })?;
        let length = self.scratch.block.length;
        for place in 0..self.scratch.found.len() {
            self.tally_column(self.scratch.found[place])?;
        }
        self.charge(length).map(|()| length)
    }

    #[inline(always)]
    fn tally_column(&mut self, (index, mask): (usize, Mask)) -> Option<()> {
        if !self.is_tallying() {
            return Some(());
        }
        let block = &mut self.scratch.block;
        let mask = match mask {
            Some(mask) if self.sum.is_none() && self.tally.meaning == Meaning::Nimber => {
                let [entries, mask] = block.columns.get_disjoint_mut([index, mask]).ok()?;
                for (entry, &counts) in entries.iter_mut().zip(&mask[..block.length]) {
                    *entry = if counts != 0 { *entry } else { IGNORED as i32 };
                }
                None
            }
            _ => mask,
        };
        let column = self.scratch.block.compacted(index, mask);
        let mut entries = column.iter().map(|&entry| entry as u32);
        let tallied = match (self.sum, self.tally.meaning) {
            (None, _) => self.tally.add_column(column),
            (Some(total), Meaning::Nimber) => {
                self.sum = Some(entries.fold(total, |total, entry| total ^ entry));
                Ok(())
            }
            (Some(total), _) => entries
                .try_fold(total, |total, entry| self.tally.sum(total, entry))
                .map(|total| self.sum = Some(total)),
        };
        self.attempt(tallied)
    }

    fn steps_in_lanes(&mut self, steps: &[Step], within: Within) -> Option<()> {
        for step in steps {
            match step {
                Step::Option(terms) => {
                    let mut total = self.term_in_lanes(&terms[0], within)?;
                    for term in &terms[1..] {
                        let next = self.term_in_lanes(term, within)?;
                        total = self.add_columns(total, next)?;
                    }
                    self.scratch.found.push((total, within.mask));
                }
                Step::Let(variable, value) => {
                    self.scratch.lanes[*variable] = self.lanes(value, within)?
                }
                Step::If(condition, yes, no) => match self.lanes(condition, within)? {
                    Lanes::Line { start, step: 0 } => {
                        self.steps_in_lanes(if start != 0 { yes } else { no }, within)?
                    }
                    condition => {
                        let condition = self.scratch.block.column(condition)?;
                        for (steps, is) in [(yes, true), (no, false)] {
                            if !steps.is_empty() {
                                let mask = self.scratch.block.narrow(within.mask, condition, is);
                                self.steps_in_lanes(steps, Within { mask, ..within })?;
                            }
                        }
                    }
                },
                _ => return None,
            }
        }
        Some(())
    }

    #[inline(always)]
    fn lanes(&mut self, integer: &Integer, Within { first, mask }: Within) -> Option<Lanes> {
        let Scratch { block, variables, lanes, .. } = &mut self.scratch;
        block.evaluate(
            integer,
            mask,
            &mut Variables { first, variables, lanes, lists: &self.plan.lists },
        )
    }

    /// For a loop whose variable is `first`.
    #[inline(always)]
    pub fn in_all_lanes(&mut self, integer: &Integer, first: Variable) -> Option<Lanes> {
        self.lanes(integer, Within { first, mask: None })
    }

    /// Gives the place of a new column that has a term's entries.
    #[inline(always)]
    fn term_in_lanes(&mut self, term: &Term, within: Within) -> Option<usize> {
        let size = match term {
            Term::Follower(coordinates) => {
                for (place, coordinate) in coordinates.iter().enumerate() {
                    self.scratch.arguments[place] = self.lanes(coordinate, within)?;
                }
                return self.followers(within.mask);
            }
            Term::Star(size) | Term::Number(size) => self.lanes(size, within)?,
            Term::Value(_) => Lanes::all(0),
        };
        self.lane_by_lane(within.mask, &mut |pass, lane| {
            pass.constant(term, pass.scratch.block.get(size, lane))
        })
    }

    #[inline(always)]
    fn lane_by_lane(
        &mut self,
        mask: Mask,
        entry: &mut impl FnMut(&mut Self, usize) -> Option<u32>,
    ) -> Option<usize> {
        let index = self.scratch.block.new_column().0;
        for lane in 0..self.scratch.block.length {
            let entry = if self.scratch.block.counts(mask, lane) { entry(self, lane)? } else { 0 };
            self.scratch.block.columns[index][lane] = entry as i32;
        }
        Some(index)
    }

    /// The entries of the followers whose coordinates are in `arguments`.
    #[inline(always)]
    fn followers(&mut self, mask: Mask) -> Option<usize> {
        let read = match self.line_of_cells() {
            Some((first, step)) => {
                let (index, _, out) = self.scratch.block.new_column();
                Some((index, read_line(out, &self.table.cells, first, step)))
            }
            None => self.read_scattered(mask),
        };
        match read {
            Some((index, true)) => Some(index),
            _ => self.look_up_the_rest(read.map(|read| read.0), mask),
        }
    }

    /// Fills in the lanes of a column that are not known, or all those of a new one.
    #[inline(never)]
    fn look_up_the_rest(&mut self, column: Option<usize>, mask: Mask) -> Option<usize> {
        let (index, mut lane) = (column.or_else(|| self.scratch.block.column(Lanes::all(0)))?, 0);
        loop {
            let Scratch { block, key, arguments, .. } = &mut self.scratch;
            let rest = &block.columns[index][lane..block.length];
            let Some(skipped) = rest.iter().position(|&entry| (entry as u32) < KNOWN) else {
                return Some(index);
            };
            lane += skipped;
            for (coordinate, &lanes) in key.iter_mut().zip(&*arguments) {
                *coordinate = block.get(lanes, lane);
            }
            let entry = if block.counts(mask, lane) { self.entry_of_key()? } else { 0 };
            self.scratch.block.columns[index][lane] = entry as i32;
            lane += 1;
        }
    }

    /// The first cell and the step, if the followers lie on a line inside the array.
    #[inline(always)]
    pub fn line_of_cells(&self) -> Option<(usize, isize)> {
        let (mut first, mut stride, last) = (0, 0, self.scratch.block.length as i64 - 1);
        self.table.axes.first()?;
        for (axis, &lanes) in self.table.axes.iter().zip(&self.scratch.arguments) {
            let Lanes::Line { start, step } = lanes else { return None };
            axis.offset(start + step * last)?;
            first += axis.offset(start)? * axis.stride;
            stride += (step as isize).wrapping_mul(axis.stride as isize);
        }
        Some((first, stride))
    }

    /// A new column of what the array has, and whether that is an entry for each lane that counts.
    #[inline(never)]
    fn read_scattered(&mut self, mask: Mask) -> Option<(usize, bool)> {
        let (block, mut cells) = (&mut self.scratch.block, None);
        for (axis, &lanes) in self.table.axes.iter().zip(&self.scratch.arguments) {
            let (low, coordinates) = (i32::try_from(axis.low).ok()?, block.column(lanes)?);
            low.checked_add(axis.extent as i32)?;
            let (index, columns, out) = block.new_column();
            let earlier = cells.replace(index).map_or(&[0; LANES], |cells| &columns[cells]);
            add_axis(out, earlier, &columns[coordinates], low, axis);
        }
        let (index, columns, out) = block.new_column();
        let mask = mask.map_or(&[1; LANES], |mask| &columns[mask]);
        Some((index, read_cells(out, &self.table.cells, &columns[cells?], mask)))
    }

    /// Adds the entries in an earlier column to those in a later one.
    #[inline(always)]
    fn add_columns(&mut self, first: usize, second: usize) -> Option<usize> {
        let (has_all_entries, block) = (self.has_all_entries(), &mut self.scratch.block);
        let (earlier, own) = block.columns.split_at_mut(second);
        let pairs = own[0][..block.length].iter_mut().zip(&earlier[first]);
        if self.tally.meaning == Meaning::Nimber {
            pairs.for_each(|(total, entry)| *total ^= entry);
            return Some(second);
        }
        // A lane that does not count may hold a real entry, which only costs a sum.
        let mut pairs = pairs.filter(|_| has_all_entries);
        let added = pairs.try_for_each(|(total, &entry)| {
            self.tally.sum(*total as u32, entry as u32).map(|sum| *total = sum as i32)
        });
        self.attempt(added).map(|()| second)
    }
}

/// This and `read_cells` say whether all the entries are known.
#[multiversion(targets("x86_64+avx2"))]
pub fn read_line(out: &mut [i32], cells: &[u32], first: usize, step: isize) -> bool {
    let (length, mut all) = (out.len(), KNOWN);
    macro_rules! copy {
        ($entries:expr) => {
            for (out, &entry) in out.iter_mut().zip($entries) {
                (*out, all) = (entry as i32, all & entry);
            }
        };
    }
    match step {
        0 => copy!(std::iter::repeat_n(&cells[first], length)),
        1 => copy!(&cells[first..first + length]),
        -1 => copy!(cells[first + 1 - length..=first].iter().rev()),
        _ => {
            let mut cell = first;
            for out in out {
                (*out, all) = (cells[cell] as i32, all & cells[cell]);
                cell = cell.wrapping_add_signed(step);
            }
        }
    }
    all == KNOWN
}

/// Adds one coordinate's share to the places of some cells. A place outside the box is negative.
#[multiversion(targets("x86_64+avx2"))]
fn add_axis(out: &mut [i32], cells: &Column, coordinates: &Column, low: i32, axis: &Axis) {
    let (extent, stride) = (axis.extent as u32, axis.stride as i32);
    for (out, (&cell, coordinate)) in out.iter_mut().zip(cells.iter().zip(coordinates)) {
        let offset = coordinate.wrapping_sub(low);
        let is_inside = (cell >= 0) & ((offset as u32) < extent);
        *out = if is_inside { cell.wrapping_add(offset.wrapping_mul(stride)) } else { -1 };
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn read_cells(out: &mut [i32], cells: &[u32], places: &Column, mask: &Column) -> bool {
    let (mut all, last) = (KNOWN, cells.len().saturating_sub(1));
    for (out, &place) in out.iter_mut().zip(places) {
        *out = cells[(place as u32 as usize).min(last)] as i32;
    }
    for (out, (&place, &counts)) in out.iter_mut().zip(places.iter().zip(mask)) {
        let entry = if place >= 0 { *out as u32 } else { UNKNOWN };
        let entry = if counts != 0 { entry } else { KNOWN };
        (*out, all) = (entry as i32, all & entry);
    }
    all == KNOWN
}
