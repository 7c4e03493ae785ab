//! `--offline`: the record that deploying the base would have left.

use super::BaseCheck;
use crate::model::Problem;
use crate::tools::helm::engine::release::ReleaseCheck;
use crate::tools::helm::engine::release::stored::Stored;
use crate::tools::helm::engine::storage::History;
use crate::tools::helm::engine::{Intent, Record};
use crate::value::Value;

/// None if the base does not install the release.
pub(in super::super) fn as_stored(check: &ReleaseCheck<'_>) -> Result<Option<Stored>, Problem> {
    let is_installed = |it: &BaseCheck<'_>| !matches!(it.release.intent, Some(Intent::Uninstall));
    let Some(base) = BaseCheck::of(check).filter(is_installed) else {
        return Ok(None);
    };
    let in_base = |problem: Problem| Problem {
        cause: format!("in the base, {problem}"),
        ..problem
    };
    let objects = base.render().map_err(in_base)?;
    let chart = base.intent().map(|intent| base.chart(intent)).transpose()?;
    let values = base.intent().map(|it| base.inputs_over(it, None).values);
    // How the release was last applied is not known, so it is taken to suit the next upgrade.
    let method = match check.renderer.major_for(None) {
        Some(3) => "",
        _ if check.release.forces_conflicts => "ssa",
        _ => "csa",
    };
    let record = Record::stand_in(
        chart.as_deref(),
        values.unwrap_or_else(Value::empty_map),
        method,
    );
    Ok(Some(Stored {
        history: History {
            record,
            others: Vec::new(),
        },
        objects,
        other_objects: Vec::new(),
    }))
}
