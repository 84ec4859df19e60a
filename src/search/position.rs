//! Sums, negatives, options and regions of positions.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::buffers::State;
use super::buffers::{Regions, Successor, are_equal};
use super::model::{Body, Component, Engine, Form, LoopyValue, Options, Picture, Position, Sum};
use super::profile::Properties;
use crate::error::{Error, ErrorKind, Result, TrySearch};
use crate::game::{Game, PerPlayer, Player, Store};
use crate::limits::{Deep, hash_of, size, try_sort_by_key, with_stack};
use crate::loopy::Loopy;
use crate::number::{Number, read_number};

/// The error for a game in which play need not end. It names the position that repeats, if that has
/// a call.
pub fn cycle_error(engine: &Engine, repeated: Option<&Position>) -> Error {
    let Some(Position::Component(component)) = repeated else {
        return Error::of(ErrorKind::Cycle, "this game has a cycle, so play in it need not end");
    };
    component.rules().describe(engine, component.state()).map_or_else(
        std::convert::identity,
        |call| {
            let call: String = call.chars().take(200).collect();
            Error::of(ErrorKind::Cycle, format!("this game has a cycle: play can return to {call}"))
        },
    )
}

impl From<Loopy> for Position {
    fn from(loopy: Loopy) -> Position {
        Position::loopy(loopy, None)
    }
}

impl Position {
    /// The value of the game that is `written`.
    pub fn loopy(value: Loopy, written: Option<Position>) -> Position {
        match value.as_short() {
            Some(game) => Position::Value(game),
            None => Position::Loopy(Arc::new(LoopyValue { value, written: Deep(written) })),
        }
    }

    /// For a loopy value, the game that it was found for, if that is known.
    pub fn written(&self) -> Position {
        match self {
            Position::Loopy(loopy) if let Some(written) = &*loopy.written => written.clone(),
            _ => self.clone(),
        }
    }
    pub fn sum(terms: impl IntoIterator<Item = Position>) -> Result<Position> {
        let mut terms: Vec<Position> = terms.into_iter().collect();
        if terms.len() == 1 {
            return Ok(terms.remove(0));
        }
        let count = terms
            .iter()
            .map(|term| if let Position::Sum(sum) = term { sum.count.max(1) } else { 1 });
        let count = count.fold(0, usize::saturating_add);
        size::check(count, size::ITEMS, "parts in a sum")?;
        Ok(Position::Sum(Arc::new(Sum { terms: Deep(terms), count })))
    }

    /// The sum of `terms`, with `option` in place of the one at `index`.
    pub fn replacing(terms: &[&Position], index: usize, option: Position) -> Result<Position> {
        let (before, after) = (terms[..index].iter().copied(), terms[index + 1..].iter().copied());
        Position::sum(before.cloned().chain([option]).chain(after.cloned()))
    }

    /// The terms from left to right; none is a sum.
    pub fn terms(&self) -> Vec<&Position> {
        match self {
            Position::Sum(sum) => sum.flattened(),
            _ => vec![self],
        }
    }

    /// How many terms it has, or a few more.
    pub fn weight(&self) -> usize {
        if let Position::Sum(sum) = self { sum.count } else { 1 }
    }

    /// Calls `visit` on each term, with no allocation in the usual cases.
    #[inline]
    pub fn each_term(&self, mut visit: impl FnMut(&Position) -> Result<()>) -> Result<()> {
        match self {
            Position::Sum(sum) if sum.terms.iter().any(|term| matches!(term, Position::Sum(_))) => {
                sum.flattened().into_iter().try_for_each(visit)
            }
            Position::Sum(sum) => sum.terms.iter().try_for_each(visit),
            _ => visit(self),
        }
    }

    pub fn is_value(&self) -> bool {
        matches!(self, Position::Value(_) | Position::Loopy(_))
    }

    /// The component, if this is just one and not negated.
    pub fn component(&self) -> Option<&Component> {
        if let Position::Component(component) = self
            && !component.is_negated
        {
            Some(component)
        } else {
            None
        }
    }

    /// The size of the Nim heap whose game tree it has.
    pub fn as_nim_heap(&self, store: &Store) -> Option<Number> {
        match self {
            Position::Component(heap) if heap.handle().profile().is_nim => {
                Some(read_number(&mut heap.state()))
            }
            Position::Value(game) => store.as_nimber(*game).cloned(),
            Position::Form(form) => match form.body() {
                Body::Canonical(game) => store.as_nimber(*game).cloned(),
                Body::Misere(form) => form.as_nim_heap().cloned(),
                _ => None,
            },
            _ => None,
        }
    }

    /// The term without its minus sign, and whether it had one. A value has none.
    pub fn unsigned(&self) -> (Position, bool) {
        let mut term = self.clone();
        let is_negated = term.sign().is_some_and(std::mem::take);
        (term, is_negated)
    }

