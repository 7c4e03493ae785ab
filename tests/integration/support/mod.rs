//! What the tests and the benchmark stand on: the real binary, a real control plane and real Helm.

pub(crate) mod control_plane;
pub(crate) mod corpus;
mod daemon;
pub(crate) mod download;
pub(crate) mod fate;
pub(crate) mod http;
pub(crate) mod pki;
pub(crate) mod planter;
pub(crate) mod proxy;
pub(crate) mod relay;
pub(crate) mod report;
pub(crate) mod run;
pub(crate) mod samples;
pub(crate) mod sandbox;
pub(crate) mod stack;
pub(crate) mod tools;
pub(crate) mod workspace;
