//! The slots of a table of one size.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};

use crossbeam_utils::CachePadded;
use prefetch_index::prefetch_index;

use crate::limits::prefer_large_pages;
use crate::search::buffers::hash_words;

const WORDS_IN_A_LINE: usize = 16;
const SLOTS_NEAR_THE_PROCESSOR: usize = 1 << 14;
pub const EMPTY: u32 = 0;
const BEING_WRITTEN: u32 = u32::MAX;

/// Slots of an entry and then a state, probed in turn. A slot's first word is released after the
/// rest are written.
pub struct Slab {
    words: Box<[AtomicU32]>,
    pub slots: usize,
    pub is_retired: AtomicBool,
    pub filled: CachePadded<AtomicUsize>,
}

#[inline(always)]
fn joined([low, high]: &[AtomicU32; 2]) -> u64 {
    u64::from(low.load(Relaxed)) | u64::from(high.load(Relaxed)) << 32
}

impl Slab {
    /// Its pages are not touched yet.
    pub fn new(slots: usize, slot_words: usize) -> Arc<Slab> {
        let words: Box<[AtomicU32]> = bytemuck::zeroed_slice_box(slots * slot_words);
        prefer_large_pages(&words);
        Arc::new(Slab { words, slots, is_retired: false.into(), filled: CachePadded::default() })
    }

    pub fn slot_words(&self) -> usize {
        self.words.len() / self.slots
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.words)
    }

    pub fn words(&self, slots: Range<usize>) -> &[AtomicU32] {
        &self.words[slots.start * self.slot_words()..slots.end * self.slot_words()]
    }

    /// The slots in use among these, each with its worth: its first word, and a scramble of its
    /// place to break ties.
    pub fn entries(&self, slots: Range<usize>) -> impl Iterator<Item = (u64, &[AtomicU32])> {
        let slots = slots.clone().zip(self.words(slots).chunks_exact(self.slot_words()));
        slots.filter_map(|(place, slot)| {
            let first = Some(slot[0].load(Acquire))
                .filter(|&first| first != EMPTY && first != BEING_WRITTEN)?;
            Some((
                u64::from(first) << 32 | u64::from((place as u32).wrapping_mul(0x9E37_79B9)),
                slot,
            ))
        })
    }

    /// Brings a state's slot into the processor's cache, unless it is not of this `width`.
    #[inline(always)]
    pub fn fetch<const N: usize>(&self, state: &[u64], width: usize) {
        let start = match *state {
            _ if self.slots <= SLOTS_NEAR_THE_PROCESSOR => return,
            [only] => self.first_slot(&[only]) * (N + 2),
            [first, second] => self.first_slot(&[first, second]) * (N + 4),
            _ if state.len() == width => self.first_slot(state) * (N + 2 * state.len()),
            _ => return,
        };
        (0..2).for_each(|line| prefetch_index(&*self.words, start + line * WORDS_IN_A_LINE));
    }

    pub fn median_worth(&self) -> u64 {
        let mut sample: Vec<u64> =
            self.entries(0..self.slots).take(1 << 12).map(|entry| entry.0).collect();
        sample.sort_unstable();
        sample.get(sample.len() / 2).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn first_slot(&self, state: &[u64]) -> usize {
        ((u128::from(hash_words(state.iter().copied())) * self.slots as u128) >> 64) as usize
    }

    /// The state's slot if it is there, and otherwise the first empty one on its way; and that
    /// slot's first word.
    #[inline(always)]
    pub fn probe<const N: usize>(&self, state: &[u64]) -> (&[AtomicU32], u32) {
        // The usual widths get loops of their own, with nothing left to count.
        match *state {
            [only] => self.probe_any::<N>(&[only]),
            [first, second] => self.probe_any::<N>(&[first, second]),
            [first, second, third, fourth] => self.probe_four::<N>([first, second, third, fourth]),
            _ => self.probe_wide::<N>(state),
        }
    }

    #[inline(never)]
    fn probe_four<const N: usize>(&self, state: [u64; 4]) -> (&[AtomicU32], u32) {
        self.probe_any::<N>(&state)
    }

    #[inline(never)]
    fn probe_wide<const N: usize>(&self, state: &[u64]) -> (&[AtomicU32], u32) {
        self.probe_any::<N>(state)
    }

    #[inline(always)]
    fn probe_any<const N: usize>(&self, state: &[u64]) -> (&[AtomicU32], u32) {
        let (mut index, slot_words) = (self.first_slot(state), N + 2 * state.len());
        loop {
            let slot = &self.words[index * slot_words..][..slot_words];
            let first = slot[0].load(Acquire);
            let (kept, mut difference) = (slot[N..].as_chunks().0, 0);
            for place in 0..state.len() {
                difference |= joined(&kept[place]) ^ state[place];
            }
            if (first == EMPTY) | ((difference == 0) & (first != BEING_WRITTEN)) {
                return (slot, first);
            }
            index = if index + 1 == self.slots { 0 } else { index + 1 };
        }
    }

    /// Writes an entry, unless another thread has just taken its slot.
    #[inline(always)]
    pub fn put<const N: usize>(&self, state: &[u64], entry: [u32; N]) {
        let (slot, _) = self.probe::<N>(state);
        if slot[0].compare_exchange(EMPTY, BEING_WRITTEN, Relaxed, Relaxed).is_ok() {
            for (place, &word) in state.iter().enumerate() {
                slot[N + 2 * place].store(word as u32, Relaxed);
                slot[N + 2 * place + 1].store((word >> 32) as u32, Relaxed);
            }
            write(slot, entry);
        }
    }
}

#[inline(always)]
pub fn read<const N: usize>(slot: &[AtomicU32], first: u32) -> [u32; N] {
    let mut entry = [first; N];
    for index in 1..N {
        entry[index] = slot[index].load(Acquire);
    }
    entry
}

#[inline(always)]
pub fn write<const N: usize>(slot: &[AtomicU32], entry: [u32; N]) {
    (0..N).rev().for_each(|index| slot[index].store(entry[index], Release));
}

/// The entry in a slot that is in use. Its state is left in `state`.
#[inline(always)]
pub fn unpack<const N: usize>(slot: &[AtomicU32], state: &mut Vec<u64>) -> [u32; N] {
    state.clear();
    state.extend(slot[N..].as_chunks().0.iter().map(joined));
    read(slot, slot[0].load(Acquire))
}
