//! The tables that a checkpoint saves, and putting saved entries back.
//!
//! Entries belong to rules with an identity, which is a digest of all that decides their moves. So
//! an entry can only ever reach rules under which it is true.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use smallvec::SmallVec;

use super::buffers::State;
use super::model::{Archive, Engine, RulesHandle};
use super::sheet::{EntryVisitor, Kind, Sheet};
use super::table::PositionTable;
use crate::game::PerPlayer;
use crate::limits::Budget;

/// Rules that nothing else holds are kept for the checkpoint only if they have this many entries.
const WORTH_KEEPING: usize = 10_000;

impl Engine {
    /// From now on the tables of rules are kept for [`Engine::each_entry`], and start with these
    /// entries.
    pub(super) fn open_archive(&self, sheets: Vec<(u64, Sheet)>) {
        let mut archive = Archive::default();
        for (identity, sheet) in sheets {
            archive.waiting.entry(identity).or_default().push(sheet);
        }
        self.store.budget.want_tables();
        self.archive.get_or_init(|| archive.into());
    }

    pub fn keeps_archive(&self) -> bool {
        self.archive.get().is_some()
    }

    /// Comes before any use of the tables of some rules.
    #[inline]
    pub fn adopt(&self, handle: &RulesHandle) {
        let Some(archive) = self.archive.get() else { return };
        handle.0.tables.adopted.get_or_init(|| {
            let Some(identity) = handle.rules().identity(self) else { return };
            // The lock is held to the end, so that a checkpoint has each entry in one place or the
            // other.
            let mut archive = archive.lock();
            if let Some(sheets) = archive.waiting.remove(&identity) {
                let sheets =
                    sheets.into_iter().flat_map(|sheet| handle.rules().import(self, sheet));
                handle.restore(&self.store.budget, sheets.collect());
            }
            if archive.live.len() == archive.live.capacity() {
                archive.live.retain(|(_, handle)| {
                    handle.is_shared() || handle.count_entries() >= WORTH_KEEPING
                });
                let kept = archive.live.len();
                archive.live.reserve(kept);
            }
            archive.live.push((identity, handle.clone()));
        });
    }

    /// Lets go of rules that hold much memory and will not be used again. Only their costliest
    /// bounds are kept, which answer the questions that were asked of them.
    pub fn retire(&self, handle: &RulesHandle) {
        let Some(mut archive) = self.archive.get().map(|archive| archive.lock()) else { return };
        let Some(place) = archive.live.iter().position(|live| live.1 == *handle) else { return };
        let (identity, _) = archive.live.swap_remove(place);
        if handle.count_entries() < WORTH_KEEPING {
            return;
        }
        let mut costliest = BinaryHeap::new();
        handle.each_entry(&mut |kind, state, entry| {
            if matches!(kind, Kind::LeftBounds | Kind::RightBounds) {
                // An entry begins with the effort that it took.
                let entry = SmallVec::<[u32; 5]>::from_slice(entry);
                costliest.push(Reverse((entry, kind, State::from_slice(state))));
            }
            if costliest.len() > WORTH_KEEPING {
                costliest.pop();
            }
        });
        let sheets = archive.waiting.entry(identity).or_default();
        for Reverse((entry, kind, state)) in costliest {
            if let Some(state) = handle.rules().export(&state) {
                Sheet::file(sheets, kind, &state, &entry);
            }
        }
    }

    /// Visits all that a checkpoint should hold, with the identity of its rules.
    pub(super) fn each_entry(&self, mut visit: impl FnMut(u64, Kind, &[u64], &[u32])) {
        let Some(archive) = self.archive.get().map(|archive| archive.lock()) else { return };
        for (&identity, sheets) in &archive.waiting {
            for sheet in sheets {
                sheet.rows().for_each(|(state, entry)| visit(identity, sheet.kind, state, entry));
            }
        }
        let live = archive.live.clone();
        drop(archive);
        for (identity, handle) in live {
            handle.each_entry(&mut |kind, state, entry| {
                if matches!(kind, Kind::OwnNumbers | Kind::OwnValues) {
                    visit(identity, kind, state, entry);
                } else if let Some(state) = handle.rules().export(state) {
                    visit(identity, kind, &state, entry);
                }
            });
        }
    }
}

impl RulesHandle {
    fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1 || Arc::strong_count(&self.0.tables) > 1
    }

    fn count_entries(&self) -> usize {
        let tables = &self.0.tables;
        let bounds =
            tables.bounds.get().into_iter().flat_map(|both| &both.0).map(PositionTable::count);
        [&tables.values, &tables.verdicts]
            .into_iter()
            .filter_map(|table| Some(table.get()?.count()))
            .chain(bounds)
            .sum()
    }

    fn each_entry(&self, visit: &mut EntryVisitor) {
        let tables = &self.0.tables;
        for (kind, table) in [(Kind::Values, &tables.values), (Kind::Verdicts, &tables.verdicts)] {
            table.get().inspect(|table| table.each(&mut |state, entry| visit(kind, state, entry)));
        }
        let bounds = tables.bounds.get().into_iter().flat_map(|both| &both.0);
        for (kind, table) in [Kind::LeftBounds, Kind::RightBounds].into_iter().zip(bounds) {
            table.each(&mut |state, entry| visit(kind, state, entry));
        }
        self.rules().each_own_entry(visit);
    }

    fn restore(&self, budget: &Budget, mut sheets: Vec<Sheet>) {
        let (tables, width) = (&self.0.tables, self.profile().width);
        let mut take = |kind| sheets.extract_if(.., |sheet| sheet.kind == kind).collect();
        tables.values.get_or_init(|| filled(budget, width, take(Kind::Values)));
        tables.verdicts.get_or_init(|| filled(budget, width, take(Kind::Verdicts)));
        let kinds = [Kind::LeftBounds, Kind::RightBounds];
        tables
            .bounds
            .get_or_init(|| PerPlayer(kinds.map(|kind| filled(budget, width, take(kind)))));
        sheets.into_iter().for_each(|sheet| self.rules().restore_own(budget, sheet));
    }
}

/// Where memory is short, it takes only every so many of the entries.
fn filled<const N: usize>(budget: &Budget, width: usize, sheets: Vec<Sheet>) -> PositionTable<N> {
    let count: usize = sheets.iter().filter(|sheet| sheet.width == width).map(Sheet::count).sum();
    let mut stride = 1;
    while stride < count && !budget.has_spare_room(count / stride * (8 * N + 16 * width)) {
        stride *= 2;
    }
    let table = PositionTable::with_room(budget, width, count / stride);
    let mut reader = table.reader();
    for sheet in sheets {
        for (state, entry) in sheet.rows().step_by(stride) {
            reader.insert(budget, state, std::array::from_fn(|word| entry[word]));
        }
    }
    table
}
