//! Heap games that are known only by the lists of heaps that their moves leave: general
//! take-and-break codes, spawning games, and unions and joins of other heap games.

use parking_lot::Mutex;

use super::coins::Coins;
use super::game::heap_state;
use super::mexes;
use super::source::HeapSource;
use super::splits::{Splits, Visit};
use crate::error::Result;
use crate::game::{Game, PerPlayer, Player};
use crate::limits::size;
use crate::number::read_number;
use crate::search::{Engine, Formula, Options, Picture, Profile, Properties, Regions, Rules};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Moves {
    Splits(Splits),
    Coins(Coins),
    /// Those of another ruleset, with its heaps made heaps of this one.
    Borrowed(HeapSource),
}

pub struct ListedHeaps {
    name: String,
    moves: PerPlayer<Vec<Moves>>,
    /// Of the heaps from 0.
    grundy_values: Mutex<Vec<usize>>,
}

impl ListedHeaps {
    pub fn new(name: &str, moves: PerPlayer<Vec<Moves>>) -> ListedHeaps {
        ListedHeaps { name: name.to_owned(), moves, grundy_values: Mutex::default() }
    }

    fn each(&self, engine: &Engine, heap: usize, player: Player, visit: &mut Visit) -> Result<()> {
        let budget = &engine.store.budget;
        let visit =
            &mut |sizes: &[usize]| budget.charge(1 + sizes.len() / 8).and_then(|()| visit(sizes));
        self.moves[player].iter().filter(|_| heap > 0).try_for_each(|moves| match moves {
            Moves::Splits(code) => code.each(budget, heap, visit),
            Moves::Coins(code) => code.each(budget, heap, visit),
            Moves::Borrowed(source) => source.each(engine, heap, visit),
        })
    }
}

fn size_of_heap(mut state: &[u64]) -> Result<usize> {
    let heap = read_number(&mut state).to_count();
    size::check(heap, size::HEAP, "counters in a heap of these rules").map(|()| heap)
}

impl Rules for ListedHeaps {
    fn options(
        &self,
        engine: &Engine,
        state: &[u64],
        mover: Player,
        out: &mut Options,
    ) -> Result<()> {
        let mut terms = Vec::new();
        self.each(engine, size_of_heap(state)?, mover, &mut |sizes| {
            terms.clear();
            for &size in if sizes.is_empty() { &[0] } else { sizes } {
                terms.extend([1].into_iter().chain(heap_state(&size.into())));
            }
            out.push_states(&terms);
            out.check_count()
        })
    }

    fn describe(&self, _: &Engine, mut state: &[u64]) -> Result<String> {
        Ok(format!("{}({})", self.name, read_number(&mut state)))
    }

    fn profile(&self) -> Profile {
        let has_same_options = self.moves[Player::Left] == self.moves[Player::Right];
        let is_loopfree = self.moves.all().all(|moves| match moves {
            Moves::Splits(code) => code.only_shrinks(),
            Moves::Coins(_) => true,
            Moves::Borrowed(source) => source.only_shrinks(),
        });
        let (properties, formula) = match (is_loopfree, has_same_options) {
            (true, true) => (Properties::IMPARTIAL, Formula::Always),
            _ => (
                Properties { is_loopfree, has_same_options, ..Properties::UNKNOWN },
                Formula::Never,
            ),
        };
        Profile {
            properties,
            formula,
            width: 1,
            is_heap: true,
            is_best_evaluated: true,
            ..Profile::default()
        }
    }

    fn split(&self, _: &Engine, state: &[u64], out: &mut Regions) -> Result<()> {
        if state != [0] {
            out.push(state.iter().copied());
        }
        Ok(())
    }

    fn formula(&self, engine: &Engine, state: &[u64]) -> Result<Option<Game>> {
        let (heap, mut kept) = (size_of_heap(state)?, self.grundy_values.lock());
        if let Some(&value) = kept.get(heap) {
            return Ok(Some(engine.store.nimber(value)));
        }
        // Borrowed moves may run a user's code, so no lock is held.
        let mut known = std::mem::take(&mut *kept);
        drop(kept);
        let each = |heap, visit: &mut Visit| self.each(engine, heap, Player::Left, visit);
        // That code may print, so it runs once and in order.
        let may_share = !self.moves.all().any(|moves| matches!(moves, Moves::Borrowed(_)));
        let value =
            mexes::extend(engine, &each, may_share, &mut known, heap + 1).map(|()| known[heap]);
        *self.grundy_values.lock() = known;
        Ok(Some(engine.store.nimber(value?)))
    }

    fn pictures(&self, _: &Engine, mut state: &[u64]) -> Result<Vec<Picture>> {
        Ok(vec![Picture::Heap(read_number(&mut state))])
    }
}
