//! How threads that search one tree keep out of each other's way.
//!
//! All help with a move that looks like a win, or failing a guess, with the first few, as those are
//! likely to be all that is needed. A thread puts off any other move that one is trying (Weill, "The
//! ABDADA distributed minimax search algorithm", 1996). Once some move wins, the threads that are
//! trying others drop them. The markers only guide the order of work, so a collision does no harm.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::buffers::hash_words;
use crate::error::{Error, ErrorKind, Result, TrySearch};
use crate::limits::steps_spent;

/// Threads tell each other only of searches that take this many steps, or usually do at their
/// depth. Writing where another thread reads is slow.
const STEPS_WORTH_SHARING: u64 = 200;
/// In a search of this many steps, or near the root, a move is large enough for all to share.
const STEPS_OF_A_LARGE_SEARCH: u64 = 200_000;
const DEPTHS_TAKEN_AS_LARGE: usize = 4;
const STEPS_OF_A_MIDDLING_SEARCH: u64 = 20_000;
const SHARED_DEPTHS: usize = 64;
const STEPS_BETWEEN_LOOKS: u64 = 200;
const MARKERS: usize = 1 << 14;
/// Only so many of the moves that are next in order are shared out and watched.
const MOST_CONSIDERED: usize = 128;

/// What the threads that work on one question share.
pub struct Noticeboard {
    markers: Box<[AtomicU32; MARKERS]>,
    /// What they have learnt about the order of moves.
    lessons: OnceLock<Box<[AtomicU32]>>,
}

impl Default for Noticeboard {
    fn default() -> Self {
        Noticeboard { markers: bytemuck::zeroed_box(), lessons: OnceLock::new() }
    }
}

/// What a marker says of a task, in its two low bits.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Free,
    /// It may well win, and others should help with it.
    WantsHelp,
    Taken,
    Won,
}

impl Status {
    const ALL: [Status; 4] = [Status::Free, Status::WantsHelp, Status::Taken, Status::Won];

    fn of(marker: u32) -> Status {
        Status::ALL[marker as usize % 4]
    }
}

/// A move, known by its hash.
#[derive(Clone, Copy)]
struct Task {
    place: u32,
    name: u32,
    /// Whether others should help with it, if there is a guess at whether it wins.
    is_promising: Option<bool>,
}

impl Task {
    fn new(hash: u64) -> Task {
        let (place, name) = ((hash >> 18) as u32 % MARKERS as u32, (hash >> 32) as u32 & !3);
        Task { place, name, is_promising: None }
    }
}

#[derive(Clone, Copy)]
pub struct Worker<'a> {
    pub index: usize,
    /// How many work on the question.
    pub count: u64,
    pub(super) team: Option<&'a Team<'a>>,
}

impl<'a> Worker<'a> {
    pub const ALONE: Worker<'static> = Worker { index: 0, count: 1, team: None };

