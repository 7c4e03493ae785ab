//! `--why`: one finding, with all that its verdict rests on.

use super::causes::{Difference, Reported};
use super::page::{BOLD, DIM, GREEN, PLAIN, Page, YELLOW};
use super::{Finding, Redactor, Report, phrase};
use crate::kubernetes::Extent;
use crate::model::{Attempt, Force, ManagerEntry, Miss, Outcome, WriteStrategy};

/// None if the report, which was built from `outcome`, has no finding with this id.
pub(crate) fn render(
    id: &str,
    report: &Report,
    outcome: &Outcome,
    redactor: &Redactor,
) -> Option<String> {
    let reported = Reported::all(std::slice::from_ref(report), |it| it.id == id).next()?;
    let finding = reported.finding;
    let reasoning = &outcome.findings[finding.position].ruling.reasoning;
    let mut page = Page::default();
    let resource = phrase::resource(&finding.resource).to_string();
    page.line(&[(PLAIN, "* "), (BOLD, &resource)]);
    page.difference(&Difference::of(reported));
    page.conclusion(finding);
    if let Some(writes) = &reasoning.writes {
        page.writers(&writes.entries, finding.path.is_some(), redactor);
    }
    page.attempts(&reasoning.attempts, redactor);
    if let Some(writes) = &reasoning.writes {
        page.part("How the deploy writes");
        page.line(&[(PLAIN, "    "), (PLAIN, &way_of(writes.strategy))]);
        if finding.overwritten == Some(false) && !finding.fails_deploy {
            page.line(&[(PLAIN, "    The planned deploy leaves this as it is.")]);
        }
    }
    Some(page.0)
}

impl Page {
    fn part(&mut self, title: &str) {
        self.line(&[]);
        self.line(&[(BOLD, title)]);
    }

    fn conclusion(&mut self, finding: &Finding) {
        self.part(&format!("Verdict: {}", finding.verdict.word()));
        let Some(rule) = &finding.rule else {
            return self.line(&[(PLAIN, "    No rule excuses it.")]);
        };
        self.line(&[(PLAIN, "    The rule "), (BOLD, rule), (PLAIN, " decided.")]);
        // Any other finding's note is printed with its values.
        if let Some(note) = finding.note.as_ref().filter(|_| !finding.shows_notes()) {
            self.line(&[(PLAIN, "    "), (PLAIN, note)]);
        }
    }

    fn writers(&mut self, entries: &[ManagerEntry], is_of_field: bool, redactor: &Redactor) {
        let (owners, others): (Vec<_>, Vec<_>) =
            entries.iter().partition(|entry| entry.extent.is_some());
        if is_of_field {
            self.part("Owners of the field");
            if entries.is_empty() {
                self.line(&[(PLAIN, "    Not known: the object has no managedFields.")]);
            } else if owners.is_empty() {
                self.line(&[(PLAIN, "    None. "), (DIM, UNOWNED)]);
            }
            for owner in owners {
                self.writer(owner, redactor);
            }
        }
        if !others.is_empty() {
            self.part(if is_of_field {
                "Other writers of the object"
            } else {
                "Writers of the object"
            });
        }
        for other in others {
            self.writer(other, redactor);
        }
    }

    fn writer(&mut self, entry: &ManagerEntry, redactor: &Redactor) {
        let mut how = entry.operation.to_string();
        if !entry.subresource.is_empty() {
            how += &format!(" of {}", entry.subresource);
        }
        if let Some(time) = entry.time {
            how += &time.strftime(" on %Y-%m-%d %H:%M UTC").to_string();
        }
        self.line(&[
            (PLAIN, "    - "),
            (BOLD, &redactor.name(&entry.name)),
            (DIM, &format!(" ({})", redactor.name(&how))),
            (PLAIN, entry.extent.map_or("", owned_part)),
        ]);
        let role = format!("      Taken for {}: {}.", entry.taken_for, entry.because);
        self.line(&[(PLAIN, &role)]);
    }

    fn attempts(&mut self, attempts: &[Attempt], redactor: &Redactor) {
        if attempts.is_empty() {
            return;
        }
        self.part("Rules, in the order of their trial");
        let width = attempts.iter().map(|it| it.rule.len()).max().unwrap_or(0);
        for Attempt { rule, answer } in attempts {
            let (style, word, reason) = match answer {
                Ok(()) => (GREEN, "applies", String::new()),
                Err(Miss::Unmet(reason)) => (DIM, "no: ", redactor.name(reason)),
                Err(Miss::Unreadable(problem)) => {
                    let (reason, cure) = (redactor.reason(problem), redactor.name(&problem.cure));
                    (YELLOW, "could not tell: ", format!("{reason}. {cure}"))
                }
            };
            let name = format!("    {rule:width$}  ");
            self.line(&[(PLAIN, &name), (style, word), (PLAIN, &reason)]);
        }
    }
}

const UNOWNED: &str = "A removal, a new order, a default and what admission adds leave no owner.";

fn owned_part(extent: Extent) -> &'static str {
    match extent {
        Extent::Field | Extent::Container => "",
        Extent::Part => " owns a part of it",
        Extent::AtomicList => " owns the whole list around it",
        Extent::AtomicMap => " owns the whole map around it",
    }
}

fn way_of(strategy: WriteStrategy) -> String {
    let whose = |force| match force {
        Force::Nobody => "no other manager".to_owned(),
        Force::Named(start) => format!("the managers named {start}…"),
        Force::Everybody => "every other manager".to_owned(),
    };
    let three_way = |record| {
        format!(
            "A three-way patch. It sets every declared field, and removes those that {record} has \
             and the code does not."
        )
    };
    match strategy {
        WriteStrategy::TwoWay => "A patch of only what the code has changed.".to_owned(),
        WriteStrategy::ThreeWay => three_way("the record"),
        WriteStrategy::ThreeWayFromLastApplied => three_way("the last-applied annotation"),
        WriteStrategy::Whole => "It replaces the whole object.".to_owned(),
        WriteStrategy::ServerSide(apply) => {
            let mut text = format!(
                "Server-side apply. It sets every declared field, and wins a conflict with {}.",
                whose(apply.forces)
            );
            if !matches!(apply.absorbs, Force::Nobody) {
                text += &format!(
                    " It also removes the additions of {}.",
                    whose(apply.absorbs)
                );
            }
            text
        }
    }
}
