//! Findings in, text out: the redactor first, then one module for each format. No I/O.

mod model;
mod printable;
mod tally;
pub(crate) mod words;

pub(crate) use model::*;
pub(crate) use printable::{is_invisible, printable};
pub(crate) use tally::Tally;
