//! The store of values: their layout, and interning.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use crossbeam_utils::CachePadded;

use super::arena::{Arena, HEADER};
use super::compact::Compacts;
use super::comparisons::Comparisons;
use super::cut::Cut;
use super::gauge::{Gauge, Reading};
use super::id::{GOLDEN_RATIO, Game};
use super::{Infinitesimal, PerPlayer, Player, Thermograph};
use crate::error::Result;
use crate::limits::{Budget, Cache, Evict, Index, hash_of, size};
use crate::number::Number;

// A record is seven words and then its options, Left's first, each side in order of id.
// Words 0 and 1 are the Left and Right cuts, and the next two their gauges.
const GAUGES: usize = 2;
/// The negative once it is known. In an option list of a compact game, that game.
const PARTNER: usize = 4;
/// The number of Left's options, or `COMPACT`, maybe `NUMBER`, and an index into the compact games.
const SHAPE: usize = 5;
/// The number of Right's options. For a compact game, the address of its option list once that is
/// made.
const EXTENT: usize = 6;

const COMPACT: u32 = 1 << 31;
const NUMBER: u32 = 1 << 30;
/// About what the index of records takes for each.
const INDEX_BYTES: usize = 15;

/// Every value made so far, and what is known of them. Threads share it.
pub struct Store {
    pub budget: Budget,
    arena: Arena,
    /// The address of each record, under part of the hash of its options.
    interned: Index<1>,
    count: CachePadded<AtomicUsize>,
    pub(super) compacts: Compacts,
    pub(super) comparisons: Comparisons,
    pub(super) deep_comparisons: Cache<(Game, Game), bool>,
    /// The id of a sum, under those of its terms.
    pub(super) sums: Arc<Index<2>>,
    pub(super) stops: Cache<(Game, Player), (Number, bool)>,
    pub(super) thermographs: Cache<Game, Arc<Thermograph>>,
    pub(super) birthdays: Cache<Game, Number>,
    pub(super) listings: Cache<Game, Arc<PerPlayer<Vec<Game>>>>,
    pub(super) up_names: Cache<Game, Option<(Infinitesimal, Player, Number)>>,
    pub(super) largest_stars: Cache<Game, Number>,
    pub(super) atomic_weights: Cache<Game, Game>,
    pub(super) reduced_forms: Cache<Game, Game>,
}

/// A view of one record.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    header: &'a [AtomicU32; HEADER],
    body: &'a [AtomicU32],
}

impl<'a> Node<'a> {
    #[inline(always)]
    pub fn cuts(self) -> PerPlayer<Cut> {
        PerPlayer::from_fn(|player| Cut(self.header[player as usize].load(Relaxed) as i32))
    }

    #[inline(always)]
    pub fn reading(self) -> Reading {
        let gauge = |player: Player| Gauge(self.header[GAUGES + player as usize].load(Relaxed));
        Reading { cuts: self.cuts(), gauges: PerPlayer::from_fn(gauge) }
    }

    #[inline(always)]
    pub fn is_number(self) -> bool {
        self.header[SHAPE].load(Relaxed) & NUMBER != 0
    }

    #[inline(always)]
    pub fn compact_index(self) -> Option<usize> {
        let shape = self.header[SHAPE].load(Relaxed);
        (shape & COMPACT != 0).then_some((shape & (NUMBER - 1)) as usize)
    }

    #[inline]
    pub fn negative(self) -> Option<Game> {
        Some(Game(self.header[PARTNER].load(Acquire))).filter(|game| game.0 != 0)
    }

    pub fn set_negative(self, negative: Game) {
        self.header[PARTNER].store(negative.0, Release);
    }

    #[inline(always)]
    fn options(self, player: Player) -> Options<'a> {
        let left = self.header[SHAPE].load(Relaxed) as usize;
        Options(match player {
            Player::Left => self.body[..left].iter(),
            Player::Right => {
                let right = (self.header[EXTENT].load(Relaxed) & !COMPACT) as usize;
                self.body[left..left + right].iter()
            }
        })
    }
}

/// One player's options from a game.
#[derive(Clone)]
pub struct Options<'a>(std::slice::Iter<'a, AtomicU32>);