    /// So many words, at first 0, in which the threads pool what they learn. `None` if it is alone.
    pub fn pooled_lessons(self, words: usize) -> Option<&'a [AtomicU32]> {
        Some(self.team?.board.lessons.get_or_init(|| bytemuck::zeroed_slice_box(words)))
    }

    /// For options that are all needed: each thread starts at its own, and so finds that the others
    /// have finished many of the rest. `hash` is of the position that has them.
    #[inline(always)]
    pub fn put_in_own_order<T>(self, options: &mut [T], hash: impl FnOnce() -> u64) {
        if self.index > 0 && !options.is_empty() {
            let own = hash_words([hash(), self.index as u64]);
            options.rotate_left((own >> 32) as usize % options.len());
        }
    }

    /// Whether another thread is already trying one of some moves.
    pub fn has_begun(self, mut names: impl Iterator<Item = u64>) -> bool {
        self.team.is_some_and(|team| names.any(|name| team.status(Task::new(name)) != Status::Free))
    }

    /// A move that `wins`, at some depth of a search. The search must be fit to go on after `wins`
    /// has failed. `odds` may guess the logarithm of the odds against a move.
    #[inline(always)]
    pub fn first_that<S, T: Copy>(
        self,
        (search, depth): (&mut S, usize),
        mut moves: impl Iterator<Item = T>,
        name: impl Fn(&S, T) -> u64,
        odds: impl Fn(&S, T) -> Option<f32>,
        wins: impl Fn(&mut S, T) -> Result<bool>,
    ) -> Result<Option<T>> {
        let Some(team) = self.team.filter(|_| depth < SHARED_DEPTHS) else {
            return moves.find_ok(|&next| wins(search, next));
        };
        let (start, usual) = (steps_spent(), team.usual_steps[depth].get());
        let (expects_loss, mut failed) = (team.expects_loss.get(), 0);
        // The node types of Knuth and Moore: the first move from a win should lead to a loss, and
        // every other move to a win.
        let try_move = |search: &mut S, next, is_first: bool| {
            team.expects_loss.set(is_first && !expects_loss);
            let has_won = wins(search, next);
            team.expects_loss.set(expects_loss);
            has_won
        };
        let found = loop {
            if usual.max(steps_spent() - start) >= STEPS_WORTH_SHARING {
                let moves: Vec<T> = moves.collect();
                let task = |&next: &T| Task {
                    is_promising: odds(search, next).map(|odds| odds < longest_odds_helped(usual)),
                    ..Task::new(name(search, next))
                };
                let tasks = moves.iter().map(task).collect();
                let is_large = usual >= STEPS_OF_A_LARGE_SEARCH || depth < DEPTHS_TAKEN_AS_LARGE;
                let helped = moves_helped(moves.len(), is_large, expects_loss);
                let place = team.first_that(tasks, helped.saturating_sub(failed), &mut |place| {
                    try_move(search, moves[place], failed + place == 0)
                });
                break place?.map(|place| moves[place]);
            }
            match moves.next() {
                Some(next) if !try_move(search, next, failed == 0)? => failed += 1,
                found => break found,
            }
        };
        team.usual_steps[depth].set((7 * usual + (steps_spent() - start)) / 8);
        Ok(found)
    }
}

/// How many moves from a position all threads try together, before they share out the rest. Sharing
/// out wastes work if some move then wins, and helping wastes it where the search is small.
fn moves_helped(moves: usize, is_large: bool, expects_loss: bool) -> usize {
    match (expects_loss, is_large) {
        (true, false) => 1,
        (true, true) | (false, false) => 2,
        (false, true) => 3 + moves / 8,
    }
}

/// Helping wastes less of a larger search, so there it is worth it against longer odds.
fn longest_odds_helped(steps: u64) -> f32 {
    match steps {
        STEPS_OF_A_LARGE_SEARCH.. => 2.0,
        STEPS_OF_A_MIDDLING_SEARCH.. => 1.0,
        _ => 0.0,
    }
}

/// One thread's view of what all are doing.
pub struct Team<'a> {
    board: &'a Noticeboard,
    /// The moves from the positions on its line of play, any of which another thread may win with.
    watched: RefCell<Vec<Task>>,
    /// The place among those of one that has won, while the work below it is being dropped.
    winner: Cell<Option<usize>>,
    next_look: Cell<u64>,
    /// Whether the mover is likely to lose the position at the end of its line.
    expects_loss: Cell<bool>,
    /// A running average for each depth.
    usual_steps: [Cell<u64>; SHARED_DEPTHS],
}

impl<'a> Team<'a> {
    pub fn new(board: &'a Noticeboard) -> Self {
        Team {
            board,
            watched: RefCell::default(),
            winner: Cell::default(),
            next_look: Cell::default(),
            expects_loss: Cell::default(),
            usual_steps: std::array::from_fn(|_| Cell::new(10 * STEPS_WORTH_SHARING)),
        }
    }

    fn status(&self, task: Task) -> Status {
        let marker = self.board.markers[task.place as usize].load(Relaxed);
        if marker & !3 == task.name { Status::of(marker) } else { Status::Free }
    }

