//! The types that are defined in terms of one another: rules, the positions that they make, and the
//! engine that they are handed. The other files here add what is done with them.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use crossbeam_utils::atomic::AtomicCell;
use hashbrown::HashMap;
use parking_lot::Mutex;

use super::appraisal::Appraiser;
use super::buffers::{self, Patterns, Regions, State};
use super::evident::Evident;
use super::kinds::{CompoundKind, Universe};
use super::profile::{Algorithm, Profile, Properties};
use super::sheet::{EntryVisitor, Sheet};
use super::table::{PositionTable, Reader};
use super::workers::Workers;
use crate::error::Result;
use crate::game::{Game, PerPlayer, Player, Store};
use crate::graph::Graph;
use crate::grid::Grid;
use crate::limits::{Budget, Cache, Deep, Interner, hash_of};
use crate::loopy::{Loopy, Vertex};
use crate::number::Number;

pub type Options = buffers::Options<Position>;

/// A ruleset. The first two methods define it. The others only add speed or detail, and no default
/// claims anything.
pub trait Rules: Send + Sync {
    fn options(
        &self,
        engine: &Engine,
        state: &[u64],
        mover: Player,
        out: &mut Options,
    ) -> Result<()>;

    /// The call that rebuilds a position.
    fn describe(&self, engine: &Engine, state: &[u64]) -> Result<String>;

    /// What a move changes, where that is easier to read than the call of its result.
    fn describe_move(&self, _before: &[u64], _after: &[u64]) -> Option<String> {
        None
    }

    fn profile(&self) -> Profile {
        Profile::default()
    }

    /// At least what the profile says.
    fn properties(&self, _state: &[u64]) -> Properties {
        self.profile().properties
    }

    /// Lists parts whose sum has the same game tree. A split may be missed, but never invented.
    fn split(&self, _engine: &Engine, state: &[u64], out: &mut Regions) -> Result<()> {
        out.push(state.iter().copied());
        Ok(())
    }

    /// The same game tree under other rules that are faster to play.
    fn compiled(&self, _engine: &Engine, _state: &[u64]) -> Result<Option<Position>> {
        Ok(None)
    }

    /// The same rules on shorter states, to which `split` may hand the regions that fit.
    fn narrower(&self) -> Option<&RulesHandle> {
        None
    }

    /// A bound on the length of any run of moves, by either player in any order.
    fn longest_play(&self, _state: &[u64]) -> Option<usize> {
        None
    }

    /// How large it is beside other regions. It only guides a search.
    fn size(&self, _state: &[u64]) -> usize {
        0
    }

    /// About how many moves each player has. It only orders the moves of a search.
    fn mobility(&self, _state: &[u64]) -> PerPlayer<usize> {
        PerPlayer::default()
    }

    /// Lists what is to be seen around each of its cells. It only orders the moves of a search.
    fn patterns(&self, _state: &[u64], _out: &mut Patterns) {}

    /// Its value in normal play, where the profile says that there may be a formula.
    fn formula(&self, _engine: &Engine, _state: &[u64]) -> Result<Option<Game>> {
        Ok(None)
    }

    /// Whether `mover` wins it with nothing beside it in normal play, where that is quicker to find
    /// than its value.
    fn wins_alone(&self, _engine: &Engine, _state: &[u64], _mover: Player) -> Result<Option<bool>> {
        Ok(None)
    }

    /// Its value, from an evaluation of all its followers that the rules run in a table of their
    /// own. Unlike a formula this may take long, so it takes turns with the proof search.
    fn tabulated_value(&self, _engine: &Engine, _state: &[u64]) -> Result<Option<Game>> {
        Ok(None)
    }

    /// In the same way, whether `mover` wins it with nothing beside it.
    fn tabulated_winner(
        &self,
        _engine: &Engine,
        _state: &[u64],
        _mover: Player,
        _is_misere: bool,
    ) -> Result<Option<bool>> {
        Ok(None)
    }

    /// In the same way, the Grundy values of the positions whose one parameter is 0 to `largest`.
    fn tabulated_heaps(&self, _engine: &Engine, _largest: usize) -> Result<Option<Vec<u32>>> {
        Ok(None)
    }

    /// A number of free moves that `player` could give her opponent and still win in normal play.
    fn bound(&self, _state: &[u64], _player: Player, _is_to_move: bool) -> Option<i64> {
        None
    }

    /// Whether the second player wins by answering each move with its image under some symmetry,
    /// so that the value is 0.
    fn is_mirrored(&self, _engine: &Engine, _state: &[u64]) -> Result<bool> {
        Ok(false)
    }

    /// A sum of smaller games that is no better for `player`, as it only takes away moves of hers.
    /// The parts grow with `height`.
    fn weakened(&self, _state: &[u64], _player: Player, _height: usize) -> Option<Vec<Position>> {
        None
    }

    /// Adds it as one region, with its representative.
    fn keep_whole(&self, state: &[u64], out: &mut Regions) {
        out.push(state.iter().copied());
    }

