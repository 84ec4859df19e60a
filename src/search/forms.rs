//! Forms: braces, compounds and misère forms, and their moves.

use std::sync::Arc;

use indexmap::IndexSet;

use super::kinds::{CompoundKind, Universe};
use super::model::{
    Body, Compound, Engine, Form, MisereForm, Options, Position, Rules, RulesHandle, Shape,
};
use super::profile::{Profile, Properties};
use crate::error::{Result, TrySearch};
use crate::game::{Game, PerPlayer, Player};
use crate::limits::{Deep, Interner, hash_of, size, try_sort_by_key, with_stack};
use crate::loopy::{Link, Vertex};
use crate::number::Number;

fn position(shape: Arc<Shape>, vertex: u32) -> Position {
    Position::Form(Form { shape, vertex, is_negated: false })
}

fn shared(engine: &Engine, body: Body, properties: Properties) -> Position {
    let shape = Shape::new(body, properties);
    let shape = engine.shapes.get(&shape).unwrap_or_else(|| {
        engine.shapes.insert(shape.clone(), shape.clone());
        shape
    });
    position(shape, 0)
}

/// Any order will do, if equal lists of parts get the same one.
fn in_order(mut parts: Vec<Position>) -> Result<Vec<Position>> {
    try_sort_by_key(&mut parts, |part| Ok(hash_of(part))).map(|()| parts)
}

impl Position {
    fn body(&self) -> Option<&Body> {
        if let Position::Form(form) = self
            && !form.is_negated
        {
            Some(form.body())
        } else {
            None
        }
    }

    pub fn as_compound(&self) -> Option<&Compound> {
        if let Body::Compound(compound) = self.body()? { Some(compound) } else { None }
    }

    pub fn as_misere_form(&self) -> Option<&MisereForm> {
        if let Body::Misere(form) = self.body()? { Some(form) } else { None }
    }

    /// The universe in which it is a simplest form.
    pub fn universe(&self) -> Option<Universe> {
        if let Body::Simplest(universe, _) = self.body()? { Some(*universe) } else { None }
    }

    /// Whether it is a simplest form of misère play, impartial or not.
    pub fn is_misere_value(&self) -> bool {
        matches!(self.body(), Some(Body::Misere(_) | Body::Simplest(..)))
    }
}

impl Form {
    pub fn body(&self) -> &Body {
        &self.shape.body
    }

    /// The value whose canonical form it is, if it was made so.
    pub fn as_value(&self) -> Option<Game> {
        match self.body() {
            Body::Canonical(game) if !self.is_negated => Some(*game),
            _ => None,
        }
    }

    pub fn with_options(engine: &Engine, options: PerPlayer<Vec<Position>>) -> Position {
        let distinct = |side: Vec<Position>| {
            IndexSet::<Position>::from_iter(side).into_iter().map(Link::Exit).collect()
        };
        Form::of_graph(engine, vec![PerPlayer(options.0.map(distinct))])
    }

    /// The first vertex of a graph.
    pub fn of_graph(engine: &Engine, vertices: Vec<Vertex<Position>>) -> Position {
        let of_link = |link: &Link<Position>| match link {
            Link::Exit(position) => position.properties(&engine.store),
            Link::Vertex(_) => Properties::UNKNOWN,
        };
        let [left, right] = &vertices[0].0;
        let own = Properties {
            is_impartial: left == right,
            is_dicotic: left.is_empty() == right.is_empty(),
            ..Properties::LOOPFREE
        };
        let properties = vertices[0].all().map(of_link).fold(own, Properties::and);
        shared(engine, Body::Braces(Deep(vertices)), properties)
    }

    pub fn simplest(
        engine: &Engine,
        universe: Universe,
        options: PerPlayer<Vec<Position>>,
    ) -> Position {
        let properties =
            Properties { is_dicotic: universe == Universe::Dicot, ..Properties::LOOPFREE };
        shared(engine, Body::Simplest(universe, Deep(options)), properties)
    }

    pub fn canonical(engine: &Engine, game: Game) -> Position {
        position(
            Shape::new(Body::Canonical(game), Position::Value(game).properties(&engine.store)),
            0,
        )
    }

    pub(super) fn options(&self, engine: &Engine, player: Player) -> Result<Vec<Position>> {
        match self.body() {
            Body::Braces(vertices) => {
                let option = |link: &Link<Position>| match link {
                    Link::Exit(position) => position.clone(),
                    Link::Vertex(vertex) => position(self.shape.clone(), *vertex),
                };
                Ok(vertices[self.vertex as usize][player].iter().map(option).collect())
            }
            Body::Canonical(game) => Position::Value(*game).options(engine, player),
            Body::Compound(compound) => compound.options(engine, player, false),
            Body::Simplest(_, options) => Ok(options[player].clone()),
            Body::Misere(form) => {
                let heaps = form.as_nim_heap().map_or(0, Number::to_count);
                size::check(heaps, size::OPTIONS, "options")?;
                Ok(form
                    .options
                    .iter()
                    .cloned()
                    .chain((0..heaps).map(|size| MisereForm::nim(engine, size.into())))
                    .collect())
            }
        }
    }

    /// One position with its game tree, whatever its sign.
    pub(super) fn representative(&self, engine: &Engine) -> Result<Position> {
        Ok(match self.body() {
            Body::Canonical(game) => Position::Value(*game),
            Body::Misere(form) if let Some(size) = form.as_nim_heap() => {
                Position::Value(engine.store.nimber(size.clone()))
            }
            Body::Compound(Compound { kind, parts }) => {
                let parts = with_stack(|| parts.iter().map_ok(|part| part.normal_form(engine)))?;
                Compound::position(engine, *kind, in_order(parts)?)
            }
            _ => position(self.shape.clone(), self.vertex),
        })
    }
}

