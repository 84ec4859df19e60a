//! Board rules compiled to shifts and masks, which match at every cell at once.

use std::array;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::analysis::Analysis;
use super::domineering::Domineering;
use super::ending;
use super::geometry::{Frame, Geometry, cells_where};
use super::packed::{Evaluator, Logic, Packing, Planes, cells_with, present};
use super::pattern::Rule;
use super::shapes::{self, Shape, Shapes};
use crate::game::{PerPlayer, Player};
use crate::limits::{Budget, Deep, with_stack};
use crate::rules::bits::Bits;
use crate::rules::{Engine, Traits};

pub fn compile<B: Bits>(engine: &Engine, name: &str, frame: Frame, rules: &[Rule]) -> Box<dyn Evaluator> {
    let (budget, alphabet) = (&engine.store.budget, shapes::alphabet(rules));
    let shapes = Shapes::new(budget, rules, frame, &alphabet);
    let symmetries = shapes.symmetries(budget);
    macro_rules! with_planes {
        ($planes:literal) => {
            Packing::<B, $planes>::new(name, frame, alphabet, &symmetries)
                .evaluator(engine, Matcher::new(budget, frame, &shapes))
        };
    }
    // Each choice is compiled for each width of word, so the others get fewer than the commonest.
    match shapes.codes {
        _ if const { B::WIDTH == 32 } => with_planes!(2),
        _ if let Some(logic) = Domineering::recognise(frame, &shapes) => {
            Packing::<B, 1>::new(name, frame, alphabet, &symmetries).evaluator(engine, logic)
        }
        ..=2 if const { B::WIDTH == 64 } => with_planes!(1),
        ..=4 => with_planes!(2),
        ..=8 if const { B::WIDTH == 64 } => with_planes!(3),
        _ => with_planes!(7),
    }
}

/// Most games have two planes, and on a small board two half words keep their table nearly half as large.
pub fn fits_half_words(frame: Frame, rules: &[Rule]) -> bool {
    frame.cells() == 32 && (3..=4).contains(&shapes::alphabet(rules).letters.len())
}

/// One cell of a shape: how many bits on from the cell before it is, from which cells that step stays
/// in the frame, and its code.
struct Test<B> {
    step: usize,
    sources: B,
    code: usize,
}

struct Action<B, const K: usize> {
    /// The distance from the first cell to the last.
    span: usize,
    cleared: B,
    written: Planes<B, K>,
}

/// The next cells that some shapes share, the shapes that end there, and the ways that the others go on.
struct Branch<B, const K: usize> {
    tests: Vec<Test<B>>,
    actions: Vec<Action<B, K>>,
    branches: Deep<Vec<Branch<B, K>>>,
}

impl<B: Bits, const K: usize> Branch<B, K> {
    /// For sorted shapes that agree in their first `done` cells.
    fn grow(frame: Frame, sources: &mut HashMap<isize, B>, shapes: &[&Shape], done: usize) -> Vec<Self> {
        let cell = |shape: &Shape, index: usize| shape.changes.get(index).map(|change| (change.0, change.1));
        let branch = |alike: &[&Shape]| {
            let first = &alike[0].changes;
            let end = (done..first.len())
                .find(|&index| cell(alike[alike.len() - 1], index) != cell(alike[0], index))
                .unwrap_or(first.len());
            let test = |index: usize| {
                let ((here, code, _), before) = (first[index], first[index.saturating_sub(1)].0);
                let stays = |across: &isize| {
                    cells_where(frame, |_, column| column.wrapping_add_signed(*across) < frame.stride)
                };
                let sources = sources.entry(here.1 - before.1).or_insert_with_key(stays).clone();
                Test {
                    step: frame.distance(here) - frame.distance(before),
                    sources,
                    code: code.unwrap_or(0).into(),
                }
            };
            let (tests, (ending, longer)) = (
                (done..end).map(test).collect(),
                alike.split_at(alike.partition_point(|shape| shape.changes.len() == end)),
            );
            let actions = ending.iter().map(|shape| Action::of(frame, shape)).collect();
            Branch {
                tests,
                actions,
                branches: Deep(with_stack(|| Branch::grow(frame, sources, longer, end))),
            }
        };
        shapes.chunk_by(|first, second| cell(first, done) == cell(second, done)).map(branch).collect()
    }

    /// Where the shapes have matched after this branch's tests, given where they had matched before.
    #[inline(always)]
    fn matched(&self, before: &B, letters: &[B]) -> B {
        self.tests.iter().fold(before.clone(), |cells, test| {
            cells.and(&test.sources).up(test.step).and(&letters[test.code])
        })
    }

