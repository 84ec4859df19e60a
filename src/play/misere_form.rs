//! Conway's simplest forms of impartial games in misère play. Two games are equal in every misère
//! sum exactly when their simplest forms are the same (*On Numbers and Games*, chapter 12).

use std::cmp::Ordering;

use crate::error::Result;
use crate::limits::{Deep, sort_by};
use crate::number::Number;
use crate::search::{Engine, MisereForm, Position};

pub fn inside(position: &Position) -> &MisereForm {
    position.as_misere_form().expect("the options of a simplest form are simplest forms")
}

pub fn has_option(form: &MisereForm, option: &MisereForm) -> bool {
    match form.as_nim_heap() {
        Some(size) => option.as_nim_heap().is_some_and(|smaller| smaller < size),
        None => form.options.iter().any(|own| inside(own) == option),
    }
}

/// By birthday, and then by the first options that differ.
pub fn order<'a>(mut first: &'a MisereForm, mut second: &'a MisereForm) -> Ordering {
    while first.birthday == second.birthday {
        let Some(differing) =
            first.options.iter().zip(second.options.iter()).find(|(own, other)| own != other)
        else {
            return first.options.len().cmp(&second.options.len());
        };
        (first, second) = (inside(differing.0), inside(differing.1));
    }
    first.birthday.cmp(&second.birthday)
}

/// The simplest form of the game whose options are these simplest forms.
///
/// A game equals H if it has all H's options, and each of its others has H as an option; if H is 0,
/// the mover must also win it.
pub fn simplest_misere_form<'a>(
    engine: &Engine,
    options: impl IntoIterator<Item = &'a Position>,
) -> Result<Position> {
    let mut options: Vec<&Position> = options.into_iter().collect();
    engine.store.budget.charge(options.len())?;
    sort_by(&mut options, |first, second| order(inside(second), inside(first)));
    options.dedup();
    let forms: Vec<&MisereForm> = options.iter().copied().map(inside).collect();
    let is_won_by_mover = forms.is_empty() || forms.iter().any(|option| !option.is_won_by_mover);
    if forms.iter().rev().enumerate().all(|(size, form)| form.as_nim_heap() == Some(&size.into())) {
        return Ok(MisereForm::nim(engine, forms.len().into()));
    }
    // The latest option is not one of H's, or there would be nothing to remove; so H is among its
    // options.
    let candidates = match forms[0].as_nim_heap() {
        Some(size) => (0..size.to_count().min(forms.len()))
            .map(|size| MisereForm::nim(engine, size.into()))
            .collect(),
        None => forms[0].options.to_vec(),
    };
    for candidate in candidates {
        engine.store.budget.charge(forms.len())?;
        let simpler = inside(&candidate);
        let shared = forms.iter().filter(|option| has_option(simpler, option)).count();
        if shared == simpler.as_nim_heap().map_or(simpler.options.len(), Number::to_count)
            && forms.iter().all(|option| has_option(simpler, option) || has_option(option, simpler))
            && (is_won_by_mover || !simpler.birthday.is_zero())
        {
            return Ok(candidate);
        }
    }
    let (birthday, options) = (forms[0].birthday.plus(1), options.into_iter().cloned().collect());
    Ok(MisereForm { birthday, is_won_by_mover, options: Deep(options) }.position(engine))
}
