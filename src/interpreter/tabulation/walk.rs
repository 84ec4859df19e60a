//! The order in which positions are valued.
//!
//! A pass either values a position or lists followers that have no entry, which are valued before
//! the pass is run again. The farthest goes first: in most games the nearer ones have it as a
//! follower, so that nearly every position needs only one pass. No position is valued that is not a
//! follower.
//!
//! With a partner, a position that another thread has claimed is put off while there are others.

use super::entries::Meaning;
use super::exchange::Partner;
use super::leftovers::Mode;
use super::pass::{Pass, Stop};
use super::table::{KNOWN, ON_THE_LINE, UNKNOWN};
use crate::limits::steps_spent;
use crate::search::{check_depth, cycle_error};

/// Once this many coordinates are waiting, a pass adds only a few followers to them.
const MOST_WAITING: usize = 1 << 22;
const FEW_FOLLOWERS: usize = 2;
/// So many positions are looked at, for one that no other thread has claimed.
const MOST_PUT_OFF: usize = 256;
/// A pass of so many steps is worth claiming by itself, and worth resuming.
const STEPS_OF_A_LONG_PASS: u64 = 6;
/// How often a thread looks for what such a pass lacks, for each of its steps.
const LOOKS_FOR_A_STEP: u64 = 4;
const MOST_LOOKS: u64 = 1 << 12;

/// The positions that wait for their entries, one after another.
#[derive(Clone, Default)]
pub struct Walk {
    waiting: Vec<i64>,
    /// Those that are on the line of play, and are marked so in the table.
    line: Vec<Visit>,
    /// The missing followers by their distances.
    order: Vec<(u64, usize)>,
    /// With a partner, a running average of the steps of 8 passes.
    pace: u64,
}

#[derive(Clone)]
struct Visit {
    start: usize,
    /// The least Grundy values among its options so far, a bit each. Where each option is one
    /// follower and the rest are waiting, that saves a second pass. All ones say nothing.
    seen: [u64; 2],
}

impl Visit {
    #[inline(always)]
    fn see(&mut self, entry: u32) {
        let value = (entry & !KNOWN) as usize;
        self.seen.get_mut(value / 64).into_iter().for_each(|word| *word |= 1 << (value % 64));
    }

    #[inline(always)]
    fn mex(&self) -> Option<u32> {
        let seen = u128::from(self.seen[1]) << 64 | u128::from(self.seen[0]);
        (seen != u128::MAX).then(|| seen.trailing_ones())
    }
}

