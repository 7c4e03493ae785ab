//! The JSON report: a public format. Its structs are its own, so that the rest can be refactored
//! freely, and it shares only the words for comparisons, verdicts and edits with the model.
//! Everything in here has been through the redactor.
//!
//! A fleet may run several releases, so a reader takes keys and words that it does not know.

use std::collections::BTreeMap;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

pub(crate) use crate::model::{Comparison, Edit, Verdict};

/// Raised only when a reader of the previous version would misread a report.
pub(crate) const SCHEMA_VERSION: u32 = 1;

/// The result of one `driftsift check`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Report {
    pub schema_version: u32,
    /// The name that the user gave to what was checked.
    pub target: String,
    #[serde(default)]
    #[schemars(with = "Option<String>")]
    pub checked_at: Option<Timestamp>,
    #[serde(default)]
    pub scope: Scope,
    /// The most dangerous first. Spurious ones are here only with `--show-spurious`.
    pub findings: Vec<Finding>,
    /// How many differences each rule excused, the busiest rule first.
    #[serde(default)]
    pub spurious: Vec<RuleCount>,
    /// What could not be read. A report with any of these is not clean.
    pub unchecked: Vec<Unchecked>,
    /// What kept the deploy from being forecast. If a gate was asked for, it is in `unchecked`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unforeseen: Vec<Unchecked>,
    /// Things to tidy up, such as an ignore rule that matches nothing.
    #[serde(default)]
    pub warnings: Vec<String>,
    /// The words of the command that repairs this check's drift. `--finding ID` narrows it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repair_command: Vec<String>,
    /// Whether that leaves out flags of the deploy command, such as `--set`, which `keep` must know.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub repair_command_is_abridged: bool,
}

/// What was checked, and what was passed over.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Scope {
    /// The sources, such as `stack prod.json`.
    pub sources: Vec<String>,
    /// What the live objects were read from, such as `context staging`.
    pub live: Vec<String>,
    /// `change` is here only if some source says what a deploy would do, and `drift` unless the
    /// check was offline.
    #[serde(deserialize_with = "known_words")]
    pub comparisons: Vec<Comparison>,
    /// How many objects were compared.
    pub objects: usize,
    /// How many Helm releases were compared.
    pub releases: usize,
    pub passed_over: Vec<PassedOver>,
    /// What could still refuse the deploy, such as a webhook. It does not stop a gate.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_asked: Vec<String>,
}

impl Scope {
    /// Whether some source says what a deploy would do.
    pub(crate) fn has_plan(&self) -> bool {
        self.comparisons.contains(&Comparison::Change)
    }

    /// Whether a dump stood in for the cluster.
    pub(crate) fn is_of_dump(&self) -> bool {
        self.live.iter().any(|it| it.starts_with("dump "))
    }

    /// Whether the code was compared with its base alone.
    pub(crate) fn is_offline(&self) -> bool {
        self.comparisons == [Comparison::Change]
    }
}

/// Things in a source that are not driftsift's to check.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct PassedOver {
    /// A plural noun phrase, such as `resources outside Kubernetes`.
    pub what: String,
    pub count: usize,
}

/// One difference and its verdict.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Finding {
    /// Stable from run to run, and made from no value.
    pub id: String,
    pub resource: Resource,
    #[serde(deserialize_with = "lenient")]
    #[schemars(with = "Comparison")]
    pub comparison: Comparison,
    /// Whether it is a change that deploying the base would make too, and so not the branch's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_base: bool,
    #[serde(deserialize_with = "lenient")]
    #[schemars(with = "Verdict")]
    pub verdict: Verdict,
    /// The rule behind a verdict other than `real`; see `driftsift explain`.
    pub rule: Option<String>,
    /// What a reader should know besides: why it is unknown and what would settle it, say.
    #[serde(default)]
    pub note: Option<String>,
    #[serde(default, deserialize_with = "lenient")]
    pub edit: Edit,
    #[serde(default, deserialize_with = "lenient")]
    pub risk: Risk,
    /// Null for a finding about a whole object or release.
    pub path: Option<String>,
    /// What people call each list item that `path` gives by position, such as an alert's name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub item_names: Vec<Option<String>>,
    /// The start of `path`, if all that is under it was added or removed, as with a probe.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part_of: Option<String>,
    /// The object whose place this created one takes, and whose name differs only by a hash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub renamed_from: Option<String>,
    /// Whether the deploy makes this change by deleting the object and creating it again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub replaces: bool,
    /// The recorded value. Null if there is none, or if `valuesHidden` is true.
    #[serde(default)]
    pub before: Option<serde_json::Value>,
    /// The live value (drift) or the desired one (change). Null like `before`.
    #[serde(default)]
    pub after: Option<serde_json::Value>,
    /// What applies where `before` or `after` is null, such as the default in a chart's values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default: Option<serde_json::Value>,
    /// The object that a deploy creates or deletes, without its name and kind, unless it is withheld.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub object: Option<serde_json::Value>,
    /// Whether the values are withheld, as secrets or by `--show-values none`.
    #[serde(default)]
    pub values_hidden: bool,
    /// Why they are, such as `it is in a Secret`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hidden_because: Option<String>,
    pub changed_by: Option<ChangedBy>,
    /// The live object's `metadata.generation`, if it has one. It moves whenever its `spec` does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generation: Option<i64>,
    /// Whether the previewed or specified deploy undoes this drift. Null with no such deploy.
    pub overwritten: Option<bool>,
    /// Whether that deploy fails on this drift or this change. The note says why.
    #[serde(default)]
    pub fails_deploy: bool,
    /// Whether an ignore rule names its value, so that overwriting it still stops a gate.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub accepted: bool,
    /// Whether that deploy rolls this workload's pods because of this finding.
    #[serde(default)]
    pub restarts: bool,
    /// Whether what that deploy does about it depends on a value that is hidden or not known yet.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub uncertain: bool,
    /// Where the field, or else its resource, is declared.
    pub source: Option<SourceLine>,
    #[serde(default)]
    pub declared_by: Option<DeclaredBy>,
    /// Whether a program declares it, which `driftsift keep` cannot edit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_program: bool,
    /// Ties `driftsift repair --finding ID@STAMP` to this drift as it is now. It holds no hidden value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stamp: Option<String>,
    /// How to undo real drift that `driftsift repair` declines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by_hand: Option<ByHand>,
    /// The edits that keep this drift, if the branch changes what is declared with it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suggestions: Vec<Suggestion>,
    /// Its position among the findings that the report was built from.
    #[serde(skip)]
    pub position: usize,
}

