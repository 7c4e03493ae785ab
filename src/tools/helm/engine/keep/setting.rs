//! One change to a release's values.

use crate::tools::helm::engine::set;
use crate::value::{FieldPath, Side, Step, Value};

/// Helm merges maps and replaces lists, so a setting never reaches into a list.
#[derive(Clone)]
pub(super) struct Setting {
    pub path: FieldPath,
    /// None takes the value away.
    pub value: Option<Value>,
}

impl Setting {
    /// Only a null takes a default away.
    pub(super) fn apply(&self, values: &mut Value, defaults: &Value) {
        let has_default = self.path.follow(defaults, Side::After).is_some();
        match self.value.clone().or(has_default.then_some(Value::Null)) {
            Some(value) => *set::slot(values, &self.path) = value,
            None => {
                let parent = set::slot(values, &self.path.ancestor(1)).as_map_mut();
                if let Some((parent, key)) = parent.zip(self.path.last_field()) {
                    parent.remove(key);
                }
            }
        }
    }

    /// The settings that make one set of values into another.
    pub(super) fn between(before: &Value, after: &Value) -> Vec<Self> {
        fn walk(path: FieldPath, old: Option<&Value>, new: &Value, found: &mut Vec<Setting>) {
            let old_entries = old.into_iter().flat_map(|it| it.entries_at(&[]));
            let was_map = old.is_some_and(|it| it.as_map().is_some());
            if old == Some(new) || new.is_partly_opaque() && new.as_map().is_none() {
                return;
            }
            if new.as_map().is_none_or(|it| it.is_empty() && !was_map) {
                let value = Some(new.clone());
                return found.push(Setting { path, value });
            }
            for (key, _) in old_entries.filter(|(key, _)| new.get(key).is_none()) {
                let path = path.join(&[Step::Field(key.clone())]);
                found.push(Setting { path, value: None });
            }
            for (step, inner) in Step::all_in(new) {
                let old = old.and_then(|it| step.follow(it, Side::After));
                walk(path.join(&[step]), old, inner, found);
            }
        }
        let mut found = Vec::new();
        walk(FieldPath::default(), Some(before), after, &mut found);
        found
    }

    /// The names of some settings, for a sentence.
    pub(super) fn names(settings: &[Self]) -> String {
        let name = |it: &Self| format!("`{}`", it.path.spell(str::to_owned));
        Vec::from_iter(settings.iter().map(name)).join(", ")
    }
}

impl PartialEq for Setting {
    fn eq(&self, other: &Self) -> bool {
        self.path.len() == other.path.len()
            && self.path.contains(&other.path)
            && self.value == other.value
    }
}

/// The value with each text in it, keys too, spelled in another way.
pub(super) fn respelled(value: &Value, spell: &impl Fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => spell(text).as_str().into(),
        Value::List(items) => Value::List(items.iter().map(|it| respelled(it, spell)).collect()),
        Value::Map(map) => {
            let entry = |(key, it): (&_, _)| {
                (
                    spell(key as &crate::value::Text).into(),
                    respelled(it, spell),
                )
            };
            Value::Map(map.iter().map(entry).collect())
        }
        other => other.clone(),
    }
}

/// A Go template that prints this text. Backquotes survive `quote` and `toJson`.
pub(crate) fn as_template(text: &str) -> String {
    text.replace("{{", "{{`{{`}}")
}
