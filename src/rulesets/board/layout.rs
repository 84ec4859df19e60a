//! How boards become bit planes, and their regions boards again.

use std::sync::Arc;

use super::alphabet::Alphabet;
use super::bands::{Lines, bands};
use super::geometry::{Frame, Geometry};
use super::mirror::{Codes, Mirrors};
use super::shapes::Shapes;
use super::symmetry::{Symmetries, Symmetry};
use super::windows::Windows;
use crate::error::{Result, TrySearch};
use crate::grid::{Cell, Grid};
use crate::limits::digest;
use crate::rulesets::bits::Bits;
use crate::rulesets::planes::{self, Planes};
use crate::search::{
    Engine, OwnHandle, Patterns, Position, Profile, Properties, Regions, Rules, RulesHandle, State,
};

/// How the boards of one ruleset go into one frame, in the order of words that [`planes::words`]
/// has.
pub struct Layout {
    name: String,
    frame: Frame,
    alphabet: Alphabet,
    planes: usize,
    symmetries: Vec<Symmetry>,
}

impl Layout {
    /// The word and the bit of a cell in a plane.
    #[inline(always)]
    fn place(&self, cell: usize, plane: usize) -> (usize, usize) {
        if self.frame.cells() == 32 {
            (0, cell + 32 * plane)
        } else {
            (cell / 64 * self.planes + plane, cell % 64)
        }
    }

    #[inline]
    pub fn pack(&self, grid: &Grid) -> State {
        let Frame { stride, is_transposed, .. } = self.frame;
        let (row_step, column_step) = if is_transposed { (1, stride) } else { (stride, 1) };
        let mut state: State = smallvec::smallvec![0; self.planes * self.frame.cells() / 64];
        let words = &mut state[..];
        for (row, line) in grid.lines().enumerate() {
            for (column, &letter) in line.iter().enumerate() {
                let (code, cell) = (
                    u64::from(self.alphabet.codes[letter as usize % 128]),
                    row * row_step + column * column_step,
                );
                if let (32, [both]) = (self.frame.cells(), &mut *words) {
                    *both |= (code & 1 | code >> 1 << 32) << cell;
                    continue;
                }
                for plane in 0..self.planes {
                    let (word, bit) = self.place(cell, plane);
                    words[word] |= (code >> plane & 1) << bit;
                }
            }
        }
        state
    }

    pub fn code(&self, letter: u8) -> u8 {
        self.alphabet.codes[letter as usize % 128]
    }

    /// The cells of the frame that take part in a state, with their codes.
    fn codes(&self, state: &[u64]) -> impl Iterator<Item = (Cell, u8)> {
        let code = |cell: usize| {
            let bits = (0..self.planes)
                .map(|plane| self.place(cell, plane))
                .map(|(word, bit)| state[word] >> bit & 1);
            bits.rfold(0, |code, bit| code << 1 | bit as u8)
        };
        let cells = (0..64 * state.len() / self.planes).map(move |cell| (cell, code(cell)));
        cells.filter(|cell| cell.1 != 0).map(|(cell, code)| (self.frame.cell_at(cell), code))
    }

    /// The smallest board that has some cells of the frame.
    fn board(&self, codes: impl Iterator<Item = (Cell, u8)>) -> Grid {
        let letters: Vec<_> = codes
            .map(|(cell, code)| (self.frame.turned(cell), self.alphabet.letters[usize::from(code)]))
            .collect();
        Grid::around(&letters, self.alphabet.letters[0])
    }

    fn unpack(&self, state: &[u64]) -> Grid {
        self.board(self.codes(state))
    }

    /// As they act on the frame, but with letters for codes.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        let letters = &self.alphabet.letters;
        let spelled =
            |(first, second): (u8, u8)| (letters[first as usize], letters[second as usize]);
        self.symmetries
            .iter()
            .map(|&symmetry| Symmetry { swap: symmetry.swap.map(spelled), ..symmetry })
            .collect()
    }
}

/// Rules on bit planes, with the way to their states.
pub struct Compiled {
    pub layout: Arc<Layout>,
    pub rules: RulesHandle,
}

impl Compiled {
    pub fn position(&self, grid: &Grid) -> Position {
        self.rules.position(self.layout.pack(grid))
    }

    /// Splits a board that fits this frame, whose planes are for a longer one.
    #[inline(always)]
    fn split<B: Bits>(&self, engine: &Engine, board: &[B], out: &mut Regions) -> Result<()> {
        // No more than seven planes of four words.
        let (mut state, planes) = ([0; 28], self.layout.planes);
        let words = self.layout.frame.cells() / 64;
        for word in 0..words {
            (0..planes).for_each(|k| state[word * planes + k] = board[k].word(word));
        }
        self.rules.rules().split(engine, &state[..words * planes], out)
    }

    /// Each region cut out of the board, neither turned nor reflected.
    pub fn regions(&self, engine: &Engine, grid: &Grid) -> Result<Vec<Grid>> {
        let mut regions = Regions::default();
        self.rules.rules().split(engine, &self.layout.pack(grid), &mut regions)?;
        regions.in_place().map_ok(|region| {
            engine.store.budget.charge(region.len()).map(|()| self.layout.unpack(region))
        })
    }
}

