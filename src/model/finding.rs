//! What a check finds, before it is redacted, and the words that every layer uses for it.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Concealment, Place, Problem, Reasoning, Remedy, Surroundings};
use crate::kubernetes::ObjectId;
use crate::value::{FieldPath, Text, Value};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Comparison {
    /// Recorded against live: something changed the cluster.
    #[default]
    Drift,
    /// Recorded against desired: a deploy would do this.
    Change,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Verdict {
    Real,
    #[default]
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
    /// The resource leaves the deploy, and stays in the cluster.
    Orphaned,
}

/// What the next deploy does to drift. A change has a fate only if the deploy fails on it.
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

/// The tool that deploys a subject, and what that tool calls it.
#[derive(Clone, PartialEq)]
pub(crate) struct DeclaredBy {
    pub tool: &'static str,
    /// By their keys in the JSON report.
    pub details: Vec<(&'static str, Value)>,
}

impl DeclaredBy {
    /// For an object that no source declares.
    pub(crate) const NOBODY: Self = Self {
        tool: "",
        details: Vec::new(),
    };

    pub(crate) fn detail(&self, key: &str) -> Option<&str> {
        self.details
            .iter()
            .find(|(held, _)| *held == key)?
            .1
            .as_str()
    }
}

/// Each part is made by one stage, and they stand in the order of those stages.
pub(crate) struct Finding {
    pub subject: Subject,
    pub declared_by: DeclaredBy,
    /// For drift in a declared object, the number that the check gave its declaration.
    pub declaration: Option<usize>,
    pub comparison: Comparison,
    pub difference: OwnedDifference,
    /// Whether it is a change that deploying the base would make too.
    pub in_base: bool,
    pub ruling: Ruling,
    pub author: Option<Author>,
    pub effects: Effects,
    /// Whether those depend on a value that is hidden, or not known until the deploy.
    pub is_uncertain: bool,
    pub location: Location,
    /// How to put it back, if it is drift.
    pub remedy: Remedy,
}

/// A difference with all that later stages need of the two bodies, which it outlives.
pub(crate) struct OwnedDifference {
    pub edit: Edit,
    /// Empty for the whole subject.
    pub path: FieldPath,
    pub before: Option<Value>,
    pub after: Option<Value>,
    /// What applies where a side has no value, such as the default in a chart.
    pub default: Option<Value>,
    /// The body of an object that the deploy creates or deletes.
    pub object: Option<Value>,
    pub concealment: Concealment,
    pub surroundings: Surroundings,
    /// The labels that its subject is declared with, which ignore rules select by.
    pub labels: Value,
    pub generation: Option<i64>,
}

/// What the rules made of it: ours first, and then the user's.
pub(crate) struct Ruling {
    pub verdict: Verdict,
    pub rule: Option<&'static str>,
    pub note: Option<String>,
    /// Another program's own words, which end the finding's note and may quote a value.
    pub quote: Option<String>,
    pub reasoning: Reasoning,
    /// The evidence that might have excused it, and could not be read.
    pub lacked: Option<Problem>,
    /// Whether its source tells the deployer to ignore this place.
    pub is_ignored_by_source: bool,
    /// Whether an ignore rule names its value, which the user therefore wants to keep.
    pub is_accepted: bool,
}

/// The field manager that last wrote the field.
pub(crate) struct Author {
    pub name: Text,
    pub time: Option<Timestamp>,
    pub is_person: bool,
}

/// What the next deploy does about it.
pub(crate) struct Effects {
    pub fate: Option<Fate>,
    /// Whether the deploy rolls the workload's pods because of it.
    pub restarts: bool,
    /// Why the deploy fails on it, or what else a reader would not expect.
    pub note: Option<String>,
}

pub(crate) struct Location {
    /// The files that may declare it, the likeliest first.
    pub places: Vec<Place>,
    /// The field to point at, if that lies inside the difference, as in a new object that is invalid.
    pub field: Option<FieldPath>,
    /// The file and the line that do, once they have been looked up.
    pub source: Option<(String, usize)>,
}

impl Finding {
    /// What the deploy does matters more than why a rule applies. Whoever ignores a finding has
    /// asked to hear no more of it, unless the deploy fails.
    pub(crate) fn note(&self) -> Option<&str> {
        let is_heard =
            self.ruling.verdict != Verdict::Ignored || self.effects.fate == Some(Fate::FailsDeploy);
        let of_deploy = self.effects.note.as_deref().filter(|_| is_heard);
        of_deploy.or(self.ruling.note.as_deref())
    }

    /// When the last of the managers that own any of the field wrote the object, if all say.
    pub(crate) fn last_written(&self) -> Option<Timestamp> {
        let entries = &self.ruling.reasoning.writes.as_ref()?.entries;
        let owners = entries.iter().filter(|entry| entry.extent.is_some());
        let times: Option<Vec<Timestamp>> = owners.map(|owner| owner.time).collect();
        times
            .filter(|_| self.comparison == Comparison::Drift)?
            .into_iter()
            .max()
    }

    pub(crate) fn is_by_person(&self) -> bool {
        self.author.as_ref().is_some_and(|author| author.is_person)
    }
}
