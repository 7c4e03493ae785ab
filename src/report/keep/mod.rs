//! What `driftsift keep` prints: each selected finding, the edits as a diff, and what was written.

pub(super) mod elision;

use std::path::Path;

use similar::{Algorithm, DiffOp};

use super::causes::{self, Difference, Reported};
use super::page::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, YELLOW};
use super::words::counted;
use super::{Finding, Redactor, Report};

pub(crate) use elision::spells_out_an_alias;

/// A finding that was selected, and what becomes of it.
pub(crate) struct Step {
    pub finding: Finding,
    pub standing: Standing,
}

pub(crate) enum Standing {
    Kept,
    /// The code has the live value already, and only the record does not.
    InTheCode,
    /// Why it is left alone, and what to do instead.
    Declined(String),
}

/// The lines of one file that change. Those around them are not shown, as they may hold any secret.
pub(crate) struct FileEdit {
    name: String,
    is_new: bool,
    hunks: Vec<Hunk>,
}

struct Hunk {
    header: String,
    removed: Vec<String>,
    added: Vec<String>,
}

impl FileEdit {
    /// With `is_discreet`, the diff says which lines change and shows none of them.
    pub(crate) fn new(
        name: &Path,
        (old, new): (Option<&str>, &str),
        is_discreet: bool,
        redactor: &Redactor,
    ) -> Self {
        let texts = [old.unwrap_or_default(), new];
        let [before, after] = texts.map(|text| Vec::from_iter(text.split_inclusive('\n')));
        let [shown_before, shown_after] = texts.map(|text| redactor.lines(text));
        let edits = similar::capture_diff_slices(Algorithm::Patience, &before, &after);
        let hunk = |edit: &DiffOp| {
            let (old, new) = (edit.old_range(), edit.new_range());
            let [from, to] = [&old, &new].map(|lines| {
                let first = lines.start + usize::from(!lines.is_empty());
                format!("{first},{}", lines.len())
            });
            let sides = [&shown_before[old], &shown_after[new]].map(|lines| {
                Vec::from_iter(lines.iter().map(|line| line.trim_end_matches(['\r', '\n'])))
            });
            let [removed, added] = if is_discreet {
                sides.map(|lines| vec!["[hidden]".to_owned(); lines.len()])
            } else {
                elision::changes_only(sides)
            };
            Hunk {
                header: format!("@@ -{from} +{to} @@"),
                removed,
                added,
            }
        };
        let edits = edits
            .iter()
            .filter(|it| !matches!(it, DiffOp::Equal { .. }));
        Self {
            name: redactor.name(&name.to_string_lossy()),
            is_new: old.is_none(),
            hunks: edits.map(hunk).collect(),
        }
    }
}

/// What to do about an edit that no tool has a word on.
pub(crate) fn by_hand(finding: &Finding) -> String {
    let release = (finding.declared_by.as_ref()).and_then(|by| by.text("release"));
    match release.filter(|_| finding.source.is_none()) {
        Some(release) => format!(
            "Only the record of the release {release} was read, and none of its code. Run keep on \
             what deploys it: `driftsift keep -- DEPLOY COMMAND`, or `driftsift keep --spec FILE`."
        ),
        None => where_to_edit(finding),
    }
}

/// Where to make an edit by hand, as far as a report knows.
pub(crate) fn where_to_edit(finding: &Finding) -> String {
    let place = finding.source.as_ref().map(|source| match source.line {
        Some(line) => format!("{}:{line}", source.file),
        None => source.file.clone(),
    });
    let declared_by = finding.declared_by.as_ref().map(|by| {
        let texts = by.details.iter().filter_map(|(key, it)| {
            let text = it.as_str()?;
            let names_itself = text.starts_with(&format!("{key}:"));
            Some(if names_itself {
                text.to_owned()
            } else {
                format!("{key} {text}")
            })
        });
        let names = Vec::from_iter([by.tool.clone()].into_iter().chain(texts));
        format!(" ({})", names.join(", "))
    });
    let place = place.map_or("in the code that declares it".to_owned(), |it| {
        format!("at {it}")
    });
    format!(
        "Make the same edit by hand, {place}{}.",
        declared_by.unwrap_or_default()
    )
}

