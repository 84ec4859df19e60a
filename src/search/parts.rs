//! The regions of a position's options, before any is made a position. Most are already known, and
//! looking one up costs far less than making it.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use super::buffers::{Mark, Regions, State, Successor, are_equal, hash_words};
use super::model::{Component, Engine, Options, Position, RulesHandle};
use crate::error::{Result, TrySearch};
use crate::game::Player;

/// A borrowed [`Component`]. It has the hash of its position.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    handle: &'a RulesHandle,
    state: &'a [u64],
    pub is_negated: bool,
}

impl PartialEq for Part<'_> {
    #[inline]
    fn eq(&self, other: &Part) -> bool {
        self.is_negated == other.is_negated
            && self.handle == other.handle
            && are_equal(self.state, other.state)
    }
}

impl Hash for Part<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.handle.hash(hasher);
        hasher.write_u64(hash_words(self.state.iter().copied()) ^ u64::from(self.is_negated));
    }
}

impl Part<'_> {
    #[inline]
    pub fn unsigned(mut self) -> Self {
        self.is_negated = false;
        self
    }

    #[inline]
    pub fn negated_if(mut self, is_negated: bool) -> Self {
        self.is_negated ^= is_negated;
        self
    }

    #[inline]
    pub fn is(self, position: &Position) -> bool {
        matches!(position, Position::Component(component) if component.as_part() == self)
    }

    pub fn position(self) -> Position {
        self.handle.signed_position(State::from_slice(self.state), self.is_negated)
    }

    /// Hands over the representatives of the regions of all its options, and the places among them
    /// of each option's. It is for rules that are self-contained, and so need no compiling.
    pub fn split_options<T>(
        self,
        engine: &Engine,
        player: Player,
        take: impl FnOnce(&[Part], &[Range<usize>]) -> Result<T>,
    ) -> Result<T> {
        // Growing a buffer may lock the allocator against other threads, so these are kept.
        thread_local!(static BUFFERS: Cell<Option<(Options, Regions)>> = const { Cell::new(None) });
        let (mut out, mut regions) =
            BUFFERS.take().unwrap_or_else(|| (Options::new(false), Regions::default()));
        let rules = self.handle.rules();
        rules.options(engine, self.state, player.swapped_if(self.is_negated), &mut out)?;
        out.check_length()?;
        out.check_count()?;
        engine.store.budget.charge(4 * out.listed.len())?;
        let options = out.listed.iter().map_ok(|&successor| {
            let Successor::State(state, _) = successor else {
                unreachable!("the rules are self-contained")
            };
            let first = regions.list.len();
            rules.split(engine, out.state(state), &mut regions)?;
            regions.check_length().map(|()| first..regions.list.len())
        })?;
        let part = |(state, is_image_negated)| Part {
            handle: self.handle,
            state,
            // An impartial game is its own negative.
            is_negated: is_image_negated != self.is_negated
                && !rules.properties(state).is_impartial,
        };
        let taken = take(&Vec::from_iter(regions.representatives().map(part)), &options);
        out.listed.clear();
        Mark::default().restore(&mut out, &mut regions);
        BUFFERS.set(Some((out, regions)));
        taken
    }
}

impl Component {
    #[inline]
    pub fn as_part(&self) -> Part<'_> {
        Part { handle: self.handle(), state: self.state(), is_negated: self.is_negated }
    }

    /// Another state of the same rules, with the same sign.
    pub fn with_state(&self, state: State) -> Position {
        self.handle().signed_position(state, self.is_negated)
    }
}