    fn sign(&mut self) -> Option<&mut bool> {
        match self {
            Position::Component(Component { is_negated, .. })
            | Position::Form(Form { is_negated, .. }) => Some(is_negated),
            _ => None,
        }
    }

    #[inline]
    pub fn negative_if(self, store: &Store, is_negated: bool) -> Result<Position> {
        if is_negated { self.negative(store) } else { Ok(self) }
    }

    pub fn negative(mut self, store: &Store) -> Result<Position> {
        store.budget.poll()?;
        match &self {
            Position::Value(game) => store.negative(*game).map(Position::Value),
            Position::Loopy(loopy) => {
                // Negating a long sum term by term would make a running difference quadratic.
                let written = loopy.written.as_ref().filter(|written| written.weight() <= 64);
                let written = written.map(|written| with_stack(|| written.clone().negative(store)));
                Ok(Position::loopy(loopy.negative(store)?, written.transpose()?))
            }
            Position::Sum(sum) => Position::sum(
                sum.flattened().into_iter().map_ok(|term| term.clone().negative(store))?,
            ),
            _ => {
                self.sign().into_iter().for_each(|is_negated| *is_negated ^= true);
                Ok(self)
            }
        }
    }

    pub fn properties(&self, store: &Store) -> Properties {
        match self {
            Position::Value(game) if store.as_nimber(*game).is_some() => Properties::IMPARTIAL,
            Position::Value(_) => Properties::LOOPFREE,
            Position::Loopy(_) => Properties::UNKNOWN,
            Position::Component(component) => component.rules().properties(component.state()),
            Position::Form(form) => form.shape.properties,
            Position::Sum(sum) => sum
                .flattened()
                .into_iter()
                .fold(Properties::IMPARTIAL, |all, term| all.and(term.properties(store))),
        }
    }

    pub fn options(&self, engine: &Engine, player: Player) -> Result<Vec<Position>> {
        let store = &engine.store;
        let options = match self {
            Position::Value(game) => {
                store.listed_options(*game)?[player].iter().copied().map(Position::Value).collect()
            }
            Position::Loopy(loopy) => match loopy.as_stopper() {
                Some(stopper) => stopper
                    .options(store, player)?
                    .into_iter()
                    .map(|side| Loopy::from(side).into())
                    .collect(),
                None if loopy.value == Loopy::dud(store)? => vec![self.clone()],
                None => return Err(no_options_of_its_own()),
            },
            Position::Component(Component { is_negated: true, .. })
            | Position::Form(Form { is_negated: true, .. }) => self
                .unsigned()
                .0
                .options(engine, player.opponent())?
                .into_iter()
                .map_ok(|option| option.negative(store))?,
            Position::Component(component) => with_stack(|| component.options(engine, player))?,
            Position::Form(form) => with_stack(|| form.options(engine, player))?,
            Position::Sum(sum) => {
                let (terms, mut options) = (sum.flattened(), Vec::new());
                for (index, term) in terms.iter().enumerate() {
                    for option in term.options(engine, player)? {
                        store.budget.charge(terms.len())?;
                        options.push(Position::replacing(&terms, index, option)?);
                    }
                    size::check(options.len(), size::OPTIONS, "options")?;
                }
                options
            }
        };
        store.budget.charge(options.len())?;
        size::check(options.len(), size::OPTIONS, "options").map(|()| options)
    }

    /// A player's options, each once.
    pub fn distinct_options(&self, engine: &Engine, player: Player) -> Result<Vec<Position>> {
        Ok(IndexSet::<Position>::from_iter(self.options(engine, player)?).into_iter().collect())
    }

    /// Both players' options, each once.
    pub fn all_options(&self, engine: &Engine) -> Result<PerPlayer<Vec<Position>>> {
        PerPlayer::try_from_fn(|player| self.distinct_options(engine, player))
    }

    /// Its values, and the representatives of its regions. Together they have this position's game
    /// tree.
    pub fn regions(&self, engine: &Engine) -> Result<Vec<Position>> {
        let mut regions = Vec::new();
        self.add_regions(engine, false, &mut regions).map(|()| regions)
    }

    fn add_regions(
        &self,
        engine: &Engine,
        is_subtracted: bool,
        regions: &mut Vec<Position>,
    ) -> Result<()> {
        let store = &engine.store;
        self.each_term(|term| {
            store.budget.poll()?;
            let (term, is_negated) = term.unsigned();
            let mut add = |region: Position, is_image_negated: bool| {
                // An impartial game is its own negative.
                let is_negated = is_negated ^ is_subtracted ^ is_image_negated
                    && !region.properties(store).is_impartial;
                let region = region.negative_if(store, is_negated)?;
                regions.extend((region != Position::Value(Game::ZERO)).then_some(region));
                Ok(())
            };
            match &term {
                Position::Component(component) => {
                    match component.rules().compiled(engine, component.state())? {
                        Some(compiled) => {
                            compiled.add_regions(engine, is_negated ^ is_subtracted, regions)
                        }
                        None => component.each_representative(engine, &mut add),
                    }
                }
                Position::Form(form) => add(form.representative(engine)?, false),
                _ => add(term, false),
            }
        })
    }

