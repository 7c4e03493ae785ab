//! What `driftsift repair` prints: the plan, and then what is true afterwards.

use super::causes::{self, Difference, Reported};
use super::page::{BOLD, DIM, GREEN, PLAIN, Page, RED, YELLOW};
use super::words::counted;
use super::{Edit, Finding, Report, Resource, shell};

/// A finding that was selected, and what a repair does about it.
pub(crate) struct Step<'a> {
    pub finding: &'a Finding,
    pub declined: Option<Declined>,
    /// Why it would have been declined, had its user not named it.
    pub caution: Option<&'static str>,
    pub restarts: bool,
    /// Whether a controller wrote the live value.
    pub comes_back: bool,
    /// Whether it finishes an interrupted repair, and so changes no value.
    pub only_hands_over: bool,
}

/// An object whose declared fields are taken from owners who are in a deploy's way.
pub(crate) struct HandBack {
    pub resource: Resource,
    /// Each one's name, and its fields.
    pub owners: Vec<(String, Vec<String>)>,
}

/// Why a finding is left alone.
pub(crate) struct Declined {
    reason: String,
    yields_to_naming: bool,
}

impl Declined {
    pub(crate) fn because(reason: &str) -> Self {
        Self {
            reason: reason.to_owned(),
            yields_to_naming: false,
        }
    }

    pub(crate) fn unless_named(reason: impl Into<String>) -> Self {
        Self {
            reason: reason.into(),
            yields_to_naming: true,
        }
    }
}

/// An object that could not be written, or that has drifted all the same.
pub(crate) struct Setback {
    pub resource: Resource,
    pub reason: String,
}

pub(crate) fn plan(
    report: &Report,
    steps: &[Step<'_>],
    hand_backs: &[HandBack],
    absent_ids: &[&str],
) -> String {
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
    add_hand_backs(&mut page, &clusters, hand_backs);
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

fn add_hand_backs(page: &mut Page, clusters: &str, hand_backs: &[HandBack]) {
    const MOST_FIELDS: usize = 3;
    if !hand_backs.is_empty() {
        let title = format!("To hand back to the deployer in {clusters}, with no value changed");
        page.line(&[(GREEN.bold(), &title)]);
        page.line(&[]);
    }
    for HandBack { resource, owners } in hand_backs {
        page.line(&[(GREEN, "* "), (BOLD, &resource.to_string())]);
        for (name, fields) in owners {
            let (named, others) = fields.split_at(fields.len().min(MOST_FIELDS));
            let mut list = named.join(", ");
            if !others.is_empty() {
                list += &format!(" and {} more", others.len());
            }
            page.line(&[
                (PLAIN, "    "),
                (BOLD, &list),
                (PLAIN, ", from "),
                (PLAIN, name),
            ]);
        }
        page.line(&[]);
    }
}

fn add_step(page: &mut Page, report: &Report, step: &Step<'_>) {
    let finding = step.finding;
    let place = finding.path.as_deref().unwrap_or("the whole of it");
    let id = format!(" [{}]", finding.id);
    if let Some(declined) = &step.declined {
        page.line(&[(PLAIN, "    "), (BOLD, place), (DIM, &id)]);
        page.line(&[(PLAIN, "      "), (PLAIN, &declined.reason)]);
        if declined.yields_to_naming {
            let way = format!(
                "      To repair it all the same, pass --finding {}.",
                finding.id
            );
            page.line(&[(DIM, &way)]);
        }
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
    if step.only_hands_over {
        let what = "    the fields of an interrupted repair are handed to the deployer";
        return page.line(&[(PLAIN, what), (DIM, &id)]);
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
    let writer = finding.changed_by.as_ref().map(|by| by.manager.as_str());
    let comes_back = step.comes_back.then(|| {
        let writer = writer.unwrap_or("a controller");
        format!("{writer} wrote this, and will probably write it again")
    });
    for caution in step.caution.into_iter().chain(comes_back.as_deref()) {
        page.line(&[(YELLOW.bold(), "      ! "), (YELLOW.bold(), caution)]);
    }
}

/// The last line of a run that writes nothing.
pub(crate) fn offer(report: &Report, planned: usize, hand_backs: usize, declined: usize) -> String {
    let mut page = Page::default();
    let repair = format!("repair {}", counted(planned, "finding"));
    let hand_back = format!("hand back fields of {}", counted(hand_backs, "object"));
    let line = match (planned, hand_backs) {
        (0, 0) if declined == 0 && report.unchecked.is_empty() => {
            format!("Nothing to repair in {}.", report.scope.live.join(", "))
        }
        (0, 0) => "Nothing was written.".to_owned(),
        (_, 0) => format!("Nothing was written. Add --yes to {repair}."),
        (0, _) => format!("Nothing was written. Add --yes to {hand_back}."),
        _ => format!("Nothing was written. Add --yes to {repair} and {hand_back}."),
    };
    page.line(&[(BOLD, &line)]);
    page.0
}

/// What a second check found after the writes.
pub(crate) fn result(
    repaired: usize,
    selected: usize,
    handed_back: usize,
    setbacks: &[Setback],
) -> String {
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
    if handed_back > 0 {
        let line = format!("Handed back fields of {}.", counted(handed_back, "object"));
        page.line(&[(style.bold(), &line)]);
    }
    if selected > 0 {
        page.line(&[(style.bold(), &line)]);
    }
    page.0
}
