//! Board rules compiled to shifts and masks, which match at every cell at once.

use std::array;

use indexmap::IndexSet;
use smallvec::SmallVec;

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
            Packing::<B, $planes>::new(name, frame, alphabet, symmetries)
                .evaluator(engine, Matcher::new(budget, frame, &shapes))
        };
    }
    match (Domineering::recognise(&shapes), shapes.codes) {
        (Some(logic), _) => Packing::<B, 1>::new(name, frame, alphabet, symmetries).evaluator(engine, logic),
        (_, ..=2) => with_planes!(1),
        (_, ..=4) => with_planes!(2),
        (_, ..=8) => with_planes!(3),
        _ => with_planes!(7),
    }
}

/// For each code, the cells that hold it. Place 0 is for `?`, and has every cell.
type Letters<B> = SmallVec<[B; 8]>;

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
    /// For each cell but the first: how far it is before the last, and which of the matcher's steps leads to it.
    joins: Vec<(usize, usize)>,
    /// For each cell that gets a code other than 0: how far it is before the last, and that code.
    gains: Vec<(usize, usize)>,
    is_forced: bool,
}

struct Tree<B, const K: usize> {
    tests: Vec<Test<B, K>>,
}

impl<B: Bits, const K: usize> Tree<B, K> {
    fn new<'a>(frame: Frame, shapes: impl Iterator<Item = &'a Shape>, steps: &mut IndexSet<usize>) -> Self {
        let key = |shape: &Shape| shape.changes.iter().map(|change| (change.0, change.1)).collect::<Vec<_>>();
        let mut shapes: Vec<_> = shapes.map(|shape| (key(shape), shape)).collect();
        shapes.sort();
        let mut sources: hashbrown::HashMap<isize, B> = hashbrown::HashMap::new();
        let (mut tests, mut path, mut previous) = (Vec::<Test<B, K>>::new(), Vec::new(), &[][..]);
        for (cells, shape) in &shapes {
            let offset =
                |index: usize| (cells[index].0.0 * frame.stride as isize + cells[index].0.1) as usize;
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
            let span = offset(cells.len() - 1);
            let writes = || {
                shape
                    .changes
                    .iter()
                    .enumerate()
                    .filter_map(|(index, change)| Some((offset(index), change.2?)))
            };
            tests[path[cells.len() - 1]].actions.push(Action {
                span,
                cleared: B::of(writes().map(|write| write.0)),
                written: array::from_fn(|k| {
                    B::of(writes().filter(|write| write.1 >> k & 1 == 1).map(|write| write.0))
                }),
                joins: (1..cells.len())
                    .map(|index| {
                        (span - offset(index), steps.insert_full(offset(index) - offset(index - 1)).0)
                    })
                    .collect(),
                gains: writes()
                    .filter(|write| write.1 != 0)
                    .map(|(offset, code)| (span - offset, code.into()))
                    .collect(),
                is_forced: shape.is_forced,
            });
            previous = cells;
        }
        Tree { tests }
    }

    /// Calls `found` on each shape that matches, with the last cells of its matches.
    #[inline(always)]
    fn run(&self, letters: &mut [B], matched: &mut [B], mut found: impl FnMut(&Action<B, K>, &B, &mut [B])) {
        let mut index = 0;
        while let Some(test) = self.tests.get(index) {
            let cells = match test.depth {
                0 => letters[test.code].clone(),
                depth => matched[depth - 1].and(&test.sources).up(test.step).and(&letters[test.code]),
            };
            if cells.is_empty() {
                index = test.end;
                continue;
            }
            test.actions.iter().for_each(|action| found(action, &cells, letters));
            matched[test.depth] = cells;
            index += 1;
        }
    }
}

struct Matcher<B, const K: usize> {
    budget: Budget,
    /// Each player's forced shapes, then her others.
    moves: PerPlayer<[Tree<B, K>; 2]>,
    all: Tree<B, K>,
    steps: Vec<usize>,
    longest: usize,
    codes: u8,
    traits: Traits,
}

impl<B: Bits, const K: usize> Matcher<B, K> {
    fn new(budget: &Budget, frame: Frame, shapes: &Shapes) -> Self {
        let mut steps = IndexSet::new();
        let moves = PerPlayer::from_fn(|player| {
            [true, false].map(|is_forced| {
                Tree::new(
                    frame,
                    shapes.of[player].iter().filter(|shape| shape.is_forced == is_forced),
                    &mut steps,
                )
            })
        });
        let all = Tree::new(frame, shapes.of[Player::Left].union(&shapes.of[Player::Right]), &mut steps);
        let longest = all.tests.iter().map(|test| test.depth + 1).max().unwrap_or(0);
        Matcher {
            budget: budget.clone(),
            moves,
            all,
            steps: steps.into_iter().collect(),
            longest,
            codes: shapes.codes,
            traits: shapes.traits(),
        }
    }

    #[inline(always)]
    fn letters(&self, board: &Planes<B, K>) -> Letters<B> {
        let cells = |code: u8| if code == 0 { present(board) } else { cells_with(board, code) };
        if K <= 3 {
            SmallVec::from_buf(array::from_fn(|code| cells(code as u8)))
        } else {
            (0..self.codes).map(cells).collect()
        }
    }
}

/// `length` empty sets, on the stack if they are few.
#[inline(always)]
fn scratch<B: Bits, const N: usize>(length: usize) -> SmallVec<[B; N]> {
    if length <= N {
        SmallVec::from_buf(array::from_fn(|_| B::default()))
    } else {
        SmallVec::from_vec(vec![B::default(); length])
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
        let (mut letters, mut matched) = (self.letters(board), scratch::<B, 64>(self.longest));
        let mut has_moved = false;
        for tree in &self.moves[player] {
            tree.run(&mut letters, &mut matched, |action, ends, _| {
                has_moved = true;
                for start in ends.down(action.span).members() {
                    let cleared = action.cleared.up(start);
                    visit(array::from_fn(|k| board[k].without(&cleared).or(&action.written[k].up(start))));
                }
            });
            if has_moved {
                break;
            }
        }
    }

    /// Finds every letter that each cell could ever hold, and so every placement that could ever be
    /// played. Placements that share no cell are independent, unless one of them is forced.
    #[inline]
    fn split(&self, _: &Geometry<B>, board: &Planes<B, K>, mut visit: impl FnMut(B)) {
        let (mut possible, mut matched) = (self.letters(board), scratch::<B, 64>(self.longest));
        let mut joined = scratch::<B, 4>(self.steps.len());
        let (mut live, mut is_forced, mut has_grown) = (B::default(), false, true);
        while std::mem::take(&mut has_grown) {
            self.budget.poll();
            self.all.run(&mut possible, &mut matched, |action, ends, possible| {
                is_forced |= action.is_forced;
                live = live.or(&ends.down(action.span));
                action
                    .joins
                    .iter()
                    .for_each(|&(back, step)| joined[step] = joined[step].or(&ends.down(back)));
                for &(back, code) in &action.gains {
                    let more = possible[code].or(&ends.down(back));
                    has_grown |= more != possible[code];
                    possible[code] = more;
                }
            });
        }
        if is_forced {
            return visit(joined.iter().fold(live, |live, cells| live.or(cells)));
        }
        let grow = |region: &B| {
            self.steps.iter().zip(&joined).fold(region.clone(), |region, (&step, joined)| {
                region.or(&region.up(step).and(joined)).or(&region.and(joined).down(step))
            })
        };
        live.each_flood(grow, visit);
    }

    fn traits(&self) -> Traits {
        self.traits
    }
}
