//! What the exports and the previews of a run leave untold.

use std::collections::HashSet;

use super::declare::RELEASE_TYPE;
use super::deploy::Deploy;
use super::diagnostic::Stop;
use super::export::Export;
use super::preview::{Operation, Preview};
use super::resource::Urn;
use crate::model::{Outcome, Problem};

const AFTER_A_CONFLICT: &str = "Someone else owns a field that Pulumi sends. Run `driftsift \
                                repair`, or put the live value in the program. A preview that \
                                driftsift runs itself goes on past such a conflict.";

pub(super) fn note(
    exports: &[Export<'_>],
    previews: &[Preview<'_>],
    deploys: &[Deploy],
    outcome: &mut Outcome,
) {
    let exported: HashSet<&str> = exports.iter().filter_map(Export::stack).collect();
    for export in exports {
        of_export(export, previews, outcome);
    }
    for preview in previews {
        let is_exported = (preview.stack.as_deref()).is_some_and(|it| exported.contains(it));
        of_drift(preview, is_exported, outcome);
        of_forecast(preview, deploys, outcome);
    }
}

fn of_export(export: &Export<'_>, previews: &[Preview<'_>], outcome: &mut Outcome) {
    for urn in (export.pending.iter()).filter(|urn| urn.contains("kubernetes:")) {
        if !export.resources.iter().any(|resource| resource.urn == *urn) {
            let cause = format!("Pulumi has not finished creating {}", Urn(urn).describe());
            let problem = Problem::new(cause, "Wait for the update, or run `pulumi refresh`.");
            outcome.could_not_check(problem, None);
        }
    }
    if let Some(stack) = export.stack().filter(|_| export.has_kubernetes())
        && !previews.iter().any(|it| it.stack.as_deref() == Some(stack))
    {
        let stack = stack.trim_start_matches("urn:pulumi:");
        let problem = Problem::new(
            format!("there is no preview of the stack {stack}"),
            "To see what a deploy does, pass --preview or --pulumi-preview. The Action makes no \
             preview on an untrusted run.",
        );
        outcome.could_not_foresee(problem, None);
    }
}

fn of_drift(preview: &Preview<'_>, is_exported: bool, outcome: &mut Outcome) {
    let name = preview.name;
    if let Some(error) = &preview.error {
        let cure = if preview.stop == Some(Stop::Conflict) {
            AFTER_A_CONFLICT
        } else {
            "Fix the error, and run the preview again."
        };
        let cause = format!("the preview in {name} failed, so it lacks some changes");
        outcome.could_not_check(Problem::new(cause, cure).quoting(error), None);
    }
    if preview.omitted > 0 && !is_exported {
        let cause = format!(
            "{name} leaves out the unchanged resources ({}), so their drift is not known",
            preview.omitted
        );
        let cure =
            "Run the preview with --show-sames, or pass the same stack's export with --stack.";
        outcome.could_not_check(Problem::new(cause, cure), None);
    }
}

fn of_forecast(preview: &Preview<'_>, deploys: &[Deploy], outcome: &mut Outcome) {
    let stack = Urn(preview.stack.as_deref().unwrap_or_default()).stack_name();
    let deploy = deploys.iter().find(|deploy| deploy.is_of(stack));
    let had_resources = preview.steps.iter().any(|step| step.old.is_some());
    if let Some(refreshes) = deploy.and_then(|deploy| deploy.refreshes)
        && refreshes != preview.refreshes
        && had_resources
        && preview.error.is_none()
    {
        let problem = Problem::new(
            format!("only one of the deploy and {} refreshes", preview.name),
            "Make the preview with the same --refresh as the deploy.",
        );
        outcome.could_not_foresee(problem, None);
    }
    for step in &preview.steps {
        let (urn, is_new) = (Urn(&step.urn), step.operation == Operation::Create);
        // The children that a component has had are each reported as unknown.
        let is_incomplete = step
            .new
            .as_ref()
            .is_some_and(|new| preview.is_incomplete(new));
        let mut others = preview.steps.iter().filter_map(|other| other.new.as_ref());
        if is_new && is_incomplete && !others.any(|other| other.parent == step.urn) {
            let problem = Problem::new(
                format!(
                    "what {} holds is not known until the deploy",
                    urn.describe()
                ),
                "Deploy the resources that its inputs come from first.",
            );
            outcome.could_not_foresee(problem, None);
        }
        let is_release = (step.new.as_ref()).is_some_and(|new| new.type_token == RELEASE_TYPE);
        if is_release && step.follows_import && step.operation == Operation::Update {
            outcome.warn(format!(
                "Pulumi upgrades the release {} right after it imports it. That makes a new \
                 revision and runs its hooks, even if no object changes.",
                urn.name()
            ));
        }
    }
}