/// What all rules on bit planes have in common.
pub struct Packing<B, const K: usize> {
    layout: Arc<Layout>,
    pub geometry: Geometry<B>,
    symmetries: Symmetries<B>,
    windows: Option<Windows>,
    game: OwnHandle,
    narrower: Option<Arc<Compiled>>,
}

/// What some rules are compiled for.
pub struct Target<'a> {
    pub name: &'a str,
    /// The rules as users see them.
    pub game: OwnHandle,
    pub frame: Frame,
    /// The same rules in the next shorter frame.
    pub narrower: Option<Arc<Compiled>>,
}

impl<B: Bits, const K: usize> Packing<B, K> {
    pub fn new(target: Target, alphabet: Alphabet, symmetries: Vec<Symmetry>) -> Self {
        let Target { name, game, frame, narrower } = target;
        Packing {
            game,
            narrower,
            geometry: Geometry::new(frame),
            windows: Windows::new(frame),
            symmetries: Symmetries::new(frame, &symmetries),
            layout: Arc::new(Layout {
                name: name.to_owned(),
                frame,
                alphabet,
                planes: K,
                symmetries,
            }),
        }
    }

    pub fn compile<R: Rules + 'static>(self, rules: impl FnOnce(Self) -> R) -> Compiled {
        Compiled { layout: self.layout.clone(), rules: RulesHandle::new(rules(self)) }
    }

    pub fn narrower(&self) -> Option<&RulesHandle> {
        self.narrower.as_ref().map(|compiled| &compiled.rules)
    }

    /// A board of many words is within reach only if it has few followers.
    pub fn profile(&self, properties: Properties) -> Profile {
        Profile {
            properties,
            width: planes::width::<B, K>(),
            is_best_evaluated: B::WIDTH == 0,
            is_self_contained: true,
            ..Profile::default()
        }
    }

    /// Given a digest of the moves.
    pub fn identity(&self, moves: u64) -> u64 {
        let Frame { rows, stride, .. } = self.layout.frame;
        digest([rows, stride, B::WIDTH, K].map(|number| number as u64).into_iter().chain([moves]))
    }

    pub fn mirrors(&self, shapes: &Shapes, properties: Properties) -> Option<Mirrors> {
        Mirrors::new(shapes, properties, &self.layout.symmetries)
    }

    /// By row and column of the frame.
    pub fn codes(&self, state: &[u64]) -> Codes {
        self.layout.codes(state).collect()
    }

    /// As boards of the ruleset, so that each gets the frame that suits it.
    pub fn bands(&self, state: &[u64], lines: Lines, height: usize) -> Option<Vec<Position>> {
        let (game, bands) =
            (self.game.if_alive()?, bands(self.layout.codes(state).collect(), lines, height)?);
        Some(
            bands
                .into_iter()
                .map(|band| game.position(self.layout.board(band.into_iter()).words().collect()))
                .collect(),
        )
    }

    #[inline(always)]
    pub fn keep_whole(&self, board: &Planes<B, K>, out: &mut Regions) {
        if planes::present(board).is_empty() {
            return out.push(planes::words(board));
        }
        let (representative, is_negated) = self.symmetries.representative(board);
        out.push_image(planes::words(board), planes::words(&representative), is_negated);
    }

    #[inline(always)]
    pub fn patterns(&self, state: &[u64], out: &mut Patterns) {
        if let Some(windows) = &self.windows {
            windows.list(&planes::read::<B, K>(state), out);
        }
    }

    pub fn describe(&self, state: &[u64]) -> Result<String> {
        Ok(format!("{}(\"{}\")", self.layout.name, self.layout.unpack(state)))
    }

    #[inline(always)]
    pub fn push_region(
        &self,
        engine: &Engine,
        board: &Planes<B, K>,
        cells: &B,
        out: &mut Regions,
    ) -> Result<()> {
        self.push_compressed(engine, board, cells, |_| None, out)
    }

    /// `compress` may give a smaller board with the same game tree.
    #[inline(always)]
    pub fn push_compressed(
        &self,
        engine: &Engine,
        board: &Planes<B, K>,
        cells: &B,
        compress: impl FnOnce(&Planes<B, K>) -> Option<Planes<B, K>>,
        out: &mut Regions,
    ) -> Result<()> {
        let mut in_place: Planes<B, K> = planes::each_plane(|k| board[k].and(cells));
        if B::IS_LONG {
            // The empty rows above it would only take up words.
            let above = cells.first() & !(self.geometry.frame.stride - 1);
            let fits =
                |narrower: &&Arc<Compiled>| cells.last() - above < narrower.layout.frame.cells();
            let narrower = self.narrower.as_ref().filter(fits).filter(|_| out.may_narrow());
            if B::WIDTH == 0 || narrower.is_some() {
                in_place = planes::each_plane(|k| in_place[k].down(above));
            }
            if let Some(narrower) = narrower {
                return out.narrowed(|out| narrower.split(engine, &in_place, out));
            }
        }
        let (representative, is_negated) =
            self.symmetries.representative(compress(&in_place).as_ref().unwrap_or(&in_place));
        out.push_image(planes::words(&in_place), planes::words(&representative), is_negated);
        planes::poll_if_wide::<B>(engine)
    }
}
