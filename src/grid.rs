//! A rectangle of letters, and its text.

use std::fmt;
use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::game::Player;
use crate::limits::size;
use crate::number::{pack_bytes, read_bytes};

/// A row, counted from the top, and a column.
pub type Cell = (isize, isize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    pub rows: usize,
    pub columns: usize,
    letters: SmallVec<[u8; 32]>,
}

impl Grid {
    /// A place in the rectangle that is no part of the board. Not even `?` matches it.
    pub const ABSENT: u8 = b'_';

    pub fn filled(rows: usize, columns: usize, letter: u8) -> Result<Grid> {
        size::check(rows.saturating_mul(columns), size::CELLS, "cells on a board")?;
        let (rows, columns) = if rows * columns == 0 { (0, 0) } else { (rows, columns) };
        Ok(Grid { rows, columns, letters: smallvec::smallvec![letter; rows * columns] })
    }

    /// Reads rows of cells. `spelling` gives the cell for each ASCII character, or 0 if there is
    /// none.
    pub fn parse(text: &str, spelling: &[u8; 128]) -> Result<Grid> {
        Grid::parse_plain(text, spelling).or_else(|_| Grid::parse_plain(&undrawn(text), spelling))
    }

    fn parse_plain(text: &str, spelling: &[u8; 128]) -> Result<Grid> {
        let mut grid = Grid { rows: 0, columns: 0, letters: SmallVec::new() };
        let lines = text.as_bytes().trim_ascii().split(|byte| matches!(byte, b'|' | b'/' | b'\n'));
        for line in lines.map(<[u8]>::trim_ascii) {
            size::check(grid.letters.len() + line.len(), size::CELLS, "cells on a board")?;
            let start = grid.letters.len();
            grid.letters
                .extend(line.iter().map(|&byte| spelling.get(byte as usize).copied().unwrap_or(0)));
            if let Some(index) = grid.letters[start..].iter().position(|&letter| letter == 0) {
                return Err(unknown_cell(&line[index..], grid.rows + 1, spelling));
            }
            if grid.rows > 0 && line.len() != grid.columns {
                let (row, length, first) = (grid.rows + 1, line.len(), grid.columns);
                return Err(Error::new(format!(
                    "row {row} has length {length}, but row 1 has length {first}"
                ))
                .with_help("fill a short row with `#`, which is a blocked cell"));
            }
            (grid.rows, grid.columns) = (grid.rows + 1, line.len());
        }
        if grid.columns == 0 {
            grid.rows = 0;
        }
        Ok(grid)
    }

    /// Reads rows of any printable ASCII characters.
    pub fn parse_any(text: &str) -> Result<Grid> {
        Grid::parse(
            text,
            &std::array::from_fn(
                |byte| if (byte as u8).is_ascii_graphic() { byte as u8 } else { 0 },
            ),
        )
    }

