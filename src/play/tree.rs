//! The game tree with its regions numbered, so that a position is a short sorted list of integers.
//! Threads share it.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use crate::error::{Error, Result, TrySearch};
use crate::game::{Game, PerPlayer, Player};
use crate::limits::{Cache, Interner, hash_of, size, with_stack};
use crate::search::{Engine, Position, Properties, Regions, RulesHandle, State, cycle_error};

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

pub struct Node {
    /// Never negated.
    pub region: Position,
    pub properties: Properties,
    pub longest_play: Option<u32>,
    pub mobility: OnceLock<PerPlayer<u32>>,
    pub value: OnceLock<Game>,
    /// If it is tame, its Grundy value and whether it is firm.
    pub tameness: OnceLock<Option<(u32, bool)>>,
}

impl PartialEq for Node {
    fn eq(&self, other: &Node) -> bool {
        self.region == other.region
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self.region.component() {
            Some(own) => (own.handle(), own.state()).hash(hasher),
            None => self.region.hash(hasher),
        }
    }
}

impl Node {
    fn new(engine: &Engine, region: Position) -> Node {
        let longest_play = region
            .component()
            .and_then(|own| own.rules().longest_play(own.state()))
            .map(|length| length as u32);
        let properties = region.properties(&engine.store);
        let (mobility, value, tameness) = Default::default();
        Node { region, properties, longest_play, mobility, value, tameness }
    }
}

pub struct Tree {
    nodes: Interner<Node>,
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
        self.nodes.get(term.region())
    }

    pub fn position(&self, engine: &Engine, term: Term) -> Result<Position> {
        self.node(term).region.clone().negative_if(&engine.store, term.is_negated())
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
        Ok(Term::numbered(self.nodes.number(Node::new(engine, region)))?.negative_if(is_negated))
    }

    /// As [`Tree::term`], but it makes a position only of a state that is new.
    fn term_of_state(&self, engine: &Engine, handle: &RulesHandle, state: &[u64]) -> Result<Term> {
        let is_it = |_: &(), node: &Node| {
            node.region
                .component()
                .is_some_and(|own| own.handle() == handle && own.state() == state)
        };
        let make = |()| Node::new(engine, handle.position(State::from_slice(state)));
        Term::numbered(self.nodes.number_by(hash_of(&(handle, state)), (), is_it, make))
    }

    /// The sums of some regions, which are cut at `ends`.
    fn sums_of_regions(
        &self,
        engine: &Engine,
        (handle, is_negated): (&RulesHandle, bool),
        regions: &Regions,
        ends: &[usize],
    ) -> Result<Vec<Sum>> {
        // There are far more nodes than fit near the processor, so the delays should overlap.
        for (state, _) in regions.representatives() {
            self.nodes.fetch(hash_of(&(handle, state)));
        }
        let (mut parts, mut start) = (regions.representatives(), 0);
        ends.iter().map_ok(|&end| {
            let mut sum = Sum::new();
            for (state, is_image_negated) in parts.by_ref().take(end - start) {
                // An impartial game is its own negative.
                let is_negated = is_image_negated != is_negated
                    && !handle.rules().properties(state).is_impartial;
                sum.push(self.term_of_state(engine, handle, state)?.negative_if(is_negated));
            }
            sum.sort_unstable();
            start = end;
            Ok(sum)
        })
    }

    /// The options of one term, which are not kept.
    pub fn fresh_options(&self, engine: &Engine, term: Term, player: Player) -> Result<Vec<Sum>> {
        if let Some(own) = self.node(term).region.component()
            && own.handle().profile().is_self_contained
        {
            let is_negated = term.is_negated();
            return own.split_options(engine, player.swapped_if(is_negated), |regions, ends| {
                self.sums_of_regions(engine, (own.handle(), is_negated), regions, ends)
            });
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

    pub fn options(&self, engine: &Engine, sum: &[Term], player: Player) -> Result<Vec<Sum>> {
        let mut options = Vec::new();
        for index in distinct_places(sum) {
            let own = self.term_options(engine, sum[index], player)?;
            engine.store.budget.charge((1 + own.len()) * (1 + sum.len() / 8))?;
            options.extend(own.iter().map(|option| replaced(sum, index, option)));
        }
        Ok(options)
    }

    pub fn cycle_error(&self, engine: &Engine, sum: &[Term]) -> Error {
        cycle_error(engine, sum.first().map(|&term| &self.node(term).region))
    }
}

/// The first place of each run of equal terms.
pub fn distinct_places(sum: &[Term]) -> impl Iterator<Item = usize> {
    (0..sum.len()).filter(|&index| index == 0 || sum[index - 1] != sum[index])
}

/// `sum` with `option` in place of its term at `index`.
pub fn replaced(sum: &[Term], index: usize, option: &[Term]) -> Sum {
    let mut next: Sum =
        sum[..index].iter().chain(&sum[index + 1..]).chain(option).copied().collect();
    next.sort_unstable();
    next
}
