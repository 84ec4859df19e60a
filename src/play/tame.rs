//! Tame games, which behave in misère play as Nim positions do (*On Numbers and Games*, chapter
//! 12).

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use hashbrown::HashSet;

use super::tree::{Term, Tree};
use crate::error::Result;
use crate::game::Player;
use crate::limits::{size, with_stack};
use crate::number::{Number, mex};
use crate::search::Engine;

/// A search gives up on regions of one length once this many have proved wild, if few were tame.
const WILD_SAMPLE: u32 = 256;
const WILD_FOR_EACH_TAME: u32 = 8;
const LENGTHS: usize = 64;

#[derive(Clone, Default)]
pub struct Tame {
    pub grundy: Number,
    /// As a Nim position with a heap of two or more.
    pub is_firm: bool,
}

impl Tame {
    pub fn misere_grundy(&self) -> Number {
        self.grundy.nim_sum(&usize::from(!self.is_firm).into())
    }
}

/// Which regions of a tree are tame.
pub struct Tameness {
    tree: Arc<Tree>,
    /// By the longest play in a region, how many of the first were wild, and how many tame.
    samples: [[AtomicU32; 2]; LENGTHS],
}

impl Tameness {
    pub fn new(tree: Arc<Tree>) -> Tameness {
        Tameness { tree, samples: bytemuck::Zeroable::zeroed() }
    }

    /// As [`Tameness::of`], but `None` if a term is unlikely to be tame. Finding out takes all its
    /// options, which costs a search far more than looking it up does.
    pub fn if_likely(&self, engine: &Engine, sum: &[Term]) -> Result<Option<Tame>> {
        let is_unlikely = |&term: &Term| {
            self.sample_for(term).is_some_and(|[wild, tame]| {
                wild.load(Relaxed) >= WILD_SAMPLE.max(WILD_FOR_EACH_TAME * tame.load(Relaxed))
            })
        };
        if sum.iter().any(is_unlikely) { Ok(None) } else { self.of(engine, sum) }
    }

    fn sample_for(&self, term: Term) -> Option<&[AtomicU32; 2]> {
        self.samples.get(self.tree.node(term).longest_play? as usize)
    }

    fn note(&self, term: Term, is_tame: bool) {
        if let Some(sample @ [wild, tame]) = self.sample_for(term)
            && wild.load(Relaxed).max(tame.load(Relaxed)) < WILD_SAMPLE
        {
            sample[usize::from(is_tame)].fetch_add(1, Relaxed);
        }
    }

    /// `None` unless every follower of every term of an impartial sum is tame. A sum of such games
    /// is tame.
    pub fn of(&self, engine: &Engine, sum: &[Term]) -> Result<Option<Tame>> {
        self.of_sum(engine, sum, &mut HashSet::new())
    }

    fn of_sum(
        &self,
        engine: &Engine,
        sum: &[Term],
        line: &mut HashSet<usize>,
    ) -> Result<Option<Tame>> {
        let mut total = Tame::default();
        for &term in sum {
            let Some(tame) = self.of_term(engine, term, line)? else { return Ok(None) };
            total = Tame {
                grundy: total.grundy.nim_sum(&tame.grundy),
                is_firm: total.is_firm || tame.is_firm,
            };
        }
        Ok(Some(total))
    }

    fn of_term(
        &self,
        engine: &Engine,
        term: Term,
        line: &mut HashSet<usize>,
    ) -> Result<Option<Tame>> {
        if let Some(size) = self.tree.region(term).as_nim_heap(&engine.store) {
            return Ok(Some(Tame { is_firm: size.to_count() > 1, grundy: size }));
        }
        let node = self.tree.node(term);
        let small = match node.tameness.get() {
            Some(&known) => known,
            None => {
                let found = with_stack(|| self.by_options(engine, term, line))?;
                self.note(term, found.is_some());
                *node.tameness.get_or_init(|| found)
            }
        };
        Ok(small.map(|(grundy, is_firm)| Tame { grundy: (grundy as usize).into(), is_firm }))
    }

    /// Its Grundy value, and whether it is firm.
    fn by_options(
        &self,
        engine: &Engine,
        term: Term,
        line: &mut HashSet<usize>,
    ) -> Result<Option<(u32, bool)>> {
        size::check(line.len(), size::PLAY_DEPTH, "moves deep in one line of play")?;
        // A game with a cycle counts as wild.
        if !line.insert(term.region()) {
            return Ok(None);
        }
        let (mut normal, mut misere) = (Vec::new(), Vec::new());
        for option in self.tree.term_options(engine, term, Player::Left)?.iter() {
            engine.store.budget.poll()?;
            let Some(tame) = self.of_sum(engine, option, line)? else { return Ok(None) };
            normal.push(tame.grundy.to_count());
            misere.push(tame.misere_grundy().to_count());
        }
        line.remove(&term.region());
        let (normal, misere) = (mex(&normal), if misere.is_empty() { 1 } else { mex(&misere) });
        Ok((normal == misere || normal + misere == 1).then_some((normal as u32, normal == misere)))
    }
}
