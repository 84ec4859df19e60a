//! Conway's simplest forms of impartial games in misère play.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::Workbench;
use super::statistics::nim_heap;
use crate::game::Player;
use crate::limits::{Deep, hash_of, size, with_stack};
use crate::number::Number;
use crate::rules::{Component, Engine, Position, Traits};

/// Two games are equal in every misère sum exactly when their simplest forms are the same.
pub struct MisereForm {
    /// Simplest forms, latest first. A Nim heap has none listed.
    options: Deep<Vec<Position>>,
    pub birthday: Number,
    is_won_by_mover: bool,
    hash: u64,
}

impl PartialEq for MisereForm {
    fn eq(&self, other: &MisereForm) -> bool {
        self.hash == other.hash && self.birthday == other.birthday && self.options == other.options
    }
}

impl Eq for MisereForm {}

impl Hash for MisereForm {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.hash);
    }
}

impl MisereForm {
    pub fn of(position: &Position) -> Option<&MisereForm> {
        position.component()?.downcast()
    }

    fn inside(position: &Position) -> &MisereForm {
        MisereForm::of(position).expect("the options of a simplest form are simplest forms")
    }

    pub fn listed_options(&self) -> &[Position] {
        &self.options
    }

    pub fn nim(engine: &Engine, size: Number) -> Position {
        engine.shared(MisereForm {
            options: Deep::default(),
            is_won_by_mover: size != Number::ONE,
            hash: hash_of(&size),
            birthday: size,
        })
    }

    /// The simplest form of the game whose options are these simplest forms.
    ///
    /// A game equals H if it has all H's options, and each of its others has H as an option; if H is 0,
    /// the mover must also win it.
    pub fn with_options(engine: &Engine, options: &[Position]) -> Position {
        engine.store.budget.charge(options.len());
        let mut options = options.to_vec();
        options.sort_by(|first, second| MisereForm::inside(second).order(MisereForm::inside(first)));
        options.dedup();
        let forms: Vec<&MisereForm> = options.iter().map(MisereForm::inside).collect();
        let is_won_by_mover = forms.is_empty() || forms.iter().any(|option| !option.is_won_by_mover);
        let is_heap = |size: usize| {
            forms.iter().rev().nth(size).is_some_and(|form| form.as_nim_heap() == Some(&size.into()))
        };
        if (0..forms.len()).all(is_heap) {
            return MisereForm::nim(engine, forms.len().into());
        }
        let equals = |candidate: &Position| {
            let simpler = MisereForm::inside(candidate);
            let shared = forms.iter().filter(|option| simpler.has_option(option)).count();
            shared == simpler.as_nim_heap().map_or(simpler.options.len(), Number::to_count)
                && forms.iter().all(|option| simpler.has_option(option) || option.has_option(simpler))
                && (is_won_by_mover || !simpler.birthday.is_zero())
        };
        // The latest option is not one of H's, or there would be nothing to remove; so H is among its options.
        let candidates = match forms[0].as_nim_heap() {
            Some(size) => (0..size.to_count().min(forms.len()))
                .map(|size| MisereForm::nim(engine, size.into()))
                .collect(),
            None => forms[0].options.to_vec(),
        };
        let birthday = forms[0].birthday.plus(1);
        candidates.into_iter().find(equals).unwrap_or_else(|| {
            engine.shared(MisereForm {
                hash: hash_of(&options),
                options: Deep(options.clone()),
                birthday,
                is_won_by_mover,
            })
        })
    }

    fn has_option(&self, option: &MisereForm) -> bool {
        match self.as_nim_heap() {
            Some(size) => option.as_nim_heap().is_some_and(|smaller| smaller < size),
            None => self.options.iter().any(|own| MisereForm::inside(own) == option),
        }
    }

    fn order(&self, other: &MisereForm) -> Ordering {
        let differing = self.options.iter().zip(other.options.iter()).find(|(own, other)| own != other);
        self.birthday.cmp(&other.birthday).then_with(|| match differing {
            Some((own, other)) => with_stack(|| MisereForm::inside(own).order(MisereForm::inside(other))),
            None => self.options.len().cmp(&other.options.len()),
        })
    }
}

impl Component for MisereForm {
    fn options(&self, engine: &Engine, _: Player, visit: &mut dyn FnMut(Position)) {
        let heaps = self.as_nim_heap().map_or(0, Number::to_count);
        size::require(heaps, size::OPTIONS, "options");
        self.options
            .iter()
            .cloned()
            .chain((0..heaps).map(|size| MisereForm::nim(engine, size.into())))
            .for_each(visit);
    }

    /// Brackets are a matter of notation, so the renderer writes these forms itself.
    fn describe(&self, _: &Engine, _: &dyn Fn(&Position) -> String) -> String {
        "a misère form".to_owned()
    }

    fn traits(&self) -> Traits {
        Traits::IMPARTIAL
    }

    fn value(&self, engine: &Engine) -> Option<crate::game::Game> {
        self.as_nim_heap().map(|size| engine.store.nimber(size.clone()))
    }

    fn as_nim_heap(&self) -> Option<&Number> {
        self.options.is_empty().then_some(&self.birthday)
    }
}

pub fn misere_value(engine: &Engine, position: &Position) -> Position {
    if let Some(size) = nim_heap(engine, position) {
        return MisereForm::nim(engine, size);
    }
    Workbench::lend(engine, |Workbench { tree, statistics, .. }| {
        let sum = tree.impartial_sum(engine, position, "a misère value");
        statistics
            .misere_values
            .at(engine, tree, sum, None, &|options| MisereForm::with_options(engine, options))
    })
}