impl MisereForm {
    pub fn position(self, engine: &Engine) -> Position {
        shared(engine, Body::Misere(self), Properties::IMPARTIAL)
    }

    pub fn nim(engine: &Engine, size: Number) -> Position {
        MisereForm {
            options: Deep::default(),
            is_won_by_mover: size != Number::ONE,
            birthday: size,
        }
        .position(engine)
    }

    pub fn as_nim_heap(&self) -> Option<&Number> {
        self.options.is_empty().then_some(&self.birthday)
    }
}

impl Universe {
    pub const EACH: [Universe; 3] = [Universe::All, Universe::Dicot, Universe::DeadEnding];

    pub fn name(self) -> &'static str {
        match self {
            Universe::All => "all",
            Universe::Dicot => "dicot",
            Universe::DeadEnding => "dead-ending",
        }
    }
}
impl CompoundKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::DiminishedDisjunctive => "diminished_disjunctive",
            Self::Conjunctive => "conjunctive",
            Self::ContinuedConjunctive => "continued_conjunctive",
            Self::Selective => "selective",
            Self::ShortenedSelective => "shortened_selective",
        }
    }

    /// Whether play stops as soon as one component has ended.
    pub fn is_short(self) -> bool {
        !matches!(self, Self::ContinuedConjunctive | Self::Selective)
    }
}

impl Compound {
    pub fn position(engine: &Engine, kind: CompoundKind, parts: Vec<Position>) -> Position {
        let all = parts
            .iter()
            .fold(Properties::IMPARTIAL, |all, part| all.and(part.properties(&engine.store)));
        let properties = Properties { is_dicotic: all.is_impartial, ..all };
        position(Shape::new(Body::Compound(Compound { kind, parts: Deep(parts) }), properties), 0)
    }

    /// With `as_regions`, a compound that is a region gives its options as regions too.
    pub fn options(
        &self,
        engine: &Engine,
        player: Player,
        as_regions: bool,
    ) -> Result<Vec<Position>> {
        let mut choices = self.parts.iter().map_ok(|part| part.options(engine, player))?;
        for option in choices.iter_mut().flatten().filter(|_| as_regions) {
            *option = option.normal_form(engine)?;
        }
        if choices.iter().all(Vec::is_empty)
            || (self.kind.is_short() && choices.iter().any(Vec::is_empty))
        {
            return Ok(Vec::new());
        }
        let compound = |parts: Vec<Position>| {
            engine.store.budget.charge(parts.len())?;
            Ok(Compound::position(
                engine,
                self.kind,
                if as_regions { in_order(parts)? } else { parts },
            ))
        };
        if self.kind == CompoundKind::DiminishedDisjunctive {
            let moves = choices.into_iter().enumerate().flat_map(|(index, options)| {
                options.into_iter().map(move |option| (index, option))
            });
            return moves.map_ok(|(index, option)| {
                compound([&self.parts[..index], &[option], &self.parts[index + 1..]].concat())
            });
        }
        let may_stay =
            matches!(self.kind, CompoundKind::Selective | CompoundKind::ShortenedSelective);
        if may_stay {
            choices
                .iter_mut()
                .zip(self.parts.iter())
                .for_each(|(options, part)| options.insert(0, part.clone()));
        }
        choices.retain(|options| !options.is_empty());
        let count =
            choices.iter().fold(1, |count: usize, options| count.saturating_mul(options.len()));
        size::check(count, size::OPTIONS, "options").map_err(|error| {
            error.with_help("`winning_move` finds one winning move without listing them")
        })?;
        // Each move is a number with a digit for each component, and 0 would be staying in all.
        (usize::from(may_stay)..count).map_ok(|mut number| {
            let pick = |options: &Vec<Position>| {
                let index = number % options.len();
                number /= options.len();
                options[index].clone()
            };
            compound(choices.iter().map(pick).collect())
        })
    }
}

/// Forms as rules, whose states are the forms' numbers.
struct Forms(Interner<Position>);

impl Rules for Forms {
    fn options(
        &self,
        engine: &Engine,
        state: &[u64],
        mover: Player,
        out: &mut Options,
    ) -> Result<()> {
        self.0
            .get(state[0] as usize)
            .options(engine, mover)?
            .into_iter()
            .try_for_each(|option| out.push_sum(option))
    }

    fn describe(&self, _: &Engine, _: &[u64]) -> Result<String> {
        Ok("an earlier form".to_owned())
    }

    fn profile(&self) -> Profile {
        Profile { width: 1, ..Profile::default() }
    }

    fn properties(&self, state: &[u64]) -> Properties {
        if let Position::Form(form) = self.0.get(state[0] as usize) {
            form.shape.properties
        } else {
            Properties::UNKNOWN
        }
    }
}

impl Form {
    /// A value or a component with its game tree, which the algorithms can play.
    pub(super) fn playable(&self, engine: &Engine) -> Result<Position> {
        let mut form = self.representative(engine)?;
        if !form.is_value() {
            let mut searched = engine.searched_forms.lock();
            let (forms, handle) = searched.get_or_insert_with(|| {
                let forms = Interner::new(&engine.store.budget);
                (forms.clone(), RulesHandle::new(Forms(forms)))
            });
            form = handle.position(smallvec::smallvec![forms.number(form) as u64]);
        }
        form.negative_if(&engine.store, self.is_negated)
    }
}
