//! Cutting a board into bands, where only one player has moves that cross the cuts.

use super::shapes::Shapes;
use crate::game::{PerPlayer, Player};
use crate::grid::Cell;
use crate::limits::sort_by_key;

/// The lines of a frame, each of which holds whole any of the opponent's moves that it meets.
#[derive(Clone, Copy)]
pub enum Lines {
    Rows,
    Columns,
}

/// Where a move is forced, giving one up could allow another, so nobody may cut.
pub fn lines_to_cut(shapes: &Shapes) -> PerPlayer<Option<Lines>> {
    let has_forced = shapes.of.0.iter().flatten().any(|shape| shape.is_forced);
    PerPlayer::from_fn(|player: Player| {
        let cells = |player: Player| {
            shapes.of[player].iter().flat_map(|shape| &shape.changes).map(|change| change.0)
        };
        let lie_in =
            |player, lines| cells(player).all(|cell| [cell.0, cell.1][lines as usize] == 0);
        let mut kinds = [Lines::Rows, Lines::Columns].into_iter();
        kinds.find(|&lines| {
            !has_forced && lie_in(player.opponent(), lines) && !lie_in(player, lines)
        })
    })
}

/// Some cells in bands of so many lines, if that makes more than one.
pub fn bands(
    mut cells: Vec<(Cell, u8)>,
    lines: Lines,
    height: usize,
) -> Option<Vec<Vec<(Cell, u8)>>> {
    let line = |((row, column), _): &(Cell, u8)| [*row, *column][lines as usize];
    let first = cells.iter().map(line).min()?;
    let band = |cell: &(Cell, u8)| line(cell).abs_diff(first) / height;
    sort_by_key(&mut cells, band);
    let bands: Vec<_> =
        cells.chunk_by(|one, other| band(one) == band(other)).map(<[_]>::to_vec).collect();
    (bands.len() > 1).then_some(bands)
}
