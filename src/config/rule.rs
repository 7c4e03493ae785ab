//! The form that ignore rules and the rules for secrets share, and what such a rule selects.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use wildmatch::WildMatch;

use crate::kubernetes::places::is_covered;
use crate::model::{Comparison, Edit, Finding, Subject};
use crate::sift::is_same_value;
use crate::value::{FieldPath, Pattern, Side, Step, Value};

/// A text with wildcards, compiled once.
#[derive(Deserialize, JsonSchema)]
#[serde(from = "String")]
#[schemars(inline, with = "String")]
struct Wildcard(WildMatch);

impl From<String> for Wildcard {
    fn from(text: String) -> Self {
        Self(WildMatch::new(&text))
    }
}

/// The same for a kind, which people write in any case.
#[derive(Deserialize, JsonSchema)]
#[serde(from = "String")]
#[schemars(inline, with = "String")]
struct KindWildcard(WildMatch);

impl From<String> for KindWildcard {
    fn from(text: String) -> Self {
        Self(WildMatch::new_case_insensitive(&text))
    }
}

fn fits(wanted: Option<&Wildcard>, text: Option<&str>) -> bool {
    wanted.is_none_or(|wanted| text.is_some_and(|text| wanted.0.matches(text)))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[serde(expecting = "a map such as {kind: Deployment, namespace: shop, name: web}")]
struct ResourceSelector {
    /// Such as `apps`; empty for the core group.
    api_group: Option<Wildcard>,
    kind: Option<KindWildcard>,
    namespace: Option<Wildcard>,
    name: Option<Wildcard>,
    /// The context of a mapped cluster, as reports name it; empty for the run's own cluster.
    cluster: Option<Wildcard>,
}

impl ResourceSelector {
    fn is_empty(&self) -> bool {
        let texts = [&self.api_group, &self.namespace, &self.name, &self.cluster];
        self.kind.is_none() && texts.into_iter().all(Option::is_none)
    }

    fn selects(&self, Subject { id, cluster }: &Subject) -> bool {
        fits(self.name.as_ref(), Some(&id.name))
            && fits(self.namespace.as_ref(), id.namespace.as_deref())
            && fits(self.api_group.as_ref(), Some(id.kind.group()))
            && fits(self.cluster.as_ref(), cluster.as_deref().or(Some("")))
            && (self.kind.as_ref()).is_none_or(|kind| kind.0.matches(&id.kind.name))
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) enum PathSelector {
    /// The empty path, which only the finding about a whole object has.
    Whole,
    Inside(Pattern),
}

impl TryFrom<String> for PathSelector {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.is_empty() {
            Ok(Self::Whole)
        } else {
            text.parse().map(Self::Inside)
        }
    }
}

impl PathSelector {
    fn selects(&self, path: &FieldPath) -> bool {
        match self {
            Self::Whole => path.is_empty(),
            Self::Inside(pattern) => is_covered(path, pattern),
        }
    }
}

/// Applies to what matches all of its selectors. `*` is a wildcard in each.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Rule {
    resource: Option<ResourceSelector>,
    /// Labels that the object is declared with. If live ones counted, drift could excuse itself.
    #[serde(default)]
    labels: BTreeMap<String, Wildcard>,
    /// A path as reports spell it, with all that is inside. `[*]` is any item, `**` any depth.
    /// An empty path is only the finding about a whole object, such as its deletion.
    #[schemars(with = "Option<String>")]
    pub path: Option<PathSelector>,
    /// The one value that `path` may have, or null for none. A deploy that overwrites it still
    /// stops a gate.
    #[schemars(with = "Option<serde_json::Value>")]
    #[serde(default, deserialize_with = "stated")]
    pub value: Option<Value>,
    /// Stands for a secret, or for each null inside `value`: when the managers that own the field
    /// last wrote the object. Any later write by one of them ends the rule.
    #[serde(rename = "writtenAt")]
    #[schemars(with = "Option<String>")]
    written_at: Option<Timestamp>,
    /// The field manager that made the drift.
    manager: Option<Wildcard>,
    comparison: Option<Comparison>,
    /// The name of what is checked, for a file that several checks share.
    target: Option<Wildcard>,
    /// Why the rule is there. An ignore rule must say, and reports show it.
    pub reason: Option<String>,
    /// The last day, in UTC, on which an ignore rule applies.
    #[schemars(with = "Option<String>", regex(pattern = r"^\d{4}-\d{2}-\d{2}$"))]
    #[serde(default, deserialize_with = "day")]
    pub expires: Option<Date>,
    #[serde(skip)]
    pub line: usize,
}

