//! How to put drift back.

use super::escape::{prose, whole_code};
use crate::model::Verdict;
use crate::report::words::counted;
use crate::report::{ByHand, Finding, Report, shell};

const MOST_IDS: usize = 25;
const MOST_WAYS: usize = 3;
const NAME_THEM: &str = "To go ahead all the same, name each one as `driftsift repair` tells you.";
const UNSETTLED: &str = "by hand, if it is drift. A repair writes only what is known to be.";

/// What follows "Undo it:", for the findings of one cause, which are all drift.
pub(super) fn advice(findings: &[&Finding], report: &Report) -> String {
    let real = findings
        .iter()
        .filter(|finding| finding.verdict == Verdict::Real);
    let repairable = real.filter(|finding| finding.by_hand.is_none());
    let choices = Vec::from_iter(repairable.map(|finding| match &finding.stamp {
        Some(stamp) => format!("{}@{stamp}", finding.id),
        None => finding.id.clone(),
    }));
    let mut ways = Vec::from_iter((!choices.is_empty()).then(|| repair(&choices, report)));
    for way in findings
        .iter()
        .filter_map(|finding| finding.by_hand.as_ref())
        .map(by_hand)
    {
        if !ways.contains(&way) && ways.len() < MOST_WAYS {
            ways.push(way);
        }
    }
    let needs_naming = |it: &&&Finding| it.by_hand.as_ref().is_some_and(|way| way.if_named);
    let to_name = Vec::from_iter(findings.iter().filter(needs_naming));
    ways.extend(match to_name[..] {
        [] => None,
        [only] => Some(format!(
            "To go ahead all the same, give `driftsift repair` this: {}.",
            whole_code(&shell::line(["--finding", &only.id]))
        )),
        _ => Some(NAME_THEM.to_owned()),
    });
    if ways.is_empty() {
        return UNSETTLED.to_owned();
    }
    ways.join(" ")
}

fn repair(choices: &[String], report: &Report) -> String {
    let (named, others) = choices.split_at(choices.len().min(MOST_IDS));
    let selection = named.iter().flat_map(|choice| ["--finding", choice]);
    let command = report.repair_command.iter().map(String::as_str);
    let mut text = whole_code(&shell::line(command.chain(selection)));
    if report.repair_command.is_empty() {
        text = format!("run `driftsift repair` on the same sources and cluster, with {text}");
    }
    if !others.is_empty() {
        text += &format!(
            ", and likewise for {}",
            counted(others.len(), "more finding")
        );
    }
    text + "."
}

fn by_hand(
    ByHand {
        advice, command, ..
    }: &ByHand,
) -> String {
    let line = shell::line(command.iter().map(String::as_str));
    if line.is_empty() {
        prose(advice)
    } else {
        format!("{} {}", prose(advice), whole_code(&line))
    }
}