    fn mark(&self, task: Task, status: Status) {
        self.board.markers[task.place as usize].store(task.name | status as u32, Relaxed);
    }

    /// The place of a task that wins. Where there is no guess, it asks others to help with the
    /// first `helped` that it tries.
    #[inline(never)]
    fn first_that(
        &self,
        tasks: Vec<Task>,
        mut helped: usize,
        wins: &mut dyn FnMut(usize) -> Result<bool>,
    ) -> Result<Option<usize>> {
        let mut untried: VecDeque<usize> = (0..tasks.len()).collect();
        let (mut is_watching, first_watched) = (true, self.watched.borrow().len());
        while !untried.is_empty() {
            let considered = untried.iter().take(MOST_CONSIDERED).map(|&place| tasks[place]);
            let (turn, is_joined) = self.choose(considered.clone());
            let place = untried[turn];
            if is_joined {
                helped = 0;
            }
            let wants_help = tasks[place].is_promising.unwrap_or(helped > 0);
            let status = if wants_help { Status::WantsHelp } else { Status::Taken };
            // A move that is said to have won is only checked, which nothing need cut short.
            if is_watching && self.status(tasks[place]) != Status::Won {
                self.watched.borrow_mut().extend(considered);
            }
            let result = self.attempt(tasks[place], status, || wins(place));
            self.watched.borrow_mut().truncate(first_watched);
            match result {
                Ok(true) => return Ok(Some(place)),
                Ok(false) => _ = untried.remove(turn),
                Err(error) if error.kind() != ErrorKind::StepLimit => return Err(error),
                Err(error) => {
                    self.winner.get().filter(|&winner| winner >= first_watched).ok_or(error)?;
                    self.winner.set(None);
                    // Work is dropped at most once here, however the markers mislead.
                    is_watching = false;
                }
            }
            helped = helped.saturating_sub(1);
        }
        Ok(None)
    }

    /// Which of some tasks to take up, and whether other threads have begun to share them out.
    fn choose(&self, tasks: impl Iterator<Item = Task>) -> (usize, bool) {
        let (mut free, mut is_joined) = (None, false);
        let mut to_help = None;
        for (turn, task) in tasks.enumerate() {
            match self.status(task) {
                Status::Won => return (turn, true),
                Status::WantsHelp => to_help = to_help.or(Some(turn)),
                Status::Taken => is_joined = true,
                Status::Free => free = free.or(Some(turn)),
            }
        }
        (to_help.or(free).unwrap_or(0), is_joined)
    }

    /// Fails if a watched task has won, and the search that listed it catches that.
    fn look_for_winner(&self) -> Result<()> {
        let watched = self.watched.borrow();
        self.next_look.set(steps_spent() + STEPS_BETWEEN_LOOKS + watched.len() as u64);
        self.winner.set(watched.iter().position(|&task| self.status(task) == Status::Won));
        match self.winner.get() {
            Some(_) => Err(Error::of(ErrorKind::StepLimit, "another thread has found a win")),
            None => Ok(()),
        }
    }

    fn attempt(
        &self,
        task: Task,
        status: Status,
        wins: impl FnOnce() -> Result<bool>,
    ) -> Result<bool> {
        if steps_spent() >= self.next_look.get() {
            self.look_for_winner()?;
        }
        // A marker in use stays, as the older task is the larger.
        let marker = self.board.markers[task.place as usize].load(Relaxed);
        let is_own = matches!(Status::of(marker), Status::Free | Status::Won);
        if is_own && self.status(task) != Status::Won {
            self.mark(task, status);
        }
        let result = wins();
        match result {
            Ok(has_won) if is_own || self.status(task) != Status::Free => {
                self.mark(task, if has_won { Status::Won } else { Status::Free });
            }
            Err(_) if is_own && self.status(task) == status => self.mark(task, Status::Free),
            _ => {}
        }
        result
    }
}
