//! How to put drift back.

use super::escape::{prose, whole_code};
use crate::model::Verdict;
use crate::report::words::counted;
use crate::report::{ByHand, Finding, Report, shell};

const MOST_IDS: usize = 25;
const MOST_WAYS: usize = 3;
const UNSETTLED: &str = "by hand, if it is drift. A repair writes only what is known to be.";

/// What follows "Undo it:", for the findings of one cause, which are all drift.
pub(super) fn advice(findings: &[&Finding], report: &Report) -> String {
    let real = findings
        .iter()
        .filter(|finding| finding.verdict == Verdict::Real);
    let repairable = real.filter(|finding| finding.by_hand.is_none());
    let ids = Vec::from_iter(repairable.map(|finding| finding.id.as_str()));
    let mut ways = Vec::from_iter((!ids.is_empty()).then(|| repair(&ids, report)));
    for way in findings
        .iter()
        .filter_map(|finding| finding.by_hand.as_ref())
        .map(by_hand)
    {
        if !ways.contains(&way) && ways.len() < MOST_WAYS {
            ways.push(way);
        }
    }
    if ways.is_empty() {
        return UNSETTLED.to_owned();
    }
    ways.join(" ")
}

fn repair(ids: &[&str], report: &Report) -> String {
    let (named, others) = ids.split_at(ids.len().min(MOST_IDS));
    let selection = named.iter().flat_map(|id| ["--finding", id]);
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

fn by_hand(ByHand { advice, command }: &ByHand) -> String {
    let line = shell::line(command.iter().map(String::as_str));
    if line.is_empty() {
        prose(advice)
    } else {
        format!("{} {}", prose(advice), whole_code(&line))
    }
}
