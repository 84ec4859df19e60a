//! Rules that rewrite a pattern of cells, and what they mean on a plain grid.

use std::sync::Arc;

use smallvec::SmallVec;

use super::surface::{Surface, Wrap};
use crate::error::{Error, Result, nearest};
use crate::game::{PerPlayer, Player};
use crate::grid::{Cell, Grid};
use crate::limits::{Budget, sort_by, with_stack};
use crate::rulesets::placements::{Beside, MOST_PLACEMENTS, Placement};

/// Past these, matching a rule where it stands beats spelling it out: the cells in all its
/// spellings, and with several repeats, their number.
const MOST_SPELLED_CELLS: usize = 5_000_000;
const MOST_SPELLINGS: usize = 2500;

/// The step from one cell of a pattern to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Direction(pub Cell);

const DIRECTIONS: [(&str, &[Cell]); 13] = [
    ("east", &[(0, 1)]),
    ("west", &[(0, -1)]),
    ("north", &[(-1, 0)]),
    ("south", &[(1, 0)]),
    ("northeast", &[(-1, 1)]),
    ("northwest", &[(-1, -1)]),
    ("southeast", &[(1, 1)]),
    ("southwest", &[(1, -1)]),
    ("horizontal", &[(0, 1), (0, -1)]),
    ("vertical", &[(-1, 0), (1, 0)]),
    ("orthogonal", &[(0, 1), (0, -1), (-1, 0), (1, 0)]),
    ("diagonal", &[(-1, 1), (-1, -1), (1, 1), (1, -1)]),
    ("hexagonal", &[(0, 1), (0, -1), (-1, 0), (1, 0), (-1, 1), (1, -1)]),
];

impl Direction {
    pub fn named(name: &str) -> Result<impl Iterator<Item = Direction>> {
        let names = DIRECTIONS.map(|direction| direction.0);
        let found = DIRECTIONS.iter().find(|direction| direction.0 == name).ok_or_else(|| {
            Error::new(format!("`{name}` is not a direction")).with_help(
                match nearest(name, names) {
                    Some(name) => format!("did you mean `{name}`?"),
                    None => format!("the directions are {}", names.join(", ")),
                },
            )
        })?;
        Ok(found.1.iter().copied().map(Direction))
    }
}

/// A cell of a pattern, with what it must hold and what it then holds. `None` is `?`.
pub type Change = (Cell, Option<u8>, Option<u8>);

/// One side of a rule: stretches of cells, of which every second one repeats.
#[derive(Clone)]
struct Pattern {
    stretches: Vec<Vec<u8>>,
    rows: usize,
}

impl Pattern {
    fn parse(text: &str) -> Result<Pattern> {
        let grid = Grid::parse_any(text)?;
        let mut stretches = vec![Vec::new()];
        let mut letters = grid.letters().iter().copied().peekable();
        while let Some(letter) = letters.next() {
            let is_open = stretches.len() % 2 == 0;
            match (letter, stretches.last_mut()) {
                (b'(', _) if !is_open => stretches.push(Vec::new()),
                (b')', Some(group))
                    if is_open && !group.is_empty() && letters.next_if_eq(&b'*').is_some() =>
                {
                    stretches.push(Vec::new())
                }
                (b'(' | b')' | b'*', _) => return Err(bad_repeat()),
                (b'_' | b'"' | b'\\', _) => {
                    return Err(Error::new(format!(
                        "`{}` cannot be a cell of a pattern",
                        letter as char
                    )));
                }
                (_, stretch) => stretch.into_iter().for_each(|stretch| stretch.push(letter)),
            }
        }
        match stretches.len() {
            count if count % 2 == 0 => Err(bad_repeat()),
            _ if grid.rows == 0 => Err(Error::new("a pattern needs at least one cell")),
            3.. if grid.rows > 1 => {
                Err(Error::new("a pattern of several rows cannot have a repeat"))
            }
            _ => Ok(Pattern { stretches, rows: grid.rows }),
        }
    }

    fn repeat_lengths(&self) -> Vec<usize> {
        self.stretches.iter().skip(1).step_by(2).map(Vec::len).collect()
    }

    fn fixed_length(&self) -> usize {
        self.stretches.iter().step_by(2).map(Vec::len).sum()
    }

