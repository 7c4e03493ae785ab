//! Findings in, text out: the redactor first, then one module for each format. No I/O.

pub(crate) mod accept;
pub(crate) mod baseline;
mod build;
mod causes;
mod exact_rule;
pub(crate) mod json;
pub(crate) mod keep;
pub(crate) mod markdown;
mod model;
mod page;
mod phrase;
mod printable;
mod redact;
pub(crate) mod repair;
pub(crate) mod roles;
pub(crate) mod sarif;
mod sentence;
pub(crate) mod shell;
mod suggestion;
mod tally;
pub(crate) mod text;
mod values;
pub(crate) mod why;
pub(crate) mod words;
pub(crate) mod yaml;

pub(crate) use build::{build, hex_digest, resource};
pub(crate) use exact_rule::ExactRule;
#[cfg(fuzzing)]
pub(crate) use keep::elision::exercise_elision;
pub(crate) use model::*;
pub(crate) use printable::{is_invisible, printable};
pub(crate) use redact::{Code, Redactor, Showing, note_replacements};
pub(crate) use tally::{Standing, Tally};
