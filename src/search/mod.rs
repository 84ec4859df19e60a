//! Positions, the one interface that every ruleset has, and the engine that plays them.
//!
//! The engine has three algorithms. [`evaluation`] values every follower. A [`proof`] search
//! follows alternating play, and sees few of them. [`retrograde`] analysis solves a game with
//! cycles. The [`scheduler`] chooses.

mod appraisal;
mod archive;
mod buffers;
mod checkpoint;
mod engine;
mod evaluation;
mod evident;
mod followers;
mod forms;
mod handles;
mod kinds;
mod kos;
mod model;
mod parts;
mod position;
mod profile;
mod proof;
mod ranked;
mod recent;
mod registry;
mod retrograde;
mod scheduler;
mod sheet;
mod subpositions;
mod table;
mod tasks;
mod weakening;
mod workers;
mod workspace;

pub use appraisal::{Appraisal, Appraiser};
pub use buffers::{Patterns, Regions, State};
pub use evident::Evident;
pub use followers::PositionGraph;
pub use handles::{Handled, OwnHandle};
pub use kinds::{CompoundKind, Universe};
pub use kos::KoGame;
pub use model::{
    Body, Component, Compound, Engine, Form, MisereForm, Options, Picture, Position, Rules,
    RulesHandle,
};
pub use parts::Part;
pub use position::cycle_error;
pub use profile::{Algorithm, Formula, Profile, Properties};
pub use ranked::{RankedEvaluation, RankedValues, Ranking};
pub use recent::RecentSums;
pub use registry::{Registry, WeakHandled};
pub use retrograde::Retrograde;
pub use scheduler::{Valuer, dovetail, unless_cyclic};
pub use sheet::{EntryVisitor, Kind, Sheet};
pub use subpositions::Subpositions;
pub use tasks::Worker;
pub use workers::Sharing;
pub use workspace::check_depth;
