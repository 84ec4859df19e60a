//! What a ruleset must say about its positions, and what it may add to be faster.

use std::any::Any;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::board::Grid;
use super::{Engine, Position};
use crate::game::{Game, Player};
use crate::limits::hash_of;
use crate::number::Number;

/// What is known of a position and all its followers without looking at them. `false` claims nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traits {
    pub is_impartial: bool,
    /// Play cannot go on for ever.
    pub is_finite: bool,
    /// Both players can move, or neither.
    pub is_all_small: bool,
}

impl Traits {
    pub const FINITE: Traits = Traits { is_impartial: false, is_finite: true, is_all_small: false };
    pub const IMPARTIAL: Traits = Traits { is_impartial: true, is_finite: true, is_all_small: true };

    /// What holds of a game made of both.
    pub fn and(self, other: Traits) -> Traits {
        Traits {
            is_impartial: self.is_impartial && other.is_impartial,
            is_finite: self.is_finite && other.is_finite,
            is_all_small: self.is_all_small && other.is_all_small,
        }
    }
}

/// How a position looks.
pub enum Picture {
    Board(Grid),
    Heap(Number),
    /// A letter for each vertex, and edges with their owners. If `is_grounded`, vertex 0 is the ground.
    Graph {
        marks: Vec<u8>,
        edges: Vec<(usize, usize, Option<Player>)>,
        is_grounded: bool,
    },
}

/// One position of one ruleset. Methods stop by halting, as the engine does.
pub trait Component: Key + Send + Sync {
    fn options(&self, engine: &Engine, player: Player, visit: &mut dyn FnMut(Position));

    /// The call that rebuilds it. `write` gives the text of a position inside it.
    fn describe(&self, engine: &Engine, write: &dyn Fn(&Position) -> String) -> String;

    /// How its call compares with that of `other`, shortest first, if that is known without writing them.
    fn compare_calls(&self, _other: &dyn Component) -> Option<Ordering> {
        None
    }

    fn traits(&self) -> Traits {
        Traits::default()
    }

    /// Whether the players have the same options here, whatever they have later.
    fn has_same_options(&self) -> bool {
        self.traits().is_impartial
    }

    /// Its independent parts as they stand, to show to a user; `None` if no analysis applies.
    fn regions(&self, _engine: &Engine) -> Option<Vec<Position>> {
        None
    }

    /// The same game tree as a sum of parts that are each folded under symmetry; `None` if it is one already.
    fn folded(&self, _engine: &Engine) -> Option<Position> {
        None
    }

    /// Its value, if the ruleset has a better way to it than through `options`.
    fn value(&self, _engine: &Engine) -> Option<Game> {
        None
    }

    /// Whether `first` wins it less `rival` in normal play, if the ruleset has a faster way than the general search.
    fn wins_moving_first(&self, _engine: &Engine, _rival: Game, _first: Player) -> Option<bool> {
        None
    }

    /// If it has such a way, how large it is beside other regions.
    fn search_size(&self) -> Option<usize> {
        None
    }

    /// Whether its value comes from a table or a formula, so that no search could be faster.
    fn has_quick_value(&self) -> bool {
        false
    }

    /// A bound on the number of moves in any line of play.
    fn longest_play(&self) -> Option<usize> {
        None
    }

    /// How much more freedom Left has than Right. It only guides the order of a search.
    fn promise(&self) -> i32 {
        0
    }

    /// The size of the Nim heap whose game tree it has.
    fn as_nim_heap(&self) -> Option<&Number> {
        None
    }

    fn pictures(&self, _engine: &Engine) -> Vec<Picture> {
        Vec::new()
    }
}

/// Equality and hashing behind `dyn`.
pub trait Key: Any {
    fn same_as(&self, other: &dyn Any) -> bool;
    fn fingerprint(&self) -> u64;
}

impl<T: Any + Eq + Hash> Key for T {
    fn same_as(&self, other: &dyn Any) -> bool {
        other.downcast_ref().is_some_and(|other| std::ptr::eq(self, other) || self == other)
    }

    fn fingerprint(&self) -> u64 {
        hash_of(self)
    }
}

impl dyn Component {
    pub fn downcast<T: Component>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }
}

impl PartialEq for dyn Component {
    fn eq(&self, other: &Self) -> bool {
        self.same_as(other)
    }
}

impl Eq for dyn Component {}

impl Hash for dyn Component {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.fingerprint());
    }
}
