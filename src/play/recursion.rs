//! Functions of positions that are defined by their values on the options.

use std::sync::OnceLock;

use hashbrown::HashSet;

use super::tree::{Sum, Tree};
use crate::error::Result;
use crate::game::Player;
use crate::limits::{Interner, Keyed, hash_of, size};
use crate::search::{Engine, Worker};

/// A position, and the player to move.
type Turn = (Sum, Player);

/// The value at a position from those at its options, whose order must not matter.
type Rule<'a, T> = &'a (dyn Fn(&[&T]) -> Result<T> + Sync);

/// The values of one such function that have been found. Threads share them.
pub struct Recursion<T> {
    known: OnceLock<Interner<Keyed<Turn, T>>>,
}

impl<T> Default for Recursion<T> {
    fn default() -> Self {
        Recursion { known: OnceLock::new() }
    }
}

impl<T: Clone + Send + Sync + 'static> Recursion<T> {
    pub fn size(&self) -> usize {
        self.known.get().map_or(0, Interner::count)
    }

    /// The value at `sum`. With no `mover` the game is impartial; with one, the players alternate.
    pub fn at(
        &self,
        engine: &Engine,
        tree: &Tree,
        sum: Sum,
        mover: Option<Player>,
        rule: Rule<T>,
    ) -> Result<T> {
        let known = self.known.get_or_init(|| Interner::new(&engine.store.budget));
        let walk = Walk { engine, tree, known, rule, alternates: mover.is_some() };
        let turn = (sum, mover.unwrap_or(Player::Left));
        engine.shared_out(&|worker| walk.value(worker, turn.clone())).cloned()
    }
}

struct Walk<'a, T> {
    engine: &'a Engine,
    tree: &'a Tree,
    known: &'a Interner<Keyed<Turn, T>>,
    rule: Rule<'a, T>,
    alternates: bool,
}

/// A position on the line of play, with the options that are left and the values of the others.
struct Visit<'a, T> {
    turn: Turn,
    options: std::vec::IntoIter<Turn>,
    values: Vec<&'a T>,
}

impl<'a, T: Send + Sync + 'static> Walk<'a, T> {
    fn value(&self, worker: Worker, root: Turn) -> Result<&'a T> {
        if let Some(value) = self.known.value_of(&root) {
            return Ok(value);
        }
        let (mut line, mut on_line) = (Vec::new(), HashSet::<Turn>::from([root.clone()]));
        let mut visit = self.visit(worker, root)?;
        loop {
            match visit.options.next() {
                Some(option) if let Some(value) = self.known.value_of(&option) => {
                    visit.values.push(value)
                }
                Some(option) if !on_line.insert(option.clone()) => {
                    return Err(self.tree.cycle_error(self.engine, &option.0));
                }
                Some(option) => {
                    let depth = line.len() + 1;
                    size::check(depth, size::PLAY_DEPTH, "moves deep in one line of play")?;
                    line.push(std::mem::replace(&mut visit, self.visit(worker, option)?));
                }
                None => {
                    on_line.remove(&visit.turn);
                    let value = self.known.keep(visit.turn, (self.rule)(&visit.values)?);
                    let Some(earlier) = line.pop() else { return Ok(value) };
                    visit = earlier;
                    visit.values.push(value);
                }
            }
        }
    }

    fn visit(&self, worker: Worker, turn: Turn) -> Result<Visit<'a, T>> {
        let next = turn.1.swapped_if(self.alternates);
        let sums = self.tree.options(self.engine, &turn.0, turn.1)?;
        let all: Vec<Turn> = sums.into_iter().map(|sum| (sum, next)).collect();
        let numbers = self.known.find_most(all.iter(), |&turn, entry| entry.key == *turn);
        let (mut values, mut options) = (Vec::with_capacity(all.len()), Vec::new());
        for (option, number) in all.into_iter().zip(numbers) {
            match number {
                Some(number) => values.push(&self.known.get(number as usize).value),
                None => options.push(option),
            }
        }
        worker.put_in_own_order(&mut options, || hash_of(&turn));
        Ok(Visit { turn, values, options: options.into_iter() })
    }
}
