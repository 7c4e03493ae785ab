//! The JSON report as a user's script reads it, and what a test may expect of it.

use std::fmt;

use serde::Deserialize;
use serde_json::Value;

use super::run::{Outcome, mentions};

#[derive(Deserialize)]
pub(crate) struct Report {
    pub target: String,
    pub findings: Vec<Finding>,
    pub spurious: Vec<RuleCount>,
    pub unchecked: Vec<Unchecked>,
    pub warnings: Vec<String>,
    pub scope: Value,
    #[serde(skip)]
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Finding {
    pub id: String,
    pub resource: Resource,
    pub comparison: Comparison,
    pub verdict: Verdict,
    pub rule: Option<String>,
    pub note: Option<String>,
    pub path: Option<String>,
    pub before: Value,
    pub after: Value,
    pub changed_by: Option<ChangedBy>,
    pub overwritten: Option<bool>,
    pub fails_deploy: bool,
    pub restarts: bool,
    #[serde(default)]
    pub in_base: bool,
    pub edit: String,
    /// The file and the line that declare it.
    #[serde(default)]
    pub source: Value,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Resource {
    pub api_version: String,
    pub kind: String,
    pub namespace: Option<String>,
    pub name: String,
    pub cluster: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Comparison {
    #[default]
    Drift,
    Change,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Verdict {
    #[default]
    Real,
    Unknown,
    Ignored,
    Spurious,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(crate) struct ChangedBy {
    pub manager: String,
}

#[derive(Debug, PartialEq, Deserialize)]
pub(crate) struct RuleCount {
    pub rule: String,
    pub count: usize,
}

#[derive(Debug, PartialEq, Deserialize)]
pub(crate) struct Unchecked {
    pub reason: String,
    pub cure: String,
    pub resources: Vec<Resource>,
}

/// A pattern for findings. What it leaves out may be anything.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Expected {
    #[serde(skip)]
    pub verdict: Verdict,
    #[serde(default)]
    pub comparison: Comparison,
    kind: String,
    name: String,
    /// Whole words of the path.
    #[serde(default)]
    path: String,
    /// Part of the field manager's name.
    #[serde(default)]
    by: String,
    edit: Option<String>,
    overwritten: Option<bool>,
    #[serde(rename = "failsDeploy")]
    fails_deploy: Option<bool>,
    restarts: Option<bool>,
    #[serde(rename = "inBase")]
    in_base: Option<bool>,
}

/// Real drift in a resource such as `Deployment/web`.
pub(crate) fn drift(resource: &str, path: &str) -> Expected {
    let (kind, name) = resource.split_once('/').unwrap();
    Expected {
        kind: kind.into(),
        name: name.into(),
        path: path.into(),
        ..Expected::default()
    }
}

pub(crate) fn change(resource: &str, path: &str) -> Expected {
    Expected {
        comparison: Comparison::Change,
        ..drift(resource, path)
    }
}

impl Expected {
    pub(crate) fn with_verdict(self, verdict: Verdict) -> Self {
        Self { verdict, ..self }
    }

    pub(crate) fn unknown(self) -> Self {
        self.with_verdict(Verdict::Unknown)
    }

    pub(crate) fn ignored(self) -> Self {
        self.with_verdict(Verdict::Ignored)
    }

    pub(crate) fn matches(&self, finding: &Finding) -> bool {
        let manager = finding.changed_by.as_ref().map_or("", |by| &by.manager);
        finding.verdict == self.verdict
            && finding.comparison == self.comparison
            && finding.resource.kind == self.kind
            && finding.resource.name == self.name
            && has_words(finding.path.as_deref().unwrap_or_default(), &self.path)
            && manager.contains(&self.by)
            && self.in_base.is_none_or(|it| it == finding.in_base)
            && (self.overwritten.is_none() || self.overwritten == finding.overwritten)
            && self.edit.as_ref().is_none_or(|edit| *edit == finding.edit)
            && self
                .fails_deploy
                .is_none_or(|fails| fails == finding.fails_deploy)
            && self
                .restarts
                .is_none_or(|restarts| restarts == finding.restarts)
    }
}

/// `image` is in `containers[0].image` but not in `imagePullPolicy`.
fn has_words(path: &str, words: &str) -> bool {
    let in_word = |c: char| c.is_ascii_alphanumeric();
    words.is_empty()
        || path.match_indices(words).any(|(start, _)| {
            !path[..start].ends_with(in_word) && !path[start + words.len()..].starts_with(in_word)
        })
}

impl Report {
    #[track_caller]
    pub(crate) fn from_outcome(outcome: Outcome) -> Self {
        match serde_json::from_str(&outcome.stdout) {
            Ok(report) => Self { outcome, ..report },
            Err(error) => panic!("no JSON report: {error}\n{outcome}"),
        }
    }

    /// Every pattern matches some finding, and every finding that is not spurious matches some
    /// pattern or is `tolerated`.
    #[track_caller]
    pub(crate) fn assert_findings_tolerating(
        &self,
        expected: &[Expected],
        tolerated: impl Fn(&Finding) -> bool,
    ) -> &Self {
        for pattern in expected {
            self.find(pattern);
        }
        for finding in self
            .findings
            .iter()
            .filter(|f| f.verdict != Verdict::Spurious)
        {
            let wanted = expected.iter().any(|pattern| pattern.matches(finding));
            assert!(
                wanted || tolerated(finding),
                "false alarm: {finding}\n{self}"
            );
        }
        self
    }

    #[track_caller]
    pub(crate) fn assert_findings(&self, expected: &[Expected]) -> &Self {
        self.assert_findings_tolerating(expected, |_| false)
    }

    /// These findings, with nothing left unchecked.
    #[track_caller]
    pub(crate) fn assert_only(&self, expected: &[Expected]) -> &Self {
        assert!(
            self.unchecked.is_empty(),
            "expected everything to be checked\n{self}"
        );
        self.assert_findings(expected)
    }

    /// Nothing to report, although something was compared.
    #[track_caller]
    pub(crate) fn assert_clean(&self) -> &Self {
        assert!(self.scope["objects"] != 0, "nothing was compared\n{self}");
        self.assert_only(&[]).assert_exit(0)
    }

    /// Something is unchecked, with a reason that mentions `cause`, and a cure.
    #[track_caller]
    pub(crate) fn assert_unchecked(&self, cause: &str) -> &Self {
        let fits = |entry: &Unchecked| mentions(&entry.reason, cause) && !entry.cure.is_empty();
        assert!(
            self.unchecked.iter().any(fits),
            "expected {cause:?} to be unchecked\n{self}"
        );
        self
    }

    #[track_caller]
    pub(crate) fn assert_warns(&self, subject: &str) -> &Self {
        let warned = self
            .warnings
            .iter()
            .any(|warning| mentions(warning, subject));
        assert!(warned, "expected a warning about {subject:?}\n{self}");
        self
    }

    #[track_caller]
    pub(crate) fn assert_exit(&self, code: i32) -> &Self {
        assert!(
            self.outcome.code == Some(code),
            "expected exit {code}\n{self}"
        );
        self
    }

    /// The same answer, whatever the files were called and whenever it ran.
    #[track_caller]
    pub(crate) fn assert_same_as(&self, other: &Self) -> &Self {
        // The same objects may be declared in other files and on other lines.
        let unplaced = |report: &Self| {
            Vec::from_iter(report.findings.iter().map(|finding| Finding {
                source: Value::Null,
                ..finding.clone()
            }))
        };
        let same = unplaced(self) == unplaced(other)
            && self.spurious == other.spurious
            && self.unchecked == other.unchecked
            && self.outcome.code == other.outcome.code;
        assert!(same, "the reports differ:\n{self}\n{other}");
        self
    }

    #[track_caller]
    pub(crate) fn find(&self, pattern: &Expected) -> &Finding {
        match self
            .findings
            .iter()
            .find(|finding| pattern.matches(finding))
        {
            Some(finding) => finding,
            None => panic!("missed {pattern:?}\n{self}"),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            verdict,
            comparison,
            resource,
            before,
            after,
            ..
        } = self;
        write!(
            f,
            "{verdict:?} {comparison:?} {}/{}",
            resource.kind, resource.name
        )?;
        let (path, before, after) = (self.path.as_deref(), before.to_string(), after.to_string());
        write!(
            f,
            " {}: {before:.80} -> {after:.80}",
            path.unwrap_or("(whole)")
        )?;
        let manager = self.changed_by.as_ref().map(|by| &by.manager);
        for detail in [manager, self.rule.as_ref(), self.note.as_ref()]
            .into_iter()
            .flatten()
        {
            write!(f, " [{detail}]")?;
        }
        self.overwritten.map_or(Ok(()), |overwritten| {
            write!(f, " overwritten={overwritten}")
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "exit {:?} {}", self.outcome.code, self.outcome.stderr)?;
        for finding in self.findings.iter().take(40) {
            writeln!(f, "  {finding}")?;
        }
        for Unchecked {
            reason,
            cure,
            resources,
        } in &self.unchecked
        {
            writeln!(f, "  unchecked ({}): {reason} / {cure}", resources.len())?;
        }
        for warning in &self.warnings {
            writeln!(f, "  warning: {warning}")?;
        }
        let rules: Vec<_> = self.spurious.iter().map(|count| &count.rule).collect();
        write!(f, "  spurious: {rules:?}")
    }
}
