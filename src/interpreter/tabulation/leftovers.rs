//! The parts of a pass's loops that met a follower with no entry. When another thread has found
//! those, only these parts need be run again.

use std::collections::VecDeque;
use std::ops::Range;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    #[default]
    Ignored,
    Noted,
    Redone,
}

#[derive(Default)]
pub struct Leftovers {
    pub mode: Mode,
    /// How many loops the pass has begun. No entry has a say in which those are.
    loops: usize,
    /// The number of a loop, and some values of its variable.
    parts: VecDeque<(usize, Range<i64>)>,
    /// So many coordinates were missing before the part that is under way.
    pub forgiven: usize,
}

impl Leftovers {
    #[inline(always)]
    pub fn start(&mut self, mode: Mode) {
        (self.mode, self.loops, self.forgiven) = (mode, 0, 0);
        if mode == Mode::Noted {
            self.parts.clear();
        }
    }

    pub fn begin_loop(&mut self) {
        self.loops += 1;
    }

    pub fn note(&mut self, part: Range<i64>) {
        self.parts.push_back((self.loops, part));
    }

    /// One of this loop's.
    pub fn take(&mut self) -> Option<Range<i64>> {
        self.parts.pop_front_if(|part| part.0 == self.loops).map(|part| part.1)
    }
}
