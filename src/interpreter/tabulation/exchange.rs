//! What threads that each fill a copy of one table tell one another.
//!
//! They post the entries that they have found, and claim the positions that they are working on. A
//! claim only guides the order of work, so it may be lost or mistaken.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use crossbeam_utils::CachePadded;
use parking_lot::Mutex;

use super::entries::Meaning;
use super::pass::Pass;
use super::table::{KNOWN, UNKNOWN};
use crate::limits::{hash_of, steps_spent};

const CLAIMS: usize = 1 << 14;
/// So many low bits of a claim name its thread.
const THREAD_BITS: u32 = 8;
const STEPS_BETWEEN_POSTS: u64 = 32;

/// Coordinates and then an entry, one position after another.
type Parcel = Arc<[i64]>;

#[derive(Default)]
struct Inbox {
    has_post: AtomicBool,
    /// `None` unless its thread is at work.
    parcels: Mutex<Option<Vec<Parcel>>>,
}

pub struct Exchange {
    claims: Vec<AtomicU32>,
    inboxes: Vec<CachePadded<Inbox>>,
}

impl Exchange {
    pub fn new(threads: usize) -> Exchange {
        let inbox = |_| Inbox { parcels: Mutex::new(Some(Vec::new())), ..Inbox::default() }.into();
        let claims = (0..CLAIMS).map(|_| AtomicU32::new(0)).collect();
        Exchange { claims, inboxes: (0..threads).map(inbox).collect() }
    }

    pub fn partner(&self, index: usize) -> Partner<'_> {
        Partner {
            exchange: self,
            index,
            found: Vec::new(),
            next_post: 0,
            arrived: Vec::new(),
            gained: 0,
        }
    }
}

/// Whether two claims are to one position, by two threads.
#[inline(always)]
fn is_rival(claim: u32, own: u32) -> bool {
    (1..1 << THREAD_BITS).contains(&(claim ^ own))
}

/// One thread's end of an exchange.
pub struct Partner<'a> {
    exchange: &'a Exchange,
    index: usize,
    found: Vec<i64>,
    next_post: u64,
    arrived: Vec<Parcel>,
    /// How many entries it has had from the others.
    pub gained: usize,
}

impl Partner<'_> {
    /// Where a position's claim is kept, and what this thread would write there.
    #[inline(always)]
    fn claim_of(&self, position: &[i64]) -> (&AtomicU32, u32) {
        let hash = hash_of(position);
        let thread = self.index as u32 % (1 << THREAD_BITS);
        (
            &self.exchange.claims[(hash >> 32) as usize % CLAIMS],
            (hash as u32) << THREAD_BITS | thread,
        )
    }

    /// False if another thread has claimed it first.
    pub fn claim(&self, position: &[i64]) -> bool {
        let (slot, own) = self.claim_of(position);
        slot.fetch_update(Relaxed, Relaxed, |claim| (!is_rival(claim, own)).then_some(own)).is_ok()
    }

    /// Whether another thread has claimed it.
    #[inline(always)]
    pub fn is_taken(&self, position: &[i64]) -> bool {
        let (slot, own) = self.claim_of(position);
        is_rival(slot.load(Relaxed), own)
    }

    /// An entry that is not urgent may wait for some others.
    #[inline(always)]
    pub fn tell(&mut self, position: &[i64], entry: u32, is_urgent: bool) {
        position.iter().for_each(|&coordinate| self.found.push(coordinate));
        self.found.push(entry.into());
        if is_urgent || steps_spent() >= self.next_post {
            self.post();
        }
    }

    fn post(&mut self) {
        let parcel = Parcel::from(&self.found[..]);
        for (index, inbox) in self.exchange.inboxes.iter().enumerate() {
            if index != self.index
                && let Some(parcels) = &mut *inbox.parcels.lock()
            {
                parcels.push(parcel.clone());
                inbox.has_post.store(true, Relaxed);
            }
        }
        self.found.clear();
        self.next_post = steps_spent() + STEPS_BETWEEN_POSTS;
    }

    /// Enters what the others have found. `None` if the table has no room.
    #[inline(always)]
    pub fn collect(&mut self, pass: &mut Pass) -> Option<()> {
        let has_post = self.exchange.inboxes[self.index].has_post.load(Relaxed);
        if has_post { self.enter_post(pass) } else { Some(()) }
    }

    fn enter_post(&mut self, pass: &mut Pass) -> Option<()> {
        let inbox = &self.exchange.inboxes[self.index];
        if let Some(parcels) = &mut *inbox.parcels.lock() {
            inbox.has_post.store(false, Relaxed);
            std::mem::swap(parcels, &mut self.arrived);
        }
        let (width, budget) = (pass.scratch.key.len(), &pass.tally.store.budget);
        for parcel in self.arrived.drain(..) {
            for row in parcel.chunks_exact(width + 1) {
                let (position, entry) = (&row[..width], row[width] as u32);
                if pass.tally.meaning == Meaning::Nimber {
                    pass.tally.mex.make_room_for(entry & !KNOWN);
                }
                if pass.table.get(position) == UNKNOWN {
                    pass.table.set(budget, position, entry)?;
                    self.gained += 1;
                }
            }
        }
        Some(())
    }
}

impl Drop for Partner<'_> {
    fn drop(&mut self) {
        self.post();
        *self.exchange.inboxes[self.index].parcels.lock() = None;
    }
}
