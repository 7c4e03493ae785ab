//! What lies inside the secrets of a preview.
//!
//! One secret variable makes the whole list of containers a secret, and a preview prints `[secret]`
//! for it. A saved plan has the value. Without one, Pulumi's diff still names the places in it that
//! change, and everywhere else it is as recorded.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::entry::Entry;
use crate::kubernetes::{Kind, lists};
use crate::model::Hints;
use crate::secrets::Secrets;
use crate::value::{FieldPath, Side, Step, Value};

/// What `pulumi preview --save-plan` writes.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct SavedPlan<'a> {
    #[serde(borrow)]
    resource_plans: HashMap<String, ResourcePlan<'a>>,
}

#[derive(Deserialize)]
struct ResourcePlan<'a> {
    #[serde(borrow)]
    goal: Option<Goal<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Goal<'a> {
    #[serde(borrow)]
    input_diff: InputDiff<'a>,
}

/// Each top-level input that differs from the state's, whole.
#[derive(Default, Deserialize)]
#[serde(default)]
struct InputDiff<'a> {
    #[serde(borrow)]
    adds: BTreeMap<String, &'a RawValue>,
    #[serde(borrow)]
    updates: BTreeMap<String, &'a RawValue>,
}

fn has_seal(value: &Value) -> bool {
    value.any(&mut |part| matches!(part, Value::Sealed))
}

/// Opens the desired inputs with the preview's saved plan. Returns the secret places in them.
pub(super) fn with_plan(
    entry: &Entry<'_>,
    recorded: Option<&Value>,
    desired: &mut Value,
    secrets: &Secrets,
) -> Result<Vec<FieldPath>> {
    let goal = entry.preview.zip(entry.step).and_then(|(preview, step)| {
        let goal = preview.plan.resource_plans.get(&step.urn)?.goal.as_ref()?;
        Some((entry.desired()?, &goal.input_diff))
    });
    let (Some((state, diff)), Some(inputs)) = (goal, desired.as_map_mut()) else {
        return Ok(Vec::new());
    };
    let mut secret_paths = Vec::new();
    for (key, value) in inputs.iter_mut().filter(|(_, value)| has_seal(value)) {
        let planned = (diff.adds.get(key.as_str())).or_else(|| diff.updates.get(key.as_str()));
        // After a refresh, the state that the plan goes by is no longer the recorded one.
        let unchanged = recorded.filter(|_| !entry.refreshes());
        if let Some(planned) = planned {
            let (opened, paths) = state.input(key, planned, secrets)?;
            secret_paths.extend(paths);
            *value = opened;
        } else if let Some(old) = unchanged.and_then(|recorded| recorded.get(key)) {
            value.clone_from(old);
        }
    }
    Ok(secret_paths)
}

/// Gives each sealed map or list of the desired body its recorded content, save where that changes.
pub(super) fn with_record(kind: &Kind, recorded: &Value, desired: &mut Value, hints: &Hints) {
    if let Some(changed) = hints.changed.as_ref().filter(|_| !hints.includes_drift) {
        let filler = Filler { kind, changed };
        filler.fill(&mut FieldPath::default(), recorded, desired);
    }
}

struct Filler<'a> {
    kind: &'a Kind,
    changed: &'a [FieldPath],
}

impl Filler<'_> {
    /// No secret lies inside a list, since it makes the whole list one.
    fn fill(&self, path: &mut FieldPath, recorded: &Value, desired: &mut Value) {
        match desired {
            Value::Sealed if self.changed.iter().any(|it| path.contains(it)) => {
                *desired = self.patched(path, recorded);
            }
            Value::Map(fields) => {
                for (key, value) in fields.iter_mut() {
                    path.push(Step::Field(key.clone()));
                    if let Some(old) = recorded.get(key) {
                        self.fill(path, old, value);
                    }
                    path.pop();
                }
            }
            _ => {}
        }
    }

    fn patched(&self, secret: &FieldPath, recorded: &Value) -> Value {
        let mut value = recorded.clone();
        for place in self.changed.iter().filter(|place| secret.contains(place)) {
            let unit = self.unit_of(place);
            let inside = unit.steps().get(secret.len()..).unwrap_or_default();
            seal(&mut value, inside);
        }
        value
    }

    /// The diff pairs items by position. Where one comes, goes or gets another key, it names
    /// places in all that follow, and tells nothing more than that the list changes.
    fn unit_of(&self, place: &FieldPath) -> FieldPath {
        let is_key = |name: &str| {
            let keys = lists::keys_of(self.kind, &place.ancestor(2));
            place.ends_with(&["[]", "*"]) && keys.iter().any(|key| key.name == name)
        };
        match place.last_field() {
            None => place.ancestor(1),
            Some(name) if is_key(name) => place.ancestor(2),
            Some(_) => place.clone(),
        }
    }
}

/// Seals the place, or the last one on the way to it that is there.
fn seal(value: &mut Value, steps: &[Step]) {
    let inner = match (steps.first(), &mut *value) {
        (Some(Step::Field(name)), Value::Map(fields)) => Some(fields.entry(name)),
        (Some(Step::Item(item)), Value::List(items)) => {
            (item.position_on(Side::Before)).and_then(|position| items.get_mut(position))
        }
        _ => None,
    };
    match inner {
        Some(inner) => seal(inner, &steps[1..]),
        None => *value = Value::Sealed,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;
    use crate::value::Pattern;

    /// The containers that are left, with null for what stays sealed.
    fn filled(changed: &[&str]) -> serde_json::Value {
        let path = |text: &&str| Pattern::parse_plain(&format!("spec.{text}"))?.to_path();
        let hints = Hints {
            changed: changed.iter().map(path).collect(),
            ..Hints::default()
        };
        let recorded = yaml("spec: {containers: [{name: web, image: a, env: [{name: A}]}]}");
        let mut desired = yaml("spec: {containers: SEALED}");
        with_record(&Kind::new("v1", "Pod"), &recorded, &mut desired, &hints);
        desired.expose()["spec"]["containers"].take()
    }

    #[test]
    fn only_what_changes_stays_sealed() {
        for (changed, expected) in [
            (
                "containers[0].image",
                "[{name: web, image: null, env: [{name: A}]}]",
            ),
            ("containers[0].env[1]", "[{name: web, image: a, env: null}]"),
            (
                "containers[0].env[0].name",
                "[{name: web, image: a, env: null}]",
            ),
            (
                "containers[0].tty",
                "[{name: web, image: a, env: [{name: A}], tty: null}]",
            ),
            ("containers[0].name", "null"),
            ("containers[1].image", "null"),
            ("containers", "null"),
        ] {
            let expected = yaml(&format!("containers: {expected}")).expose();
            assert_eq!(filled(&[changed]), expected["containers"], "{changed}");
        }
    }
}
