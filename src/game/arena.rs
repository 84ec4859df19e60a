//! An append-only array of words that threads read without locks.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use crossbeam_utils::CachePadded;

use crate::limits::prefer_large_pages;

const CHUNK: usize = 1 << 21;
const CHUNKS: usize = 1 << 11;
/// The arena counts as full this early, which leaves room for what is made before the next poll.
const SPARE_CHUNKS: usize = 64;
/// A record's fixed words can be read with no bounds check, because each chunk is this much longer.
pub const HEADER: usize = 7;

type Chunk = Box<[AtomicU32; CHUNK + HEADER]>;

/// A record's words are written before its address is published through a lock or a release store,
/// so they need no ordering of their own.
pub struct Arena {
    chunks: Box<[OnceLock<Chunk>; CHUNKS]>,
    used: CachePadded<AtomicUsize>,
}

/// Most stores use only the start of their first chunk, where a large page would be wasted.
#[cold]
fn empty_chunk(is_first: bool) -> Chunk {
    let chunk: Chunk = bytemuck::zeroed_box();
    prefer_large_pages(&chunk[if is_first { CHUNK / 4 } else { 0 }..]);
    chunk
}

impl Arena {
    pub fn new() -> Arena {
        // Address 0 stays free, to mean "none".
        Arena {
            chunks: Box::new([const { OnceLock::new() }; CHUNKS]),
            used: CachePadded::new(AtomicUsize::new(1)),
        }
    }

    /// Stores a record inside one chunk and returns its address. It has at most `CHUNK` words.
    #[inline]
    pub fn push(
        &self,
        header: [u32; HEADER],
        body_length: usize,
        body: impl Iterator<Item = u32>,
    ) -> u32 {
        let length = HEADER + body_length;
        let start = loop {
            let start = self.used.fetch_add(length, Relaxed);
            if start % CHUNK + length <= CHUNK {
                break start;
            }
        };
        let chunk = &self.chunks[start / CHUNK];
        let words = &chunk.get_or_init(|| empty_chunk(start < CHUNK))[start % CHUNK..];
        header.iter().zip(words).for_each(|(&value, word)| word.store(value, Relaxed));
        body.enumerate().for_each(|(index, value)| words[HEADER + index].store(value, Relaxed));
        start as u32
    }

    /// The header of the record at `address`, and the words that follow it.
    #[inline(always)]
    pub fn record(&self, address: u32) -> (&[AtomicU32; HEADER], &[AtomicU32]) {
        let chunk =
            self.chunks[address as usize / CHUNK].get().expect("addresses come from `push`");
        chunk[address as usize % CHUNK..]
            .split_first_chunk()
            .expect("each chunk ends with room for a header")
    }

    pub fn is_full_at(address: u32) -> bool {
        address as usize / CHUNK >= CHUNKS - SPARE_CHUNKS
    }

    pub fn words(&self) -> usize {
        self.used.load(Relaxed)
    }
}