    fn spelled(&self, counts: &[usize]) -> impl Iterator<Item = Option<u8>> {
        let copies = |index: usize| if index.is_multiple_of(2) { 1 } else { counts[index / 2] };
        let stretches = self
            .stretches
            .iter()
            .enumerate()
            .flat_map(move |(index, stretch)| stretch.repeat(copies(index)));
        stretches.map(|letter| (letter != b'?').then_some(letter))
    }
}

fn bad_repeat() -> Error {
    Error::new("a repeat is one or more cells in brackets and then a star, and cannot hold another")
        .with_help("as in \"x(o.)*o.\"")
}

/// For each ASCII character, the letter that it stands for under some rules, or 0. Case matters
/// only where the rules have both.
pub fn spelling_of(rules: &[Rule]) -> [u8; 128] {
    let letters: Vec<u8> =
        b"xo.#_".iter().copied().chain(rules.iter().flat_map(Rule::letters)).collect();
    let mut spelling = [0; 128];
    for spell in [u8::to_ascii_lowercase, u8::to_ascii_uppercase, u8::clone] {
        letters.iter().for_each(|letter| spelling[spell(letter) as usize] = *letter);
    }
    spelling
}

/// One clause of a ruleset on a board or a graph.
#[derive(Clone)]
pub struct Rule {
    pub players: Vec<Player>,
    pub is_forced: bool,
    pub beside: Arc<Beside>,
    /// Whether it was written `along hexagonal`, which only changes how boards are drawn.
    pub is_hexagonal: bool,
    before: Pattern,
    after: Pattern,
    directions: Vec<Direction>,
}

impl Rule {
    pub fn new(
        players: &[Player],
        is_forced: bool,
        sides: [&str; 2],
        mut directions: Vec<Direction>,
    ) -> Result<Rule> {
        let (before, after) = (Pattern::parse(sides[0])?, Pattern::parse(sides[1])?);
        if before.fixed_length() != after.fixed_length() || before.rows != after.rows {
            return Err(Error::new("the two sides of this rule differ in length")
                .with_help("each cell on the left becomes one on the right"));
        }
        if before.repeat_lengths() != after.repeat_lengths() {
            return Err(Error::new("the repeats on the two sides differ in number or in length")
                .with_help(
                    "the k-th `(…)*` on the right repeats as often as the k-th on the left",
                ));
        }
        if before.rows > 1 && directions.iter().any(|Direction((down, across))| down * across != 0)
        {
            return Err(Error::new("a pattern of several rows cannot go in a diagonal direction"));
        }
        if directions.is_empty() {
            directions.push(Direction((0, 1)));
        }
        let (players, beside) = (players.to_vec(), Arc::default());
        Ok(Rule { players, is_forced, beside, is_hexagonal: false, before, after, directions })
    }

    pub fn has_several_rows(&self) -> bool {
        self.before.rows > 1
    }

    /// The rule at some sites, unless one of them comes twice.
    pub fn placed(
        &self,
        cells: impl Iterator<Item = (usize, Option<u8>, Option<u8>)>,
        add_neighbours: impl Fn(usize, &mut Vec<usize>),
    ) -> Option<Placement> {
        let movers = PerPlayer::from_fn(|player| self.players.contains(&player));
        Placement::new((movers, self.is_forced, &self.beside), cells, add_neighbours)
    }

    fn placed_on(
        &self,
        surface: Surface,
        changes: &[Change],
        (row, column): Cell,
    ) -> Option<Placement> {
        let placed = |&((down, across), before, after): &Change| {
            Some((surface.site((row + down, column + across))?, before, after))
        };
        let mut cells = SmallVec::<[_; 4]>::new();
        for change in changes {
            cells.push(placed(change)?);
        }
        self.placed(cells.into_iter(), |site, all| surface.add_neighbours(site, all))
    }

    /// Adds the rule at every place on a board. False if that would make too many.
    pub fn add_placements(
        &self,
        budget: &Budget,
        grid: &Grid,
        wrap: Wrap,
        all: &mut Vec<Placement>,
    ) -> Result<bool> {
        let surface = Surface::of(grid, wrap);
        let (rows, columns) = surface.reach();
        if self.spellings(rows.max(columns)).1.saturating_mul(grid.letters().len())
            > MOST_SPELLED_CELLS
        {
            return Ok(false);
        }
        self.each_spelling(budget, rows, columns, |changes| {
            all.extend(grid.cells().filter_map(|start| self.placed_on(surface, changes, start)))
        })?;
        Ok(all.len() <= MOST_PLACEMENTS)
    }

