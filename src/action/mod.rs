//! What the GitHub Action decides: which `check` and `publish` to run, and where to run them.
//!
//! The scripts in `action/` only get hold of a binary. They leave all the rest to this module.

mod base;
mod cache;
mod commands;
mod configured;
mod container;
mod inputs;
mod options;
mod policy;
mod runtime;

pub(crate) use base::Base;
pub(crate) use cache::ChartCache;
pub(crate) use commands::Commands;
pub(crate) use configured::Configured;
pub(crate) use inputs::Inputs;
pub(crate) use policy::Policy;
pub(crate) use runtime::Runtime;
