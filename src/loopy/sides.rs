//! Finding a side of every vertex of a graph, one strongly connected component at a time.

use hashbrown::HashMap;
use indexmap::IndexSet;

use super::arena::Batch;
use super::graph::{components, exits};
use super::simplest::{Forms, in_order, with_pass, within};
use super::{Link, Side, Vertex};
use crate::error::{Result, TrySearch};
use crate::game::{PerPlayer, Player, Store};
use crate::limits::with_stack;

/// After these rounds of sidling, the approximations that have stopped changing are tested.
const TESTED_ROUNDS: [usize; 3] = [3, 8, 20];
/// A component with more vertices is worth long sidling, as comparing them all would cost more.
const SMALL_COMPONENT: usize = 64;
/// How far alternating play is unravelled before a game is left as a graph that is no stopper.
const RUNS: [usize; 6] = [1, 2, 4, 8, 16, 32];

/// How often a graph that is no stopper is reduced, while that changes it.
const REDUCTIONS: usize = 8;

/// The side that favours `favoured`, for each of the first `wanted` vertices.
pub fn solve(
    store: &Store,
    vertices: &[Vertex<Side>],
    wanted: usize,
    favoured: Player,
) -> Result<Vec<Side>> {
    let mut solver = Solver::new(store, favoured)?;
    let batch = vertices.iter().map_ok(|vertex| {
        vertex.try_map_all(|link| link.try_map_exit(|side| solver.forms.of_side(side)))
    })?;
    let links = solver.solve(&batch, vec![None; batch.len()], REDUCTIONS)?;
    links.into_iter().take(wanted).map_ok(|link| solver.forms.side(link))
}

pub struct Solver<'a> {
    store: &'a Store,
    favoured: Player,
    pub forms: Forms<'a>,
    /// `on` for Left, and `off` for Right.
    extreme: Link,
    composed: HashMap<Vertex, Link>,
}

impl<'a> Solver<'a> {
    pub fn new(store: &'a Store, favoured: Player) -> Result<Self> {
        let mut forms = Forms::new(store, favoured);
        let extreme = forms.of_side(&with_pass(store, favoured, None)?)?;
        Ok(Solver { store, favoured, forms, extreme, composed: HashMap::new() })
    }

    pub fn sides_of_component(&mut self, batch: &Batch) -> Result<Vec<Link>> {
        self.component(batch, REDUCTIONS)
    }

    /// Fills in the sides that are not known yet.
    fn solve(
        &mut self,
        batch: &Batch,
        mut sides: Vec<Option<Link>>,
        reductions: usize,
    ) -> Result<Vec<Link>> {
        let open = |(vertex, side): (&Vertex<Link>, &Option<Link>)| {
            if side.is_some() {
                Vertex::default()
            } else {
                vertex.map_all(|link| link.map_exit(|_| ()))
            }
        };
        let open: Vec<_> = batch.iter().zip(&sides).map(open).collect();
        for component in components(self.store, &open, 0..batch.len())? {
            if sides[component[0]].is_none() {
                let found = self.component(&within(batch, &component, &sides), reductions)?;
                component
                    .into_iter()
                    .zip(found)
                    .for_each(|(index, side)| sides[index] = Some(side));
            }
        }
        Ok(sides.into_iter().flatten().collect())
    }

    fn component(&mut self, batch: &Batch, reductions: usize) -> Result<Vec<Link>> {
        let arena = &mut self.forms.judge.arena;
        let has_stoppers_below = batch
            .iter()
            .flat_map(Vertex::all)
            .filter_map(Link::exit)
            .all(|&exit| arena.is_stopper(exit));
        if has_stoppers_below && let Some(moves) = exits(&batch[0]) {
            return Ok(vec![self.compose(moves)?]);
        }
        let (first, roots) = (arena.push(batch)?, Vec::from_iter(0..batch.len()));
        let (is_stopper, is_small) =
            (arena.is_stopper(Link::Vertex(first)), batch.len() <= SMALL_COMPONENT);
        if has_stoppers_below && !(is_stopper && is_small) {
            let sides = self.sidle(batch, first, TESTED_ROUNDS[if is_small { 0 } else { 2 }])?;
            if sides.iter().any(Option::is_some) {
                return with_stack(|| self.solve(batch, sides, reductions));
            }
        }
        if is_stopper {
            return self.forms.simplified(first, &roots);
        }
        let reduced = self.forms.reduced(first, &roots)?;
        if reduced.batch != batch
            && reductions > 0
            && self.has_same_values(first, &reduced.batch)?
        {
            return with_stack(|| {
                self.solve(&reduced.batch, vec![None; batch.len()], reductions - 1)
            });
        }
        // A simplest form that equals a stopper has its alternating runs, so it is one.
        if reduced.batch != batch || !reduced.is_simplest {
            let sides = self.stoppers_by_unravelling(first, batch.len())?;
            if sides.iter().any(Option::is_some) {
                return with_stack(|| self.solve(batch, sides, reductions));
            }
        }
        self.forms.of_batch(batch, &roots)
    }

