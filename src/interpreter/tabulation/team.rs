//! Giving a walk helpers, once its passes take longer than it takes to copy an entry.
//!
//! Each helper goes on from a copy of the walk and of its table. So a table stays a plain array that
//! no other thread writes to.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::exchange::Exchange;
use super::holding::Holding;
use super::pass::{Buffers, Pass, Stop};
use super::walk::Walk;
use crate::limits::steps_spent;

const STEPS_BETWEEN_LOOKS: u64 = 1 << 13;
/// After each trial, helpers are kept only if they have brought one entry in this many.
const LEAST_SHARE: usize = 6;
const STEPS_OF_A_TRIAL: u64 = 1 << 16;
const SHORTEST_SHARED_PASS: Duration = Duration::from_nanos(200);
/// How many bytes of a table are copied in a microsecond, at the least.
const BYTES_COPIED: u128 = 256;

/// Gives entries to some positions, whose coordinates stand one after another, from the last to the
/// first. After a `None`, the walk must be abandoned.
pub fn fill(walk: &mut Walk, pass: &mut Pass, roots: &[i64]) -> Option<()> {
    walk.add(roots);
    if walk.go_on(pass, None, steps_spent() + STEPS_BETWEEN_LOOKS)? {
        return Some(());
    }
    let (workers, budget) = (&pass.owner.cx.engine.workers, &pass.tally.store.budget);
    // A question may print. On a worker that fails, so only there is the order of passes unseen.
    if workers.room_for_helpers(0) == 0
        || budget.has_step_limit()
        || !(pass.plan.questions.is_empty() || workers.include_this_thread())
    {
        return walk.finish(pass, None);
    }
    let start = budget.now();
    let mut next_try = start;
    loop {
        let (before, count) = (budget.now(), pass.table.count);
        if walk.go_on(pass, None, steps_spent() + STEPS_BETWEEN_LOOKS)? {
            return Some(());
        }
        let (now, bytes) = (budget.now(), pass.table.bytes() + walk.bytes());
        let entries = pass.table.count.saturating_sub(count) as u32;
        if now.saturating_sub(before) > SHORTEST_SHARED_PASS * entries
            && now.saturating_sub(next_try).as_micros() * BYTES_COPIED > bytes as u128
            && let helpers @ 1.. = workers.room_for_helpers(4 * bytes)
        {
            match go_on_together(walk, pass, helpers) {
                Some(true) => return Some(()),
                Some(false) => next_try = budget.now() + budget.now().saturating_sub(start),
                None => return start_again(walk, pass, roots),
            }
        }
    }
}

/// As [`Walk::go_on`], until the helpers are seen to bring little, or room runs short.
fn go_on_together(walk: &mut Walk, pass: &mut Pass, helpers: usize) -> Option<bool> {
    let (owner, plan, meaning) = (pass.owner, pass.plan, pass.tally.meaning);
    let copy = Arc::new((walk.clone(), pass.table.clone(), pass.tally.mex.clone()));
    // The last helper to take one need not copy it again.
    let copies = Mutex::new(vec![copy; helpers]);
    let (exchange, width) = (Exchange::new(1 + helpers), pass.scratch.key.len());
    let help = |index| {
        let (_holding, mut partner) = (Holding::begin(), exchange.partner(index));
        let Some(copy) = copies.lock().pop() else { return Ok(()) };
        let (mut walk, mut table, mex) = Arc::unwrap_or_clone(copy);
        let mut buffers = Buffers { mex, ..Buffers::default() };
        let mut pass = Pass::new(owner, plan, (meaning, &mut table), &mut buffers, width);
        walk.finish(&mut pass, Some(&mut partner));
        Ok(())
    };
    let own = || {
        let (mut partner, count) = (exchange.partner(0), pass.table.count);
        while !walk.go_on(pass, Some(&mut partner), steps_spent() + STEPS_OF_A_TRIAL)? {
            // The copies all grow at once.
            let has_room =
                pass.tally.store.budget.has_spare_room(2 * (1 + helpers) * pass.table.bytes());
            if !has_room || partner.gained * LEAST_SHARE < pass.table.count - count {
                return Some(false);
            }
        }
        Some(true)
    };
    owner.cx.engine.workers.with_helpers(helpers, &help, own)
}

/// Alone, so that faults in the rules are met in one thread's order.
fn start_again(walk: &mut Walk, pass: &mut Pass, roots: &[i64]) -> Option<()> {
    if matches!(&pass.stop, Stop::Failed(error) if error.kind().is_halt()) {
        return None;
    }
    pass.stop = Stop::Unfit;
    walk.abandon(pass);
    walk.add(roots);
    walk.finish(pass, None)
}
