//! The winner of Clobber on a checkerboard, by a search in which small parts give way to values.

use hashbrown::HashMap;

use crate::board::{Board, Cells, each};
use crate::games::{Game, Games, Player, ZERO};

/// The most stones in a part that is replaced by its value.
const SMALL: u32 = 8;
/// A table this full forgets the positions that have fewer stones than are worth keeping.
const MOST_KNOWN: usize = 100_000_000;
const WORTH_KEEPING: u32 = 18;

/// Left's stones, and Right's.
type Stones = [Cells; 2];
/// The larger parts, and the sum of the others.
type Position = (Stones, Game);

pub struct Clobber {
    board: Board,
    games: Games,
    values: HashMap<Stones, Game>,
    known: [HashMap<([u64; 2], Game), bool>; 2],
}

impl Clobber {
    /// When she starts, on a board of at most 64 cells and gaps.
    pub fn left_wins(board: Board) -> bool {
        let stones = [0, 1].map(|side| board.cells_where(|row, column| (row + column) % 2 == side));
        let (values, known) = Default::default();
        let mut game = Clobber { board, games: Games::new(), values, known };
        game.wins((stones, ZERO), 0)
    }

    fn options(&self, stones: Stones, mover: Player) -> Vec<Stones> {
        let mut options = Vec::new();
        for from in each(stones[mover]) {
            for to in each(self.board.with_neighbours(from) & stones[1 - mover]) {
                let mut after = stones.map(|cells| cells ^ to);
                after[mover] ^= from;
                options.push(after);
            }
        }
        options
    }

    /// The pairs of unlike neighbours, each of which is a move for both players.
    fn moves(&self, [left, right]: Stones) -> u32 {
        (0..4).map(|way| (self.board.step(left, way) & right).count_ones()).sum()
    }

    /// For a part that has been slid to the start of the board.
    fn value(&mut self, part: Stones) -> Game {
        if let Some(&value) = self.values.get(&part) {
            return value;
        }
        let options = [0, 1].map(|mover| {
            let options = self.options(part, mover).into_iter();
            options.map(|option| self.simplified((option, ZERO)).1).collect()
        });
        let value = self.games.game(options);
        self.values.insert(part, value);
        value
    }

    fn simplified(&mut self, (mut stones, mut rest): Position) -> Position {
        for cells in self.board.parts(stones[0] | stones[1]) {
            let part = stones.map(|own| (own & cells) >> cells.trailing_zeros());
            if cells.count_ones() <= SMALL {
                let value = self.value(part);
                (stones, rest) = (stones.map(|own| own & !cells), self.games.add(rest, value));
            }
        }
        let start = (stones[0] | stones[1]).trailing_zeros() % Cells::BITS;
        (stones.map(|own| own >> start), rest)
    }

    fn recall(&mut self, (stones, rest): Position, mover: Player) -> Option<bool> {
        if stones == [0, 0] {
            return Some(!self.games.is_as_good(mover, ZERO, rest));
        }
        self.known[mover].get(&(stones.map(|own| own as u64), rest)).copied()
    }

    fn wins(&mut self, (stones, rest): Position, mover: Player) -> bool {
        if let Some(wins) = self.recall((stones, rest), mover) {
            return wins;
        }
        let on_board = self.options(stones, mover).into_iter();
        let mut options: Vec<_> = on_board.map(|after| self.simplified((after, rest))).collect();
        options.sort_by_cached_key(|&(after, _)| {
            self.moves(after) + (after[0] | after[1]).count_ones()
        });
        options.splice(..0, self.games.options(rest)[mover].iter().map(|&after| (stones, after)));
        if options.iter().any(|&option| self.recall(option, 1 - mover) == Some(false)) {
            return true;
        }
        let wins = options.iter().any(|&option| !self.wins(option, 1 - mover));
        if self.known[mover].len() == MOST_KNOWN {
            let stones = |[left, right]: [u64; 2]| (left | right).count_ones();
            self.known[mover].retain(|key, _| stones(key.0) >= WORTH_KEEPING);
        }
        self.known[mover].insert((stones.map(|own| own as u64), rest), wins);
        wins
    }
}