    /// The letter in a cell, if it is on the board.
    pub fn get(&self, (row, column): Cell) -> Option<u8> {
        let is_inside =
            (0..self.rows as isize).contains(&row) && (0..self.columns as isize).contains(&column);
        is_inside.then(|| self[(row, column)]).filter(|&letter| letter != Grid::ABSENT)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let (rows, columns) = (self.rows as isize, self.columns as isize);
        (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
    }

    /// Row after row.
    pub fn letters(&self) -> &[u8] {
        &self.letters
    }

    pub fn letters_mut(&mut self) -> &mut [u8] {
        &mut self.letters
    }

    /// Its size, and then its letters, eight to a word.
    pub fn words(&self) -> impl Iterator<Item = u64> {
        [(self.rows as u64) << 32 | self.columns as u64]
            .into_iter()
            .chain(pack_bytes(&self.letters))
    }

    pub fn from_words(words: &[u64]) -> Grid {
        let (rows, columns) = ((words[0] >> 32) as usize, words[0] as u32 as usize);
        Grid { rows, columns, letters: read_bytes(&mut &words[1..], rows * columns) }
    }

    pub fn lines(&self) -> impl Iterator<Item = &[u8]> {
        self.letters.chunks(self.columns.max(1))
    }

    /// The most cells in a row, a column or a diagonal that stand together and all count.
    pub fn longest_line(&self, counts: impl Fn(u8) -> bool) -> usize {
        let is_in = |cell| self.get(cell).is_some_and(&counts);
        let lines = [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().flat_map(|(down, across)| {
            let starts =
                self.cells().filter(move |&(row, column)| !is_in((row - down, column - across)));
            starts.map(move |(row, column)| {
                (0..).take_while(|step| is_in((row + step * down, column + step * across))).count()
            })
        });
        lines.max().unwrap_or(0)
    }

    /// The groups of cells that count and that touch at a side or a corner, each cut out, with
    /// `filler` around it.
    pub fn clusters(&self, counts: impl Fn(u8) -> bool, filler: u8) -> Vec<Grid> {
        let mut rest = self.clone();
        let mut take = |cell: Cell| {
            let letter = rest.get(cell).filter(|&letter| counts(letter))?;
            rest[cell] = Grid::ABSENT;
            Some((cell, letter))
        };
        let cluster = |start: Cell| {
            let (mut letters, mut done) = (vec![take(start)?], 0);
            while let Some(&((row, column), _)) = letters.get(done) {
                letters.extend(
                    (0..9).filter_map(|step| take((row + step / 3 - 1, column + step % 3 - 1))),
                );
                done += 1;
            }
            Some(Grid::around(&letters, filler))
        };
        self.cells().filter_map(cluster).collect()
    }

    /// Without the rows and columns at its edges that are wholly absent.
    pub fn trimmed(&self) -> Grid {
        let is_there = |letter: &u8| *letter != Grid::ABSENT;
        let (mut rows, mut columns) = ((self.rows, 0), (self.columns, 0));
        for (row, line) in self.lines().enumerate() {
            if let Some(first) = line.iter().position(is_there)
                && let Some(last) = line.iter().rposition(is_there)
            {
                rows = (rows.0.min(row), row + 1);
                columns = (columns.0.min(first), columns.1.max(last + 1));
            }
        }
        let (rows, columns, mut letters) = (rows.0..rows.1, columns.0..columns.1, SmallVec::new());
        for line in self.lines().take(rows.end).skip(rows.start) {
            letters.extend_from_slice(&line[columns.clone()]);
        }
        Grid { rows: rows.len(), columns: columns.len(), letters }
    }

    /// The smallest grid that has these letters, shifted to its corner, and `filler` elsewhere.
    pub fn around(letters: &[(Cell, u8)], filler: u8) -> Grid {
        let span = |coordinate: fn(&(Cell, u8)) -> isize| {
            let least = letters.iter().map(coordinate).min().unwrap_or(0);
            (
                least,
                letters.iter().map(coordinate).max().map_or(0, |most| most - least + 1) as usize,
            )
        };
        let ((top, rows), (left, columns)) = (span(|letter| letter.0.0), span(|letter| letter.0.1));
        let mut grid = Grid { rows, columns, letters: smallvec::smallvec![filler; rows * columns] };
        letters
            .iter()
            .for_each(|&((row, column), letter)| grid[(row - top, column - left)] = letter);
        grid
    }
}

/// The letter of a player's pieces, by custom.
pub fn stone(player: Player) -> u8 {
    b"xo"[player as usize]
}

/// A board as a paper or `draw` shows it, in plain letters. Spaces go only if one stands between
/// every two cells, as otherwise they might be empty cells, or divide the rows.
pub fn undrawn(text: &str) -> String {
    let plain = |letter: char| match letter {
        '□' | '⬜' | '◻' | '◽' | '▫' | '▢' | '☐' | '·' | '⋅' | '∙' => '.',
        '■' | '⬛' | '◼' | '◾' | '▪' | '█' => '#',
        '●' | '⬤' | '⚫' | '×' | '✕' => 'x',
        '○' | '◯' | '⚪' => 'o',
        '∣' => '|',
        '\t' => ' ',
        _ => letter,
    };
    let text: String = text.replace('…', "...").chars().map(plain).collect();
    let is_spaced = |row: &str| {
        row.trim().chars().enumerate().all(|(place, letter)| (letter == ' ') == (place % 2 == 1))
    };
    if text.split(['|', '/', '\n']).all(is_spaced) { text.replace(' ', "") } else { text }
}

#[cold]
fn unknown_cell(rest: &[u8], row: usize, spelling: &[u8; 128]) -> Error {
    let cell = String::from_utf8_lossy(rest).chars().next().unwrap_or_default();
    let is_listed = |&byte: &u8| spelling[byte as usize] == byte && byte != Grid::ABSENT;
    let known: Vec<String> =
        (1..128).filter(is_listed).map(|byte| format!("`{}`", byte as char)).collect();
    let error = Error::new(format!("row {row} has the unknown cell {cell:?}"));
    if cell == ' ' {
        error.with_help(
            "put one space between every two cells, or none; an empty cell is `.`, and `|` \
             divides the rows",
        )
    } else if known.len() < 30 {
        error.with_help(format!("a cell here is one of {}", known.join(" ")))
    } else {
        error
    }
}

impl Index<Cell> for Grid {
    type Output = u8;

    fn index(&self, (row, column): Cell) -> &u8 {
        &self.letters[row as usize * self.columns + column as usize]
    }
}

impl IndexMut<Cell> for Grid {
    fn index_mut(&mut self, (row, column): Cell) -> &mut u8 {
        &mut self.letters[row as usize * self.columns + column as usize]
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.lines().map(String::from_utf8_lossy).collect::<Vec<_>>().join("|"))
    }
}
