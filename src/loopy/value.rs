//! The value of any finite game, and its arithmetic.

use std::cmp::Ordering;

use indexmap::IndexSet;

use super::comparison::{survives, survives_freely};
use super::graph::{Link, Side, Vertex, is_stopper};
use super::sides::solve;
use super::simplest::{simplest, with_pass};
use super::stops::Pseudonumber;
use crate::error::{Result, TrySearch};
use crate::game::Player::{Left, Right};
use crate::game::{Game, Outcome, PerPlayer, Player, Store};
use crate::limits::size;
use crate::number::Number;

/// A game's onside, which favours Left, and its offside.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Loopy {
    pub sides: PerPlayer<Side>,
}

impl From<Game> for Loopy {
    fn from(game: Game) -> Loopy {
        Side::Short(game).into()
    }
}

impl From<Side> for Loopy {
    fn from(stopper: Side) -> Loopy {
        Loopy { sides: PerPlayer([stopper.clone(), stopper]) }
    }
}

impl Loopy {
    fn with_sides(side: impl FnMut(Player) -> Result<Side>) -> Result<Loopy> {
        Ok(Loopy { sides: PerPlayer::try_from_fn(side)? })
    }

    /// `on` for Left and `off` for Right.
    pub fn endless(store: &Store, player: Player) -> Result<Loopy> {
        with_pass(store, player, None).map(Loopy::from)
    }

    /// `over` for Left and `under` for Right.
    pub fn over(store: &Store, player: Player) -> Result<Loopy> {
        with_pass(store, player.opponent(), Some(Game::ZERO)).map(Loopy::from)
    }

    /// `upon`, the sum of all powers of up, or its negative for Right.
    pub fn upon(store: &Store, player: Player) -> Result<Loopy> {
        with_pass(store, player, Some(store.nimber(1_i64))).map(Loopy::from)
    }

    pub fn dud(store: &Store) -> Result<Loopy> {
        Loopy::with_sides(|player| with_pass(store, player, None))
    }

    /// The values of the first `wanted` vertices of a graph whose exits are values.
    pub fn of_graph(
        store: &Store,
        vertices: &[Vertex<Loopy>],
        wanted: usize,
    ) -> Result<Vec<Loopy>> {
        let side = |favoured| Loopy::sides_of(store, vertices, wanted, favoured);
        let mut exits = vertices.iter().flat_map(Vertex::all).filter_map(Link::exit);
        if exits.all(|exit| exit.as_stopper().is_some()) && is_stopper(store, vertices)? {
            return Ok(side(Left)?.into_iter().map(Loopy::from).collect());
        }
        Ok(Loopy::paired(PerPlayer::try_from_fn(side)?))
    }

    pub(super) fn sides_of(
        store: &Store,
        vertices: &[Vertex<Loopy>],
        wanted: usize,
        favoured: Player,
    ) -> Result<Vec<Side>> {
        let link = |link: &Link<Loopy>| link.map_exit(|exit| exit.sides[favoured].clone());
        let vertices: Vec<_> = vertices.iter().map(|vertex| vertex.map_all(link)).collect();
        solve(store, &vertices, wanted, favoured)
    }

    pub(super) fn paired(PerPlayer([onsides, offsides]): PerPlayer<Vec<Side>>) -> Vec<Loopy> {
        let pairs = onsides.into_iter().zip(offsides);
        pairs.map(|sides| Loopy { sides: PerPlayer(sides.into()) }).collect()
    }

    /// `onside & offside`, if the first is at least the second, as the sides of a game always are.
    pub fn from_sides(store: &Store, onside: &Loopy, offside: &Loopy) -> Result<Option<Loopy>> {
        let sides = PerPlayer([onside.sides[Left].clone(), offside.sides[Right].clone()]);
        Ok(survives_freely(store, &sides[Left], &sides[Right])?.then_some(Loopy { sides }))
    }

    /// The one side of a game that equals a stopper.
    pub fn as_stopper(&self) -> Option<&Side> {
        Some(&self.sides[Left]).filter(|&side| *side == self.sides[Right] && side.is_stopper())
    }

    pub fn as_short(&self) -> Option<Game> {
        match self.as_stopper()? {
            Side::Short(game) => Some(*game),
            Side::Graph(_) => None,
        }
    }

    pub fn negative(&self, store: &Store) -> Result<Loopy> {
        Loopy::with_sides(|player| self.sides[player.opponent()].negative(store))
    }

    pub fn negative_if(self, store: &Store, is_negated: bool) -> Result<Loopy> {
        if is_negated { self.negative(store) } else { Ok(self) }
    }

