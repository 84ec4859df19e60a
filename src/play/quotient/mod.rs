//! Quotients: the monoid of sums of heaps, where two sums are one if no added sum tells them apart.
//!
//! The outcome of every sum is computed exactly as a decision diagram, and the monoid is read from it.
//! A separate verifier must then accept the monoid. Misère play and coalitions differ only in [`Verdicts`].

mod diagram;
mod monoid;
mod presentation;
mod verify;

use hashbrown::HashMap;
use indexmap::IndexSet;

pub use presentation::Presentation;

use self::diagram::Diagrams;
use self::monoid::Monoid;
use super::tree::{Term, Tree};
use crate::error::{Error, ErrorKind, Result};
use crate::game::Player;
use crate::limits::{attempt, catch, with_stack};
use crate::number::Number;
use crate::rules::heap::{Heap, HeapGame};
use crate::rules::{Engine, Position};

/// With no bound given, a proof for all heaps is looked for up to this one.
const LAST_HEAP: usize = 500;
const STEPS: u64 = 400_000_000;

/// An outcome rule. An outcome has one bit for each turn, set if the side whose turn it is wins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdicts {
    Misere,
    Coalition,
}

/// Every option sends this signal.
const HAS_OPTION: u8 = 8;

impl Verdicts {
    /// The turns on which moving to a position with this outcome wins.
    pub fn signal(self, outcome: u8) -> u8 {
        HAS_OPTION
            | match self {
                Verdicts::Misere => !outcome & 1,
                // The lone player hands over to the first ally, he to the second, and she to the lone player.
                Verdicts::Coalition => (!outcome >> 1 & 1) | (outcome >> 1 & 2) | (!outcome & 1) << 2,
            }
    }

    /// The outcome of a position whose options' signals add up to this.
    pub fn of_signal(self, signal: u8) -> u8 {
        match (signal, self) {
            (0, Verdicts::Misere) => 1,
            (0, Verdicts::Coalition) => 4,
            _ => signal & !HAS_OPTION,
        }
    }

    pub fn name(self, outcome: u8) -> String {
        match self {
            Verdicts::Misere => if outcome == 0 { "P" } else { "N" }.to_owned(),
            Verdicts::Coalition => {
                (0..3).map(|turn| if (outcome >> turn & 1 == 1) == (turn == 0) { 'L' } else { 'C' }).collect()
            }
        }
    }
}

/// A product of generators, as their sorted numbers.
type Word = Vec<usize>;

/// The heaps of a ruleset.
pub struct Family<'a> {
    pub heap: &'a dyn Fn(usize) -> Result<Position>,
    /// The ruleset, if it is one to which a periodicity theorem may apply.
    pub game: Option<HeapGame>,
}

/// Regions as generators, each after all that its options use. Regions with the same options are one generator.
#[derive(Default)]
struct Generators {
    tree: Tree,
    options: IndexSet<Vec<Word>>,
    /// The generator of each region that has a move.
    of_region: HashMap<Term, Option<usize>>,
    /// The words of the heaps from 0 up.
    heaps: Vec<Word>,
}

impl Generators {
    fn word(&mut self, engine: &Engine, sum: &[Term]) -> Word {
        let mut word: Word = sum
            .iter()
            .filter_map(|term| self.generator(engine, term.negative_if(term.is_negated())))
            .collect();
        word.sort_unstable();
        word
    }

    fn generator(&mut self, engine: &Engine, term: Term) -> Option<usize> {
        self.of_region.get(&term).copied().unwrap_or_else(|| {
            let options = self.tree.term_options(engine, term, Player::Left);
            let mut words: Vec<Word> =
                with_stack(|| options.iter().map(|option| self.word(engine, option)).collect());
            words.sort_unstable();
            words.dedup();
            let generator = (!words.is_empty()).then(|| self.options.insert_full(words).0);
            self.of_region.insert(term, generator);
            generator
        })
    }
}

pub struct Quotient {
    pub verdicts: Verdicts,
    monoid: Monoid,
    regions: HashMap<Position, usize>,
    /// The images of the heaps from 0 up.
    pub heaps: Vec<usize>,
    /// If the quotient is proved for all heaps: from which heap their images repeat, and how often.
    pub period: Option<(usize, usize)>,
    game: Option<HeapGame>,
}

impl Quotient {
    /// The verified quotient of the heaps up to `largest`, or of all. It has at most `most_elements`.
    pub fn find(
        engine: &Engine,
        verdicts: Verdicts,
        family: &Family,
        largest: Option<usize>,
        most_elements: usize,
    ) -> Result<Quotient> {
        let mut verified = None;
        let found = catch(|| {
            let found = attempt(STEPS, || {
                Quotient::grow(engine, verdicts, family, largest, most_elements, &mut verified)
            })?;
            found.ok_or_else(|| {
                Error::too_large(format!(
                    "the quotient is infinite or out of reach: stopped at the limit of {STEPS} steps"
                ))
            })
        });
        found.map_err(|error| match verified {
            Some((heap, order)) if error.kind() == ErrorKind::TooLarge || error.kind().is_halt() => error
                .adding(format!("; the last heap verified was {heap}, with a quotient of order {order}"))
                .with_help(format!("give {heap} as the largest heap to get that quotient")),
            _ => error,
        })
    }

