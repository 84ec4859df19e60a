//! Games with cycles, in which play that never ends is drawn.
//!
//! Such a game is known by its two sides: the onside counts every draw as a win for Left, and the
//! offside as a win for Right. Each is kept as a stopper in simplest form wherever one is found.

mod comparison;
mod graph;
mod retrograde;
mod sides;
mod smith;
mod stopper;

use std::cmp::Ordering;

use indexmap::IndexSet;

pub use graph::{Link, Side, Vertex};
pub use retrograde::{Arena, NEVER};
pub use sides::solve;
pub use smith::{SmithValue, smith_values};

use crate::game::Player::{Left, Right};
use crate::game::{Game, Outcome, PerPlayer, Player, Store};
use crate::limits::size;

/// The value of any finite game: its onside, which favours Left, and its offside.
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
    /// The game in which `player` may pass or move to `own`, and the opponent may move to `others`.
    pub fn with_pass(store: &Store, player: Player, own: &[Game], others: &[Game]) -> Loopy {
        let exits = |games: &[Game]| games.iter().map(|&game| Link::Exit(game)).collect::<Vec<_>>();
        let vertex = PerPlayer::seen_by(player, [exits(own), vec![Link::Vertex(0)]].concat(), exits(others));
        stopper::simplest(store, vec![vertex], &[0]).remove(0).into()
    }

    /// `on` for Left and `off` for Right.
    pub fn endless(store: &Store, player: Player) -> Loopy {
        Loopy::with_pass(store, player, &[], &[])
    }

    /// `over` for Left and `under` for Right.
    pub fn over(store: &Store, player: Player) -> Loopy {
        Loopy::with_pass(store, player.opponent(), &[], &[Game::ZERO])
    }

    /// `upon`, the sum of all powers of up, or its negative for Right.
    pub fn upon(store: &Store, player: Player) -> Loopy {
        Loopy::with_pass(store, player, &[], &[store.nimber(1_i64)])
    }

    pub fn dud(store: &Store) -> Loopy {
        Loopy { sides: PerPlayer::from_fn(|player| Loopy::endless(store, player).sides[player].clone()) }
    }

    /// The value of each vertex of a graph whose exits are values.
    pub fn of_graph(store: &Store, vertices: &[Vertex<Loopy>]) -> Vec<Loopy> {
        let side = |favoured: Player| {
            let link = |link: &Link<Loopy>| link.map_exit(|exit| exit.sides[favoured].clone());
            let vertices: Vec<_> = vertices.iter().map(|vertex| vertex.map_all(link)).collect();
            solve(store, &vertices, favoured)
        };
        let [onsides, offsides] = Player::BOTH.map(side);
        onsides.into_iter().zip(offsides).map(|sides| Loopy { sides: PerPlayer(sides.into()) }).collect()
    }

    /// `onside & offside`, if the first is at least the second, as the sides of a game always are.
    pub fn from_sides(store: &Store, onside: &Loopy, offside: &Loopy) -> Option<Loopy> {
        let sides = PerPlayer([onside.sides[Left].clone(), offside.sides[Right].clone()]);
        comparison::survives_freely(store, &sides[Left], &sides[Right]).then_some(Loopy { sides })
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

    pub fn negative(&self, store: &Store) -> Loopy {
        Loopy { sides: PerPlayer::from_fn(|player| self.sides[player.opponent()].negative(store)) }
    }

    pub fn negative_if(self, store: &Store, is_negated: bool) -> Loopy {
        if is_negated { self.negative(store) } else { self }
    }

    pub fn add(&self, other: &Loopy, store: &Store) -> Loopy {
        let side = |player| add_sides(store, [&self.sides[player], &other.sides[player]], player);
        Loopy { sides: PerPlayer::from_fn(side) }
    }

    pub fn leq(&self, other: &Loopy, store: &Store) -> bool {
        let holds =
            |player| comparison::survives(store, &other.sides[player], &self.sides[player], Right, player);
        Player::BOTH.into_iter().all(holds)
    }

    /// `None` if the games are confused.
    pub fn compare(&self, other: &Loopy, store: &Store) -> Option<Ordering> {
        match (self.leq(other, store), other.leq(self, store)) {
            (true, true) => Some(Ordering::Equal),
            (true, false) => Some(Ordering::Less),
            (false, true) => Some(Ordering::Greater),
            (false, false) => None,
        }
    }

    /// A player wins if the opponent loses even with every draw counted in the opponent's favour.
    pub fn outcome(&self, store: &Store) -> Outcome {
        let zero = Side::Short(Game::ZERO);
        let survives = |player: Player, first: Player| {
            let (low, high) = player.ascending(&zero, &self.sides[player]);
            comparison::survives(store, high, low, first.swapped_if(player == Right), player)
        };
        let winner = |first| Player::BOTH.into_iter().find(|player| !survives(player.opponent(), first));
        Outcome(PerPlayer::from_fn(winner))
    }
}

/// The sum of two sides, with endless play counted for `favoured`.
fn add_sides(store: &Store, sides: [&Side; 2], favoured: Player) -> Side {
    match sides {
        [Side::Short(first), Side::Short(second)] => return Side::Short(store.add(*first, *second)),
        [Side::Short(Game::ZERO), other] | [other, Side::Short(Game::ZERO)] => return other.clone(),
        _ => {}
    }
    let mut parts = Vec::new();
    let mut pairs = IndexSet::from([sides.map(|side| side.copy_into(&mut parts))]);
    let mut vertices = Vec::new();
    while let Some(&[first, second]) = pairs.get_index(vertices.len()) {
        store.budget.poll();
        size::require(pairs.len(), size::LOOPY_POSITIONS, "positions in a game with cycles");
        vertices.push(PerPlayer::from_fn(|player| {
            let in_first = first.options(store, &parts, player).map(|option| [option, second]);
            let in_second = second.options(store, &parts, player).map(|option| [first, option]);
            let link = |pair: [Link; 2]| match pair {
                [Link::Exit(first), Link::Exit(second)] => Link::Exit(Side::Short(store.add(first, second))),
                _ => Link::Vertex(pairs.insert_full(pair).0 as u32),
            };
            in_first.chain(in_second).map(link).collect()
        }));
    }
    solve(store, &vertices, favoured).swap_remove(0)
}