    /// Its regions, less each pair of a loopfree game and its negative, which is 0 in normal play.
    pub fn uncancelled_regions(&self, engine: &Engine) -> Result<Vec<Position>> {
        let (store, regions) = (&engine.store, self.regions(engine)?);
        if regions.len() < 2 {
            return Ok(regions);
        }
        let (mut kept, mut copies) = (Vec::new(), IndexMap::<Position, i64>::new());
        for region in regions {
            if region.is_value() || !region.properties(store).is_loopfree {
                kept.push(region);
                continue;
            }
            let (region, is_negated) = region.unsigned();
            *copies.entry(region).or_default() += if is_negated { -1 } else { 1 };
        }
        for (region, copies) in copies {
            let count =
                if region.properties(store).is_impartial { copies & 1 } else { copies.abs() };
            kept.extend(std::iter::repeat_n(
                region.negative_if(store, copies < 0)?,
                count as usize,
            ));
        }
        Ok(kept)
    }

    /// One way of writing a position, shared by all that differ only in symmetry or the order of
    /// parts.
    pub fn normal_form(&self, engine: &Engine) -> Result<Position> {
        // A heap is one region, unless it is empty.
        if let Position::Component(heap) = self
            && heap.handle().profile().is_heap
            && !heap.is_negated
            && heap.state() != [0]
        {
            return Ok(self.clone());
        }
        Position::sum_in_normal_form(self.regions(engine)?)
    }

    /// The sum of some representatives.
    pub(super) fn sum_in_normal_form(mut regions: Vec<Position>) -> Result<Position> {
        try_sort_by_key(&mut regions, |region| Ok(hash_of(region)))?;
        Position::sum(regions)
    }

    /// A picture for each term, or none at all if no term has one.
    pub fn pictures(&self, engine: &Engine) -> Result<Vec<Picture>> {
        let mut pictures = Vec::new();
        self.each_term(|term| {
            let (term, is_negated) = term.unsigned();
            let mut own = with_stack(|| match (&term, term.as_compound()) {
                (Position::Component(component), _) => {
                    component.rules().pictures(engine, component.state())
                }
                (_, Some(compound)) => {
                    Position::sum(compound.parts.iter().cloned())?.pictures(engine)
                }
                _ => Ok(Vec::new()),
            })?;
            own.extend(own.is_empty().then_some(Picture::Written(term)));
            pictures.extend(own.into_iter().map(|picture| match picture {
                _ if !is_negated => picture,
                Picture::Negative(picture) => *picture,
                _ => Picture::Negative(Box::new(picture)),
            }));
            Ok(())
        })?;
        let is_written = |picture: &Picture| match picture {
            Picture::Negative(picture) => matches!(**picture, Picture::Written(_)),
            _ => matches!(picture, Picture::Written(_)),
        };
        Ok(if pictures.iter().all(is_written) { Vec::new() } else { pictures })
    }
}

fn no_options_of_its_own() -> Error {
    Error::new("a value with two different sides has no options of its own").with_help(
        "ask about `onside(g)` or `offside(g)`, or keep the moves: `form(over) + form(under)`, \
         `form(a{0|{a|}})`",
    )
}

impl Component {
    fn options(&self, engine: &Engine, player: Player) -> Result<Vec<Position>> {
        let mut out = Options::new(false);
        self.rules().options(engine, self.state(), player, &mut out)?;
        out.check_length()?;
        out.listed.iter().map_ok(|&successor| match successor {
            Successor::State(state, value) => {
                let option = self.handle().position(State::from_slice(out.state(state)));
                if value == Game::ZERO {
                    Ok(option)
                } else {
                    Position::sum([option, Position::Value(value)])
                }
            }
            Successor::States(states) => Position::sum(
                out.states(states).map(|state| self.handle().position(State::from_slice(state))),
            ),
            Successor::Sum(place) => Ok(out.sum(place).clone()),
        })
    }

    fn each_representative(
        &self,
        engine: &Engine,
        visit: &mut dyn FnMut(Position, bool) -> Result<()>,
    ) -> Result<()> {
        let mut regions = Regions::default();
        self.rules().split(engine, self.state(), &mut regions)?;
        regions.list.iter().try_for_each(|region| match regions.state(region.representative) {
            state if are_equal(state, self.state()) => {
                visit(Position::Component(self.clone()), region.is_negated)
            }
            state => visit(self.handle().position(State::from_slice(state)), region.is_negated),
        })
    }
}
