//! The proof that a monoid gives the outcome of every sum, which trusts nothing but its table.
//!
//! By induction on play, it is enough that each sum's outcome follows from those of its options'
//! images. That no option sends a signal too many is a check on single generators. That no signal
//! is missing is checked on the closure of the pairs (image, signals sent beside each element);
//! there, a pair that sends at least the signals of another with the same image cannot fail unless
//! that one does.

use super::monoid::{Monoid, Word};
use crate::error::Result;
use crate::limits::Budget;
use crate::play::outcome_rule::OutcomeRule;

/// For each element y, the signals that the moves in a sum send when y is added to it.
type Signals = Vec<u8>;

/// For each element, the weakest signals of the sums that have it as their image.
pub type Closure = Vec<Vec<Signals>>;

/// Those of a generator with these options.
pub fn signals_of(
    budget: &Budget,
    rule: OutcomeRule,
    monoid: &Monoid,
    words: &[Word],
) -> Result<Signals> {
    let signal_of: Vec<u8> = monoid.outcomes.iter().map(|&outcome| rule.signal(outcome)).collect();
    let mut signals = vec![0; monoid.order()];
    for word in words {
        budget.charge(signals.len() / 16)?;
        signals
            .iter_mut()
            .zip(monoid.row(monoid.image(word)))
            .for_each(|(signal, &sum)| *signal |= signal_of[sum as usize]);
    }
    Ok(signals)
}

/// Whether a generator with this image sends no signal too many.
pub fn allows(rule: OutcomeRule, monoid: &Monoid, image: usize, signals: &[u8]) -> bool {
    let is_allowed =
        |(&signal, &sum): (&u8, &u32)| rule.of_signal(signal) & !monoid.outcomes[sum as usize] == 0;
    signals.iter().zip(monoid.row(image)).all(is_allowed)
}

/// `None` if the monoid is wrong.
pub fn closure(
    budget: &Budget,
    rule: OutcomeRule,
    monoid: &Monoid,
    options: &[Vec<Word>],
) -> Result<Option<Closure>> {
    let mut generators: Vec<(usize, Signals)> = Vec::new();
    for (&image, words) in monoid.generators.iter().zip(options) {
        let signals = signals_of(budget, rule, monoid, words)?;
        if !allows(rule, monoid, image, &signals) {
            return Ok(None);
        }
        if !generators.iter().any(|(other, weaker)| *other == image && is_within(weaker, &signals))
        {
            generators
                .retain(|(other, stronger)| *other != image || !is_within(&signals, stronger));
            generators.push((image, signals));
        }
    }
    let mut weakest: Closure = vec![Vec::new(); monoid.order()];
    let mut pending = std::collections::VecDeque::from([(0, vec![0; monoid.order()])]);
    let mut is_empty_sum = true;
    while let Some((image, signals)) = pending.pop_front() {
        if !std::mem::take(&mut is_empty_sum) && !weakest[image].contains(&signals) {
            continue;
        }
        if rule.of_signal(signals[0]) != monoid.outcomes[image] {
            return Ok(None);
        }
        for (factor, sent) in &generators {
            let rows = monoid.row(*factor).iter().zip(monoid.row(image));
            let next: Signals = rows
                .map(|(&with_factor, &with_image)| {
                    signals[with_factor as usize] | sent[with_image as usize]
                })
                .collect();
            let product = monoid.product(image, *factor);
            budget.charge(next.len() / 16 + weakest[product].len())?;
            if !weakest[product].iter().any(|weaker| is_within(weaker, &next)) {
                weakest[product].retain(|stronger| !is_within(&next, stronger));
                weakest[product].push(next.clone());
                pending.push_back((product, next));
            }
        }
    }
    Ok(Some(weakest))
}

fn is_within(weaker: &[u8], stronger: &[u8]) -> bool {
    let has_more = |(weaker, stronger): (&[u8], &[u8])| {
        weaker.iter().zip(stronger).fold(0, |more, (weak, strong)| more | weak & !strong) != 0
    };
    !weaker.chunks(64).zip(stronger.chunks(64)).any(has_more)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sums of heaps of one counter, counted exactly up to `exact` and with period `period` from
    /// there.
    fn counter(exact: usize, period: usize) -> Monoid {
        let order = exact + period;
        let reduce =
            |count: usize| if count < order { count } else { exact + (count - exact) % period };
        let table =
            (0..order * order).map(|cell| reduce(cell / order + cell % order) as u32).collect();
        Monoid {
            table,
            outcomes: (0..order).map(|count| u8::from(count % 2 == 0)).collect(),
            generators: vec![1],
        }
    }

    fn accepts(monoid: &Monoid) -> bool {
        closure(&Budget::default(), OutcomeRule::Misere, monoid, &[vec![vec![]]]).unwrap().is_some()
    }

    #[test]
    fn rejects_a_monoid_that_is_wrong_only_on_a_large_position() {
        assert!(accepts(&counter(200, 2)));
        // This one is right for every sum of up to 202 heaps.
        assert!(!accepts(&counter(200, 3)));
    }

    #[test]
    fn rejects_a_monoid_that_claims_a_win_with_no_winning_move() {
        let mut monoid = counter(200, 1);
        monoid.outcomes[200] = 1;
        assert!(!accepts(&monoid));
    }
}
