//! Helm. The `engine` checks a release, whoever declares it: another tool that embeds or runs Helm,
//! or the user. The `source` reads those that the user names.

pub(crate) mod engine;
pub(crate) mod source;
