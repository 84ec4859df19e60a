//! Boards as users see them, and the choice of the rules that each is compiled to.

use std::cmp::Ordering;
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;
use indexmap::IndexSet;
use parking_lot::Mutex;

use super::alphabet::Alphabet;
use super::geometry::Frame;
use super::layout::{Compiled, Target};
use super::pattern::{self, Rule, spelling_of};
use super::sizes::Sizes;
use super::surface::{Surface, Wrap};
use super::{amazons, matcher, nogo, shapes};
use crate::error::{Error, Result, TrySearch};
use crate::game::Player;
use crate::grid::Grid;
use crate::limits::{Budget, size};
use crate::rulesets::bits::Bits;
use crate::rulesets::placements::{self, Placement};
use crate::rulesets::wide::Wide;
use crate::rulesets::words::Words;
use crate::search::{
    Engine, Evident, Handled, Options, OwnHandle, Picture, Position, Profile, Properties, Regions,
    Rules, RulesHandle, State,
};

/// `None` where compiling would cost more than it saves.
type IfCompiled<T> = Option<Arc<T>>;
type ByPair<T> = Mutex<HashMap<(usize, usize), IfCompiled<T>>>;

/// Rules with more spellings than this in a frame are spelled out only as far as each board needs.
const FEW_SPELLINGS: usize = 256;

/// What decides the moves.
pub enum Moves {
    Rules(Vec<Rule>),
    Amazons,
    NoGo,
}

/// A ruleset on a board.
pub struct BoardGame {
    pub name: String,
    own: OwnHandle,
    pub(super) moves: Moves,
    /// For each ASCII character, the cell that it stands for, or 0.
    pub(super) spelling: [u8; 128],
    alphabet: Alphabet,
    /// The letters that the rules look for, other than empty and blocked cells.
    pieces: Vec<u8>,
    /// By the kind of frame, where one compilation serves every board in it.
    by_frame: Vec<OnceLock<Option<Arc<Compiled>>>>,
    /// By the kind of frame and the longest line of cells. `None` where the rules are best left as
    /// they are.
    by_reach: ByPair<Compiled>,
    pub(super) wrap: Wrap,
    /// The same rules on a cylinder and on a torus.
    wrapped: [OnceLock<Handled<BoardGame>>; 2],
    /// Where a board wraps or the rules look beside a match, no frame will do. Then they are
    /// spelled out for each number of rows and columns.
    by_size: ByPair<placements::Compiled>,
    shared: placements::Shared,
    /// For the checker of proofs.
    pub(super) sizes: Sizes,
}

impl BoardGame {
    pub fn new(name: &str, moves: Moves) -> Handled<BoardGame> {
        BoardGame::with_wrap(name, moves, Wrap::Flat)
    }

    fn with_wrap(name: &str, moves: Moves, wrap: Wrap) -> Handled<BoardGame> {
        let (alphabet, tested, spelling): (_, IndexSet<u8>, _) = match &moves {
            Moves::Rules(rules) => {
                let tested = rules.iter().flat_map(Rule::tested_letters).collect();
                (shapes::alphabet(rules), tested, spelling_of(rules))
            }
            _ => (Alphabet::new(b"#xo."), [b'x', b'o'].into(), spelling_of(&[])),
        };
        RulesHandle::make(|own| BoardGame {
            name: name.to_owned(),
            own,
            moves,
            spelling,
            alphabet,
            pieces: tested.into_iter().filter(|letter| !b".#?".contains(letter)).collect(),
            by_frame: vec![OnceLock::new(); Frame::KINDS],
            by_reach: Mutex::default(),
            wrap,
            wrapped: Default::default(),
            by_size: Mutex::default(),
            shared: placements::Shared::default(),
            sizes: Sizes::default(),
        })
    }

    pub fn wrapped(&self, wrap: Wrap) -> Result<&BoardGame> {
        match (&self.moves, wrap) {
            (_, Wrap::Flat) => Ok(self),
            (Moves::Rules(rules), _) => Ok(self.wrapped[wrap as usize - 1].get_or_init(|| {
                BoardGame::with_wrap(&self.name, Moves::Rules(rules.clone()), wrap)
            })),
            _ => Err(Error::new(format!(
                "`{}` is not written as board rules, so it cannot wrap",
                self.name
            ))),
        }
    }