    /// One thread's judge of the followers of a state, if they are best searched without being
    /// split. `own` is the handle of these rules.
    fn appraiser<'a>(
        &'a self,
        _engine: &'a Engine,
        _own: &'a RulesHandle,
        _state: &[u64],
    ) -> Option<Box<dyn Appraiser + 'a>> {
        None
    }

    /// A digest of all that decides the options of a state, which is the same in every run. Without
    /// one, no table is checkpointed.
    fn identity(&self, _engine: &Engine) -> Option<u64> {
        None
    }

    /// A state in words that mean the same in another run, if there are any.
    fn export(&self, state: &[u64]) -> Option<State> {
        Some(State::from_slice(state))
    }

    /// Puts back the states of a sheet that `export` has changed, and may drop some rows.
    fn import(&self, _engine: &Engine, sheet: Sheet) -> Vec<Sheet> {
        vec![sheet]
    }

    /// For a checkpoint: the entries of any tables that the rules keep for themselves.
    fn each_own_entry(&self, _visit: &mut EntryVisitor) {}

    fn restore_own(&self, _budget: &Budget, _sheet: Sheet) {}

    /// If its states are boards or graphs.
    fn evident(&self) -> Option<&dyn Evident> {
        None
    }

    /// Its independent parts as a user would write them; `None` if no analysis applies.
    fn shown_regions(&self, _engine: &Engine, _state: &[u64]) -> Result<Option<Vec<State>>> {
        Ok(None)
    }

    fn pictures(&self, _engine: &Engine, _state: &[u64]) -> Result<Vec<Picture>> {
        Ok(Vec::new())
    }

    /// The letters that a user may want in a cell or on a vertex, the empty one first.
    fn letters(&self) -> Vec<u8> {
        Vec::new()
    }

    /// How the calls of two states compare, shortest first, if that is known without writing them.
    fn compare_calls(&self, _first: &[u64], _second: &[u64]) -> Option<Ordering> {
        None
    }
}

/// How one term of a position looks.
pub enum Picture {
    Board(Grid),
    Heap(Number),
    /// A rhombus of hexagons, in which each row starts half a cell further east.
    Hexagons(Grid),
    /// With a letter for each vertex.
    Graph(Arc<Graph>, Vec<u8>),
    /// Edges with their owners. Vertex 0 is the ground.
    Grounded {
        vertices: usize,
        edges: Vec<(usize, usize, Option<Player>)>,
    },
    /// A term that has no picture, beside some that have.
    Written(Position),
    Negative(Box<Picture>),
}

/// What has been found under some rules.
#[derive(Default)]
pub(super) struct Tables {
    pub values: OnceLock<PositionTable<1>>,
    pub bounds: OnceLock<PerPlayer<PositionTable<5>>>,
    /// What searches have found that names no value of the store: Grundy values under impartial
    /// rules, and winners under the others.
    pub verdicts: OnceLock<PositionTable<1>>,
    /// Set once they have what a checkpoint held for them.
    pub adopted: OnceLock<()>,
}

/// Aligned apart from its count of references, which changes with each position that is made.
#[repr(align(128))]
pub(super) struct Held {
    pub rules: Arc<dyn Rules>,
    pub profile: Profile,
    pub tables: Arc<Tables>,
}

/// Rules with their tables. Two handles are equal if they share those.
#[derive(Clone)]
pub struct RulesHandle(pub(super) Arc<Held>);

impl RulesHandle {
    pub(super) fn verdicts(&self, budget: &Budget) -> Reader<1> {
        self.0
            .tables
            .verdicts
            .get_or_init(|| PositionTable::new(budget, self.profile().width))
            .reader()
    }

    #[inline(always)]
    pub fn rules(&self) -> &dyn Rules {
        &*self.0.rules
    }

    #[inline(always)]
    pub fn profile(&self) -> &Profile {
        &self.0.profile
    }

    /// It tells apart even handles that differ only in name.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub fn position(&self, state: State) -> Position {
        self.signed_position(state, false)
    }

    #[inline]
    pub(super) fn signed_position(&self, state: State, is_negated: bool) -> Position {
        Position::Component(Component { placed: Arc::new((self.clone(), state)), is_negated })
    }
}

impl PartialEq for RulesHandle {
    #[inline]
    fn eq(&self, other: &RulesHandle) -> bool {
        Arc::ptr_eq(&self.0.tables, &other.0.tables)
    }
}

impl Eq for RulesHandle {}

impl Hash for RulesHandle {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        Arc::as_ptr(&self.0.tables).hash(hasher);
    }
}

/// A game that can be played. A value in it is played as its canonical form.
#[derive(Clone, PartialEq, Eq)]
pub enum Position {
    Value(Game),
    /// Never a short game.
    Loopy(Arc<LoopyValue>),
    Component(Component),
    Form(Form),
    Sum(Arc<Sum>),
}

