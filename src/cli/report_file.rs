//! Reads a JSON report that this or an earlier release wrote.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::input;
use crate::report::{Report, SCHEMA_VERSION};
use crate::source::{Rules, Trust};

pub(super) fn read_report(path: &Path) -> Result<Report> {
    parse(&input::read_printed(path)?, path)
}

/// The baseline, or else a warning of why it is not obeyed.
pub(super) fn read_baseline(
    path: &Path,
    trust: &Trust,
) -> Result<(Option<Report>, Option<String>)> {
    Ok(match trust.rules_at(path, true)? {
        Rules::OnDisk => (Some(read_report(path)?), None),
        Rules::OfBase(text) => (Some(parse(&text, path)?), None),
        Rules::Disregarded(warning) => (None, Some(warning)),
    })
}

fn parse(text: &str, path: &Path) -> Result<Report> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Versioned {
        schema_version: u32,
    }

    let file = input::name_of(path);
    let no_report = || format!("{file} is not a report from `driftsift check --format json`");
    let Versioned { schema_version } = input::json::parse(text).with_context(no_report)?;
    ensure!(
        schema_version <= SCHEMA_VERSION,
        "{file} has schema version {schema_version}, and this driftsift reads up to \
         {SCHEMA_VERSION}; use the release that wrote it"
    );
    input::json::parse(text).with_context(no_report)
}
