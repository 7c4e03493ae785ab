//! What a check finds, before it is redacted, and the words that every layer uses for it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::kubernetes::ObjectId;
use crate::value::{Path, Text, Value};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Comparison {
    /// Recorded against live: something changed the cluster.
    Drift,
    /// Recorded against desired: a deploy would do this.
    Change,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Verdict {
    Real,
    Unknown,
    Ignored,
    Spurious,
}

impl Verdict {
    /// Whether it asks for someone's attention.
    pub(crate) fn is_open(self) -> bool {
        matches!(self, Self::Real | Self::Unknown)
    }
}

/// What happened to the field or, when the path is null, to the whole resource.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Edit {
    Added,
    Removed,
    #[default]
    Changed,
    Reordered,
    /// The deploy deletes the resource and creates it again.
    Replaced,
}

/// What the next deploy does to drift.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Stays,
    Overwritten,
    FailsDeploy,
}

/// An object or a release, and the mapped cluster that it is in.
#[derive(Clone)]
pub(crate) struct Subject {
    pub id: ObjectId,
    pub cluster: Option<Text>,
}

/// The tool that deploys a subject.
#[derive(Clone)]
pub(crate) enum Tool {
    Manifests,
    Helm {
        namespace: Text,
        release: Text,
        revision: Option<u32>,
        is_server_side: bool,
    },
    Pulumi {
        urn: String,
    },
}

pub(crate) struct Finding {
    pub subject: Subject,
    pub tool: Tool,
    pub comparison: Comparison,
    pub verdict: Verdict,
    pub rule: Option<&'static str>,
    pub note: Option<String>,
    pub edit: Edit,
    /// Empty for the whole subject.
    pub path: Path,
    pub before: Option<Value>,
    pub after: Option<Value>,
    /// Whether the source marks this place, or one inside or around it, as secret.
    pub is_marked_secret: bool,
    pub author: Option<(Text, Option<Timestamp>)>,
    pub generation: Option<i64>,
    /// Whether the author is a person's tool.
    pub is_by_person: bool,
    pub fate: Option<Fate>,
    /// A file and a line.
    pub source: Option<(String, usize)>,
}

/// All that one check found.
#[derive(Default)]
pub(crate) struct Outcome {
    pub sources: Vec<String>,
    pub live: BTreeSet<String>,
    /// Whether some source says what a deploy would do.
    pub has_plan: bool,
    pub objects: usize,
    pub releases: usize,
    pub passed_over: BTreeMap<&'static str, usize>,
    pub findings: Vec<Finding>,
    /// How many differences each rule excused.
    pub spurious: BTreeMap<&'static str, usize>,
    pub unchecked: Vec<(Problem, Option<Subject>)>,
    pub warnings: BTreeSet<String>,
}

/// Why something could not be read, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Problem {
    pub cause: String,
    /// Another program's own words, which may quote a value.
    pub quote: Option<String>,
    pub cure: String,
}

impl Problem {
    pub(crate) fn new(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            quote: None,
            cure: cure.into(),
        }
    }

    pub(crate) fn quoting(self, words: &str) -> Self {
        Self {
            quote: Some(words.trim().to_owned()).filter(|words| !words.is_empty()),
            ..self
        }
    }
}

/// Without the quote, which is the redactor's to print.
impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.cause)
    }
}

impl std::error::Error for Problem {}
