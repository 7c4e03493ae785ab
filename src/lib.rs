//! Finds real drift between what Pulumi, Helm or plain manifests declare and what a Kubernetes
//! cluster holds. The command line is the interface; `docs/architecture.md` is the map.

mod cli;
mod github;
mod input;
mod report;
mod value;

pub use cli::run;