pub(crate) fn plan(
    report: &Report,
    steps: &[Step],
    edits: &[FileEdit],
    absent_ids: &[String],
) -> String {
    let mut page = Page::default();
    let section = |page: &mut Page, style: anstyle::Style, title, is_in: fn(&Standing) -> bool| {
        let steps = Vec::from_iter(steps.iter().filter(|step| is_in(&step.standing)));
        if !steps.is_empty() {
            page.line(&[(style.bold(), title)]);
            page.line(&[]);
        }
        for group in causes::grouped_by(steps, |step| Some(&step.finding.resource)) {
            let resource = group[0].finding.resource.to_string();
            page.line(&[(style, "* "), (BOLD, &resource)]);
            (group.iter()).for_each(|step| add_step(page, report, step));
            page.line(&[]);
        }
    };
    section(&mut page, GREEN, "To keep", |it| {
        matches!(it, Standing::Kept)
    });
    edits.iter().for_each(|edit| add_edit(&mut page, edit));
    section(&mut page, GREEN, "In the code already", |it| {
        matches!(it, Standing::InTheCode)
    });
    section(&mut page, YELLOW, "Left alone", |it| {
        matches!(it, Standing::Declined(_))
    });
    for id in absent_ids {
        page.line(&[
            (YELLOW, "No finding has the id "),
            (BOLD, id),
            (YELLOW, ". It is kept already, or is one of other sources."),
        ]);
    }
    page.unchecked(&report.unchecked);
    for warning in &report.warnings {
        page.line(&[(YELLOW, "Warning: "), (PLAIN, warning)]);
    }
    page.0
}

fn add_step(page: &mut Page, report: &Report, step: &Step) {
    let finding = &step.finding;
    let place = finding.path.as_deref().unwrap_or("the whole of it");
    let id = format!(" [{}]", finding.id);
    page.line(&[(PLAIN, "    "), (BOLD, place), (DIM, &id)]);
    if let Standing::Declined(why) = &step.standing {
        for line in why.lines() {
            page.line(&[(DIM, "      | "), (PLAIN, line)]);
        }
        if finding.path.is_some() {
            page.diff(&causes::lines_of(&Difference::of(Reported {
                report,
                finding,
            })));
        }
    }
}

fn add_edit(page: &mut Page, edit: &FileEdit) {
    let old = if edit.is_new { "/dev/null" } else { &edit.name };
    page.line(&[(BOLD, "--- "), (BOLD, old)]);
    page.line(&[(BOLD, "+++ "), (BOLD, &edit.name)]);
    for hunk in &edit.hunks {
        page.line(&[(CYAN, &hunk.header)]);
        for (style, sign, lines) in [(RED, "-", &hunk.removed), (GREEN, "+", &hunk.added)] {
            (lines.iter()).for_each(|line| page.line(&[(style, sign), (style, line)]));
        }
    }
    page.line(&[]);
}

/// The last line.
pub(crate) fn result(
    report: &Report,
    steps: &[Step],
    edits: &[FileEdit],
    is_written: bool,
) -> String {
    let kept = (steps.iter()).filter(|step| matches!(step.standing, Standing::Kept));
    let kept = kept.count();
    let what = format!(
        "{kept} of {} in {}",
        counted(steps.len(), "finding"),
        counted(edits.len(), "file")
    );
    let line = match kept {
        0 if steps.is_empty() && report.unchecked.is_empty() => {
            format!("Nothing to keep from {}.", report.scope.live.join(", "))
        }
        0 => "Nothing was written.".to_owned(),
        _ if is_written => format!("Kept {what}. Commit that before the next deploy."),
        _ => format!("Nothing was written. Add --yes to keep {what}."),
    };
    let mut page = Page::default();
    page.line(&[(BOLD, &line)]);
    page.0
}
