//! The diffs behind the rows and, for drift, what to do about it.

use super::escape::{self, code, fence, prose, word};
use super::fit::{Rank, Section};
use super::headline::first_of;
use super::{Page, answers, table};
use crate::report::causes::{self, Cause, Reported, Topic};
use crate::report::values::{Line, Sign};
use crate::report::words::{counted, shortened};
use crate::report::{Comparison, SourceLine, Verdict};

const LONGEST_HEADING: usize = 300;
const NAMED: usize = 10;

pub(super) fn sections<'a>(
    page: &Page,
    causes: impl Iterator<Item = &'a Cause<'a>>,
    limit: usize,
) -> [Section; 2] {
    let (drift, changes): (Vec<&Cause>, Vec<&Cause>) = causes.partition(|it| is_drift(it));
    let introduction = if drift.iter().any(|it| has_answers(it)) {
        answers::INTRODUCTION
    } else {
        ""
    };
    let section = |causes: Vec<&Cause>| {
        let details = causes.into_iter().map(|cause| {
            let source = cause.first().source.as_ref();
            let place = source.filter(|_| cause.resources().len() == 1).map(place);
            render(page, cause, place)
        });
        Section::up_to(limit, Rank::Details, "diff", details)
    };
    [
        (section(drift).under(introduction))
            .folded("The drift in detail, and what to do", Rank::Details),
        section(changes).folded("The changes in detail", Rank::Details),
    ]
}

/// The same, unfolded. It has no line number and no relative time, so a later run need not edit it.
pub(super) fn note(page: &Page, causes: &[Cause]) -> String {
    let details = causes.iter().map(|cause| match cause.topic {
        // There is no row here to ask the question.
        Topic::Writer(_) => {
            render(page, cause, None) + &escape::phrase(&cause.gist().value) + "\n\n"
        }
        _ => render(page, cause, None),
    });
    let introduction = causes
        .iter()
        .any(has_answers)
        .then(|| answers::INTRODUCTION.to_owned());
    details.chain(introduction).collect()
}

fn is_drift(cause: &Cause) -> bool {
    cause.first().comparison == Comparison::Drift
}

/// A question about a writer comes with its own answers.
fn has_answers(cause: &Cause) -> bool {
    is_drift(cause) && !matches!(cause.topic, Topic::Writer(_))
}

fn render(page: &Page, cause: &Cause, place: Option<String>) -> String {
    let findings = Vec::from_iter(cause.findings());
    let mut text = format!("{}\n\n{}", title(page, cause, place), diff(cause));
    let sentences = sentences(cause, &findings);
    if !sentences.is_empty() {
        text += &format!("{}\n\n", sentences.join(" "));
    }
    if has_answers(cause) {
        text += &answers::of(&findings);
    }
    text
}

fn title(page: &Page, cause: &Cause, place: Option<String>) -> String {
    let mut parts = vec![format!("**{}**", cause.first().label())];
    parts.extend(page.is_fleet().then(|| table::targets(cause)));
    parts.push(escape::phrase(&cause.subject()));
    parts.push(escape::phrase(&cause.gist().field));
    parts.extend(place);
    parts.join(" · ")
}

fn place(source: &SourceLine) -> String {
    match source.line {
        Some(line) => code(&format!("{}:{line}", source.file)),
        None => code(&source.file),
    }
}

fn diff(cause: &Cause) -> String {
    let signed = |Line { sign, text }| {
        let mark = match sign {
            Sign::Removed => '-',
            Sign::Added => '+',
            Sign::Context => ' ',
            Sign::Remark => '#',
        };
        format!("{mark} {text}")
    };
    let listing = cause.listing();
    let left_out = cause.differences.len() - listing.len();
    let mut lines = Vec::new();
    for (difference, values) in listing {
        let heading = shortened(&cause.heading_of(difference), LONGEST_HEADING);
        lines.push(format!("@@ {heading} @@"));
        lines.extend(values.into_iter().map(signed));
    }
    if left_out > 0 {
        lines.push(format!(
            "# {} in the JSON report",
            counted(left_out, "more difference")
        ));
    }
    // Of a whole object without a body, the title has said all.
    if lines.len() == 1 && cause.first().path.is_none() {
        return String::new();
    }
    fence("diff", lines) + "\n"
}

fn sentences(cause: &Cause, findings: &[Reported]) -> Vec<String> {
    let mut sentences = Vec::new();
    if let Some(by) = &cause.first().changed_by {
        let time = by
            .time
            .map(|time| time.strftime(" on %Y-%m-%d at %H:%M UTC").to_string());
        sentences.push(format!(
            "Written by {}{}.",
            code(&by.manager),
            time.unwrap_or_default()
        ));
    }
    let restart = crate::report::Finding::restart_among(findings.iter().map(|it| it.finding));
    let effects = causes::effects(findings).into_iter().chain(restart);
    sentences.extend(effects.map(|effect| format!("**Deploying {effect}.**")));
    let notes = causes::notes(findings).into_iter();
    sentences.extend(notes.map(|note| format!("Note: {}", prose(note))));
    if cause.first().verdict == Verdict::Unknown {
        sentences.push(format!("Its id is {}.", code(&cause.first().id)));
    }
    // Headings name the objects of the differences that have only one.
    let is_shared = |it: &causes::Difference| it.resources().len() > 1;
    if !cause.topic.is_routine() && cause.differences.iter().any(is_shared) {
        let names = Vec::from_iter(cause.resources().into_iter().map(escape::resource));
        sentences.push(format!("On {}.", first_of(&names, NAMED, ", ")));
    }
    if let targets @ [_, _, ..] = &cause.targets()[..] {
        let names = Vec::from_iter(targets.iter().map(|target| word(target)));
        sentences.push(format!("In {}.", first_of(&names, NAMED, ", ")));
    }
    sentences
}