    /// The number of moves that end in this branch or the next `depth`, where nearly all do.
    #[inline]
    fn count(&self, before: &B, letters: &[B], depth: usize) -> usize {
        let cells = self.matched(before, letters);
        if cells.is_empty() {
            return 0;
        }
        let longer =
            self.branches.iter().filter(|_| depth > 0).map(|branch| branch.count(&cells, letters, depth - 1));
        cells.count() * self.actions.len() + longer.sum::<usize>()
    }

    #[inline]
    fn play(&self, before: &B, letters: &[B], board: &Planes<B, K>, visit: &mut impl FnMut(Planes<B, K>)) {
        let cells = self.matched(before, letters);
        if cells.is_empty() {
            return;
        }
        for action in &self.actions {
            for start in cells.down(action.span).members() {
                let cleared = action.cleared.up(start);
                visit(array::from_fn(|k| board[k].without(&cleared).or(&action.written[k].up(start))));
            }
        }
        let mut go_on = || self.branches.iter().for_each(|branch| branch.play(&cells, letters, board, visit));
        if B::WIDTH == 0 { with_stack(go_on) } else { go_on() }
    }
}

impl<B: Bits, const K: usize> Action<B, K> {
    fn of(frame: Frame, shape: &Shape) -> Self {
        let writes = || shape.changes.iter().filter_map(|change| Some((frame.distance(change.0), change.2?)));
        Action {
            span: shape.changes.last().map_or(0, |change| frame.distance(change.0)),
            cleared: B::of(writes().map(|write| write.0)),
            written: array::from_fn(|k| {
                B::of(writes().filter(|write| write.1 >> k & 1 == 1).map(|write| write.0))
            }),
        }
    }
}

struct Matcher<B, const K: usize> {
    /// The trees of each player's forced shapes, and of her others.
    moves: PerPlayer<[Vec<Branch<B, K>>; 2]>,
    analysis: Analysis<B>,
    codes: u8,
    traits: Traits,
    uses_up_cells: bool,
}

impl<B: Bits, const K: usize> Matcher<B, K> {
    fn new(budget: &Budget, frame: Frame, shapes: &Shapes) -> Self {
        let tree = |player: Player, is_forced: bool| {
            let mut own: Vec<&Shape> =
                shapes.of[player].iter().filter(|shape| shape.is_forced == is_forced).collect();
            own.sort_by_cached_key(|shape| {
                shape.changes.iter().map(|change| (change.0, change.1)).collect::<Vec<_>>()
            });
            Branch::grow(frame, &mut HashMap::new(), &own, 0)
        };
        let trees = |player| [tree(player, true), tree(player, false)];
        Matcher {
            moves: PerPlayer::from_fn(trees),
            analysis: Analysis::new(budget, frame, shapes),
            codes: shapes.codes,
            traits: shapes.traits(budget),
            uses_up_cells: ending::uses_up_cells(shapes),
        }
    }

    /// Runs `work` on the cells that hold each code. Place 0 is for `?`, and has every cell.
    #[inline(always)]
    fn with_letters(&self, board: &Planes<B, K>, work: impl FnOnce(&mut [B])) {
        let cells = |code: u8| if code == 0 { present(board) } else { cells_with(board, code) };
        let (mut few, mut many): ([B; 4], SmallVec<[B; 8]>);
        work(if K <= 2 {
            few = [cells(0), cells(1), cells(2), cells(3)];
            &mut few
        } else {
            many = (0..self.codes).map(cells).collect();
            &mut many
        });
    }
}

impl<B: Bits, const K: usize> Logic<B, K> for Matcher<B, K> {
    #[inline]
    fn moves(
        &self,
        _: &Geometry<B>,
        board: &Planes<B, K>,
        player: Player,
        mut visit: impl FnMut(Planes<B, K>),
    ) {
        self.with_letters(board, |letters| {
            let mut has_moved = false;
            for tree in &self.moves[player] {
                let mut visit = |next| {
                    has_moved = true;
                    visit(next);
                };
                tree.iter().for_each(|branch| branch.play(&letters[0], letters, board, &mut visit));
                if has_moved {
                    break;
                }
            }
        });
    }

    #[inline(always)]
    fn split(&self, _: &Geometry<B>, board: &Planes<B, K>, visit: impl FnMut(B)) {
        self.with_letters(board, |letters| self.analysis.split(letters, visit));
    }

    #[inline]
    fn mobility(&self, _: &Geometry<B>, board: &Planes<B, K>, player: Player) -> usize {
        let mut count = 0;
        self.with_letters(board, |letters| {
            for tree in &self.moves[player] {
                if count == 0 {
                    count = tree.iter().map(|branch| branch.count(&letters[0], letters, 8)).sum();
                }
            }
        });
        count
    }

    fn longest_play(&self, board: &Planes<B, K>) -> Option<usize> {
        self.uses_up_cells.then(|| self.size(board))
    }

    fn traits(&self) -> Traits {
        self.traits
    }
}
