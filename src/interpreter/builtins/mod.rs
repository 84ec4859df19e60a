//! The built-ins, one file for each topic. Help, completion, suggestions and the reference all read their records.

mod call;
mod catalogue;
mod census;
mod claims;
mod collections;
mod compounds;
mod explain;
mod figures;
mod graphs;
mod heaps;
mod heat;
mod loopy;
mod misere;
mod numbers;
mod order;
mod play;
mod positions;
mod random;
mod sweeps;
mod tables;
mod text;

use std::sync::LazyLock;

use hashbrown::HashMap;

pub use call::Call;
pub use figures::figure_of;
pub use misere::image_in;

use super::Context;
use super::eval::last_definition;
use super::values::{Callable, Value};
use crate::error::{Error, Result};

/// Each topic's title and built-ins, in the order of the reference.
pub static TOPICS: [(&str, &[Builtin]); 19] = [
    ("Who wins", play::ALL),
    ("Values", order::ALL),
    ("Heat and small games", heat::ALL),
    ("Positions", positions::ALL),
    ("Built-in rulesets", catalogue::ALL),
    ("Heap games", heaps::ALL),
    ("Graphs", graphs::ALL),
    ("Games with cycles", loopy::ALL),
    ("Misère play and coalitions", misere::ALL),
    ("Compounds", compounds::ALL),
    ("Sweeps", sweeps::ALL),
    ("Censuses", census::ALL),
    ("Claims", claims::ALL),
    ("Tables and files", tables::ALL),
    ("Figures", figures::ALL),
    ("Collections", collections::ALL),
    ("Numbers", numbers::ALL),
    ("Text", text::ALL),
    ("Random choice", random::ALL),
];

pub enum Body {
    Function(fn(&Call) -> Result<Value>),
    /// Made on first use.
    Constant(fn(Context) -> Result<Value>),
    /// What the last statement of this text defines.
    Prelude(&'static str),
}

pub struct Builtin {
    name: &'static str,
    pub aliases: &'static [&'static str],
    /// As in `g, t?`. `?` marks one that may be left out; a first one that ends in `...` takes all that have no name.
    pub parameters: &'static str,
    /// A sentence of summary, and then the definition.
    pub help: &'static str,
    /// Programs, and what they print.
    pub examples: &'static [(&'static str, &'static str)],
    pub body: Body,
    /// Whether a saved value may call it.
    pub is_constructor: bool,
}

type Examples = &'static [(&'static str, &'static str)];

const fn record(
    name: &'static str,
    parameters: &'static str,
    help: &'static str,
    examples: Examples,
    body: Body,
) -> Builtin {
    Builtin { name, aliases: &[], parameters, help, examples, body, is_constructor: false }
}

const fn function(
    name: &'static str,
    parameters: &'static str,
    help: &'static str,
    examples: Examples,
    body: fn(&Call) -> Result<Value>,
) -> Builtin {
    record(name, parameters, help, examples, Body::Function(body))
}

const fn constant(
    name: &'static str,
    parameters: &'static str,
    help: &'static str,
    examples: Examples,
    body: fn(Context) -> Result<Value>,
) -> Builtin {
    record(name, parameters, help, examples, Body::Constant(body))
}

impl Builtin {
    const fn also(self, aliases: &'static [&'static str]) -> Builtin {
        Builtin { aliases, ..self }
    }

    const fn constructor(self) -> Builtin {
        Builtin { is_constructor: true, ..self }
    }

    #[inline]
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// How it is called, as in `cool(g, t)`.
    pub fn usage(&self) -> String {
        if self.parameters.is_empty() && !matches!(self.body, Body::Function(_)) {
            self.name.to_owned()
        } else {
            format!("{}({})", self.name, self.parameters)
        }
    }
}

static ALL: LazyLock<Vec<&Builtin>> = LazyLock::new(|| TOPICS.iter().flat_map(|topic| topic.1).collect());

static INDEX: LazyLock<HashMap<&str, u32>> = LazyLock::new(|| {
    let names = |(builtin, index): (&&'static Builtin, u32)| {
        builtin.aliases.iter().chain([&builtin.name]).map(move |&name| (name, index))
    };
    ALL.iter().zip(0..).flat_map(names).collect()
});

pub fn all() -> &'static [&'static Builtin] {
    &ALL
}

pub fn names() -> impl Iterator<Item = &'static str> {
    INDEX.keys().copied()
}

pub fn index_of(name: &str) -> Option<u32> {
    INDEX.get(name).copied()
}

#[inline]
pub fn value(cx: Context<'_>, index: u32) -> Result<&Value> {
    let slot = &cx.host.constants[index as usize];
    if let Some(value) = slot.get() {
        return Ok(value);
    }
    let builtin = ALL[index as usize];
    let value = match builtin.body {
        Body::Function(_) => Callable::Builtin(builtin).into(),
        Body::Constant(make) => make(cx)?,
        Body::Prelude(text) => last_definition(cx, builtin.name, text)?,
    };
    Ok(slot.get_or_init(|| value))
}

pub fn named(cx: Context, name: &str) -> Result<Value> {
    value(cx, index_of(name).ok_or_else(|| Error::new(format!("unknown name `{name}`")))?).cloned()
}
