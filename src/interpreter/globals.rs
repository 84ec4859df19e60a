//! The global variables. A ruleset keeps a snapshot of them, so they are copied when written while shared.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use indexmap::IndexMap;
use smol_str::SmolStr;

use super::values::Value;

#[derive(Clone, Default)]
pub struct Globals {
    /// Each name's value, if it has one, and when it got it.
    slots: IndexMap<SmolStr, (Option<Value>, u64)>,
    clock: Arc<AtomicU64>,
}

impl Globals {
    /// The slot for a name, made if need be.
    pub fn slot(globals: &mut Arc<Globals>, name: &str) -> u32 {
        let slot = globals.slots.get_index_of(name);
        slot.unwrap_or_else(|| Arc::make_mut(globals).slots.insert_full(name.into(), (None, 0)).0) as u32
    }

    #[inline]
    pub fn get(&self, slot: u32) -> Option<&Value> {
        self.slots.get_index(slot as usize)?.1.0.as_ref()
    }

    pub fn named(&self, name: &str) -> Option<&Value> {
        self.slots.get(name)?.0.as_ref()
    }

    /// A number that changes whenever the slot does.
    pub fn stamp(&self, slot: u32) -> u64 {
        self.slots.get_index(slot as usize).map_or(0, |(_, slot)| slot.1)
    }

    pub fn place(globals: &mut Arc<Globals>, slot: u32) -> &mut Option<Value> {
        let globals = Arc::make_mut(globals);
        let (value, stamp) = &mut globals.slots[slot as usize];
        *stamp = globals.clock.fetch_add(1, Relaxed) + 1;
        value
    }

    pub fn set(globals: &mut Arc<Globals>, name: &str, value: Value) {
        let slot = Globals::slot(globals, name);
        *Globals::place(globals, slot) = Some(value);
    }

    pub fn variables(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.slots.iter().filter_map(|(name, slot)| Some((name.as_str(), slot.0.as_ref()?)))
    }
}
