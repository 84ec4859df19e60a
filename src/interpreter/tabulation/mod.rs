//! Evaluating a ruleset by moves whose parameters are integers, as a hand-written table would.
//!
//! The [`planner`] turns the clauses into a [`plan`] on machine integers. A [`pass`] runs it on one
//! position, an innermost `for` along [`lines`] or in [`blocks`], and reads the options' entries
//! from a [`table`] that is a plain array where it can be. The [`walk`] orders the passes, and a
//! [`team`] shares it. Whatever
//! a plan cannot do, such as a fraction or an error, is left to the engine and the bytecode.

mod bindings;
mod blocks;
mod entries;
mod exchange;
mod holding;
mod leftovers;
mod lines;
mod mex;
mod owner;
mod pass;
mod plan;
mod planner;
mod rays;
mod saved;
mod scope;
mod stencil;
mod table;
mod tabulations;
mod team;
mod walk;

pub use owner::Owner;
pub use tabulations::Tabulations;
