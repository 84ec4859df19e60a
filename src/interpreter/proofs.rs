//! Proofs with their rules: writing out the declarations that one needs, and running those apart
//! from the session to check it.

use std::sync::Arc;

use hashbrown::HashSet;

use super::context::{Context, Host};
use super::model::{Callable, Value};
use super::script::{Source, read_data, run};
use crate::certificate::{self, FIRST_LINE, Proof};
use crate::error::{Error, ErrorKind, Result};
use crate::game::Player;
use crate::limits::with_stack;
use crate::play::Convention;
use crate::render::{Style, Writer};
use crate::search::Position;

pub fn prove(cx: Context, position: &Position, mover: Option<Player>) -> Result<Proof> {
    position.each_term(|term| check_at_hand(cx, term))?;
    let steps = certificate::prove(cx.solver(Convention::NORMAL), position, mover)?;
    let mut rules = Declarations { cx, seen: HashSet::new(), text: String::new() };
    callees(&steps).try_for_each(|name| rules.add(name))?;
    let rules: String =
        rules.text.lines().map(|line| format!("| {line}").trim_end().to_owned() + "\n").collect();
    verify(cx, format!("{FIRST_LINE}\n{rules}{steps}")).map_err(|error| {
        match error.kind().is_halt() {
            true => error,
            false => not_at_hand(),
        }
    })
}

/// Fails unless a term's call still gives that term, and not one of rules that have changed since.
fn check_at_hand(cx: Context, term: &Position) -> Result<()> {
    let call = Writer::whole(cx.engine, Style::Ascii, |writer| writer.position(term))?;
    let is_declared = callees(&call).any(|name| cx.globals.named(name).is_some());
    match read_data(cx, &call).and_then(|again| again.as_position(cx)) {
        Err(error) if error.kind().is_halt() => Err(error),
        Ok(again) if again == *term || !is_declared || !matches!(term, Position::Component(_)) => {
            Ok(())
        }
        _ => Err(not_at_hand()),
    }
}

fn not_at_hand() -> Error {
    Error::new("the rules of this position cannot be written into a proof").with_help(
        "give them and each function that they use a name at the top level, where it takes no \
         local variable from around it, and change none of them before the proof",
    )
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The names that are called in the text of some data.
fn callees(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('(')
        .filter_map(|(end, _)| text[..end].rsplit(|letter| !is_in_name(letter)).next())
}

struct Declarations<'a> {
    cx: Context<'a>,
    seen: HashSet<String>,
    text: String,
}

impl Declarations<'_> {
    /// Adds what gives a name its value, after all that it needs.
    fn add(&mut self, name: &str) -> Result<()> {
        if self.seen.contains(name) {
            return Ok(());
        }
        self.seen.insert(name.to_owned());
        self.cx.poll()?;
        let text = match self.cx.globals.named(name) {
            Some(value) => with_stack(|| self.assignment(name, value))?,
            None => self
                .cx
                .host
                .builtin_index(name)
                .and_then(|index| self.cx.host.runtime.prelude(index))
                .unwrap_or_default()
                .to_owned(),
        };
        self.text.extend(text.lines().flat_map(|line| [line, "\n"]));
        Ok(())
    }

    fn assignment(&mut self, name: &str, value: &Value) -> Result<String> {
        let cx = self.cx;
        value.mentions().iter().try_for_each(|&slot| self.add(cx.globals.name(slot)))?;
        let declaration = match value {
            Value::Callable(callable) if callable.name() == name => {
                cx.host.declaration(callable).map(|text| (callable, text))
            }
            _ => None,
        };
        let text = match &declaration {
            Some((
                Callable::Closure(_) | Callable::Moves(_) | Callable::Board(_) | Callable::Graph(_),
                text,
            )) => return Ok(text.clone()),
            Some((_, text)) => text.clone(),
            None => format!("{name} = {}", value.source(cx)?),
        };
        // No list of mentions is kept for these, so every word might be a variable.
        text.split(|letter| !is_in_name(letter)).try_for_each(|word| self.add(word))?;
        Ok(text)
    }
}

/// The rules run where they see no variable, file or input, and print nowhere.
pub fn verify(cx: Context, text: String) -> Result<Proof> {
    let text = if text.contains('\n') { text } else { text.replace('\r', "\n") };
    let (rules, host, mut globals) =
        (certificate::rules_of(&text)?, Host::new(cx.host.runtime), Arc::default());
    *host.rules.heaps_by_call.lock() = Some(Default::default());
    let source = Source { name: "the rules", text: &rules, path: None };
    let checked = run(cx.engine, &host, &mut globals, &source, &mut |_, _| Ok(()))
        .map_err(|error| match error.kind() {
            ErrorKind::File => Error::new("bad rules: those of a proof may not use files"),
            _ => error.within("bad rules"),
        })
        .and_then(|()| {
            let cx = Context { engine: cx.engine, host: &host, globals: &globals };
            certificate::check(cx.engine, &text, &|text| read_data(cx, text)?.as_position(cx))
        });
    let (claim, steps) = checked.map_err(Error::without_place)?;
    Ok(Proof { claim, rules, steps, text })
}
