//! Proving that a sequence of heap values is periodic.

use crate::number::Number;

/// G(n + period) = G(n) + saltus for all n from the preperiod on. Both lengths are the least
/// possible.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub period: usize,
    pub preperiod: usize,
    pub saltus: usize,
}

impl Period {
    /// The Guy–Smith theorem, for moves that leave at most `parts` heaps and take at most `take`
    /// counters: a period p holds for ever if it holds for n₀ ≤ n < parts·n₀ + (parts - 1)·p +
    /// take, where n₀ ≥ 1. This is the number of values that it needs. For one part it is the
    /// usual repeated window.
    pub fn values_needed(self, (parts, take): (usize, usize)) -> usize {
        (parts * (self.preperiod.max(1) + self.period)).saturating_add(take)
    }

    /// How many periods a heap lies past its first like, and that one.
    pub fn reduce(self, heap: &Number) -> (Number, usize) {
        if heap.to_count() < self.preperiod {
            return (Number::ZERO, heap.to_count());
        }
        let (periods, offset) = (heap - &self.preperiod.into())
            .checked_div_mod(&self.period.into())
            .unwrap_or_default();
        (periods, self.preperiod + offset.to_count())
    }

    /// The period that these values prove, or else the likeliest one so far.
    pub fn proved_by<T: Eq>(
        values: &[T],
        reach @ (parts, take): (usize, usize),
    ) -> Result<Period, Option<Period>> {
        let (mut period, mut longest, mut likeliest) = (1, 0, None);
        while parts * period + take < values.len() {
            let shifted = &values[..values.len() - period];
            // Only a shift that agrees for longer than the best so far needs fewer values, and two
            // looks rule most out.
            let agrees_at = |back| values.iter().nth_back(back) == shifted.iter().nth_back(back);
            let agrees_further = agrees_at(longest) & agrees_at(0);
            let agreeing = if agrees_further { common_ending(values, shifted) } else { 0 };
            if agreeing > longest {
                let found = Period { period, preperiod: shifted.len() - agreeing, saltus: 0 };
                if found.values_needed(reach) <= values.len() {
                    return Ok(found);
                }
                (longest, likeliest) = (agreeing, Some(found));
            }
            // By Fine and Wilf, no shift up to `agreeing` can agree for longer.
            period = period.max(agreeing) + 1;
        }
        Err(likeliest)
    }

    /// A guess at the least period, and then the least preperiod, of the terms that have some
    /// differences. The periodic tail must hold three periods, and half of the terms.
    pub fn guessed<T: Eq>(differences: &[T]) -> Option<Period> {
        let (count, from_end) =
            (differences.len(), |place: usize| &differences[differences.len() - 1 - place]);
        // The Z-algorithm: `agreeing[p]` is how many at the end agree with those p before them.
        let (mut agreeing, mut window) = (vec![0], 0..0);
        for period in 1..=(count + 1) / 3 {
            let known = window
                .contains(&period)
                .then(|| agreeing[period - window.start].min(window.end - period));
            let mut length: usize = known.unwrap_or(0);
            while period + length < count && from_end(length) == from_end(period + length) {
                length += 1;
            }
            let tail = length + period + 1;
            if tail >= 3 * period && 2 * tail > count {
                return Some(Period { period, preperiod: count + 1 - tail, saltus: 0 });
            }
            if period + length > window.end {
                window = period..period + length;
            }
            agreeing.push(length);
        }
        None
    }

    /// The least period and preperiod of a sequence for which `self` holds, given two periods of it
    /// past the preperiod.
    pub fn least(self, value: impl Fn(usize) -> usize) -> Period {
        let start = self.preperiod;
        let divisors = (1..=self.period).filter(|&period| {
            self.period.is_multiple_of(period) && (self.saltus * period).is_multiple_of(self.period)
        });
        let holds = |shorter: &Period, heap: usize| {
            value(heap + shorter.period) == value(heap) + shorter.saltus
        };
        let mut shorter = divisors.map(|period| Period {
            period,
            saltus: self.saltus * period / self.period,
            ..self
        });
        let least = shorter
            .find(|shorter| (start..start + self.period).all(|heap| holds(shorter, heap)))
            .unwrap_or(self);
        Period {
            preperiod: (0..start).rfind(|&heap| !holds(&least, heap)).map_or(0, |heap| heap + 1),
            ..least
        }
    }
}

/// How many items at the ends of two lists agree.
fn common_ending<T: Eq>(first: &[T], second: &[T]) -> usize {
    const RUN: usize = 64;
    let items = first.iter().rev().zip(second.iter().rev());
    if first.last() != second.last() {
        return 0;
    }
    let runs =
        first.as_rchunks::<RUN>().1.iter().rev().zip(second.as_rchunks::<RUN>().1.iter().rev());
    let done = RUN * runs.take_while(|(first, second)| first == second).count();
    done + items.skip(done).take_while(|(first, second)| first == second).count()
}
