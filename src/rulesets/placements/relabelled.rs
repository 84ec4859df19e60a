//! Games of conflicts whose states spell out their own graphs, so that isomorphic parts share an
//! entry even if they come from different graphs.
//!
//! A part is labelled by refining colours, and where some stay equal, by singling out one vertex,
//! with no search. Isomorphic parts nearly always get the same state, and equal states are always
//! isomorphic.

use smallvec::SmallVec;

use super::components::each_component;
use super::conflicts::{ConflictGraph, properties};
use crate::error::Result;
use crate::game::Player;
use crate::graph::scrambled;
use crate::limits::{digest, digest_of_bytes};
use crate::rulesets::bits::Bits;
use crate::rulesets::wide::Wide;
use crate::rulesets::words::Words;
use crate::search::{Engine, Options, Profile, Regions, Rules, State};

/// A graph with at most this many vertices fits the usual state.
pub const FEW_MOVES: usize = 18;
const WIDTH: usize = 3;
/// Enough for any number of placements.
const COUNT_BITS: usize = 15;

type List<T> = SmallVec<[T; 32]>;
type Spelling = SmallVec<[u64; 8]>;

/// Writes bits from the least.
#[derive(Default)]
struct Writer {
    words: Spelling,
    length: usize,
}

impl Writer {
    /// `bits` has nothing beyond the first `count`, which is at most 64.
    #[inline(always)]
    fn put(&mut self, bits: u64, count: usize) {
        let used = self.length % 64;
        match self.words.last_mut() {
            Some(last) if used > 0 => *last |= bits << used,
            _ if count > 0 => self.words.push(bits),
            _ => {}
        }
        if used + count > 64 {
            self.words.push(bits >> (64 - used));
        }
        self.length += count;
    }
}

#[inline(always)]
fn bits_at(words: &[u64], start: usize, count: usize) -> u64 {
    let word = |place: usize| u128::from(words.get(place).copied().unwrap_or(0));
    ((word(start / 64 + 1) << 64 | word(start / 64)) >> (start % 64) & ((1 << count) - 1)) as u64
}

/// A graph whose vertices are Left's, then Right's, and then those of both.
///
/// Its state is a flag for a subset, the three counts in a width that a second flag gives, and the
/// lower triangle of its conflicts. A subset of it has its members in some words after those.
struct Part<B> {
    counts: [usize; 3],
    /// No vertex is in its own row.
    rows: List<B>,
}

fn count_bits(is_long: bool) -> usize {
    if is_long { COUNT_BITS } else { 5 }
}

fn counts_of(state: &[u64]) -> ([usize; 3], usize) {
    let width = count_bits(state[0] & 2 != 0);
    ([0, 1, 2].map(|kind| bits_at(state, 2 + kind * width, width) as usize), 2 + 3 * width)
}

fn vertices_of(state: &[u64]) -> usize {
    counts_of(state).0.iter().sum()
}

/// The state of a graph, given each vertex's conflicts with those before it.
#[inline(always)]
fn spelled<B: Bits>(counts: [usize; 3], earlier: impl Iterator<Item = B>) -> Spelling {
    let (is_long, mut writer) = (counts.iter().any(|&count| count >= 32), Writer::default());
    writer.put(u64::from(is_long) << 1, 2);
    counts.iter().for_each(|&count| writer.put(count as u64, count_bits(is_long)));
    for (vertex, row) in earlier.enumerate() {
        (0..vertex.div_ceil(64))
            .for_each(|word| writer.put(row.word(word), (vertex - 64 * word).min(64)));
    }
    writer.words.resize(writer.words.len().max(WIDTH), 0);
    writer.words
}

/// The state of some placements.
pub fn state(graph: &ConflictGraph, legal: &[usize]) -> State {
    let kind = |index: usize| {
        [[true, false], [false, true]]
            .iter()
            .position(|&only| only == graph.movers[index])
            .unwrap_or(2)
    };
    let of_kind = |wanted| legal.iter().copied().filter(move |&index| kind(index) == wanted);
    let order: Vec<usize> = (0..3).flat_map(of_kind).collect();
    let mut places = vec![usize::MAX; graph.movers.len()];
    order.iter().enumerate().for_each(|(place, &index)| places[index] = place);
    let earlier = |&index: &usize| {
        Wide::of(
            graph.conflicts[index]
                .iter()
                .map(|&other| places[other])
                .filter(|&place| place < places[index]),
        )
    };
    let counts =
        [0, 1, 2].map(|wanted| legal.iter().filter(|&&index| kind(index) == wanted).count());
    State::from_slice(&spelled(counts, order.iter().map(earlier)))
}

