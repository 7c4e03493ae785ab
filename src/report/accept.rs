//! What `driftsift accept` prints.

use jiff::civil::Date;

use super::words::counted;
use super::{Finding, printable};

const OVERWRITTEN: &str =
    "  The next deploy overwrites it, which still stops a gate. Keep it to prevent that.";

/// What became of one chosen id.
pub(crate) struct Step<'a> {
    pub id: &'a str,
    pub finding: Option<&'a Finding>,
    /// An error says why it has no rule.
    pub result: Result<Holds, &'static str>,
}

/// What a new rule is tied to.
pub(crate) enum Holds {
    WhileTheSame,
    UntilWritten,
}

pub(crate) fn render(steps: &[Step<'_>], file: &str, last_day: Option<Date>) -> String {
    let mut lines = Vec::new();
    for step in steps {
        let subject = step.finding.map(|finding| {
            let (resource, path) = (&finding.resource, finding.path.as_deref());
            let place = path.unwrap_or(finding.verb());
            format!("  {} {}  {place}", resource.kind, resource.full_name())
        });
        let sentence = match step.result {
            Ok(Holds::WhileTheSame) => "Accepted while the value stays the same.",
            Ok(Holds::UntilWritten) => {
                "Accepted until its writer writes the object again. No secret is stored."
            }
            Err(reason) => &format!("Not accepted. {reason}"),
        };
        lines.push(format!("{}{}", step.id, subject.unwrap_or_default()));
        lines.push(format!("  {sentence}"));
        if step.result.is_ok() && step.finding.is_some_and(|it| it.overwritten == Some(true)) {
            lines.push(OVERWRITTEN.to_owned());
        }
    }
    let until = last_day.map(|day| format!(", to hold until the end of {day}"));
    lines.push(String::new());
    lines.push(match steps.iter().filter(|it| it.result.is_ok()).count() {
        0 => "No file is changed.".to_owned(),
        count => format!(
            "Wrote {} to {file}{}. Commit the file.",
            counted(count, "rule"),
            until.unwrap_or_default()
        ),
    });
    lines.iter().map(|line| printable(line) + "\n").collect()
}
