//! Findings in, text out: the redactor first, then one module for each format. No I/O.

pub(crate) mod markdown;
mod model;
mod printable;
pub(crate) mod sarif;
mod sentence;
mod tally;
pub(crate) mod words;

pub(crate) use model::*;
pub(crate) use printable::{is_invisible, printable};
pub(crate) use tally::Tally;