    pub fn add(&self, other: &Loopy, store: &Store) -> Result<Loopy> {
        Loopy::with_sides(|player| self.side_of_sum(other, store, player))
    }

    /// The upsum for Left, and the downsum for Right.
    pub fn side_of_sum(&self, other: &Loopy, store: &Store, favoured: Player) -> Result<Side> {
        add_sides(store, [&self.sides[favoured], &other.sides[favoured]], favoured)
    }

    pub fn is_idempotent(&self, store: &Store) -> Result<bool> {
        Ok(self.add(self, store)?.compare(self, store)? == Some(Ordering::Equal))
    }

    /// The number that all the strong stops of both its sides are, if there is one.
    pub fn nearest_number(&self, store: &Store) -> Result<Option<Number>> {
        if !self.sides.0.iter().all(Side::is_stopper) {
            return Ok(None);
        }
        let mut stops = Vec::new();
        for side in &self.sides.0 {
            stops.extend(Player::BOTH.into_iter().map_ok(|player| side.stop(store, player))?);
        }
        stops = stops.into_iter().map(Pseudonumber::strong).collect();
        stops.dedup();
        Ok(if let [Pseudonumber::Finite(number, _)] = &stops[..] {
            Some(number.clone())
        } else {
            None
        })
    }

    pub fn leq(&self, other: &Loopy, store: &Store) -> Result<bool> {
        let holds =
            |player| survives(store, &other.sides[player], &self.sides[player], Right, player);
        Player::BOTH.into_iter().all_ok(holds)
    }

    /// `None` if the games are confused.
    pub fn compare(&self, other: &Loopy, store: &Store) -> Result<Option<Ordering>> {
        Ok(match (self.leq(other, store)?, other.leq(self, store)?) {
            (true, true) => Some(Ordering::Equal),
            (true, false) => Some(Ordering::Less),
            (false, true) => Some(Ordering::Greater),
            (false, false) => None,
        })
    }

    /// Who wins its sum with a short game. A player wins if the opponent loses even with every draw
    /// counted in the opponent's favour.
    pub fn outcome_beside(&self, short: Game, store: &Store) -> Result<Outcome> {
        let threshold = Side::Short(store.negative(short)?);
        let survives = |player: Player, first: Player| {
            let (low, high) = player.ascending(&threshold, &self.sides[player]);
            survives(store, high, low, first.swapped_if(player == Right), player)
        };
        let winner = |first| {
            Player::BOTH.into_iter().find_ok(|player| Ok(!survives(player.opponent(), first)?))
        };
        PerPlayer::try_from_fn(winner).map(Outcome)
    }
}

/// The sum of two sides, with endless play counted for `favoured`.
fn add_sides(store: &Store, sides: [&Side; 2], favoured: Player) -> Result<Side> {
    match sides {
        [Side::Short(first), Side::Short(second)] => {
            return store.add(*first, *second).map(Side::Short);
        }
        [Side::Short(Game::ZERO), other] | [other, Side::Short(Game::ZERO)] => {
            return Ok(other.clone());
        }
        // The number translation theorem: no one moves in a number beside a stopper that is none.
        [&Side::Short(number), Side::Graph(graph)] | [Side::Graph(graph), &Side::Short(number)]
            if store.is_number(number) && sides.iter().all(|side| side.is_stopper()) =>
        {
            let moved = |link: &Link| link.try_map_exit(|&exit| store.add(exit, number));
            let vertices = graph.vertices.iter().map_ok(|vertex| vertex.try_map_all(moved))?;
            return simplest(store, &vertices, graph.root as usize);
        }
        _ => {}
    }
    let mut parts = Vec::new();
    let mut pairs = IndexSet::from([sides.map(|side| side.copy_into(&mut parts))]);
    let mut vertices = Vec::new();
    while let Some(&[first, second]) = pairs.get_index(vertices.len()) {
        size::check(pairs.len(), size::LOOPY_POSITIONS, "positions in a game with cycles")?;
        vertices.push(PerPlayer::try_from_fn(|player| {
            let in_first = first.options(store, &parts, player)?.map(|option| [option, second]);
            let in_second = second.options(store, &parts, player)?.map(|option| [first, option]);
            in_first.chain(in_second).map_ok(|pair| {
                store.budget.poll()?;
                Ok(match pair {
                    [Link::Exit(first), Link::Exit(second)] => {
                        Link::Exit(Side::Short(store.add(first, second)?))
                    }
                    _ => Link::Vertex(pairs.insert_full(pair).0 as u32),
                })
            })
        })?);
    }
    Ok(solve(store, &vertices, 1, favoured)?.swap_remove(0))
}