impl<B: Bits> Part<B> {
    /// With the vertices that are left, and the words before those.
    #[inline(always)]
    fn read(state: &[u64]) -> (Part<B>, B, &[u64]) {
        let ((counts, mut start), count) = (counts_of(state), vertices_of(state));
        let mut rows: List<B> = List::with_capacity(count);
        for vertex in 0..count {
            let words = (0..vertex.div_ceil(64))
                .map(|word| bits_at(state, start + 64 * word, (vertex - 64 * word).min(64)));
            let (row, own) = (B::from_words(words), B::single(vertex));
            row.members().for_each(|other| rows[other] = rows[other].or(&own));
            rows.push(row);
            start += vertex;
        }
        let (graph, left) = subset(state, count);
        (Part { counts, rows }, left, graph)
    }

    fn kind(&self, vertex: usize) -> usize {
        usize::from(vertex >= self.counts[0])
            + usize::from(vertex >= self.counts[0] + self.counts[1])
    }

    /// Refines the colours of a region until no more are told apart, and sorts its vertices by kind
    /// and colour. It says whether they are all told apart.
    #[inline(always)]
    fn refine(&self, region: &B, colours: &mut [u64], order: &mut [(u64, usize)]) -> bool {
        let mut cells = 0;
        loop {
            for (key, vertex) in order.iter_mut() {
                let around = self.rows[*vertex].and(region);
                let sum = around.members().fold(colours[*vertex].rotate_left(17), |sum, other| {
                    sum.wrapping_add(colours[other])
                });
                *key = *key & 3 << 62 | scrambled(sum) >> 2;
            }
            order.iter().for_each(|&(key, vertex)| colours[vertex] = key);
            order.sort_unstable();
            let before = std::mem::replace(
                &mut cells,
                1 + order.windows(2).filter(|two| two[0].0 != two[1].0).count(),
            );
            if cells == order.len() || cells <= before {
                return cells == order.len();
            }
        }
    }

    /// The state of a region, and whether the players are exchanged in it.
    fn representative(&self, engine: &Engine, region: &B) -> Result<(Spelling, bool)> {
        // The player who has more moves is Left, or if they have as many, the one whose degrees say
        // so.
        let mut weights = [(0, 0_u64); 3];
        for vertex in region.members() {
            let (own, degree) =
                (&mut weights[self.kind(vertex)], self.rows[vertex].and(region).count());
            *own = (own.0 + 1, own.1.wrapping_add(scrambled(degree as u64)));
        }
        let is_negated = weights[1] > weights[0];
        let kind = |vertex| {
            if is_negated && self.kind(vertex) < 2 {
                1 - self.kind(vertex)
            } else {
                self.kind(vertex)
            }
        };
        weights.swap(0, usize::from(is_negated));
        let (mut colours, mut order): (List<u64>, List<_>) =
            (smallvec::smallvec![0; self.rows.len()], List::new());
        for vertex in region.members() {
            colours[vertex] =
                scrambled((self.rows[vertex].and(region).count() * 4 + kind(vertex)) as u64);
            order.push(((kind(vertex) as u64) << 62, vertex));
        }
        let mut singled_out = 0;
        while !self.refine(region, &mut colours, &mut order) && singled_out < order.len() {
            engine.store.budget.charge(order.len() / 16)?;
            let tied = order
                .windows(2)
                .find(|two| two[0].0 == two[1].0)
                .map_or(order[0].1, |two| two[0].1);
            (colours[tied], singled_out) = (scrambled(colours[tied]), singled_out + 1);
        }
        order.iter().zip(0..).for_each(|(&(_, vertex), label)| colours[vertex] = label);
        let mut done = B::default();
        let earlier = order.iter().map(|&(_, vertex)| {
            let before = self.rows[vertex].and(&done);
            done = done.or(&B::single(vertex));
            before
                .members()
                .fold(B::default(), |row, other| row.or(&B::single(colours[other] as usize)))
        });
        Ok((spelled(weights.map(|weight| weight.0), earlier), is_negated))
    }
}

