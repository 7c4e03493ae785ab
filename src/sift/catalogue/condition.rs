//! What entitles a controller to write to one object: something that the object says, or another
//! object that names it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Entry;
use super::written::{FieldTest, KeyTest, Written};
use crate::kubernetes::{Kind, LiveObject, Owner};
use crate::model::Problem;
use crate::sift::{Drift, Reference, Referrers, Role};
use crate::value::{FieldPath, Pattern, Value};

/// All of its keys must hold.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Condition {
    /// `KEY` or `KEY=VALUE`, as declared. If live ones counted, drift could excuse itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    annotation: Option<Written<KeyTest>>,
    /// The same, for a label.
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<Written<KeyTest>>,
    /// An annotation or a label of the live object, which no person wrote.
    #[serde(skip_serializing_if = "Option::is_none")]
    mark: Option<Written<KeyTest>>,
    /// `PATH` or `PATH=VALUE`, as declared.
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<Written<FieldTest>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    named_by: Option<NamedBy>,
    /// The path of the lowest number that may be written, in the naming object or else in this.
    #[serde(skip_serializing_if = "Option::is_none")]
    at_least: Option<Written<Pattern>>,
    /// The same, of the highest.
    #[serde(skip_serializing_if = "Option::is_none")]
    at_most: Option<Written<Pattern>>,
}

/// Another object in the same namespace that names this one.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct NamedBy {
    api_version: String,
    kind: String,
    /// The paths at which it may have this object's name.
    at: Vec<Written<Pattern>>,
    /// Where it has this object's kind, if it states one.
    #[serde(skip_serializing_if = "Option::is_none")]
    kind_at: Option<Written<Pattern>>,
    /// `PATH` or `PATH=VALUE`, which it must have.
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<Written<FieldTest>>,
    /// A kind that is better evidence, so that this one counts only where that cannot be listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    unless_listed: Option<KindName>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct KindName {
    api_version: String,
    kind: String,
}

/// From the weakest to the strongest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// The cluster has no such kind, so the controller's work does not depend on one.
    Inapplicable,
    Unmet,
    /// A dump does not hold the kind that would tell.
    NotDumped(Problem),
    Unreadable(Problem),
    Met,
}

impl Condition {
    pub(super) fn is_empty(&self) -> bool {
        [&self.annotation, &self.label, &self.mark]
            .iter()
            .all(|test| test.is_none())
            && self.field.is_none()
            && self.named_by.is_none()
    }

    pub(super) fn naming_kind(&self) -> Option<Kind> {
        self.named_by.as_ref().map(NamedBy::kind)
    }

    pub(super) fn standing(&self, entry: &Entry, drift: &Drift<'_>) -> Standing {
        let recorded = drift.field.recorded;
        let declares = |test: &Option<Written<KeyTest>>, map| {
            test.as_ref()
                .is_none_or(|test| test.find(recorded, map).next().is_some())
        };
        let holds = declares(&self.annotation, "annotations")
            && declares(&self.label, "labels")
            && self
                .mark
                .as_ref()
                .is_none_or(|mark| is_marked(mark, entry, drift))
            && self
                .field
                .as_ref()
                .is_none_or(|test| test.holds(drift.field.id, recorded));
        let met_if = |is_met| {
            if is_met {
                Standing::Met
            } else {
                Standing::Unmet
            }
        };
        let Some(named_by) = self.named_by.as_ref().filter(|_| holds) else {
            return met_if(holds && self.is_within_bounds(&drift.live.body, drift));
        };
        match named_by.referrers(drift) {
            Ok(Referrers::Found(others)) => met_if(others.iter().any(|other| {
                named_by.fits(other, drift) && self.is_within_bounds(&other.body, drift)
            })),
            Ok(Referrers::NotServed) => Standing::Inapplicable,
            Ok(Referrers::NotDumped(problem)) => Standing::NotDumped(problem),
            Err(problem) => Standing::Unreadable(problem),
        }
    }

    fn is_within_bounds(&self, body: &Value, drift: &Drift<'_>) -> bool {
        let bound = |path: &Option<Written<Pattern>>| {
            path.as_ref()?
                .find(body)
                .first()?
                .scalar_text()?
                .parse::<i64>()
                .ok()
        };
        let number = drift.field.after.and_then(Value::as_int);
        bound(&self.at_least).is_none_or(|least| number >= Some(least))
            && bound(&self.at_most).is_none_or(|most| number <= Some(most))
    }
}

fn is_marked(mark: &KeyTest, entry: &Entry, drift: &Drift<'_>) -> bool {
    let is_stranger = |owner: &Owner<'_>| {
        !entry.names(owner.manager) && drift.role(owner.manager) == Role::Person
    };
    ["annotations", "labels"].into_iter().any(|map| {
        mark.find(&drift.live.body, map).any(|key| {
            !drift
                .live
                .owners(&FieldPath::of(&["metadata", map, key]))
                .iter()
                .any(is_stranger)
        })
    })
}

impl NamedBy {
    fn kind(&self) -> Kind {
        Kind::new(&self.api_version, &self.kind)
    }

    fn referrers(&self, drift: &Drift<'_>) -> Result<Referrers, Problem> {
        let ask = |kind, at| drift.field.evidence.referrers(&Reference { kind, at });
        if let Some(better) = &self.unless_listed
            && let Ok(Referrers::Found(_)) = ask(Kind::new(&better.api_version, &better.kind), &[])
        {
            return Ok(Referrers::NotServed);
        }
        ask(self.kind(), &self.at)
    }

    fn fits(&self, other: &LiveObject, drift: &Drift<'_>) -> bool {
        let stated_kinds = self.kind_at.iter().flat_map(|path| path.find(&other.body));
        stated_kinds
            .filter(|kind| !kind.is_blank())
            .all(|kind| kind.as_str() == Some(&drift.field.kind().name))
            && self
                .field
                .as_ref()
                .is_none_or(|test| test.holds(&other.id, &other.body))
    }
}
