//! Threads that all work on one question, and share their tables.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use crate::game::Game;
use crate::limits::{out_of_steps, within};
use crate::rules::Engine;

/// A question that takes more steps than this is shared between the threads.
const STEPS_ALONE: u64 = 20_000;
const TASKS: usize = 1 << 12;

struct Team {
    has_answer: AtomicBool,
    /// Hashes of what the members are doing. They only guide the order of work, so a collision does no harm.
    tasks: Box<[AtomicU32; TASKS]>,
}

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub index: usize,
    team: Option<&'a Team>,
}

/// The answer that `work` gives on whichever thread finishes first. Its tables must keep what it has finished.
pub fn in_team(engine: &Engine, work: &(dyn Fn(Member) -> Game + Sync)) -> Game {
    let alone = || work(Member::ALONE);
    if !engine.may_share() {
        return alone();
    }
    within(STEPS_ALONE, alone).unwrap_or_else(|| {
        let Some(pool) = engine.pool() else { return alone() };
        let team = Team { has_answer: false.into(), tasks: bytemuck::zeroed_box() };
        let answers = pool.broadcast(|context| {
            let answer = within(u64::MAX, || work(Member { index: context.index(), team: Some(&team) }));
            team.has_answer.store(true, Relaxed);
            answer
        });
        answers.into_iter().flatten().next().expect("a member stops only when another has the answer")
    })
}

impl<'a> Member<'a> {
    pub const ALONE: Member<'static> = Member { index: 0, team: None };

    /// Stops, as if out of steps, once another member has the answer.
    #[inline(always)]
    pub fn poll(self) {
        if self.team.is_some_and(|team| team.has_answer.load(Relaxed)) {
            out_of_steps();
        }
    }

    /// The marker of the task with this hash, if there is anyone to see it.
    #[inline(always)]
    pub fn task(self, hash: impl FnOnce() -> u64) -> Option<Task<'a>> {
        let (tasks, hash) = (&self.team?.tasks, hash());
        Some(Task { marker: &tasks[hash as usize % TASKS], name: (hash >> 32) as u32 | 1 })
    }
}

pub struct Task<'a> {
    marker: &'a AtomicU32,
    name: u32,
}

impl<'a> Task<'a> {
    pub fn is_taken(&self) -> bool {
        self.marker.load(Relaxed) == self.name
    }

    pub fn take(self) -> Taken<'a> {
        self.marker.store(self.name, Relaxed);
        Taken(self.marker)
    }
}

/// Frees its task when it is dropped.
pub struct Taken<'a>(&'a AtomicU32);

impl Drop for Taken<'_> {
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}
