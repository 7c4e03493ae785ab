//! The three answers to drift, each as a command that can be pasted.

use super::escape::{fence, prose, whole_code};
use crate::report::causes::Reported;
use crate::report::words::counted;
use crate::report::{ByHand, Comparison, Edit, ExactRule, Finding, Report, Verdict, shell};

const MOST_IDS: usize = 25;
const MOST_WAYS: usize = 3;
const MOST_RULES: usize = 5;
const NAME_THEM: &str = "To go ahead all the same, name each one as `driftsift repair` tells you.";
const IN_THE_CODE: &str = "the code has this value already, so the next deploy ends the drift.";
const IN_A_PROGRAM: &str = "make the same edit in your program, by hand.";
const UNSETTLED: &str = "by hand, if it is drift. A repair writes only what is known to be.";

/// A change is simply deployed, so only drift comes with advice, and with these words only once.
pub(super) const INTRODUCTION: &str = "`driftsift keep` writes a live value into your code, and a \
                                       repair puts back what was deployed. `driftsift accept` adds a \
                                       rule under `ignore:` in `driftsift.yaml`, which starts with \
                                       `version: 1`.\n\n";

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Keep,
    Repair,
    Accept,
}

/// For the findings of one cause, which are all drift.
pub(super) fn of(reported: &[Reported<'_>]) -> String {
    let (report, findings) = (
        reported[0].report,
        Vec::from_iter(reported.iter().map(|it| it.finding)),
    );
    let those = |test: &dyn Fn(&Finding) -> bool| {
        Vec::from_iter(findings.iter().copied().filter(|it| test(it)))
    };
    let keepable = those(&|it| it.path.is_some() && !it.is_secret() && !it.resource.is_release());
    let keep = keep(&keepable, report);
    // What is accepted has a row only while a deploy would lose it.
    if findings[0].verdict == Verdict::Ignored {
        return String::from_iter(keep.map(|how| format!("**Keep it:** {how}\n\n")));
    }
    let acceptable = those(&|it| ExactRule::of(report, it).is_some());
    let answers = [
        ("Keep", keep),
        ("Undo", Some(undo(&findings, report))),
        ("Accept", command(Answer::Accept, &acceptable, report)),
    ];
    let paragraphs = answers.map(|(verb, how)| how.map(|how| format!("**{verb} it:** {how}\n\n")));
    let rules = report.repair_command.is_empty().then(|| rules(reported));
    paragraphs.into_iter().chain([rules]).flatten().collect()
}

fn keep(findings: &[&Finding], report: &Report) -> Option<String> {
    let is_in_the_code = |drift: &&Finding| {
        let mut changes = (report.findings.iter()).filter(|it| it.comparison == Comparison::Change);
        drift.overwritten == Some(false)
            && drift.after.is_some()
            && changes.any(|it| {
                (&it.path, &it.resource, &it.after) == (&drift.path, &drift.resource, &drift.after)
            })
    };
    if !findings.is_empty() && findings.iter().all(is_in_the_code) {
        return Some(IN_THE_CODE.to_owned());
    }
    let editable = Vec::from_iter(findings.iter().copied().filter(|it| !it.in_program));
    command(Answer::Keep, &editable, report)
        .or_else(|| (!findings.is_empty()).then(|| IN_A_PROGRAM.to_owned()))
}

fn undo(findings: &[&Finding], report: &Report) -> String {
    let is_repairable = |it: &&Finding| it.verdict == Verdict::Real && it.by_hand.is_none();
    let repairable = Vec::from_iter(findings.iter().copied().filter(is_repairable));
    let mut ways = Vec::from_iter(command(Answer::Repair, &repairable, report));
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

/// None if there is no finding to answer.
fn command(answer: Answer, findings: &[&Finding], report: &Report) -> Option<String> {
    let (named, others) = findings.split_at(findings.len().min(MOST_IDS));
    let choices = Vec::from_iter(named.iter().map(|finding| match &finding.stamp {
        Some(stamp) => format!("{}@{stamp}", finding.id),
        None => finding.id.clone(),
    }));
    // An edit to a values file would be proved against a command that the pipeline does not run.
    let lacks_the_code = answer == Answer::Keep
        && (report.repair_command_is_abridged || named.iter().any(|it| it.source.is_none()));
    let mut words = answer.start(if lacks_the_code {
        &[]
    } else {
        &report.repair_command
    });
    words.extend(choices.iter().flat_map(|choice| ["--finding", choice]));
    if answer == Answer::Accept {
        words.extend(["--reason", ExactRule::REASON]);
    }
    let mut text = whole_code(&shell::line(words));
    if lacks_the_code {
        text = format!(
            "run `driftsift keep` on the files or the whole command that you deploy with, and add {text}"
        );
    } else if answer == Answer::Repair && report.scope.is_of_dump() {
        text = format!(
            "a dump cannot be repaired, so run `driftsift repair` on the cluster that it came from, with {text}"
        );
    } else if report.repair_command.is_empty() {
        let name = answer.name();
        text = format!("run `driftsift {name}` on the same sources and cluster, with {text}");
    }
    if answer == Answer::Accept {
        text += ", in your own words";
    }
    if !others.is_empty() {
        let others = counted(others.len(), "more finding");
        text += &format!(", and likewise for {others}");
    }
    (!findings.is_empty()).then(|| text + ".")
}

impl Answer {
    fn name(self) -> &'static str {
        match self {
            Self::Keep => "keep",
            Self::Repair => "repair",
            Self::Accept => "accept",
        }
    }

    /// The command without its findings, from that of the repair.
    fn start(self, repair: &[String]) -> Vec<&str> {
        let mut words = Vec::from_iter(repair.iter().map(String::as_str));
        if self == Self::Repair || words.len() < 2 {
            return words;
        }
        words[1] = self.name();
        // That flag is for whoever reads the report, and these two need the value.
        if let Some(at) = words.iter().position(|word| *word == "--show-values") {
            words.drain(at..words.len().min(at + 2));
        }
        words.retain(|word| *word != "--yes" || self == Self::Keep);
        words
    }
}

/// For a reader who may not have the sources at hand, such as a dump on a runner.
fn rules(findings: &[Reported<'_>]) -> String {
    let (first, others) = findings.split_at(findings.len().min(MOST_RULES));
    // Without the whole list as its value, the rule would cover every edit inside it too.
    let exact = first.iter().filter(|it| it.finding.edit != Edit::Reordered);
    let rules = exact.filter_map(|it| ExactRule::of(it.report, it.finding));
    let mut lines = Vec::from_iter(rules.flat_map(|rule| rule.lines()));
    if lines.is_empty() {
        return String::new();
    }
    let others = (!others.is_empty()).then(|| counted(others.len(), "more finding"));
    lines.extend(others.map(|others| format!("# and likewise for {others}")));
    format!("Or add the rule by hand:\n\n{}\n", fence("yaml", lines))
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
