//! What `driftsift repair` prints: the plan, and then what is true afterwards.

use std::collections::HashSet;

use super::causes::{self, Difference, Reported};
use super::page::{BOLD, DIM, GREEN, PLAIN, Page, RED, YELLOW};
use super::words::counted;
use super::{Comparison, Edit, Finding, Report, Resource, shell};
use crate::model::Doubt;

/// A finding that was selected, and what a repair does about it.
pub(crate) struct Step<'a> {
    pub finding: &'a Finding,
    /// Why it is left alone, if it is.
    pub declined: Option<&'a str>,
    pub restarts: bool,
    pub doubt: Option<Doubt>,
}

/// An object that could not be written, or that has drifted all the same.
pub(crate) struct Setback {
    pub resource: Resource,
    pub reason: String,
}

pub(crate) fn plan(report: &Report, steps: &[Step<'_>], absent_ids: &[&str]) -> String {
    let mut page = Page::default();
    let (planned, declined): (Vec<_>, Vec<_>) =
        steps.iter().partition(|step| step.declined.is_none());
    let clusters = report.scope.live.join(", ");
    for (style, title, steps) in [
        (GREEN, format!("To put back in {clusters}"), planned),
        (YELLOW, "Left alone".to_owned(), declined),
    ] {
        if !steps.is_empty() {
            page.line(&[(style.bold(), &title)]);
            page.line(&[]);
        }
        for group in causes::grouped_by(steps, |step| Some(&step.finding.resource)) {
            page.line(&[
                (style, "* "),
                (BOLD, &group[0].finding.resource.to_string()),
            ]);
            for step in &group {
                add_step(&mut page, report, step);
            }
            if group.iter().any(|step| step.restarts) {
                page.line(&[(YELLOW.bold(), "    ! this restarts its pods")]);
            }
            page.line(&[]);
        }
    }
    for id in absent_ids {
        page.line(&[
            (YELLOW, "No finding has the id "),
            (BOLD, id),
            (
                YELLOW,
                ". It is repaired already, or is one of other sources.",
            ),
        ]);
    }
    page.unchecked(&report.unchecked);
    for warning in &report.warnings {
        page.line(&[(YELLOW, "Warning: "), (PLAIN, warning)]);
    }
    page.0
}

fn add_step(page: &mut Page, report: &Report, step: &Step<'_>) {
    let finding = step.finding;
    let place = finding.path.as_deref().unwrap_or("the whole of it");
    let id = format!(" [{}]", finding.id);
    if let Some(reason) = step.declined {
        page.line(&[(PLAIN, "    "), (BOLD, place), (DIM, &id)]);
        page.line(&[(PLAIN, "      "), (PLAIN, reason)]);
        if let Some(by_hand) = finding.by_hand.as_ref().filter(|it| !it.command.is_empty()) {
            page.line(&[
                (PLAIN, "      "),
                (
                    BOLD,
                    &shell::line(by_hand.command.iter().map(String::as_str)),
                ),
            ]);
        }
        return;
    }
    let (edit, verb) = match finding.edit {
        Edit::Removed if finding.path.is_none() => (Edit::Added, " is created again"),
        Edit::Removed => (Edit::Added, " is added again"),
        Edit::Added => (Edit::Removed, " is removed"),
        Edit::Reordered => (Edit::Reordered, " is put in order"),
        other => (other, " is set back"),
    };
    page.line(&[(PLAIN, "    "), (BOLD, place), (PLAIN, verb), (DIM, &id)]);
    let reversed = Finding {
        edit,
        before: finding.after.clone(),
        after: finding.before.clone(),
        ..finding.clone()
    };
    page.diff(&causes::lines_of(&Difference::of(Reported {
        report,
        finding: &reversed,
    })));
    let caution = match (finding.resource.kind.as_str(), &finding.path) {
        ("Job", None) => Some("      ! this runs the Job again"),
        ("PersistentVolumeClaim", None) => Some("      ! this does not bring its data back"),
        _ => None,
    };
    if let Some(caution) = caution {
        page.line(&[(YELLOW.bold(), caution)]);
    }
    if let Some(doubt) = step.doubt {
        let writer = finding.changed_by.as_ref().map(|by| by.manager.as_str());
        let caution = match doubt {
            Doubt::ComesBack => format!(
                "{} wrote this, and will probably write it again",
                writer.unwrap_or("a controller")
            ),
            Doubt::WasDeployed => format!(
                "{} wrote this as a deploy does, so check that the source is the deployed one",
                writer.unwrap_or("the deployer")
            ),
        };
        page.line(&[(YELLOW.bold(), "      ! "), (YELLOW.bold(), &caution)]);
    }
}

/// The last line of a run that writes nothing.
pub(crate) fn offer(report: &Report, planned: usize, declined: usize) -> String {
    let mut page = Page::default();
    let line = match (planned, declined) {
        (0, 0) if report.unchecked.is_empty() => {
            format!("Nothing to repair in {}.", report.scope.live.join(", "))
        }
        (0, _) => "Nothing was written.".to_owned(),
        _ => format!(
            "Nothing was written. Add --yes to repair {}.",
            counted(planned, "finding")
        ),
    };
    page.line(&[(BOLD, &line)]);
    page.0
}

/// Adds what a second check shows to have gone wrong, and returns how many findings it shows gone.
pub(crate) fn compare(
    before: &Report,
    planned: &[&Finding],
    after: &Report,
    setbacks: &mut Vec<Setback>,
) -> usize {
    let is_open =
        |finding: &&Finding| finding.verdict.is_open() && finding.comparison == Comparison::Drift;
    let [earlier, wanted_gone, now]: [HashSet<&str>; 3] = [
        before
            .findings
            .iter()
            .filter(is_open)
            .map(|finding| &*finding.id)
            .collect(),
        planned.iter().map(|finding| &*finding.id).collect(),
        after
            .findings
            .iter()
            .filter(is_open)
            .map(|finding| &*finding.id)
            .collect(),
    ];
    let failed: HashSet<Resource> = setbacks
        .iter()
        .map(|setback| setback.resource.clone())
        .collect();
    for finding in after
        .findings
        .iter()
        .filter(is_open)
        .filter(|finding| !failed.contains(&finding.resource))
    {
        let place = finding.path.as_deref().unwrap_or("the object");
        let by = finding
            .changed_by
            .as_ref()
            .map(|by| format!(", last written by {}", by.manager))
            .unwrap_or_default();
        let reason = match &*finding.id {
            id if wanted_gone.contains(id) => format!("{place} still differs{by}"),
            id if !earlier.contains(id) => format!("{place} differs now{by}"),
            _ => continue,
        };
        setbacks.push(Setback {
            resource: finding.resource.clone(),
            reason,
        });
    }
    let mut unread = HashSet::new();
    for entry in &after.unchecked {
        for resource in &entry.resources {
            unread.insert(resource);
            setbacks.push(Setback {
                resource: resource.clone(),
                reason: format!("it could not be checked again: {}", entry.reason),
            });
        }
    }
    planned
        .iter()
        .filter(|finding| !now.contains(&*finding.id) && !unread.contains(&finding.resource))
        .count()
}

/// What a second check found after the writes.
pub(crate) fn result(repaired: usize, selected: usize, setbacks: &[Setback]) -> String {
    let mut page = Page::default();
    for Setback { resource, reason } in setbacks {
        page.line(&[(RED, "* "), (BOLD, &resource.to_string())]);
        for line in reason.lines() {
            page.line(&[(PLAIN, "    | "), (PLAIN, line)]);
        }
    }
    let style = if repaired == selected && setbacks.is_empty() {
        GREEN
    } else {
        RED
    };
    let line = format!(
        "Checked again: {repaired} of {} repaired.",
        counted(selected, "finding")
    );
    page.line(&[(style.bold(), &line)]);
    page.0
}