    pub fn letters(&self) -> impl Iterator<Item = u8> {
        let beside = self.beside.noticed() | self.beside.targets();
        self.tested_letters()
            .chain(self.after.stretches.iter().flatten().copied())
            .chain((0..128).filter(move |letter| beside >> letter & 1 == 1))
            .filter(|&letter| letter != b'?')
    }

    /// The cells on the left, `?` among them.
    pub fn tested_letters(&self) -> impl Iterator<Item = u8> {
        self.before.stretches.iter().flatten().copied()
    }

    pub fn needs_no_piece(&self) -> bool {
        self.before.stretches.iter().step_by(2).flatten().all(|letter| b".?".contains(letter))
    }

    /// The cells in one row of it, with no repeat.
    fn width(&self) -> usize {
        self.before.fixed_length() / self.before.rows
    }

    /// How many counts of repeats fit a line of `reach` cells, and the cells in all those
    /// spellings.
    pub fn spellings(&self, reach: usize) -> (usize, usize) {
        // By the cells that the repeats take up.
        let mut ways = vec![0_usize; (reach + 1).saturating_sub(self.width())];
        ways.iter_mut().take(1).for_each(|none| *none = 1);
        for length in self.before.repeat_lengths() {
            (length..ways.len())
                .for_each(|cells| ways[cells] = ways[cells].saturating_add(ways[cells - length]));
        }
        let cells = ways.iter().zip(self.width()..).map(|(ways, cells)| ways.saturating_mul(cells));
        (ways.iter().copied().fold(0, usize::saturating_add), cells.fold(0, usize::saturating_add))
    }

    pub fn is_worth_spelling(&self, reach: usize) -> bool {
        let (spellings, cells) = self.spellings(reach);
        cells <= MOST_SPELLED_CELLS
            && (spellings <= MOST_SPELLINGS || self.before.repeat_lengths().len() < 2)
    }

    fn spelling(&self, Direction((down, across)): Direction, counts: &[usize]) -> Vec<Change> {
        let sides: Vec<_> = self.before.spelled(counts).zip(self.after.spelled(counts)).collect();
        let line = sides.len() / self.before.rows;
        let change = |(index, (before, after)): (usize, _)| {
            // The rows of a pattern turn with it.
            let (row, column) = ((index / line) as isize, (index % line) as isize);
            ((column * down + row * across, column * across - row * down), before, after)
        };
        sides.into_iter().enumerate().map(change).collect()
    }

    /// The rule in each direction, with each count of repeats that may fit a board of this size.
    pub fn each_spelling(
        &self,
        budget: &Budget,
        rows: usize,
        columns: usize,
        mut visit: impl FnMut(&[Change]),
    ) -> Result<()> {
        let lengths = self.before.repeat_lengths();
        let length = |counts: &[usize]| {
            counts.iter().zip(&lengths).map(|(count, length)| count * length).sum::<usize>()
        };
        for &direction @ Direction((down, across)) in &self.directions {
            let room = [(down, rows), (across, columns)]
                .iter()
                .filter(|side| side.0 != 0)
                .map(|side| side.1)
                .min();
            let Some(room) = room.and_then(|room| room.checked_sub(self.width())) else { continue };
            let mut counts = vec![0; lengths.len()];
            'counts: loop {
                let changes = self.spelling(direction, &counts);
                budget.charge(changes.len())?;
                if !changes.is_empty() {
                    visit(&changes);
                }
                for place in 0..counts.len() {
                    counts[place] += 1;
                    if length(&counts) <= room {
                        continue 'counts;
                    }
                    counts[place] = 0;
                }
                break;
            }
        }
        Ok(())
    }

    /// Each place at which the rule matches in a direction, with its counts of repeats.
    fn matches(
        &self,
        budget: &Budget,
        (grid, wrap): (&Grid, Wrap),
        direction: Direction,
    ) -> Result<Vec<(Vec<usize>, Cell)>> {
        let mut found = Vec::new();
        let block = if self.before.rows > 1 { self.spelling(direction, &[]) } else { Vec::new() };
        for start in grid.cells() {
            budget.poll()?;
            if self.before.rows == 1 {
                let mut line = Line {
                    budget,
                    grid,
                    wrap,
                    direction,
                    start,
                    counts: Vec::new(),
                    found: &mut found,
                };
                line.match_from(&self.before.stretches, 0)?;
            } else if block.iter().all(|&((down, across), wanted, _)| {
                holds(grid, wrap, (start.0 + down, start.1 + across), wanted)
            }) {
                found.push((Vec::new(), start));
            }
        }
        sort_by(&mut found, |first, second| first.0.iter().rev().cmp(second.0.iter().rev()));
        Ok(found)
    }
}

