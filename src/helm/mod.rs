//! What Helm stores and how it reads its inputs, as plain functions. No I/O.

mod record;
pub(crate) mod set;
pub(crate) mod values;
mod version;

pub(crate) use record::{Driver, Record};
pub(crate) use version::VersionRange;
