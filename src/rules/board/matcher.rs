//! Board rules compiled to shifts and masks, which match at every cell at once.

use std::array;

use smallvec::SmallVec;

use super::analysis::Analysis;
use super::domineering::Domineering;
use super::geometry::{Frame, Geometry, cells_where};
use super::packed::{Evaluator, Logic, Packing, Planes, cells_with, present};
use super::pattern::Rule;
use super::shapes::{self, Shape, Shapes};
use crate::game::{PerPlayer, Player};
use crate::limits::Budget;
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
    // Each choice is compiled for each width of word, so the wider ones get fewer.
    match (Domineering::recognise(budget, &Geometry::<B>::new(frame), &shapes), shapes.codes) {
        (Some(logic), _) => Packing::<B, 1>::new(name, frame, alphabet, &symmetries).evaluator(engine, logic),
        (_, ..=2) if const { B::WIDTH == 64 } => with_planes!(1),
        (_, ..=4) => with_planes!(2),
        (_, ..=8) if const { B::WIDTH == 64 } => with_planes!(3),
        _ => with_planes!(7),
    }
}

/// One cell of the shapes that begin alike. The tests of a tree are listed parent first.
struct Test<B, const K: usize> {
    depth: usize,
    /// How many bits on from the parent's cell this one is, and from which cells that step stays in the frame.
    step: usize,
    sources: B,
    code: usize,
    /// The first test that is not below this one.
    end: usize,
    /// The shapes that end here.
    actions: Vec<Action<B, K>>,
}

struct Action<B, const K: usize> {
    /// The distance from the first cell to the last.
    span: usize,
    cleared: B,
    written: Planes<B, K>,
}

fn tree<'a, B: Bits, const K: usize>(
    frame: Frame,
    shapes: impl Iterator<Item = &'a Shape>,
) -> Vec<Test<B, K>> {
    let key = |shape: &Shape| shape.changes.iter().map(|change| (change.0, change.1)).collect::<Vec<_>>();
    let mut shapes: Vec<_> = shapes.map(|shape| (key(shape), shape)).collect();
    shapes.sort();
    let mut sources: hashbrown::HashMap<isize, B> = hashbrown::HashMap::new();
    let (mut tests, mut path, mut previous) = (Vec::<Test<B, K>>::new(), Vec::new(), &[][..]);
    for (cells, shape) in &shapes {
        let offset = |index: usize| frame.distance(cells[index].0);
        path.truncate(cells.iter().zip(previous).take_while(|(cell, other)| cell == other).count());
        for depth in path.len()..cells.len() {
            let parent = depth.saturating_sub(1);
            let stays = |across: &isize| {
                cells_where(frame, |_, column| column.wrapping_add_signed(*across) < frame.stride)
            };
            let sources =
                sources.entry(cells[depth].0.1 - cells[parent].0.1).or_insert_with_key(stays).clone();
            let (step, code) = (offset(depth) - offset(parent), cells[depth].1.unwrap_or(0).into());
            path.push(tests.len());
            tests.push(Test { depth, step, sources, code, end: 0, actions: Vec::new() });
        }
        let end = tests.len();
        path.iter().for_each(|&index| tests[index].end = end);
        let writes = || {
            shape.changes.iter().enumerate().filter_map(|(index, change)| Some((offset(index), change.2?)))
        };
        tests[path[cells.len() - 1]].actions.push(Action {
            span: offset(cells.len() - 1),
            cleared: B::of(writes().map(|write| write.0)),
            written: array::from_fn(|k| {
                B::of(writes().filter(|write| write.1 >> k & 1 == 1).map(|write| write.0))
            }),
        });
        previous = cells;
    }
    tests
}

struct Matcher<B, const K: usize> {
    /// The trees of each player's forced shapes, and of her others.
    moves: PerPlayer<[Vec<Test<B, K>>; 2]>,
    analysis: Analysis<B>,
    codes: u8,
    traits: Traits,
}

impl<B: Bits, const K: usize> Matcher<B, K> {
    fn new(budget: &Budget, frame: Frame, shapes: &Shapes) -> Self {
        let trees = |player| {
            [true, false].map(|is_forced| {
                tree(frame, shapes.of[player].iter().filter(|shape| shape.is_forced == is_forced))
            })
        };
        Matcher {
            moves: PerPlayer::from_fn(trees),
            analysis: Analysis::new(budget, frame, shapes),
            codes: shapes.codes,
            traits: shapes.traits(),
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
    const IS_COSTLY_TO_SPLIT: bool = true;

    #[inline]
    fn moves(
        &self,
        _: &Geometry<B>,
        board: &Planes<B, K>,
        player: Player,
        mut visit: impl FnMut(Planes<B, K>),
    ) {
        self.with_letters(board, |letters| {
            // The cells at which each test on the way to the present one has matched.
            let (mut matched, mut has_moved): (SmallVec<[B; 16]>, _) = (SmallVec::new(), false);
            for tests in &self.moves[player] {
                let mut index = 0;
                while let Some(test) = tests.get(index) {
                    matched.truncate(test.depth);
                    let cells = match matched.last() {
                        None => letters[test.code].clone(),
                        Some(before) => before.and(&test.sources).up(test.step).and(&letters[test.code]),
                    };
                    index = if cells.is_empty() { test.end } else { index + 1 };
                    for action in &test.actions {
                        for start in cells.down(action.span).members() {
                            let cleared = action.cleared.up(start);
                            visit(array::from_fn(|k| {
                                board[k].without(&cleared).or(&action.written[k].up(start))
                            }));
                            has_moved = true;
                        }
                    }
                    matched.push(cells);
                }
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

    fn traits(&self) -> Traits {
        self.traits
    }
}
