//! Growing a quotient heap by heap, until it is proved.

use hashbrown::HashMap;
use indexmap::IndexSet;

use super::diagram::Diagrams;
use super::extension::Verified;
use super::monoid::{Monoid, Word};
use super::presentation::Presentation;
use crate::error::{Error, ErrorKind, Result, TrySearch};
use crate::game::Player;
use crate::limits::{with_stack, within};
use crate::number::{Number, read_number};
use crate::play::outcome_rule::OutcomeRule;
use crate::play::tree::Term;
use crate::play::workbench::Workbench;
use crate::rulesets::heap::{HeapGame, Period};
use crate::search::{Engine, Handled, Position};

/// With no bound given, a proof for all heaps is looked for up to this one.
const LAST_HEAP: usize = 500;
const STEPS: u64 = 400_000_000;

/// The heaps of a ruleset.
pub struct Family<'a> {
    pub heap: &'a dyn Fn(usize) -> Result<Position>,
    /// The ruleset, if it is one to which a periodicity theorem may apply.
    pub game: Option<Handled<HeapGame>>,
}

/// Regions as generators, each after all that its options use. Regions with the same options are
/// one generator.
struct Generators {
    bench: Workbench,
    options: IndexSet<Vec<Word>>,
    /// The generator of each region that has a move.
    of_region: HashMap<Term, Option<usize>>,
    /// The words of the heaps from 0 up.
    heaps: Vec<Word>,
}

impl Generators {
    fn word(&mut self, engine: &Engine, sum: &[Term]) -> Result<Word> {
        let generators = sum
            .iter()
            .map_ok(|term| self.generator(engine, term.negative_if(term.is_negated())))?;
        let mut word: Word = generators.into_iter().flatten().collect();
        word.sort_unstable();
        Ok(word)
    }

    fn generator(&mut self, engine: &Engine, term: Term) -> Result<Option<usize>> {
        if let Some(&generator) = self.of_region.get(&term) {
            return Ok(generator);
        }
        let options = self.bench.tree.term_options(engine, term, Player::Left)?;
        let mut words = with_stack(|| options.iter().map_ok(|option| self.word(engine, option)))?;
        words.sort_unstable();
        words.dedup();
        let generator = (!words.is_empty()).then(|| self.options.insert_full(words).0);
        self.of_region.insert(term, generator);
        Ok(generator)
    }
}

pub struct Quotient {
    pub rule: OutcomeRule,
    monoid: Monoid,
    regions: HashMap<Position, usize>,
    /// The images of the heaps from 0 up.
    pub heaps: Vec<usize>,
    /// If the quotient is proved for all heaps: from which heap their images repeat, and how
    /// often.
    pub period: Option<(usize, usize)>,
    game: Option<Handled<HeapGame>>,
}

impl Quotient {
    /// The verified quotient of the heaps up to `largest`, or of all. It has at most
    /// `most_elements`.
    pub fn find(
        engine: &Engine,
        rule: OutcomeRule,
        family: &Family,
        largest: Option<usize>,
        most_elements: usize,
    ) -> Result<Quotient> {
        let mut verified = None;
        let found = within(STEPS, || {
            Quotient::grow(engine, rule, family, largest, most_elements, &mut verified)
        });
        let out_of_reach = || {
            Error::too_large(format!(
                "the quotient is infinite or out of reach: stopped at the limit of {STEPS} steps"
            ))
        };
        found.and_then(|found| found.ok_or_else(out_of_reach)).map_err(|error| match verified {
            Some((heap, order))
                if error.kind() == ErrorKind::TooLarge || error.kind().is_halt() =>
            {
                error
                    .adding(format!(
                        "; the last heap verified was {heap}, with a quotient of order {order}"
                    ))
                    .with_help(format!("give {heap} as the largest heap to get that quotient"))
            }
            _ => error,
        })
    }

