//! Counting the values of all the boards of one size, with one evaluation for each class of
//! symmetric boards.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;

use super::game::BoardGame;
use super::geometry::Frame;
use super::images::Images;
use super::layout::Compiled;
use super::ranking::BoardRanking;
use crate::error::Result;
use crate::game::Game;
use crate::grid::Grid;
use crate::limits::sort_by;
use crate::search::{Engine, Handled, Position, RankedEvaluation, RankedValues, Valuer};

/// Followers lie all over a sweep, so a smaller share of one is not given an array for the whole.
const PARTS_WORTH_AN_ARRAY: usize = 4;
/// Nor is one of fewer boards, which would not repay the tables of its ranking.
const BOARDS_WORTH_AN_ARRAY: usize = 1000;

/// The boards with the ranks in `window`.
pub struct Sweep {
    game: Handled<BoardGame>,
    compiled: Arc<Compiled>,
    images: Images,
    size: usize,
    window: Range<usize>,
    array: OnceLock<Option<Array>>,
}

/// The values of all boards, by rank.
struct Array {
    ranking: BoardRanking,
    values: RankedValues,
}

/// How many boards have a value, and the rank in text of the first.
struct Tally {
    count: usize,
    first: usize,
}

#[derive(Default)]
struct Tallies(HashMap<Game, Tally>);

impl Tallies {
    #[inline(always)]
    fn add(&mut self, value: Game, in_text: usize) {
        let tally = self.0.entry(value).or_insert(Tally { count: 0, first: in_text });
        *tally = Tally { count: tally.count + 1, first: tally.first.min(in_text) };
    }
}

impl Sweep {
    /// `None` unless the letters are all cells, spelled as the ruleset spells them, ranks fit a
    /// word, and the rules compile.
    pub fn new(
        engine: &Engine,
        game: Handled<BoardGame>,
        blank: Grid,
        letters: &[u8],
    ) -> Result<Option<Sweep>> {
        let is_plain = |&letter: &u8| game.spelling.get(letter as usize) == Some(&letter);
        let (frame, size) = (
            Frame::around(&blank),
            letters.len().checked_pow(blank.letters().len() as u32).unwrap_or(0),
        );
        if size < 2 || frame.cells() > 128 || !letters.iter().all(is_plain) {
            return Ok(None);
        }
        let compiled = game.compiled_for(engine, frame, &|| blank.rows.max(blank.columns))?;
        Ok(compiled.map(|compiled| Sweep {
            game,
            images: Images::new(&blank, letters, &compiled.layout.symmetries()),
            compiled,
            size,
            window: 0..size,
            array: OnceLock::new(),
        }))
    }

    /// Why these boards may not be the ones that were meant.
    pub fn doubt(&self) -> Option<String> {
        self.game.doubt(&self.images.letters)
    }

    /// The part of it that begins `start` boards in.
    pub fn part(self, start: usize, length: usize) -> Sweep {
        let start = self.window.start + start;
        Sweep { window: start..start + length, ..self }
    }

    /// Each value among some pieces of the sweep, with a count and a witness. A class of boards may
    /// be counted whole in the piece that has its first, so only the totals over all pieces have a
    /// meaning. It fails at a cycle.
    pub fn count(
        &self,
        engine: &Engine,
        pieces: impl Iterator<Item = Range<usize>>,
    ) -> Result<Vec<(Game, usize, Position)>> {
        let mut tallies = Tallies::default();
        let start = self.window.start;
        let pieces = pieces.map(|piece| start + piece.start..start + piece.end);
        match self.array(engine)? {
            Some(array) => self.count_in_array(engine, array, pieces, &mut tallies)?,
            None => self.count_by_class(engine, pieces, &mut tallies)?,
        }
        let rows = tallies.0.into_iter();
        Ok(rows.map(|(value, tally)| (value, tally.count, self.in_text(tally.first))).collect())
    }

    fn array(&self, engine: &Engine) -> Result<Option<&Array>> {
        if !(BOARDS_WORTH_AN_ARRAY..=RankedValues::MOST).contains(&self.size)
            || self.window.len() < self.size / PARTS_WORTH_AN_ARRAY
        {
            return Ok(None);
        }
        let Compiled { layout, rules } = &*self.compiled;
        let placements = self.game.moves_on(engine, &self.images.grid)?;
        let make = || {
            let (placements, values) = (placements?, RankedValues::new(engine, rules, self.size)?);
            Some(Array { ranking: BoardRanking::new(layout, &self.images, &placements)?, values })
        };
        Ok(self.array.get_or_init(make).as_ref())
    }

    fn count_in_array(
        &self,
        engine: &Engine,
        Array { ranking, values }: &Array,
        pieces: impl Iterator<Item = Range<usize>>,
        tallies: &mut Tallies,
    ) -> Result<()> {
        let mut evaluation = RankedEvaluation::new(engine, &self.compiled.rules, ranking, values);
        for piece in pieces {
            for rank in piece {
                engine.store.budget.poll()?;
                tallies.add(evaluation.value(rank)?, ranking.in_text(rank));
            }
        }
        Ok(())
    }

    fn count_by_class(
        &self,
        engine: &Engine,
        pieces: impl Iterator<Item = Range<usize>>,
        tallies: &mut Tallies,
    ) -> Result<()> {
        let Compiled { layout, rules } = &*self.compiled;
        let (mut images, mut valuer) = (self.images.clone(), Valuer::new(engine));
        for piece in pieces {
            images.go_to(piece.start);
            for rank in piece {
                engine.store.budget.poll()?;
                let earlier = self.window.start..rank;
                let is_counted =
                    images.ranks.iter().fold(false, |any, at| any | earlier.contains(&at.in_sweep));
                if !is_counted {
                    self.game.check_legal(&images.grid)?;
                    let value = valuer.state_value(rules, &layout.pack(&images.grid))?;
                    self.count_class(engine, &images, value, tallies)?;
                }
                images.advance();
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn count_class(
        &self,
        engine: &Engine,
        images: &Images,
        value: Game,
        tallies: &mut Tallies,
    ) -> Result<()> {
        for (index, ranks) in images.ranks.iter().enumerate() {
            let is_new = images.ranks[..index].iter().all(|other| other.in_sweep != ranks.in_sweep);
            if is_new && self.window.contains(&ranks.in_sweep) {
                tallies.add(engine.store.negative_if(value, images.negates[index])?, ranks.in_text);
            }
        }
        Ok(())
    }

    fn in_text(&self, mut rank: usize) -> Position {
        let (mut grid, mut letters) = (self.images.grid.clone(), self.images.letters.clone());
        sort_by(&mut letters, Ord::cmp);
        for letter in grid.letters_mut().iter_mut().rev() {
            (*letter, rank) = (letters[rank % letters.len()], rank / letters.len());
        }
        self.game.on(&grid)
    }
}
