//! The Grundy values of heaps whose moves are known only as lists of smaller heaps.

use super::relay::{Course, Drafter, Recurrence, relay};
use super::splits::Visit;
use super::value_set::ValueSet;
use crate::error::Result;
use crate::limits::{Budget, steps_spent};
use crate::search::Engine;

/// A draft keeps about this many heaps of options that must wait. With more, the rest of the work is
/// left to one thread.
const MOST_WAITING: usize = 1 << 14;

/// Visits what each move from a heap leaves.
type Each<'a> = &'a (dyn Fn(usize, &mut Visit) -> Result<()> + Sync);

/// Adds to the values of the heaps from 0 until there are `end`.
pub fn extend(
    engine: &Engine,
    each: Each,
    mut may_share: bool,
    values: &mut Vec<usize>,
    end: usize,
) -> Result<()> {
    let (budget, mut options) = (&engine.store.budget, ValueSet::default());
    while values.len() < end {
        let start = steps_spent();
        options.clear();
        each(values.len(), &mut |sizes| {
            options.insert(sizes.iter().fold(0, |sum, &size| sum ^ values[size]));
            Ok(())
        })?;
        let steps = steps_spent() - start;
        let mut finished = Finished { budget, values, has_overflowed: false };
        finished.add(&options)?;
        if may_share && let Some(course) = Course::by_cost(finished.values.len()..end, steps) {
            let drafter = || Copied { each, values: Vec::new() };
            relay(engine, course, &mut finished, &drafter)?;
            may_share = !finished.has_overflowed;
        }
    }
    Ok(())
}

#[derive(Default)]
struct Draft {
    options: ValueSet,
    /// The other options: the sum of the values that are known, and how many heaps are not.
    waiting: Vec<(usize, usize)>,
    /// Those heaps, one option after another.
    unknown: Vec<usize>,
}

struct Copied<'a> {
    each: Each<'a>,
    values: Vec<usize>,
}

impl Drafter<Finished<'_>> for Copied<'_> {
    fn catch_up(&mut self, finished: &Finished) {
        self.values.extend_from_slice(&finished.values[self.values.len()..]);
    }

    fn draft(&mut self, heap: usize) -> Result<Draft> {
        let mut draft = Draft::default();
        (self.each)(heap, &mut |sizes| {
            let (mut sum, before) = (0, draft.unknown.len());
            if before > MOST_WAITING {
                return Ok(());
            }
            for &size in sizes {
                match self.values.get(size) {
                    Some(value) => sum ^= value,
                    None => draft.unknown.push(size),
                }
            }
            match draft.unknown.len() - before {
                0 => draft.options.insert(sum),
                unknown => draft.waiting.push((sum, unknown)),
            }
            Ok(())
        })?;
        Ok(draft)
    }
}

struct Finished<'a> {
    budget: &'a Budget,
    values: &'a mut Vec<usize>,
    has_overflowed: bool,
}

impl Finished<'_> {
    fn add(&mut self, options: &ValueSet) -> Result<()> {
        let value = options.mex();
        // A set of later options may take four times as many bytes.
        self.budget.reserve(4 * value)?;
        self.values.push(value);
        self.budget.poll()
    }
}

impl Recurrence for Finished<'_> {
    type Draft = Draft;

    fn finish(&mut self, Draft { mut options, waiting, unknown }: Draft) -> Result<bool> {
        self.has_overflowed = unknown.len() > MOST_WAITING;
        if self.has_overflowed {
            return Ok(false);
        }
        let mut unknown = unknown.into_iter();
        for (sum, count) in waiting {
            let heaps = unknown.by_ref().take(count);
            options.insert(heaps.fold(sum, |sum, heap| sum ^ self.values[heap]));
        }
        self.add(&options).map(|()| true)
    }
}
