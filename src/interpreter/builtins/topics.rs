//! The table of all the built-ins.

use std::sync::OnceLock;

use hashbrown::HashMap;

use super::record::Builtin;
use super::{
    catalogue, census, claims, collections, compounds, figures, graph_families, graph_games,
    graphs, heap_families, heaps, heat, infinitesimals, loopy, misere, misere_values,
    nim_arithmetic, numbers, order, play, positions, products, random, sweeps, tables, text,
    varieties,
};

/// Each topic's title and built-ins, in the order of the reference.
pub const TOPICS: [(&str, &[Builtin]); 27] = [
    ("Who wins", play::ALL),
    ("Values", order::ALL),
    ("Stops and temperature", heat::ALL),
    ("Infinitesimals", infinitesimals::ALL),
    ("Ordinal sums and products", products::ALL),
    ("Positions", positions::ALL),
    ("Built-in rulesets", catalogue::ALL),
    ("Heap games", heaps::ALL),
    ("Codes, coins and products of rulesets", heap_families::ALL),
    ("Nim arithmetic and transfinite numbers", nim_arithmetic::ALL),
    ("Games on graphs", graph_games::ALL),
    ("Graphs", graphs::ALL),
    ("Families of graphs", graph_families::ALL),
    ("Loopy games", loopy::ALL),
    ("Degrees and varieties of stoppers", varieties::ALL),
    ("Misère play and coalitions", misere::ALL),
    ("Misère parts, links and tameness", misere_values::ALL),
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

// Not a `LazyLock`: whatever a static names is compiled into the unit tests too.
pub fn all() -> &'static [&'static Builtin] {
    static ALL: OnceLock<Vec<&Builtin>> = OnceLock::new();
    ALL.get_or_init(|| TOPICS.iter().flat_map(|topic| topic.1).collect())
}

/// Each name and alias, with its place in [`all`].
pub fn by_name() -> &'static HashMap<&'static str, u32> {
    static INDEX: OnceLock<HashMap<&str, u32>> = OnceLock::new();
    let names = |(builtin, index): (&&'static Builtin, u32)| {
        builtin.aliases.iter().chain([&builtin.signature.name]).map(move |&name| (name, index))
    };
    INDEX.get_or_init(|| all().iter().zip(0..).flat_map(names).collect())
}