    /// Whether the vertices from `first` equal those of a batch.
    fn has_same_values(&mut self, first: u32, batch: &Batch) -> Result<bool> {
        let judge = &mut self.forms.judge;
        let pairs = (first..).zip(judge.arena.push(batch)?..).take(batch.len());
        pairs.flat_map(|(old, new)| [(old, new), (new, old)]).all_ok(|(low, high)| {
            judge.is_no_better(Player::Left, Link::Vertex(low), Link::Vertex(high))
        })
    }

    /// The stopper with these options, all of them stoppers.
    fn compose(&mut self, moves: Vertex) -> Result<Link> {
        self.store.budget.charge(1 + moves.all().count())?;
        let moves = in_order(moves);
        if let Some(&side) = self.composed.get(&moves) {
            return Ok(side);
        }
        let side = match exits(&moves) {
            Some(games) => Link::Exit(self.store.game_of(&games)?),
            None => {
                let given =
                    self.forms.judge.arena.push(&[moves.map_all(|&link| Link::Exit(link))])?;
                self.forms.simplified(given, &[0])?[0]
            }
        };
        self.composed.insert(moves, side);
        Ok(side)
    }

    /// The sidling theorem: the onsides are the greatest solution of G = {G^L | G^R}, so the
    /// approximations that start from `on` are upper bounds, and if they settle they are the
    /// onsides. It gives those that it proves, which cut the component into smaller ones.
    fn sidle(&mut self, batch: &Batch, first: u32, rounds: usize) -> Result<Vec<Option<Link>>> {
        let mut sides = vec![self.extreme; batch.len()];
        for round in 1..=rounds {
            let mut unchanged = vec![None; batch.len()];
            for (index, vertex) in batch.iter().enumerate().rev() {
                let side = self.compose(vertex.map_all(|link| match *link {
                    Link::Exit(exit) => exit,
                    Link::Vertex(next) => sides[next as usize],
                }))?;
                unchanged[index] =
                    Some(std::mem::replace(&mut sides[index], side)).filter(|&old| old == side);
            }
            if unchanged.iter().all(Option::is_some) {
                return Ok(unchanged);
            }
            if TESTED_ROUNDS.contains(&round) {
                let proved = self.proved(first, unchanged)?;
                if proved.iter().any(Option::is_some) {
                    return Ok(proved);
                }
            }
        }
        Ok(Vec::new())
    }

    /// The sides that the shortest unravelling proves, of the `count` vertices from `first`.
    fn stoppers_by_unravelling(&mut self, first: u32, count: usize) -> Result<Vec<Option<Link>>> {
        for longest in RUNS {
            let cut = self.unravelled(first, count, longest)?;
            let cut = self.forms.judge.arena.push(&cut)?;
            let guesses = (cut..).take(count).map(|index| Some(Link::Vertex(index)));
            let mut sides = self.proved(first, guesses.collect())?;
            let right: Vec<usize> = (0..count).filter(|&root| sides[root].is_some()).collect();
            if !right.is_empty() {
                let stoppers = self.forms.simplified(cut, &right)?;
                right.into_iter().zip(stoppers).for_each(|(root, side)| sides[root] = Some(side));
                return Ok(sides);
            }
        }
        Ok(Vec::new())
    }

    /// Cuts every alternating run off after `longest` moves, as a win for the favoured player. That
    /// gives stoppers that are at least as good for her as the `count` vertices from `first`, and
    /// it lists them first.
    fn unravelled(&self, first: u32, count: usize, longest: usize) -> Result<Vec<Vertex<Link>>> {
        // A state is a vertex, who moved last, and the length of the run so far.
        let mut states: IndexSet<_> =
            (first as usize..).take(count).map(|root| (root, self.favoured, 0)).collect();
        let (mut cut, arena) = (Vec::new(), &self.forms.judge.arena);
        while let Some(&(index, last, run)) = states.get_index(cut.len()) {
            self.store.budget.poll()?;
            cut.push(PerPlayer::from_fn(|player| {
                let run = if player == last { 0 } else { run + 1 };
                let link = |&link: &Link| match link.vertex().filter(|_| !arena.is_stopper(link)) {
                    None => Link::Exit(link),
                    Some(_) if run > longest => Link::Exit(self.extreme),
                    Some(next) => Link::Vertex(states.insert_full((next, player, run)).0 as u32),
                };
                arena.vertex(index)[player].iter().map(link).collect()
            }));
        }
        Ok(cut)
    }

    /// Takes guesses that are at least as good for the favoured player as the vertices from
    /// `first`, and keeps those that are proved to be no better.
    fn proved(&mut self, first: u32, guesses: Vec<Option<Link>>) -> Result<Vec<Option<Link>>> {
        guesses.into_iter().zip(first..).map_ok(|(guess, index)| {
            let is_right = |&guess: &Link| {
                self.forms.judge.is_no_better(self.favoured, guess, Link::Vertex(index))
            };
            guess.into_iter().find_ok(is_right)
        })
    }
}
