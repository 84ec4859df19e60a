//! Col and Snort: each player colours a vertex. In Col neighbours may not be alike, and in Snort they may not differ.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::BigUint;

use super::Graph;
use crate::error::{Error, Result};
use crate::game::{Game, Player};
use crate::limits::{Budget, with_stack};
use crate::rules::bits::Bits;
use crate::rules::board::stone;
use crate::rules::compiled::{Compiled, Found, Table};
use crate::rules::{Component, Engine, Picture, Position, Traits};

/// Folding under more automorphisms than this costs more than it saves.
const AUTOMORPHISMS: usize = 48;
const AUTOMORPHISM_TRIALS: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Colouring {
    Col,
    Snort,
}

impl Colouring {
    /// Who may no longer colour the neighbours of a vertex that `player` has coloured.
    fn barred_by(self, player: Player) -> Player {
        player.swapped_if(self == Colouring::Snort)
    }

    fn call(self, graph: &Graph, marks: &[u8]) -> String {
        let name = if self == Colouring::Col { "col" } else { "snort" };
        match marks.iter().all(|&mark| mark == b'.') {
            true => format!("{name}({graph})"),
            false => format!("{name}({graph}, \"{}\")", String::from_utf8_lossy(marks)),
        }
    }
}

/// A game on `graph`. `marks` has `.`, `x`, `o` or `#` for each vertex.
pub fn colouring(
    engine: &Engine,
    game: Colouring,
    graph: &Arc<Graph>,
    marks: Option<&str>,
) -> Result<Position> {
    let marks =
        marks.map_or_else(|| vec![b'.'; graph.vertices], |marks| marks.to_ascii_lowercase().into_bytes());
    if marks.len() != graph.vertices || marks.iter().any(|mark| !b".xo#".contains(mark)) {
        return Err(Error::new(format!(
            "expected one of `.`, `x`, `o` and `#` for each of the {} vertices",
            graph.vertices
        )));
    }
    Ok(match graph.vertices {
        ..=64 => Position::of(Coloured {
            table: Table::new(engine, Rules::<u64>::new(engine, game, graph)),
            marks,
        }),
        _ => Position::of(Coloured {
            table: Table::new(engine, Rules::<BigUint>::new(engine, game, graph)),
            marks,
        }),
    })
}

struct Rules<B> {
    game: Colouring,
    graph: Arc<Graph>,
    neighbours: Vec<B>,
    /// For each automorphism but the identity, and each group of four vertices, the images of their 16 subsets.
    automorphisms: Vec<Vec<[B; 16]>>,
}

impl<B: Bits> Rules<B> {
    fn new(engine: &Engine, game: Colouring, graph: &Arc<Graph>) -> Rules<B> {
        let neighbours: Vec<B> = graph.neighbours().into_iter().map(B::of).collect();
        let (mut found, mut trials) = (Vec::new(), AUTOMORPHISM_TRIALS);
        extend_automorphism(&engine.store.budget, &neighbours, &mut Vec::new(), &mut found, &mut trials);
        let subsets = |images: &[usize]| {
            std::array::from_fn(|subset| {
                B::of(
                    images
                        .iter()
                        .enumerate()
                        .filter(|(place, _)| subset >> place & 1 == 1)
                        .map(|(_, &image)| image),
                )
            })
        };
        let automorphisms =
            found.iter().skip(1).map(|images: &Vec<usize>| images.chunks(4).map(subsets).collect()).collect();
        Rules { game, graph: graph.clone(), neighbours, automorphisms }
    }

    #[inline]
    fn split(&self, open: &[B; 2], mut visit: impl FnMut(B)) {
        let mut rest = open[0].or(&open[1]);
        while !rest.is_empty() {
            let mut region = B::single(rest.first());
            let mut frontier = region.clone();
            while !frontier.is_empty() {
                // An edge counts only if colouring one end could bar a move at the other.
                let reached = Player::BOTH.map(|player| {
                    let around = frontier
                        .and(&open[player as usize])
                        .members()
                        .fold(B::default(), |all, vertex| all.or(&self.neighbours[vertex]));
                    around.and(&open[self.game.barred_by(player) as usize])
                });
                frontier = reached[0].or(&reached[1]).without(&region);
                region = region.or(&frontier);
            }
            rest = rest.xor(&region);
            visit(region);
        }
    }
}

/// Finds automorphisms that begin with `images`, the identity first, until enough are found or tried.
fn extend_automorphism<B: Bits>(
    budget: &Budget,
    neighbours: &[B],
    images: &mut Vec<usize>,
    found: &mut Vec<Vec<usize>>,
    trials: &mut usize,
) {
    let vertex = images.len();
    if vertex == neighbours.len() {
        return found.push(images.clone());
    }
    let used = B::of(images.iter().copied());
    let wanted =
        B::of(neighbours[vertex].members().take_while(|&other| other < vertex).map(|other| images[other]));
    for image in (0..neighbours.len()).filter(|&image| !used.meets(&B::single(image))) {
        budget.poll();
        if found.len() == AUTOMORPHISMS || *trials == 0 {
            return;
        }
        *trials -= 1;
        if neighbours[image].count() == neighbours[vertex].count() && neighbours[image].and(&used) == wanted {
            images.push(image);
            with_stack(|| extend_automorphism(budget, neighbours, images, found, trials));
            images.pop();
        }
    }
}