fn day<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Date>, D::Error> {
    Option::deserialize(deserializer)
        .map_err(|_| D::Error::custom("write a day that exists as YYYY-MM-DD, such as 2027-01-31"))
}

/// Keeps a null apart from a key that is left out.
fn stated<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

/// People do not quote the `50` of a ConfigMap, nor spell a quantity as the server does.
fn has_value(finding: &Finding, wanted: &Value) -> bool {
    let Some(found) = &finding.difference.after else {
        return *wanted == Value::Null && finding.difference.edit == Edit::Removed;
    };
    found == wanted
        || found.scalar_text().is_some() && found.scalar_text() == wanted.scalar_text()
        || is_same_value(
            &finding.subject.id.kind,
            &finding.difference.path,
            wanted,
            found,
        )
}

/// Whether the two are the same, where a null in `shown` stands for any value.
fn is_around_secrets(shown: &Value, found: &Value) -> bool {
    let members = |value| Step::all_in(value).count();
    let is_in_found = |(step, shown): (Step, &Value)| {
        (step.follow(found, Side::After)).is_some_and(|found| is_around_secrets(shown, found))
    };
    match shown {
        Value::Null => true,
        Value::Map(_) | Value::List(_) => {
            members(shown) == members(found) && Step::all_in(shown).all(is_in_found)
        }
        _ => shown == found,
    }
}

impl Rule {
    pub(super) fn selects_everything(&self) -> bool {
        self.resource
            .as_ref()
            .is_none_or(ResourceSelector::is_empty)
            && self.labels.is_empty()
            && self.path.is_none()
            && self.manager.is_none()
    }

    pub(super) fn names_a_value(&self) -> bool {
        self.value.is_some() || self.written_at.is_some()
    }

    /// The one name that the selected objects have, if there is no wildcard in it.
    pub(super) fn only_name(&self) -> Option<String> {
        let name = self.resource.as_ref()?.name.as_ref()?.0.pattern();
        (!name.contains(['*', '?'])).then_some(name)
    }

    /// The methods below leave the target out, since it is the same for all that a run finds.
    pub(super) fn selects_target(&self, target: &str) -> bool {
        fits(self.target.as_ref(), Some(target))
    }

    fn selects_subject(&self, subject: &Subject, labels: &Value) -> bool {
        let has_label = |(key, wanted): (&String, _)| {
            fits(Some(wanted), labels.get(key).and_then(Value::as_str))
        };
        self.resource
            .as_ref()
            .is_none_or(|wanted| wanted.selects(subject))
            && self.labels.iter().all(has_label)
    }

    /// Whether it holds for the object, whatever is found in it.
    pub(super) fn selects_object(&self, subject: &Subject, labels: &Value) -> bool {
        self.manager.is_none() && self.comparison.is_none() && self.selects_subject(subject, labels)
    }

    /// Whether all selectors but the path match.
    pub(super) fn selects_but_for_path(&self, finding: &Finding) -> bool {
        let manager = finding.author.as_ref().map(|author| author.name.as_str());
        self.selects_subject(&finding.subject, &finding.difference.labels)
            && fits(self.manager.as_ref(), manager)
            && (self.comparison).is_none_or(|comparison| comparison == finding.comparison)
    }

    pub(super) fn selects(&self, finding: &Finding) -> bool {
        self.selects_but_for_path(finding)
            && self
                .path
                .as_ref()
                .is_none_or(|path| path.selects(&finding.difference.path))
            && match (&self.value, self.written_at) {
                (value, Some(time)) => {
                    let sides = value.as_ref().zip(finding.difference.after.as_ref());
                    finding.last_written() == Some(time)
                        && sides.is_none_or(|(shown, found)| is_around_secrets(shown, found))
                }
                (value, None) => value.as_ref().is_none_or(|it| has_value(finding, it)),
            }
    }
}