    fn grow(
        engine: &Engine,
        verdicts: Verdicts,
        family: &Family,
        largest: Option<usize>,
        most_elements: usize,
        verified: &mut Option<(usize, usize)>,
    ) -> Result<Quotient> {
        let budget = &engine.store.budget;
        let (mut generators, mut diagrams) = (Generators::default(), Diagrams::new(budget, verdicts));
        let mut next_check = 0;
        for heap in 0..=largest.unwrap_or(LAST_HEAP) {
            let position = (family.heap)(heap)?;
            let sum = generators.tree.impartial_sum(engine, &position, "a quotient");
            if !position.traits(&engine.store).is_finite {
                engine.short_value(&position);
            }
            let word = generators.word(engine, &sum);
            generators.heaps.push(word);
            if heap < next_check && heap != largest.unwrap_or(LAST_HEAP) {
                continue;
            }
            next_check = heap + 1 + heap / 8;
            let options: Vec<Vec<Word>> = generators.options.iter().cloned().collect();
            let monoid = diagrams.monoid(&options, most_elements)?;
            if !verify::holds(budget, verdicts, &monoid, &options) {
                return Err(Error::new(format!(
                    "the quotient found for heap {heap} failed its verification; please report this"
                )));
            }
            *verified = Some((heap, monoid.order()));
            let heaps: Vec<usize> = generators.heaps.iter().map(|word| monoid.image(word)).collect();
            let period = family.game.as_ref().and_then(|game| proved_period(game, &heaps));
            if period.is_some() || largest == Some(heap) {
                let image = |(&term, generator): (&Term, &Option<usize>)| {
                    (generators.tree.region(term).clone(), monoid.image(generator.as_slice()))
                };
                let regions = generators.of_region.iter().map(image).collect();
                return Ok(Quotient { verdicts, monoid, regions, heaps, period, game: family.game.clone() });
            }
            if largest.is_none()
                && heap >= 20
                && family
                    .game
                    .as_ref()
                    .is_none_or(|game| game.rules().reach().is_none() && !game.rules().is_nim())
            {
                return Err(Error::too_large(
                    "no proof for all heaps was found: no periodicity theorem applies to this ruleset",
                ));
            }
        }
        Err(Error::too_large(format!("no proof for all heaps was found by the limit of heap {LAST_HEAP}")))
    }

    pub fn order(&self) -> usize {
        self.monoid.order()
    }

    pub fn product(&self, first: usize, second: usize) -> usize {
        self.monoid.product(first, second)
    }

    pub fn outcome(&self, element: usize) -> String {
        self.verdicts.name(self.monoid.outcomes[element])
    }

    pub fn presentation(&self) -> Presentation {
        Presentation::of(&self.monoid)
    }

    pub fn heap_image(&self, size: &Number) -> Option<usize> {
        self.heaps.get(size.to_count()).copied().or_else(|| {
            let (start, period) = self.period?;
            Some(self.heaps[start + (size - &start.into()).checked_div_mod(&period.into())?.1.to_count()])
        })
    }

    /// The element of a sum of heaps, if the quotient covers them all.
    pub fn image(&self, engine: &Engine, position: &Position) -> Option<usize> {
        let mut product = Some(0);
        position.each_folded(engine, &mut |region| {
            let image = self.regions.get(&region).copied().or_else(|| {
                let heap = region
                    .component()?
                    .downcast::<Heap>()
                    .filter(|heap| Some(&heap.game) == self.game.as_ref())?;
                self.heap_image(&heap.size)
            });
            product = product.zip(image).map(|(product, image)| self.product(product, image));
        });
        product
    }
}

/// A heap whose options have the same images as an earlier heap's changes nothing in a verified quotient.
/// The Guy–Smith argument shows that all later heaps are such. In Nim they are once the last heap has the
/// image of one of its own options, as the next heap then has no option with a new image.
fn proved_period(game: &HeapGame, images: &[usize]) -> Option<(usize, usize)> {
    if game.rules().is_nim() {
        let (last, earlier) = images.split_last()?;
        return earlier
            .contains(last)
            .then(|| (images.iter().rposition(|image| image != last).map_or(0, |heap| heap + 1), 1));
    }
    crate::rules::heap::Period::proved_by(images, game.rules().reach()?)
        .ok()
        .map(|found| (found.preperiod, found.period))
}