impl Walk {
    pub fn add(&mut self, positions: &[i64]) {
        self.waiting.extend_from_slice(positions);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.waiting[..]) + size_of_val(&self.line[..])
    }

    pub fn finish(&mut self, pass: &mut Pass, partner: Option<&mut Partner>) -> Option<()> {
        self.go_on(pass, partner, u64::MAX).map(drop)
    }

    /// Values what is waiting until the thread has spent so many steps, and says whether that was
    /// all. After a `None`, the walk must be abandoned.
    #[inline(never)]
    pub fn go_on(
        &mut self,
        pass: &mut Pass,
        mut partner: Option<&mut Partner>,
        steps: u64,
    ) -> Option<bool> {
        let (width, budget) = (pass.scratch.key.len(), &pass.tally.store.budget);
        while let Some(start) = self.waiting.len().checked_sub(width) {
            if steps_spent() > steps {
                return Some(false);
            }
            if let Some(partner) = &mut partner {
                partner.collect(pass)?;
                self.put_off_claimed(pass, partner, start);
            }
            let position = &self.waiting[start..];
            let visit = self.line.last().filter(|visit| visit.start == start);
            let (is_on_line, mex) = (visit.is_some(), visit.and_then(Visit::mex));
            let mut entry = if is_on_line { UNKNOWN } else { pass.table.get(position) };
            if entry == ON_THE_LINE {
                return self.fail_at_cycle(pass, start);
            }
            if entry == UNKNOWN {
                let value = match mex.inspect(|&mex| pass.tally.mex.make_room_for(mex)) {
                    Some(mex) => mex,
                    None if let Some(value) =
                        self.pass_over(pass, partner.as_deref_mut(), start, is_on_line)? =>
                    {
                        value
                    }
                    None => continue,
                };
                entry = KNOWN | value;
                pass.table.set(budget, &self.waiting[start..], entry)?;
                budget.count_positions(1);
                if let Some(partner) = &mut partner {
                    partner.tell(&self.waiting[start..], entry, self.has_long_passes());
                }
                self.line.pop_if(|_| is_on_line);
            }
            self.line.last_mut().into_iter().for_each(|parent| parent.see(entry));
            self.waiting.truncate(start);
        }
        Some(true)
    }

    fn has_long_passes(&self) -> bool {
        self.pace >= 8 * STEPS_OF_A_LONG_PASS
    }

    /// If another thread has claimed the last position, brings up the next follower of the same
    /// parent that is not claimed.
    #[inline(always)]
    fn put_off_claimed(&mut self, pass: &Pass, partner: &Partner, start: usize) {
        let width = self.waiting.len() - start;
        let first = self.line.last().map_or(0, |parent| parent.start + width);
        let is_claimed =
            |position: &[i64]| pass.table.get(position) == UNKNOWN && partner.is_taken(position);
        if first >= start || !is_claimed(&self.waiting[start..]) {
            return;
        }
        let mut others = self.waiting[first..start].rchunks_exact(width).take(MOST_PUT_OFF);
        if let Some(place) = others.position(|position| !is_claimed(position)) {
            self.waiting[start - (place + 1) * width..].rotate_left(width);
        }
    }

    /// Runs a pass. If it is long, and other threads are about to find all that it lacks, it waits
    /// for that and resumes.
    fn run_with(&mut self, pass: &mut Pass, partner: &mut Partner, start: usize) -> Option<()> {
        let (position, before) = (&self.waiting[start..], steps_spent());
        let is_long = self.has_long_passes();
        if is_long {
            partner.claim(position);
        }
        pass.run(if is_long { Mode::Noted } else { Mode::Ignored })?;
        let steps = steps_spent() - before;
        self.pace = self.pace - self.pace / 8 + steps.min(2 * STEPS_OF_A_LONG_PASS);
        let looks = if is_long { MOST_LOOKS.min(LOOKS_FOR_A_STEP * (1 + steps)) } else { 0 };
        for _ in 0..looks {
            if pass.scratch.missing.is_empty() {
                break;
            }
            partner.collect(pass)?;
            let missing = pass.scratch.missing.chunks_exact(position.len());
            let mut lacking =
                missing.filter(|follower| pass.table.get(follower) < KNOWN).peekable();
            if lacking.peek().is_none() {
                return pass.run(Mode::Redone);
            }
            if !lacking.all(|follower| partner.is_taken(follower)) {
                break;
            }
            pass.attempt(pass.tally.store.budget.poll())?;
            std::thread::yield_now();
        }
        Some(())
    }

    /// The value of the last position, or else `None` once its missing followers are waiting.
    #[inline(always)]
    fn pass_over(
        &mut self,
        pass: &mut Pass,
        mut partner: Option<&mut Partner>,
        start: usize,
        is_on_line: bool,
    ) -> Option<Option<u32>> {
        let (position, budget) = (&self.waiting[start..], &pass.tally.store.budget);
        pass.attempt(budget.poll())?;
        pass.scratch.variables.iter_mut().zip(position).for_each(|pair| *pair.0 = *pair.1);
        let was_free = partner.as_ref().is_some_and(|partner| !partner.is_taken(position));
        let is_whole = match &mut partner {
            Some(partner) => self.run_with(pass, partner, start).is_some(),
            None => pass.run(Mode::Ignored).is_some(),
        };
        if !is_whole {
            matches!(pass.stop, Stop::TooManyMissing).then(|| pass.stop = Stop::Unfit)?;
        }
        if pass.scratch.missing.is_empty() {
            let value = pass.tally.finish();
            return pass.attempt(value).map(Some);
        }
        if !is_on_line {
            let position = &self.waiting[start..];
            pass.attempt(check_depth(self.line.len()))?;
            // Threads that came to it together would otherwise stay in step.
            if partner.is_some_and(|partner| !partner.claim(position) && was_free) {
                return Some(None);
            }
            pass.table.set(budget, position, ON_THE_LINE)?;
        }
        let are_all_waiting = self.wait_for(&pass.scratch.missing, start) && is_whole;
        let is_last_pass = are_all_waiting
            && pass.plan.has_no_sums
            && pass.scratch.leftovers.mode == Mode::Ignored
            && pass.tally.meaning == Meaning::Nimber;
        let seen = if is_last_pass { pass.tally.mex.least_seen() } else { u128::MAX };
        self.line.pop_if(|_| is_on_line);
        self.line.push(Visit { start, seen: [seen as u64, (seen >> 64) as u64] });
        Some(None)
    }

    /// Adds the missing followers of the position at `start`, the farthest last, and says whether
    /// it added them all.
    #[inline(always)]
    fn wait_for(&mut self, missing: &[i64], start: usize) -> bool {
        let (position, width) = (&self.waiting[start..], self.waiting.len() - start);
        self.order.clear();
        let mut place = 0;
        while place < missing.len() {
            let gaps =
                position.iter().zip(&missing[place..]).map(|(own, other)| own.abs_diff(*other));
            self.order.push((gaps.fold(0, u64::saturating_add), place));
            place += width;
        }
        self.order.sort_unstable();
        let follower = |place: usize| &missing[place..place + width];
        if self.order.len() > 8 {
            self.order.dedup_by(|next, last| follower(next.1) == follower(last.1));
        }
        let most = if self.waiting.len() > MOST_WAITING { FEW_FOLLOWERS } else { usize::MAX };
        for &(_, place) in &self.order[self.order.len().saturating_sub(most)..] {
            follower(place).iter().for_each(|&coordinate| self.waiting.push(coordinate));
        }
        self.order.len() <= most
    }

    #[cold]
    fn fail_at_cycle(&self, pass: &mut Pass, start: usize) -> Option<bool> {
        let repeated = pass.owner.position(pass.plan, &self.waiting[start..]);
        let repeated = pass.attempt(repeated)?;
        pass.attempt(Err(cycle_error(pass.owner.cx.engine, Some(&repeated))))
    }

    /// Takes the marks off the line of play. It gives the position at which the walk stopped, after
    /// the one whose option that is.
    pub fn abandon(&mut self, pass: &mut Pass) -> Vec<Vec<i64>> {
        let width = pass.scratch.key.len();
        let last = self.waiting.len() - width;
        let parent = self.line.iter().map(|visit| visit.start).rfind(|&start| start < last);
        let position = |start: usize| &self.waiting[start..start + width];
        let suspects =
            parent.into_iter().chain([last]).map(|start| position(start).to_vec()).collect();
        for &Visit { start, .. } in &self.line {
            pass.table.set(&pass.tally.store.budget, position(start), UNKNOWN);
        }
        *self = Walk::default();
        suspects
    }
}
