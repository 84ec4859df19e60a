//! Forms: brace expressions that are kept as they were written, cycles and all.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::IndexSet;

use super::{Component, Engine, Position, Traits};
use crate::game::{PerPlayer, Player};
use crate::limits::{Deep, hash_of};
use crate::loopy::{Link, Vertex};

/// One vertex of a graph whose exits are positions. A form with no cycle is a graph of one vertex.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Form {
    graph: Arc<Shape>,
    index: u32,
}

struct Shape {
    vertices: Deep<Vec<Vertex<Position>>>,
    hash: u64,
    traits: Traits,
}

impl PartialEq for Shape {
    fn eq(&self, other: &Shape) -> bool {
        self.hash == other.hash && self.vertices == other.vertices
    }
}

impl Eq for Shape {}

impl Hash for Shape {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.hash);
    }
}

impl Form {
    pub fn with_options(engine: &Engine, options: PerPlayer<Vec<Position>>) -> Position {
        let distinct = |side: Vec<Position>| {
            side.into_iter().collect::<IndexSet<_>>().into_iter().map(Link::Exit).collect()
        };
        Form::of_graph(engine, vec![PerPlayer(options.0.map(distinct))])
    }

    /// The first vertex of a graph.
    pub fn of_graph(engine: &Engine, vertices: Vec<Vertex<Position>>) -> Position {
        let of_link = |link: &Link<Position>| match link {
            Link::Exit(position) => position.traits(&engine.store),
            Link::Vertex(_) => Traits::default(),
        };
        let [left, right] = &vertices[0].0;
        let own = Traits {
            is_impartial: left == right,
            is_all_small: left.is_empty() == right.is_empty(),
            ..Traits::FINITE
        };
        let traits = vertices[0].all().map(of_link).fold(own, Traits::and);
        let graph = Arc::new(Shape { hash: hash_of(&vertices), vertices: Deep(vertices), traits });
        engine.shared(Form { graph, index: 0 })
    }

    /// The graph, and which of its vertices this is.
    pub fn graph(&self) -> (&[Vertex<Position>], u32) {
        (&self.graph.vertices, self.index)
    }
}

impl Component for Form {
    fn options(&self, _: &Engine, player: Player, visit: &mut dyn FnMut(Position)) {
        for link in &self.graph.vertices[self.index as usize][player] {
            visit(match link {
                Link::Exit(position) => position.clone(),
                Link::Vertex(index) => Position::of(Form { graph: self.graph.clone(), index: *index }),
            });
        }
    }

    /// Braces are a matter of notation, so the renderer writes forms itself.
    fn describe(&self, _: &Engine, write: &dyn Fn(&Position) -> String) -> String {
        write(&Position::of(self.clone()))
    }

    fn traits(&self) -> Traits {
        self.graph.traits
    }
}