    fn needs_placements(&self) -> bool {
        self.wrap != Wrap::Flat || self.looks_beside()
    }

    fn looks_beside(&self) -> bool {
        self.written_rules().iter().any(|rule| !rule.beside.is_empty())
    }

    /// For a board of a few cells. `None` if its moves are not placements.
    pub(super) fn moves_on(&self, engine: &Engine, grid: &Grid) -> Result<Option<Vec<Placement>>> {
        match self.moves {
            Moves::Rules(_) => self.all_placements(&engine.store.budget, grid),
            Moves::Amazons => Ok(Some(amazons::placements(grid))),
            Moves::NoGo => Ok(None),
        }
    }

    /// `None` if there are too many.
    pub(super) fn all_placements(
        &self,
        budget: &Budget,
        grid: &Grid,
    ) -> Result<Option<Vec<Placement>>> {
        let mut all = Vec::new();
        let are_few = grid.letters().len() <= size::VERTICES
            && self
                .written_rules()
                .iter()
                .all_ok(|rule| rule.add_placements(budget, grid, self.wrap, &mut all))?;
        Ok(are_few.then_some(all))
    }

    fn placements_on(
        &self,
        engine: &Engine,
        grid: &Grid,
    ) -> Result<IfCompiled<placements::Compiled>> {
        if let Some(known) = self.by_size.lock().get(&(grid.rows, grid.columns)) {
            return Ok(known.clone());
        }
        let compiled = self.all_placements(&engine.store.budget, grid)?.map(|all| {
            placements::Compiled::new(engine, &Surface::of(grid, self.wrap).graph()?, all)
        });
        let compiled = compiled.transpose()?.map(Arc::new);
        Ok(self.by_size.lock().entry((grid.rows, grid.columns)).or_insert(compiled).clone())
    }

    pub fn read(&self, text: &str) -> Result<Grid> {
        let grid = Grid::parse(text, &self.spelling)?;
        self.check_legal(&grid).map(|()| grid)
    }

    /// The board of empty cells, for a game that can be played on one.
    pub fn empty(&self, rows: usize, columns: usize) -> Result<Grid> {
        let grid = Grid::filled(rows, columns, b'.')?;
        match &self.moves {
            Moves::Rules(rules) if rules.iter().any(Rule::needs_no_piece) => Ok(grid),
            Moves::NoGo => Ok(grid),
            _ => {
                Err(Error::new(format!("`{}` has no move on an empty board", self.name)).with_help(
                    format!("give the board as text, row by row: {}(\"xo.|.ox\")", self.name),
                ))
            }
        }
    }

    pub fn on(&self, grid: &Grid) -> Position {
        self.own.get().position(grid.words().collect())
    }

    fn has_illegal_boards(&self) -> bool {
        matches!(self.moves, Moves::NoGo)
    }

    #[inline]
    pub(super) fn check_legal(&self, grid: &Grid) -> Result<()> {
        if self.has_illegal_boards() && !nogo::is_legal(grid) {
            return Err(Error::new(
                "a group on this board has no liberty, which NoGo does not allow",
            ));
        }
        Ok(())
    }

    /// Why a board with these letters may not be the one that its author meant.
    pub fn doubt(&self, letters: &[u8]) -> Option<String> {
        let (name, pieces) = (&self.name, &self.pieces);
        let has_idle_stones = !self.looks_beside()
            && !pieces.iter().any(|piece| b"xo".contains(piece))
            && letters.iter().any(|letter| b"xo".contains(letter));
        if has_idle_stones && !pieces.is_empty() {
            let pieces: Vec<String> =
                pieces.iter().map(|&piece| format!("`{}`", piece as char)).collect();
            Some(format!(
                "`x` and `o` never move in `{name}`, whose pieces are {}",
                pieces.join(" and ")
            ))
        } else if letters.contains(&b'.') {
            None
        } else if letters.contains(&Grid::ABSENT) {
            Some("`_` is a place off the board; an empty cell is `.`".to_owned())
        } else {
            has_idle_stones.then(|| {
                format!(
                    "this board has no empty cell, which is `.`; in `{name}`, `x` and `o` are \
                     filled cells"
                )
            })
        }
    }