    fn grow(
        engine: &Engine,
        rule: OutcomeRule,
        family: &Family,
        largest: Option<usize>,
        most_elements: usize,
        verified: &mut Option<(usize, usize)>,
    ) -> Result<Quotient> {
        let budget = &engine.store.budget;
        let (options, of_region, heaps) = Default::default();
        let mut generators =
            Generators { bench: Workbench::new(engine), options, of_region, heaps };
        let mut diagrams = Diagrams::new(budget, rule);
        let (mut next_check, mut latest) = (0, None::<Verified>);
        for heap in 0..=largest.unwrap_or(LAST_HEAP) {
            let position = (family.heap)(heap)?;
            let sum = generators.bench.impartial_sum(engine, &position, "a quotient")?;
            if !position.properties(&engine.store).is_loopfree {
                // This fails at a cycle, which the generators would follow for ever.
                engine.short_value(&position)?;
            }
            let word = generators.word(engine, &sum)?;
            generators.heaps.push(word);
            if heap < next_check && heap != largest.unwrap_or(LAST_HEAP) {
                continue;
            }
            next_check = heap + 1 + heap / 8;
            let options: Vec<Vec<Word>> = generators.options.iter().cloned().collect();
            let extended = latest.map(|latest| latest.extended(budget, rule, &options));
            let found = match extended.transpose()?.flatten() {
                None => {
                    let monoid = diagrams.monoid(&options, most_elements)?;
                    Verified::new(budget, rule, monoid, &options)?
                }
                extended => extended,
            };
            let Some(found) = found else {
                return Err(Error::new(format!(
                    "the quotient found for heap {heap} failed its verification; please report \
                     this"
                )));
            };
            let monoid = &found.monoid;
            *verified = Some((heap, monoid.order()));
            let heaps: Vec<usize> =
                generators.heaps.iter().map(|word| monoid.image(word)).collect();
            let period = family.game.as_ref().and_then(|game| proved_period(game, &heaps));
            if period.is_some() || largest == Some(heap) {
                let image = |(&term, generator): (&Term, &Option<usize>)| {
                    (generators.bench.tree.region(term).clone(), monoid.image(generator.as_slice()))
                };
                let regions = generators.of_region.iter().map(image).collect();
                return Ok(Quotient {
                    rule,
                    monoid: found.monoid,
                    regions,
                    heaps,
                    period,
                    game: family.game.clone(),
                });
            }
            latest = Some(found);
            if largest.is_none()
                && heap >= 20
                && family
                    .game
                    .as_ref()
                    .is_none_or(|game| game.rules().reach().is_none() && !game.rules().is_nim())
            {
                return Err(Error::too_large(
                    "no proof for all heaps was found: no periodicity theorem applies to this \
                     ruleset",
                ));
            }
        }
        Err(Error::too_large(format!(
            "no proof for all heaps was found by the limit of heap {LAST_HEAP}"
        )))
    }

    pub fn order(&self) -> usize {
        self.monoid.order()
    }

    pub fn product(&self, first: usize, second: usize) -> usize {
        self.monoid.product(first, second)
    }

    pub fn outcome(&self, element: usize) -> String {
        self.rule.name(self.monoid.outcomes[element])
    }

    pub fn presentation(&self) -> Presentation {
        Presentation::of(&self.monoid)
    }

    pub fn heap_image(&self, size: &Number) -> Option<usize> {
        self.heaps.get(size.to_count()).copied().or_else(|| {
            let (start, period) = self.period?;
            Some(
                self.heaps
                    [start + (size - &start.into()).checked_div_mod(&period.into())?.1.to_count()],
            )
        })
    }

    /// The element of a sum of heaps, if the quotient covers them all.
    pub fn image(&self, engine: &Engine, position: &Position) -> Result<Option<usize>> {
        let image = |region: &Position| {
            self.regions.get(region).copied().or_else(|| {
                let heap = region.component().filter(|heap| {
                    self.game.as_ref().is_some_and(|game| game.handle == *heap.handle())
                })?;
                self.heap_image(&read_number(&mut heap.state()))
            })
        };
        Ok(position
            .regions(engine)?
            .iter()
            .try_fold(0, |product, region| Some(self.product(product, image(region)?))))
    }
}

/// A heap whose options have the same images as an earlier heap's changes nothing in a verified
/// quotient. The Guy–Smith argument shows that all later heaps are such. In Nim they are once the
/// last heap has the image of one of its own options, as the next heap then has no option with a
/// new image.
fn proved_period(game: &HeapGame, images: &[usize]) -> Option<(usize, usize)> {
    if game.rules().is_nim() {
        let (last, earlier) = images.split_last()?;
        return earlier.contains(last).then(|| {
            (images.iter().rposition(|image| image != last).map_or(0, |heap| heap + 1), 1)
        });
    }
    Period::proved_by(images, game.rules().reach()?)
        .ok()
        .map(|found| (found.preperiod, found.period))
}
