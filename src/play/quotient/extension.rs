//! Most new heaps leave a quotient as it is. Guessing their images is far quicker than finding the
//! quotient again, and the verifier has the last word.

use super::monoid::{Monoid, Word};
use super::verify::{self, Closure};
use crate::error::Result;
use crate::limits::Budget;
use crate::play::outcome_rule::OutcomeRule;

pub struct Verified {
    pub monoid: Monoid,
    closure: Closure,
}

impl Verified {
    /// `None` if the monoid is wrong.
    pub fn new(
        budget: &Budget,
        rule: OutcomeRule,
        monoid: Monoid,
        options: &[Vec<Word>],
    ) -> Result<Option<Verified>> {
        let closure = verify::closure(budget, rule, &monoid, options)?;
        Ok(closure.map(|closure| Verified { monoid, closure }))
    }

    /// The same monoid, if it serves for more generators. The old ones still tell all its elements
    /// apart, so it is then their quotient too.
    pub fn extended(
        self,
        budget: &Budget,
        rule: OutcomeRule,
        options: &[Vec<Word>],
    ) -> Result<Option<Verified>> {
        let Verified { mut monoid, closure } = self;
        for words in &options[monoid.generators.len()..] {
            let sent = verify::signals_of(budget, rule, &monoid, words)?;
            budget.charge(monoid.order() * monoid.order() / 256)?;
            // One copy of the generator must have the right outcome beside each earlier sum.
            let fits = |&image: &usize| {
                let fits_beside = |other: usize| {
                    let outcome = monoid.outcomes[monoid.product(image, other)];
                    closure[other]
                        .iter()
                        .all(|own| rule.of_signal(own[image] | sent[other]) == outcome)
                };
                verify::allows(rule, &monoid, image, &sent) && (0..monoid.order()).all(fits_beside)
            };
            let Some(image) = (0..monoid.order()).find(fits) else { return Ok(None) };
            monoid.generators.push(image);
        }
        budget.reserve(size_of_val(&monoid.table[..]))?;
        Verified::new(budget, rule, monoid.renumbered(), options)
    }
}