impl Hash for Position {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self {
            Position::Component(component) => component.as_part().hash(hasher),
            Position::Value(game) => (0_u8, game).hash(hasher),
            Position::Loopy(loopy) => (1_u8, loopy).hash(hasher),
            Position::Form(form) => (2_u8, form).hash(hasher),
            Position::Sum(sum) => (3_u8, sum).hash(hasher),
        }
    }
}

/// A value, with the game that it was found for. Its two sides do not show its kos, so its
/// thermograph needs that game; equality ignores it.
pub struct LoopyValue {
    pub value: Loopy,
    pub(super) written: Deep<Option<Position>>,
}

impl std::ops::Deref for LoopyValue {
    type Target = Loopy;

    fn deref(&self) -> &Loopy {
        &self.value
    }
}

impl PartialEq for LoopyValue {
    fn eq(&self, other: &LoopyValue) -> bool {
        self.value == other.value
    }
}

impl Eq for LoopyValue {}

impl Hash for LoopyValue {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.value.hash(hasher);
    }
}

/// A state of some rules, perhaps with the players' roles exchanged.
#[derive(Clone, Eq)]
pub struct Component {
    placed: Arc<(RulesHandle, State)>,
    pub is_negated: bool,
}

impl PartialEq for Component {
    #[inline]
    fn eq(&self, other: &Component) -> bool {
        self.as_part() == other.as_part()
    }
}

impl Component {
    #[inline]
    pub fn handle(&self) -> &RulesHandle {
        &self.placed.0
    }

    #[inline]
    pub fn rules(&self) -> &dyn Rules {
        self.placed.0.rules()
    }

    #[inline]
    pub fn state(&self) -> &[u64] {
        &self.placed.1
    }
}

/// Sums nest, so that adding one more term copies nothing. How they nest makes no difference.
pub struct Sum {
    pub(super) terms: Deep<Vec<Position>>,
    pub(super) count: usize,
}

impl Sum {
    pub(super) fn flattened(&self) -> Vec<&Position> {
        let (mut terms, mut pending) = (Vec::new(), self.terms.iter().rev().collect::<Vec<_>>());
        while let Some(term) = pending.pop() {
            match term {
                Position::Sum(sum) => pending.extend(sum.terms.iter().rev()),
                _ => terms.push(term),
            }
        }
        terms
    }
}

impl PartialEq for Sum {
    fn eq(&self, other: &Sum) -> bool {
        self.count == other.count && self.flattened() == other.flattened()
    }
}

impl Eq for Sum {}

impl Hash for Sum {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.flattened().hash(hasher);
    }
}

/// A game that is put together from other positions, and kept as it was.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Form {
    pub(super) shape: Arc<Shape>,
    /// Which vertex of some braces it is.
    pub vertex: u32,
    pub is_negated: bool,
}

#[derive(PartialEq, Eq)]
pub(super) struct Shape {
    hash: u64,
    pub properties: Properties,
    pub body: Body,
}

impl Shape {
    pub fn new(body: Body, properties: Properties) -> Arc<Shape> {
        Arc::new(Shape { hash: hash_of(&body), properties, body })
    }
}

impl Hash for Shape {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.hash);
    }
}

#[derive(PartialEq, Eq, Hash)]
pub enum Body {
    /// A graph whose exits are positions. Braces with no cycle are one vertex.
    Braces(Deep<Vec<Vertex<Position>>>),
    /// The canonical form of a value, which sums do not simplify.
    Canonical(Game),
    Compound(Compound),
    Misere(MisereForm),
    /// The simplest form of a partizan game in a universe of misère play. So are its options.
    Simplest(Universe, Deep<PerPlayer<Vec<Position>>>),
}

#[derive(PartialEq, Eq, Hash)]
pub struct Compound {
    pub kind: CompoundKind,
    pub parts: Deep<Vec<Position>>,
}

/// The simplest form of an impartial game in misère play.
#[derive(PartialEq, Eq, Hash)]
pub struct MisereForm {
    pub birthday: Number,
    pub is_won_by_mover: bool,
    /// Simplest forms, latest first. A Nim heap has none listed.
    pub options: Deep<Vec<Position>>,
}

/// The store of values, with the caches and the threads that positions need.
pub struct Engine {
    pub store: Store,
    pub workers: Workers,
    pub(super) algorithm: AtomicCell<Algorithm>,
    pub(super) loopy_values: Cache<Position, Loopy>,
    /// Sharing equal forms keeps the comparison of deep ones short.
    pub(super) shapes: Cache<Arc<Shape>, Arc<Shape>>,
    /// The forms that have been searched, and the rules whose states are their numbers.
    pub(super) searched_forms: Mutex<Option<(Interner<Position>, RulesHandle)>>,
    pub(super) archive: OnceLock<Mutex<Archive>>,
}

/// What goes into a checkpoint, by the identity of its rules.
#[derive(Default)]
pub(super) struct Archive {
    /// Saved entries whose rules have not been met yet.
    pub waiting: HashMap<u64, Vec<Sheet>>,
    pub live: Vec<(u64, RulesHandle)>,
}
