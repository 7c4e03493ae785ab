//! Reads a JSON report that this or an earlier release wrote.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::input;
use crate::report::{Report, SCHEMA_VERSION};

pub(super) fn read_report(path: &Path) -> Result<Report> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Versioned {
        schema_version: u32,
    }

    let (text, file) = (input::read_printed(path)?, input::name_of(path));
    let no_report = || format!("{file} is not a report from `driftsift check --format json`");
    let Versioned { schema_version } = input::json::parse(&text).with_context(no_report)?;
    ensure!(
        schema_version <= SCHEMA_VERSION,
        "{file} has schema version {schema_version}, and this driftsift reads up to \
         {SCHEMA_VERSION}; use the release that wrote it"
    );
    input::json::parse(&text).with_context(no_report)
}