impl Iterator for Options<'_> {
    type Item = Game;

    #[inline(always)]
    fn next(&mut self) -> Option<Game> {
        self.0.next().map(|word| Game(word.load(Relaxed)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Options<'_> {}

impl Options<'_> {
    /// The option, if there is exactly one.
    pub fn only(mut self) -> Option<Game> {
        self.next().filter(|_| self.len() == 0)
    }
}

impl Store {
    pub fn new() -> Store {
        let budget = Budget::default();
        let store = Store {
            arena: Arena::new(),
            interned: Index::default(),
            count: CachePadded::default(),
            compacts: Compacts::default(),
            comparisons: Comparisons::default(),
            deep_comparisons: Cache::new(&budget),
            sums: Arc::default(),
            stops: Cache::new(&budget),
            thermographs: Cache::new(&budget),
            birthdays: Cache::new(&budget),
            listings: Cache::new(&budget),
            up_names: Cache::new(&budget),
            largest_stars: Cache::new(&budget),
            atomic_weights: Cache::new(&budget),
            reduced_forms: Cache::new(&budget),
            budget,
        };
        store.budget.register(Arc::downgrade(&store.sums) as _);
        assert_eq!(store.number(&Number::ZERO), Game::ZERO);
        store
    }

    #[inline(always)]
    pub(super) fn node(&self, game: Game) -> Node<'_> {
        let (header, body) = self.arena.record(game.0);
        Node { header, body }
    }

    #[inline(always)]
    pub fn options(&self, game: Game, player: Player) -> Result<Options<'_>> {
        let node = self.node(game);
        if node.compact_index().is_none() {
            return Ok(node.options(player));
        }
        Ok(match node.header[EXTENT].load(Acquire) {
            0 => self.list_compact_options(game)?.options(player),
            list => self.node(Game(list)).options(player),
        })
    }

    /// Both players' options, Left's first.
    pub fn all_options(&self, game: Game) -> Result<impl Iterator<Item = Game>> {
        Ok(self.options(game, Player::Left)?.chain(self.options(game, Player::Right)?))
    }

    /// A compact game gets its options only when they are asked for. Interning the list lets
    /// [`Store::find`] recognise the game from then on.
    #[cold]
    pub(super) fn list_compact_options(&self, game: Game) -> Result<Node<'_>> {
        let node = self.node(game);
        if node.header[EXTENT].load(Acquire) == 0 {
            let mut options = self.compact_options(game)?;
            options.0.iter_mut().for_each(|side| side.sort_unstable());
            let list = self.insert([&options.0[0], &options.0[1]], node.cuts(), Some(game))?;
            node.header[EXTENT].store(list, Release);
        }
        Ok(self.node(Game(node.header[EXTENT].load(Acquire))))
    }

    pub(super) fn push_compact(&self, index: usize, is_number: bool, cuts: PerPlayer<Cut>) -> Game {
        let shape = COMPACT | if is_number { NUMBER } else { 0 } | index as u32;
        let reading = Reading { cuts, gauges: Gauge::of_compact(&self.compacts.parts[index]) };
        Game(self.push(header(reading, [0, shape, 0]), 0, [].into_iter(), true))
    }

    #[inline]
    fn has_options(&self, address: u32, options: [&[Game]; 2]) -> bool {
        let node = self.node(Game(address));
        Player::BOTH
            .iter()
            .all(|&player| node.options(player).eq(options[player as usize].iter().copied()))
    }

    /// The game that a record in the intern table stands for.
    #[inline]
    fn owner(&self, address: u32) -> Game {
        let header = self.node(Game(address)).header;
        Game(if header[EXTENT].load(Relaxed) & COMPACT == 0 {
            address
        } else {
            header[PARTNER].load(Relaxed)
        })
    }

    /// The known game with exactly these options, each side in order of id.
    #[inline]
    pub(super) fn find(&self, options: [&[Game]; 2]) -> Option<Game> {
        let is_it = |address| self.has_options(address, options);
        self.interned.find(tag_of(options), is_it).map(|address| self.owner(address))
    }

    /// The game with these options, which are canonical and sorted, and not those of a new compact
    /// game.
    #[inline]
    pub(super) fn intern(&self, options: [&[Game]; 2], cuts: PerPlayer<Cut>) -> Result<Game> {
        Ok(self.owner(self.insert(options, cuts, None)?))
    }

    /// Adds a record, which is a value or a list of options, and gives its address.
    #[inline]
    fn push(
        &self,
        header: [u32; HEADER],
        options: usize,
        body: impl Iterator<Item = u32>,
        is_value: bool,
    ) -> u32 {
        let address = self.arena.push(header, options, body);
        if Arena::is_full_at(address) {
            self.budget.run_out_of_room();
        }
        if is_value
            && let count = self.count.fetch_add(1, Relaxed)
            && count.is_multiple_of(256)
        {
            self.comparisons.grow_for(count);
            self.budget.count_values(4 * self.arena.words() + INDEX_BYTES * count);
        }
        address
    }

    fn insert(
        &self,
        options: [&[Game]; 2],
        cuts: PerPlayer<Cut>,
        compact: Option<Game>,
    ) -> Result<u32> {
        size::check(options[0].len().max(options[1].len()), size::OPTIONS, "options")?;
        let is_it = |_: &(), address| self.has_options(address, options);
        Ok(self.interned.find_or_add(tag_of(options), (), is_it, |()| {
            let [left, right] = options.map(|side| side.len() as u32);
            let (partner, extent) = compact.map_or((0, right), |game| (game.0, right | COMPACT));
            let gauges = Gauge::of_options(cuts, |player| {
                options[player as usize].iter().map(|&option| self.node(option).reading())
            });
            let header = header(Reading { cuts, gauges }, [partner, left, extent]);
            let body = options[0].iter().chain(options[1]).map(|option| option.0);
            self.push(header, (left + right) as usize, body, compact.is_none())
        }))
    }

    /// The number of values made, and the bytes that they and their index take.
    pub fn usage(&self) -> (usize, usize) {
        (self.count.load(Relaxed), 4 * self.arena.words() + self.interned.usage().1)
    }
}

fn header(Reading { cuts, gauges }: Reading, [partner, shape, extent]: [u32; 3]) -> [u32; HEADER] {
    let ([left_cut, right_cut], [left, right]) = (cuts.0.map(|cut| cut.0 as u32), gauges.0);
    [left_cut, right_cut, left.0, right.0, partner, shape, extent]
}

#[inline]
fn tag_of(options: [&[Game]; 2]) -> [u32; 1] {
    let mix = |hash: u64, game: &Game| {
        (hash.rotate_left(23) ^ u64::from(game.0)).wrapping_mul(GOLDEN_RATIO)
    };
    [hash_of(&options[0].iter().chain(options[1]).fold(options[0].len() as u64, mix)) as u32]
}