    fn written_rules(&self) -> &[Rule] {
        if let Moves::Rules(rules) = &self.moves { rules } else { &[] }
    }

    /// The compiled rules for boards in a frame. `reach` gives the longest line of cells that take
    /// part.
    pub(super) fn compiled_for(
        &self,
        engine: &Engine,
        frame: Frame,
        reach: &dyn Fn() -> usize,
    ) -> Result<Option<Arc<Compiled>>> {
        if self.needs_placements() {
            return Ok(None);
        }
        let (slot, rules) = (&self.by_frame[frame.kind()], self.written_rules());
        // Compiling may be stopped, so it happens outside the cell's initialiser.
        if slot.get().is_none() {
            let has_few = rules.iter().all(|rule| rule.spellings(frame.rows).0 <= FEW_SPELLINGS);
            let _ = slot.set(has_few.then(|| self.compile(engine, frame, usize::MAX)).transpose()?);
        }
        if let Some(Some(compiled)) = slot.get() {
            return Ok(Some(compiled.clone()));
        }
        let reach = reach();
        let key = (frame.kind(), reach.next_multiple_of(1 + reach / 16));
        if let Some(compiled) = self.by_reach.lock().get(&key) {
            return Ok(compiled.clone());
        }
        let is_worth_it = rules.iter().all(|rule| rule.is_worth_spelling(key.1));
        let compiled = is_worth_it.then(|| self.compile(engine, frame, key.1)).transpose()?;
        Ok(self.by_reach.lock().entry(key).or_insert(compiled).clone())
    }

    fn compiled_on(&self, engine: &Engine, grid: &Grid) -> Result<Option<Arc<Compiled>>> {
        self.compiled_for(engine, Frame::around(grid), &|| {
            grid.longest_line(|letter| self.alphabet.takes_part(letter))
        })
    }

    fn compile(&self, engine: &Engine, frame: Frame, reach: usize) -> Result<Arc<Compiled>> {
        // Most games have two planes, and on a small board two half words keep their table nearly
        // half as large.
        let fits_half_words =
            !self.written_rules().is_empty() && (3..=4).contains(&self.alphabet.letters.len());
        let narrower = frame
            .narrower()
            .map(|frame| self.compiled_for(engine, frame, &|| reach.min(frame.rows)));
        let narrower = narrower.transpose()?.flatten();
        let target = |frame| Target { name: &self.name, game: self.own.clone(), frame, narrower };
        match frame.cells() {
            32 if fits_half_words => {
                matcher::compile::<u32>(engine, target(frame), self.written_rules(), reach)
            }
            ..=64 => self.compile_to::<u64>(engine, target(frame.widened()), reach),
            128 => self.compile_to::<u128>(engine, target(frame), reach),
            256 => self.compile_to::<Words<4>>(engine, target(frame), reach),
            _ => self.compile_to::<Wide>(engine, target(frame), reach),
        }
        .map(Arc::new)
    }

    fn compile_to<B: Bits>(
        &self,
        engine: &Engine,
        target: Target,
        reach: usize,
    ) -> Result<Compiled> {
        match &self.moves {
            Moves::Rules(rules) => matcher::compile::<B>(engine, target, rules, reach),
            Moves::Amazons => Ok(amazons::compile::<B>(target)),
            Moves::NoGo => Ok(nogo::compile::<B>(target)),
        }
    }

    /// Each region cut out of the board, neither turned nor reflected.
    fn regions(&self, engine: &Engine, grid: &Grid) -> Result<Vec<Grid>> {
        if let Some(compiled) = self.compiled_on(engine, grid)? {
            return compiled.regions(engine, grid);
        }
        if self.needs_placements() {
            let Some(compiled) = self.placements_on(engine, grid)? else {
                return Ok(vec![grid.clone()]);
            };
            let on_board = |letters: Vec<u8>| {
                let mut region = grid.clone();
                region.letters_mut().copy_from_slice(&letters);
                region
            };
            return Ok(compiled
                .shown_regions(engine, grid.letters())?
                .into_iter()
                .map(on_board)
                .collect());
        }
        // Every cell of a pattern takes part and touches the next, so only a forced move acts
        // across a gap.
        if self.written_rules().iter().any(|rule| rule.is_forced) {
            return Ok(vec![grid.clone()]);
        }
        Ok(grid.clusters(|letter| self.alphabet.takes_part(letter), self.alphabet.letters[0]))
    }
}

