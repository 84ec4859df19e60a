//! The game tree with its regions numbered, so that a position is a short sorted list of integers.

use std::sync::Arc;

use hashbrown::HashMap;
use indexmap::IndexSet;
use smallvec::SmallVec;

use crate::error::{Error, ErrorKind};
use crate::game::{Game, PerPlayer, Player};
use crate::limits::{halt, size, with_stack};
use crate::rules::{Engine, Part, Position, cycle_error};

/// A region's number, doubled, plus 1 if it is negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32);

impl Term {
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

#[derive(Default)]
pub struct Tree {
    regions: IndexSet<Position, foldhash::fast::FixedState>,
    options: HashMap<(usize, Player), Arc<[Sum]>>,
    /// `None` while a region's followers are being looked at.
    impartial: HashMap<usize, Option<bool>>,
}

impl Tree {
    pub fn size(&self) -> usize {
        self.regions.len()
    }

    /// The term's region, never negated.
    pub fn region(&self, term: Term) -> &Position {
        &self.regions[term.region()]
    }

    pub fn sum(&mut self, engine: &Engine, position: &Position) -> Sum {
        let mut sum = Sum::new();
        position.each_folded(engine, &mut |region| {
            let (region, is_negated) = match region {
                Position::Value(Game::ZERO) => return,
                Position::Part(Part { component, is_negated }) => {
                    (Position::Part(Part { component, is_negated: false }), is_negated)
                }
                _ => (region, false),
            };
            sum.push(Term(2 * self.regions.insert_full(region).0 as u32).negative_if(is_negated));
        });
        sum.sort_unstable();
        sum
    }

    /// Calls `visit` on each option of one term, without keeping them.
    pub fn each_option(
        &mut self,
        engine: &Engine,
        term: Term,
        player: Player,
        mut visit: impl FnMut(&mut Tree, Sum),
    ) {
        let region = self.region(term).clone().negative_if(&engine.store, term.is_negated());
        for option in region.options(engine, player) {
            let sum = self.sum(engine, &option);
            visit(self, sum);
        }
    }

    /// The distinct options of one term.
    pub fn term_options(&mut self, engine: &Engine, term: Term, player: Player) -> Arc<[Sum]> {
        let key = (term.0 as usize, player);
        if let Some(options) = self.options.get(&key) {
            return options.clone();
        }
        let mut options = Vec::new();
        self.each_option(engine, term, player, |_, option| options.push(option));
        options.sort_unstable();
        options.dedup();
        self.options.entry(key).or_insert(options.into()).clone()
    }

    pub fn options(&mut self, engine: &Engine, sum: &[Term], player: Player) -> Vec<Sum> {
        let mut options = Vec::new();
        for index in distinct_places(sum) {
            options.extend(
                self.term_options(engine, sum[index], player)
                    .iter()
                    .map(|option| replaced(sum, index, option)),
            );
            engine.store.budget.charge(options.len());
        }
        options
    }

    /// Whether the players have the same options in every follower.
    pub fn is_impartial(&mut self, engine: &Engine, sum: &[Term]) -> bool {
        sum.iter().all(|&term| {
            self.region(term).traits(&engine.store).is_impartial || self.is_found_impartial(engine, term)
        })
    }

    fn is_found_impartial(&mut self, engine: &Engine, term: Term) -> bool {
        match self.impartial.get(&term.region()) {
            Some(Some(answer)) => return *answer,
            Some(None) => self.halt_at_cycle(engine, &[term]),
            None => self.impartial.insert(term.region(), None),
        };
        size::require(self.impartial.len(), size::ITEMS, "positions");
        let options = PerPlayer::from_fn(|player| self.term_options(engine, term, player));
        let is_alike = |first: &Sum, second: &Sum| {
            first.iter().map(|term| term.region()).eq(second.iter().map(|term| term.region()))
        };
        let is_matched = |player: Player| {
            options[player]
                .iter()
                .all(|option| options[player.opponent()].iter().any(|other| is_alike(option, other)))
        };
        let answer = (options.0[0] == options.0[1] || Player::BOTH.into_iter().all(is_matched))
            && with_stack(|| options.0[0].iter().all(|option| self.is_impartial(engine, option)));
        self.impartial.insert(term.region(), Some(answer));
        answer
    }

    /// The position as a sum, or a halt that says what `question` needs.
    pub fn impartial_sum(&mut self, engine: &Engine, position: &Position, question: &str) -> Sum {
        let sum = self.sum(engine, position);
        if !self.is_impartial(engine, &sum) {
            halt(
                Error::new(format!(
                    "{question} needs an impartial game, and here the players have different moves"
                ))
                .with_help(
                    "try a game such as `kayles(7)`; `outcome(p)` and `misere_outcome(p)` take any game",
                ),
            );
        }
        sum
    }

    pub fn halt_at_cycle(&self, engine: &Engine, sum: &[Term]) -> ! {
        halt(match sum.first().and_then(|&term| self.region(term).component()) {
            Some(component) => cycle_error(engine, &**component),
            None => Error::of(ErrorKind::Cycle, "this game has a cycle, so play in it need not end"),
        })
    }
}

/// The first place of each run of equal terms.
pub fn distinct_places(sum: &[Term]) -> impl Iterator<Item = usize> {
    (0..sum.len()).filter(|&index| index == 0 || sum[index - 1] != sum[index])
}

/// `sum` with `option` in place of its term at `index`.
pub fn replaced(sum: &[Term], index: usize, option: &[Term]) -> Sum {
    let mut next: Sum = sum[..index].iter().chain(&sum[index + 1..]).chain(option).copied().collect();
    next.sort_unstable();
    next
}

/// A function of positions that is defined by its values on their options.
pub struct Recursion<T> {
    /// `None` while a position's followers are being looked at.
    known: HashMap<(Sum, Player), Option<T>>,
    depth: usize,
}

impl<T> Default for Recursion<T> {
    fn default() -> Self {
        Recursion { known: HashMap::new(), depth: 0 }
    }
}

impl<T: Clone> Recursion<T> {
    pub fn size(&self) -> usize {
        self.known.len()
    }

    /// The value at `sum`. With no `mover` the game is impartial; with one, the players alternate.
    pub fn at(
        &mut self,
        engine: &Engine,
        tree: &mut Tree,
        sum: Sum,
        mover: Option<Player>,
        rule: &dyn Fn(&[T]) -> T,
    ) -> T {
        let key = (sum, mover.unwrap_or(Player::Left));
        match self.known.get(&key) {
            Some(Some(value)) => return value.clone(),
            Some(None) => tree.halt_at_cycle(engine, &key.0),
            None => self.known.insert(key.clone(), None),
        };
        self.depth += 1;
        size::require(self.depth, size::PLAY_DEPTH, "moves deep in one line of play");
        let options = tree.options(engine, &key.0, key.1).into_iter();
        let values: Vec<T> = with_stack(|| {
            options.map(|option| self.at(engine, tree, option, mover.map(Player::opponent), rule)).collect()
        });
        self.depth -= 1;
        let value = rule(&values);
        self.known.insert(key, Some(value.clone()));
        value
    }
}