/// The words of a state's graph, and the vertices that are left of it.
#[inline(always)]
fn subset<B: Bits>(state: &[u64], count: usize) -> (&[u64], B) {
    let words = count.div_ceil(64);
    if state[0] & 1 == 0 {
        return (
            state,
            B::from_words((0..words).map(|word| u64::MAX >> (64 - (count - 64 * word).min(64)))),
        );
    }
    let (graph, members) = state.split_at(state.len() - words);
    (graph, B::from_words(members.iter().copied()))
}

#[inline(always)]
fn with_subset<B: Bits>(graph: &[u64], count: usize, left: &B) -> impl Iterator<Item = u64> {
    let members = (0..count.div_ceil(64)).map(|word| left.word(word));
    [graph[0] | 1].into_iter().chain(graph[1..].iter().copied()).chain(members)
}

fn options<B: Bits>(
    engine: &Engine,
    state: &[u64],
    mover: Player,
    out: &mut Options,
) -> Result<()> {
    let (part, left, graph) = Part::<B>::read(state);
    for vertex in left.members().filter(|&vertex| part.kind(vertex) != mover.opponent() as usize) {
        engine.store.budget.charge(graph.len() / 16)?;
        out.push(with_subset(
            graph,
            part.rows.len(),
            &left.without(&part.rows[vertex]).xor(&B::single(vertex)),
        ));
    }
    Ok(())
}

fn split<B: Bits>(engine: &Engine, state: &[u64], out: &mut Regions) -> Result<()> {
    let ((part, left, graph), mut regions) = (Part::<B>::read(state), SmallVec::<[B; 4]>::new());
    each_component(&part.rows, left, |region| regions.push(region));
    for region in regions {
        let (representative, is_negated) = part.representative(engine, &region)?;
        out.push_image(
            with_subset(graph, part.rows.len(), &region),
            representative.iter().copied(),
            is_negated,
        );
    }
    engine.store.budget.charge(1 + part.rows.len() / 4)
}

pub struct Relabelled {
    pub is_impartial: bool,
}

macro_rules! at_width {
    ($function:ident($engine:ident, $state:ident, $($rest:ident),*)) => {
        match vertices_of($state) {
            ..=64 => $function::<u64>($engine, $state, $($rest),*),
            65..=128 => $function::<u128>($engine, $state, $($rest),*),
            129..=256 => $function::<Words<4>>($engine, $state, $($rest),*),
            _ => $function::<Wide>($engine, $state, $($rest),*),
        }
    };
}

impl Rules for Relabelled {
    fn options(
        &self,
        engine: &Engine,
        state: &[u64],
        mover: Player,
        out: &mut Options,
    ) -> Result<()> {
        at_width!(options(engine, state, mover, out))
    }

    fn describe(&self, _: &Engine, state: &[u64]) -> Result<String> {
        Ok(format!("a part with {} moves", self.size(state)))
    }

    /// Each follower of a part is a follower of many, so all are worth their values.
    fn profile(&self) -> Profile {
        let properties = properties(self.is_impartial);
        Profile {
            properties,
            width: WIDTH,
            is_best_evaluated: !self.is_impartial,
            is_self_contained: self.is_impartial,
            ..Profile::default()
        }
    }

    fn split(&self, engine: &Engine, state: &[u64], out: &mut Regions) -> Result<()> {
        at_width!(split(engine, state, out))
    }

    fn identity(&self, _: &Engine) -> Option<u64> {
        Some(digest([digest_of_bytes(b"relabelled"), self.is_impartial.into()]))
    }

    fn longest_play(&self, state: &[u64]) -> Option<usize> {
        Some(self.size(state))
    }

    fn size(&self, state: &[u64]) -> usize {
        subset::<Wide>(state, vertices_of(state)).1.count()
    }
}