impl<B: Bits> Compiled for Rules<B> {
    /// The vertices that each player may colour.
    type State = [B; 2];

    #[inline]
    fn moves(&self, open: &Self::State, player: Player, mut visit: impl FnMut(Self::State)) {
        for vertex in open[player as usize].members() {
            let mut next = open.each_ref().map(|open| open.without(&B::single(vertex)));
            let barred = self.game.barred_by(player) as usize;
            next[barred] = next[barred].without(&self.neighbours[vertex]);
            visit(next);
        }
    }

    fn regions(&self, open: &Self::State, mut visit: impl FnMut(Found<Self::State>)) {
        self.split(open, |region| {
            let own = open.each_ref().map(|open| open.and(&region));
            let images = self.automorphisms.iter().map(|groups| {
                let image_of = |set: &B| {
                    groups.iter().enumerate().fold(B::default(), |all, (index, images)| {
                        all.or(&images[set.down(4 * index).low_word() as usize % 16])
                    })
                };
                own.each_ref().map(image_of)
            });
            let ordered = |[left, right]: [B; 2]| {
                if right < left { ([right, left], true) } else { ([left, right], false) }
            };
            let (least, is_negated) = images.map(ordered).fold(ordered(own.clone()), Ord::min);
            visit(Found { in_place: own, folded: least, is_negated });
        });
    }

    fn traits(&self) -> Traits {
        Traits::FINITE
    }

    fn size(&self, open: &Self::State) -> usize {
        open[0].or(&open[1]).count()
    }

    fn mobility(&self, open: &Self::State, player: Player) -> usize {
        open[player as usize].count()
    }

    fn describe(&self, open: &Self::State) -> String {
        let [left, right] = open.each_ref().map(|open| open.members().collect::<Vec<_>>());
        format!(
            "the part of {} where Left may colour {left:?} and Right {right:?}",
            self.game.call(&self.graph, &[])
        )
    }
}

struct Coloured<B: Bits> {
    table: Arc<Table<Rules<B>>>,
    marks: Vec<u8>,
}

impl<B: Bits> Coloured<B> {
    fn key(&self) -> (Colouring, &Arc<Graph>, &[u8]) {
        (self.table.rules.game, &self.table.rules.graph, &self.marks)
    }

    fn open(&self) -> [B; 2] {
        let rules = &self.table.rules;
        Player::BOTH.map(|player| {
            let is_barred = |vertex: usize| {
                rules.neighbours[vertex]
                    .members()
                    .any(|other| self.marks[other] == stone(rules.game.barred_by(player)))
            };
            B::of((0..self.marks.len()).filter(|&vertex| self.marks[vertex] == b'.' && !is_barred(vertex)))
        })
    }

    fn remarked(&self, mark: impl Fn(usize, u8) -> u8) -> Position {
        let marks = self.marks.iter().enumerate().map(|(vertex, &old)| mark(vertex, old)).collect();
        Position::of(Coloured { table: self.table.clone(), marks })
    }
}

impl<B: Bits> PartialEq for Coloured<B> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl<B: Bits> Eq for Coloured<B> {}

impl<B: Bits> Hash for Coloured<B> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key().hash(hasher);
    }
}

impl<B: Bits> Component for Coloured<B> {
    fn options(&self, _: &Engine, player: Player, visit: &mut dyn FnMut(Position)) {
        for chosen in self.open()[player as usize].members() {
            visit(self.remarked(|vertex, mark| if vertex == chosen { stone(player) } else { mark }));
        }
    }

    fn describe(&self, _: &Engine, _: &dyn Fn(&Position) -> String) -> String {
        self.table.rules.game.call(&self.table.rules.graph, &self.marks)
    }

    fn traits(&self) -> Traits {
        Traits::FINITE
    }

    fn regions(&self, _: &Engine) -> Option<Vec<Position>> {
        let mut regions = Vec::new();
        self.table.rules.split(&self.open(), |region| {
            regions.push(self.remarked(|vertex, mark| {
                if mark == b'.' && !region.meets(&B::single(vertex)) { b'#' } else { mark }
            }));
        });
        Some(regions)
    }

    fn folded(&self, _: &Engine) -> Option<Position> {
        Some(self.table.folded(&self.open()))
    }

    fn value(&self, engine: &Engine) -> Option<Game> {
        Some(self.table.value(engine, &self.open()))
    }

    fn pictures(&self, _: &Engine) -> Vec<Picture> {
        vec![self.table.rules.graph.picture(self.marks.clone())]
    }
}
