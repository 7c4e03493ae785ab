//! Finds real drift between a Kubernetes cluster and what deploys to it. The command line is the
//! interface; `docs/internals/architecture.md` is the map.

mod accept;
mod action;
mod check;
mod children;
mod cli;
mod cluster;
mod config;
mod diff;
mod edit;
mod forecast;
#[cfg(fuzzing)]
pub mod fuzzing;
mod github;
mod input;
mod keep;
mod kubernetes;
mod memo;
mod model;
mod obstacles;
mod program;
mod progress;
mod repair;
mod report;
mod runtime;
mod scratch;
mod secrets;
mod sift;
mod source;
#[cfg(test)]
mod testing;
mod tools;
mod value;

pub use cli::run;
#[doc(hidden)]
pub use kubernetes::apply::for_tests as apply;
