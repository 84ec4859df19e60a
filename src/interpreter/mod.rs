//! The language: its values, its evaluator, its built-ins, and the files that it reads and writes.

pub mod builtins;
mod context;
mod eval;
pub mod files;
mod globals;
mod resolve;
mod rulesets;
pub mod values;

pub use context::{Context, Host};
pub use eval::{Script, run};
pub use globals::Globals;