impl Rules for BoardGame {
    fn options(
        &self,
        engine: &Engine,
        state: &[u64],
        mover: Player,
        out: &mut Options,
    ) -> Result<()> {
        let (budget, grid) = (&engine.store.budget, Grid::from_words(state));
        let visit = &mut |option: Grid| {
            out.push(option.words());
            budget.charge(1 + state.len() / 16)
        };
        match &self.moves {
            Moves::Rules(rules) => {
                pattern::plain_moves(budget, rules, (&grid, self.wrap), mover, visit)
            }
            Moves::Amazons => amazons::plain_moves(&grid, mover, visit),
            Moves::NoGo => nogo::plain_moves(budget, &grid, mover, visit),
        }
    }

    fn describe(&self, _: &Engine, state: &[u64]) -> Result<String> {
        Ok(format!("{}(\"{}\"{})", self.name, Grid::from_words(state), self.wrap.argument()))
    }

    fn profile(&self) -> Profile {
        let properties = if let Moves::Rules(_) = self.moves {
            Properties::UNKNOWN
        } else {
            Properties::LOOPFREE
        };
        Profile { properties, ..Profile::default() }
    }

    fn split(&self, engine: &Engine, state: &[u64], out: &mut Regions) -> Result<()> {
        self.regions(engine, &Grid::from_words(state))?
            .iter()
            .for_each(|region| out.push(region.words()));
        Ok(())
    }

    fn compiled(&self, engine: &Engine, state: &[u64]) -> Result<Option<Position>> {
        let grid = Grid::from_words(state);
        engine.store.budget.charge(state.len())?;
        if self.needs_placements() {
            let compiled = self.placements_on(engine, &grid)?;
            return compiled
                .map(|own| own.position(engine, &self.shared, grid.letters()))
                .transpose();
        }
        let Some(compiled) = self.compiled_on(engine, &grid)? else { return Ok(None) };
        if Frame::around(&grid).cells() <= 64 {
            return Ok(Some(compiled.position(&grid)));
        }
        // The regions of a large board may fit a smaller word.
        let fitted = |region: Grid| {
            Ok(self
                .compiled_on(engine, &region)?
                .map_or_else(|| self.on(&region), |own| own.position(&region)))
        };
        Position::sum(compiled.regions(engine, &grid)?.into_iter().map_ok(fitted)?).map(Some)
    }

    fn evident(&self) -> Option<&dyn Evident> {
        Some(self)
    }

    fn shown_regions(&self, engine: &Engine, state: &[u64]) -> Result<Option<Vec<State>>> {
        Ok(Some(
            self.regions(engine, &Grid::from_words(state))?
                .iter()
                .map(|region| region.words().collect())
                .collect(),
        ))
    }

    fn pictures(&self, _: &Engine, state: &[u64]) -> Result<Vec<Picture>> {
        let is_hexagonal = self.written_rules().iter().any(|rule| rule.is_hexagonal);
        let picture = if is_hexagonal { Picture::Hexagons } else { Picture::Board };
        Ok(vec![picture(Grid::from_words(state))])
    }

    fn letters(&self) -> Vec<u8> {
        let stones: &[u8] = if self.looks_beside() { b"xo" } else { b"" };
        let letters = b".".iter().chain(&self.pieces).chain(stones).chain(b"#").copied();
        IndexSet::<u8>::from_iter(letters).into_iter().collect()
    }

    fn compare_calls(&self, first: &[u64], second: &[u64]) -> Option<Ordering> {
        let in_reading_order = |word: &u64| word.swap_bytes();
        (first[0] == second[0])
            .then(|| first.iter().map(in_reading_order).cmp(second.iter().map(in_reading_order)))
    }
}
