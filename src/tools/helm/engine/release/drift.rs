//! Drift of a release itself: it is missing, it is stuck, or it is not what the stack deployed.

use super::{ReleaseCheck, fate, secrecy};
use crate::diff::Difference;
use crate::kubernetes::Manager;
use crate::model::{Comparison, Edit, Outcome, Remedy};
use crate::sift::Judged;
use crate::tools::helm::engine::input_rules::{self, Facts};
use crate::tools::helm::engine::{Record, ReleaseInputs, StackRelease};
use crate::value::FieldPath;

const UNFINISHED: &str =
    "The last revision did not finish. Roll back to the last one that did, or deploy a change.";
pub(super) const UPGRADED: &str =
    "The release was upgraded by hand. Roll it back to the revision that was deployed.";

pub(super) fn check(check: &ReleaseCheck<'_>) -> Outcome {
    let release = check.release;
    match &check.stored {
        Ok(Some(stored)) => {
            let mut outcome = check_status(check, stored.history.last());
            if let Some(stack) = &release.stack {
                outcome.add(check_against_stack(check, stack, &stored.history.record));
            }
            outcome
        }
        Ok(None) if release.must_exist => {
            check.whole_finding(Comparison::Drift, Edit::Removed, fate::of_absence(release))
        }
        Ok(None) | Err(_) => Outcome::default(),
    }
}

fn check_status(check: &ReleaseCheck<'_>, last: &Record) -> Outcome {
    let (healthy, status) = ("deployed".into(), last.status().into());
    let helm = Manager::named("helm", last.time());
    let difference = Difference::new(FieldPath::of(&["status"]), Some(&healthy), Some(&status));
    let judged = fate::judge_status(difference, last, check.release, check.context.began);
    let judged = judged.map(|judged| Judged {
        author: Some(&helm),
        ..judged
    });
    let outcome = check.findings(Comparison::Drift, None, Vec::from_iter(judged));
    with_rollback(check, check.revision().number, UNFINISHED, outcome)
}

fn check_against_stack(check: &ReleaseCheck<'_>, stack: &StackRelease, record: &Record) -> Outcome {
    let values = &stack.inputs.values;
    // Nothing shows what the stack's values rendered to.
    secrecy::distrust_differences(
        (values, &[]),
        (&record.config, check.recorded_objects()),
        check.secrets,
    );
    let in_stack = ReleaseInputs::new(
        stack.chart.as_deref().unwrap_or(record.chart()),
        stack.deployed_version().unwrap_or(record.version()),
        values,
    );
    let (in_record, defaults) = (ReleaseInputs::of_record(record), record.chart_defaults());
    let merged = (
        in_stack.values_over(&defaults),
        in_record.values_over(&defaults),
    );
    let is_same_revision = stack.revision == Some(record.revision);
    let facts = Facts {
        merged: Some((&merged.0, &merged.1)),
        keeps_earlier_values: is_same_revision && stack.keeps_values,
        ..Facts::default()
    };
    let (before, after) = (in_stack.to_value(), in_record.to_value());
    let helm = Manager::named("helm", record.time());
    let mut judged = input_rules::drift(&before, &after, is_same_revision, &facts);
    for one in &mut judged {
        one.author = Some(&helm);
        one.fate = fate::of_input(&one.difference, check.release);
    }
    let outcome = check.findings(Comparison::Drift, Some((&before, &after)), judged);
    with_rollback(
        check,
        stack.revision.filter(|_| !is_same_revision),
        UPGRADED,
        outcome,
    )
}

/// A patch cannot mend Helm's record, so these findings get Helm's own command.
fn with_rollback(
    check: &ReleaseCheck<'_>,
    to: Option<u32>,
    advice: &'static str,
    mut outcome: Outcome,
) -> Outcome {
    if let Some(number) = to {
        for finding in &mut outcome.findings {
            let command = rollback_command(check, number);
            finding.remedy = Remedy::ByHand { advice, command };
        }
    }
    outcome
}

pub(super) fn rollback_command(check: &ReleaseCheck<'_>, to: u32) -> Vec<String> {
    let (revision, number) = (check.revision(), to.to_string());
    let mut words = vec![
        "helm",
        "rollback",
        &revision.release,
        &number,
        "-n",
        &revision.namespace,
    ];
    let context = check.handle.context.iter();
    words.extend(context.flat_map(|name| ["--kube-context", name]));
    // Helm 4 needs this for a server-side release, and fails any other with it.
    words.extend(revision.is_server_side.then_some("--force-conflicts"));
    words.into_iter().map(str::to_owned).collect()
}