fn holds(grid: &Grid, wrap: Wrap, cell: Cell, wanted: Option<u8>) -> bool {
    let letter = Surface::of(grid, wrap).site(cell).map(|site| grid.letters()[site]);
    letter.is_some_and(|letter| {
        letter != Grid::ABSENT && wanted.is_none_or(|wanted| wanted == letter)
    })
}

/// A pattern of one row that is being matched from one cell.
struct Line<'a> {
    budget: &'a Budget,
    grid: &'a Grid,
    wrap: Wrap,
    direction: Direction,
    start: Cell,
    counts: Vec<usize>,
    found: &'a mut Vec<(Vec<usize>, Cell)>,
}

impl Line<'_> {
    fn has_at(&self, stretch: &[u8], offset: usize) -> bool {
        let Direction((down, across)) = self.direction;
        stretch.iter().zip(offset as isize..).all(|(&letter, step)| {
            holds(
                self.grid,
                self.wrap,
                (self.start.0 + step * down, self.start.1 + step * across),
                (letter != b'?').then_some(letter),
            )
        })
    }

    /// Goes on from `offset` cells in, with a fixed stretch first.
    fn match_from(&mut self, stretches: &[Vec<u8>], mut offset: usize) -> Result<()> {
        if !self.has_at(&stretches[0], offset) {
            return Ok(());
        }
        offset += stretches[0].len();
        let [_, repeat, rest @ ..] = stretches else {
            self.found.extend((offset > 0).then(|| (self.counts.clone(), self.start)));
            return Ok(());
        };
        for count in 0.. {
            self.budget.poll()?;
            self.counts.push(count);
            with_stack(|| self.match_from(rest, offset))?;
            self.counts.pop();
            // On a board that wraps, a longer line would have a cell twice.
            if !self.has_at(repeat, offset) || offset > self.grid.letters().len() {
                break;
            }
            offset += repeat.len();
        }
        Ok(())
    }
}

/// The definition of a move, with no analysis: every rule is tried at every cell.
pub fn plain_moves(
    budget: &Budget,
    rules: &[Rule],
    (grid, wrap): (&Grid, Wrap),
    player: Player,
    visit: &mut dyn FnMut(Grid) -> Result<()>,
) -> Result<()> {
    let mut moves = indexmap::IndexSet::<_, foldhash::fast::RandomState>::default();
    for is_forced in [true, false] {
        for rule in rules
            .iter()
            .filter(|rule| rule.is_forced == is_forced && rule.players.contains(&player))
        {
            each_move(budget, rule, (grid, wrap), &mut |next| _ = moves.insert(next))?;
        }
        if !moves.is_empty() {
            break;
        }
    }
    moves.into_iter().try_for_each(visit)
}

/// Visits the boards that one rule leads to, some of them more than once.
fn each_move(
    budget: &Budget,
    rule: &Rule,
    (grid, wrap): (&Grid, Wrap),
    visit: &mut dyn FnMut(Grid),
) -> Result<()> {
    for &direction in &rule.directions {
        let matches = rule.matches(budget, (grid, wrap), direction)?;
        for alike in matches.chunk_by(|first, second| first.0 == second.0) {
            let changes = rule.spelling(direction, &alike[0].0);
            for &(_, start) in alike {
                budget.charge(1 + grid.letters().len() / 64)?;
                let placement = rule.placed_on(Surface::of(grid, wrap), &changes, start);
                if let Some(own) = placement.filter(|own| own.is_legal(grid.letters())) {
                    let mut next = grid.clone();
                    own.play(next.letters_mut());
                    visit(next);
                }
            }
        }
    }
    Ok(())
}
