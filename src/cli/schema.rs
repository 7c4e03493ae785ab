//! `driftsift schema`.

use std::process::ExitCode;

use anyhow::Result;
use schemars::{Schema, schema_for};

use super::output;
use crate::config::Config;
use crate::report::Report;
use crate::tools::{declared_by, helm::source::spec::Spec};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  driftsift schema config > driftsift.schema.json")]
pub(super) struct SchemaArgs {
    /// The kind of file
    #[arg(value_enum)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// driftsift.yaml
    Config,
    /// A file for --spec
    Spec,
    /// The output of --format json
    Report,
}

pub(super) fn run(args: SchemaArgs) -> Result<ExitCode> {
    let schema = match args.format {
        Format::Config => schema_for!(Config),
        Format::Spec => schema_for!(Spec),
        Format::Report => of_report(),
    };
    output::emit(&format!("{:#}\n", schema.as_value()))?;
    Ok(ExitCode::SUCCESS)
}

fn of_report() -> Schema {
    let mut schema = schema_for!(Report);
    let properties = &mut schema.ensure_object()["$defs"]["DeclaredBy"]["properties"];
    for (key, property) in declared_by::keys() {
        properties[key] = property;
    }
    schema
}