/// Lines of a file, and what would take their place.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Suggestion {
    pub file: String,
    pub first_line: usize,
    pub last_line: usize,
    pub lines: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct ByHand {
    pub advice: String,
    /// The words of a command that follows the advice.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub command: Vec<String>,
    /// Whether a repair goes ahead all the same if `--finding` names the finding's id.
    #[serde(
        default,
        rename = "ifNamed",
        skip_serializing_if = "std::ops::Not::not"
    )]
    pub if_named: bool,
}

/// A Kubernetes object or, with the kind `Release`, a Helm release.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Resource {
    pub api_version: String,
    pub kind: String,
    pub namespace: Option<String>,
    pub name: String,
    /// The context of its cluster, if that is one of the configuration's `clusters`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cluster: Option<String>,
}

/// What is at stake, the most dangerous first.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Risk {
    Deletion,
    Access,
    Image,
    #[default]
    Configuration,
    Metadata,
}

/// The field manager that last wrote the field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct ChangedBy {
    pub manager: String,
    /// When that manager last wrote any field of the object.
    #[schemars(with = "Option<String>")]
    pub time: Option<Timestamp>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct SourceLine {
    /// From the repository's root if it lies in `GITHUB_WORKSPACE`, else as the user named it.
    pub file: String,
    pub line: Option<usize>,
}

/// The tool that deploys a resource, and what that tool calls it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct DeclaredBy {
    /// Such as `pulumi`, `helm` or `manifests`. Later releases add others.
    pub tool: String,
    #[serde(flatten)]
    pub details: BTreeMap<String, serde_json::Value>,
}

impl DeclaredBy {
    pub(crate) fn text(&self, key: &str) -> Option<&str> {
        self.details.get(key)?.as_str()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct RuleCount {
    pub rule: String,
    pub count: usize,
}

/// One cause of not being able to look, with all that it affected.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Unchecked {
    pub reason: String,
    #[serde(default)]
    pub cure: String,
    #[serde(default)]
    pub resources: Vec<Resource>,
}

/// Reads a word that a later release added as the type's default, which hides no finding.
fn lenient<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    from: D,
) -> Result<T, D::Error> {
    Ok(serde_json::from_value(String::deserialize(from)?.into()).unwrap_or_default())
}

fn known_words<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    let words = Vec::<String>::deserialize(from)?.into_iter();
    Ok(words
        .filter_map(|word| serde_json::from_value(word.into()).ok())
        .collect())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_report_from_a_later_release_loses_no_finding() {
        let report: Report = serde_json::from_value(json!({
            "schemaVersion": 1, "target": "eu", "unchecked": [], "weather": "fair",
            "scope": {"comparisons": ["drift", "policy"]},
            "findings": [{
                "id": "a", "resource": {"apiVersion": "v1", "kind": "Pod", "name": "web", "zone": 1},
                "comparison": "policy", "verdict": "urgent", "edit": "moved", "risk": "cost",
                "declaredBy": {"tool": "nomad", "job": {"name": "web"}},
            }],
        }))
        .unwrap();
        let finding = &report.findings[0];
        assert_eq!(report.scope.comparisons, [Comparison::Drift]);
        assert_eq!(
            (finding.comparison, finding.verdict, finding.edit),
            (Comparison::Drift, Verdict::Unknown, Edit::Changed)
        );
        assert_eq!(finding.declared_by.as_ref().unwrap().tool, "nomad");
    }
}
