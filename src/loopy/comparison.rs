//! Comparing sides: G ≥ H if Left, moving second, survives G - H.
//!
//! Between stoppers she need only never be stuck. Between other onsides she must also keep play in G
//! endless, and between other offsides play in H.

use foldhash::fast::FixedState;
use hashbrown::HashMap;
use indexmap::IndexSet;

use super::{Arena, Link, NEVER, Side, Vertex};
use crate::game::Player::{Left, Right};
use crate::game::{Player, Store};
use crate::limits::size;

/// The difference `high - low`, and who is to move.
type Turn = (Link, Link, Player);

/// Whether Left survives `high - low` when `first` starts and endless play in either counts for `favoured`.
pub fn survives(store: &Store, high: &Side, low: &Side, first: Player, favoured: Player) -> bool {
    let are_stoppers = high.is_stopper() && low.is_stopper();
    judge(store, high, low, first, Some(favoured).filter(|_| !are_stoppers))
}

/// Whether Left, moving second in `high - low`, is never stuck.
pub fn survives_freely(store: &Store, high: &Side, low: &Side) -> bool {
    judge(store, high, low, Right, None)
}

fn judge(store: &Store, high: &Side, low: &Side, first: Player, favoured: Option<Player>) -> bool {
    let mut vertices = Vec::new();
    let turn = (high.copy_into(&mut vertices), low.copy_into(&mut vertices), first);
    Judge::new(store, &vertices, favoured).survives(turn)
}

/// Compares the vertices of one graph, and remembers what it finds on the way.
pub struct Judge<'a> {
    store: &'a Store,
    vertices: &'a [Vertex],
    favoured: Option<Player>,
    known: HashMap<Turn, bool>,
}

impl<'a> Judge<'a> {
    /// With no `favoured` player, the vertices must be stoppers.
    pub fn new(store: &'a Store, vertices: &'a [Vertex], favoured: Option<Player>) -> Judge<'a> {
        Judge { store, vertices, favoured, known: HashMap::new() }
    }

    pub fn is_no_better(&mut self, player: Player, worse: Link, better: Link) -> bool {
        let (low, high) = player.ascending(worse, better);
        self.survives((high, low, Right))
    }

    fn settled(&self, turn: Turn) -> Option<bool> {
        match turn {
            (high, low, Right) if high == low => Some(true),
            (Link::Exit(high), Link::Exit(low), Right) => Some(self.store.leq(low, high)),
            (Link::Exit(high), Link::Exit(low), Left) => Some(!self.store.leq(high, low)),
            _ => self.known.get(&turn).copied(),
        }
    }

    fn survives(&mut self, start: Turn) -> bool {
        if let Some(answer) = self.settled(start) {
            return answer;
        }
        let (store, budget) = (self.store, &self.store.budget);
        let (mut turns, mut arena, mut counts_for_left) =
            (IndexSet::<_, FixedState>::from_iter([start]), Arena::default(), Vec::new());
        while let Some(&turn @ (high, low, mover)) = turns.get_index(arena.states()) {
            budget.poll();
            size::require(turns.len(), size::LOOPY_POSITIONS, "positions in a game with cycles");
            let next = mover.opponent();
            let moves = || {
                let in_high =
                    high.options(store, self.vertices, mover).map(move |option| ((option, low, next), Left));
                in_high.chain(
                    low.options(store, self.vertices, next).map(move |option| ((high, option, next), Right)),
                )
            };
            let good = Some(mover == Left);
            match self
                .settled(turn)
                .or_else(|| good.filter(|_| moves().any(|(turn, _)| self.settled(turn) == good)))
            {
                Some(survives) => arena.push(Left.swapped_if(survives), []),
                None => arena.push(
                    mover,
                    moves().map(|(turn, side)| {
                        counts_for_left.push(Some(side) == self.favoured);
                        turns.insert_full(turn).0
                    }),
                ),
            }
        }
        let reached = |distances: Vec<u32>| distances.into_iter().map(|distance| distance != NEVER).collect();
        let mut lost: Vec<bool> = reached(arena.distances(budget, Right, |_, _| false));
        // A Büchi game: drop the states from which Left cannot force one more move that counts, until none is left.
        while self.favoured.is_some() {
            let goes_on = reached(
                arena.distances(budget, Left, |number, target| counts_for_left[number] && !lost[target]),
            );
            let more = reached(arena.distances(budget, Right, |_, target| !goes_on[target]));
            if more == lost {
                break;
            }
            lost = more;
        }
        self.known.extend(turns.into_iter().zip(&lost).map(|(turn, &is_lost)| (turn, !is_lost)));
        !lost[0]
    }
}
