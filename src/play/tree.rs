//! The game tree with its regions numbered, so that a position is a short sorted list of integers.
//! Threads share it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use crate::error::{Error, Result, TrySearch};
use crate::game::{Game, PerPlayer, Player};
use crate::limits::{Cache, Interner, Keyed, distinct_places, size, with_stack};
use crate::search::{Engine, Part, Position, Properties, cycle_error};

/// A region's number, doubled, plus 1 if it is negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(pub u32);

impl Term {
    fn numbered(region: usize) -> Result<Term> {
        size::check(region, i32::MAX as usize - 1, "regions in one search")?;
        Ok(Term(2 * region as u32))
    }

    pub fn region(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }

    pub fn negative_if(self, is_negated: bool) -> Term {
        Term(self.0 ^ u32::from(is_negated))
    }
}

/// Sorted.
pub type Sum = SmallVec<[Term; 4]>;

/// What is known of a region.
pub struct Node {
    pub properties: Properties,
    pub longest_play: Option<u32>,
    pub mobility: OnceLock<PerPlayer<u32>>,
    pub value: OnceLock<Game>,
    /// If it is tame, its Grundy value and whether it is firm.
    pub tameness: OnceLock<Option<(u32, bool)>>,
}

impl Node {
    fn of(engine: &Engine, region: Position) -> Keyed<Position, Node> {
        let longest_play = region
            .component()
            .and_then(|own| own.rules().longest_play(own.state()))
            .map(|length| length as u32);
        let properties = region.properties(&engine.store);
        let (mobility, value, tameness) = Default::default();
        Keyed { key: region, value: Node { properties, longest_play, mobility, value, tameness } }
    }
}

pub struct Tree {
    nodes: Interner<Keyed<Position, Node>>,
    options: Cache<(Term, Player), Arc<[Sum]>>,
}

impl Tree {
    pub fn new(engine: &Engine) -> Tree {
        Tree {
            nodes: Interner::new(&engine.store.budget),
            options: Cache::new(&engine.store.budget),
        }
    }

    pub fn size(&self) -> usize {
        self.nodes.count()
    }

    #[inline]
    pub fn node(&self, term: Term) -> &Node {
        &self.nodes.get(term.region()).value
    }

    /// Never negated.
    #[inline]
    pub fn region(&self, term: Term) -> &Position {
        &self.nodes.get(term.region()).key
    }

    pub fn position(&self, engine: &Engine, term: Term) -> Result<Position> {
        self.region(term).clone().negative_if(&engine.store, term.is_negated())
    }

    pub fn sum(&self, engine: &Engine, position: &Position) -> Result<Sum> {
        let mut sum = Sum::new();
        for region in position.regions(engine)? {
            sum.push(self.term(engine, &region)?);
        }
        sum.sort_unstable();
        Ok(sum)
    }

    pub fn term(&self, engine: &Engine, region: &Position) -> Result<Term> {
        let (region, is_negated) = region.unsigned();
        Ok(Term::numbered(self.nodes.number(Node::of(engine, region)))?.negative_if(is_negated))
    }

    /// The sums of some parts. It makes a position only of one that is new.
    fn sums_of_parts(
        &self,
        engine: &Engine,
        parts: &[Part],
        sums: &[Range<usize>],
    ) -> Result<Vec<Sum>> {
        let is_of = |part: &Part, node: &Keyed<Position, Node>| part.is(&node.key);
        let make = |part: Part| Node::of(engine, part.position());
        let known = self.nodes.find_most(parts.iter().map(|part| part.unsigned()), is_of);
        sums.iter().map_ok(|places| {
            let mut sum = Sum::new();
            for place in places.clone() {
                let number = match known[place] {
                    Some(number) => number as usize,
                    None => self.nodes.number_by(parts[place].unsigned(), is_of, make),
                };
                sum.push(Term::numbered(number)?.negative_if(parts[place].is_negated));
            }
            sum.sort_unstable();
            Ok(sum)
        })
    }

    /// The options of one term, which are not kept.
    fn fresh_options(&self, engine: &Engine, term: Term, player: Player) -> Result<Vec<Sum>> {
        if let Position::Component(own) = self.region(term)
            && own.handle().profile().is_self_contained
        {
            let take = |parts: &[Part], sums: &_| self.sums_of_parts(engine, parts, sums);
            let region = own.as_part().negated_if(term.is_negated());
            return region.split_options(engine, player, take);
        }
        let position = self.position(engine, term)?;
        if let Some(compound) = position.as_compound() {
            let options = with_stack(|| compound.options(engine, player, true))?;
            return options
                .iter()
                .map_ok(|option| Ok(Sum::from_slice(&[self.term(engine, option)?])));
        }
        position.options(engine, player)?.iter().map_ok(|option| self.sum(engine, option))
    }

    /// The distinct options of one term.
    pub fn term_options(&self, engine: &Engine, term: Term, player: Player) -> Result<Arc<[Sum]>> {
        self.options.get_or((term, player), || {
            let mut options = self.fresh_options(engine, term, player)?;
            options.sort_unstable();
            options.dedup();
            Ok(options.into())
        })
    }

    /// Visits the options of each distinct term of a sum, with the term's place.
    #[inline]
    pub fn each_terms_options(
        &self,
        engine: &Engine,
        sum: &[Term],
        player: Player,
        mut visit: impl FnMut(usize, &[Sum]) -> Result<()>,
    ) -> Result<()> {
        for index in distinct_places(sum) {
            // A region that stands alone is seldom met again, so its options are not kept.
            let options: &[Sum] = match sum.len() {
                1 => &self.fresh_options(engine, sum[index], player)?,
                _ => &self.term_options(engine, sum[index], player)?,
            };
            visit(index, options)?;
        }
        Ok(())
    }

    /// Some may be equal.
    pub fn options(&self, engine: &Engine, sum: &[Term], player: Player) -> Result<Vec<Sum>> {
        if let [only] = *sum {
            let options = self.fresh_options(engine, only, player)?;
            return engine.store.budget.charge(1 + options.len()).map(|()| options);
        }
        let mut options = Vec::new();
        self.each_terms_options(engine, sum, player, |index, own| {
            engine.store.budget.charge((1 + own.len()) * (1 + sum.len() / 8))?;
            options.extend(own.iter().map(|option| replaced(sum, index, option)));
            Ok(())
        })?;
        Ok(options)
    }

    pub fn cycle_error(&self, engine: &Engine, sum: &[Term]) -> Error {
        cycle_error(engine, sum.first().map(|&term| self.region(term)))
    }
}

/// `sum` with `option`, which is sorted too, in place of its term at `index`.
pub fn replaced(sum: &[Term], index: usize, option: &[Term]) -> Sum {
    let mut next = Sum::from_slice(option);
    if sum.len() > 1 {
        next.extend_from_slice(&sum[..index]);
        next.extend_from_slice(&sum[index + 1..]);
        next.sort_unstable();
    }
    next
}
