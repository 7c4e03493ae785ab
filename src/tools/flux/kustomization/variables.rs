//! `postBuild`: the variables of a Kustomization, and filling them into its objects.
//!
//! Flux prints each object as YAML, replaces the variables in that text, and reads it again. So a
//! value that needed no quotes takes the type of whatever it becomes, however its file quoted it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, anyhow};

use crate::input;
use crate::kubernetes::{Kind, ObjectId};
use crate::model::Problem;
use crate::secrets::Secrets;
use crate::source::apps::{App, View};
use crate::source::sops;
use crate::tools::flux::envsubst::{self, Use};
use crate::tools::flux::{inserted, source};
use crate::tools::manifests::requests::asks_flux;
use crate::value::{Text, Value};

#[derive(Default)]
pub(super) struct Variables {
    values: BTreeMap<Text, String>,
    /// Those that come from a Secret, as that has them.
    secrets: BTreeMap<Text, Text>,
    /// Whether a source of them could not be read, so that any other may be set too.
    has_gap: bool,
    /// Whether a variable that has a default may be among those.
    doubts_defaults: bool,
    /// Those that were used with neither a value nor a default.
    unset: BTreeSet<String>,
}

impl Variables {
    pub(super) fn of(app: &App, view: &View<'_>) -> Result<Self, Problem> {
        let mut all = Self::default();
        let mut failure = None;
        for entry in app.body.items_at(&["spec", "postBuild", "substituteFrom"]) {
            let text = |key| entry.str_at(&[key]).unwrap_or_default();
            let id = ObjectId {
                kind: Kind::new("v1", text("kind")),
                namespace: app.id.namespace.clone(),
                name: text("name").into(),
            };
            match view.object(&id) {
                Ok(Some(object)) => all.add(&object.body, &["data"], id.kind.is("Secret")),
                Ok(None) if entry.is_true_at(&["optional"]) => {}
                Ok(None) => failure = source::require(&id, view).err(),
                // With no cluster, a default that is wrong is wrong in the base too.
                Err(_) => (all.has_gap, all.doubts_defaults) = (true, view.cluster().is_some()),
            }
        }
        all.add(&app.body, &["spec", "postBuild", "substitute"], false);
        failure.map_or(Ok(all), Err)
    }

    fn add(&mut self, body: &Value, place: &[&str], is_secret: bool) {
        for (name, value) in body.entries_at(place) {
            let text = value.scalar_text().unwrap_or_default();
            self.values.insert(name.clone(), text.replace('\n', ""));
            if is_secret && !sops::has_stand_in(&text) {
                self.secrets.insert(name.clone(), text);
            } else {
                self.secrets.remove(name);
            }
        }
    }

    pub(super) fn substitute(&mut self, object: &mut Value, secrets: &Secrets) -> Result<()> {
        let is_on = !self.values.is_empty() || self.has_gap;
        if is_on && !asks_flux(object, "substitute", "disabled") {
            self.fill(object, secrets)?;
        }
        Ok(())
    }

    fn fill(&mut self, value: &mut Value, secrets: &Secrets) -> Result<()> {
        match value {
            Value::String(text) if text.contains('$') => {
                let filled = self.expand(text, secrets)?;
                let has_secret = self.secrets.keys().any(|name| text.contains(name.as_str()));
                *value = if is_printed_bare(text) {
                    read_again(&filled)?
                } else {
                    filled.as_str().into()
                };
                // Reading it again may take off quotes, a comment or a leading zero.
                if has_secret && value.scalar_text().as_deref() != Some(filled.as_str()) {
                    secrets.add_confidential(value);
                }
            }
            Value::List(items) => items
                .iter_mut()
                .try_for_each(|item| self.fill(item, secrets))?,
            Value::Map(map) => {
                let entries = std::mem::take(map).into_iter().map(|(key, mut value)| {
                    self.fill(&mut value, secrets)?;
                    let key = if key.contains('$') {
                        self.expand(&key, secrets)?.into()
                    } else {
                        key
                    };
                    Ok((key, value))
                });
                *map = entries.collect::<Result<_>>()?;
            }
            _ => {}
        }
        Ok(())
    }

    fn expand(&mut self, text: &str, secrets: &Secrets) -> Result<String> {
        let mut used = BTreeSet::new();
        let filled = envsubst::expand(text, &mut |Use { name, has_default }| {
            used.extend(self.secrets.get_key_value(name));
            match self.values.get(name) {
                Some(value) => Some(value.clone()),
                None if has_default && !self.doubts_defaults => None,
                None if self.has_gap => Some(sops::stand_in(name, "")),
                None => {
                    self.unset.extend((!has_default).then(|| name.to_owned()));
                    None
                }
            }
        })?;
        for (name, value) in used {
            inserted::note_variable(name, value, &filled, secrets);
        }
        Ok(filled)
    }

    /// What becomes of a variable with no value depends on Flux's version.
    pub(super) fn doubts(&self) -> impl Iterator<Item = Problem> {
        self.unset.iter().map(|name| {
            Problem::new(
                format!("${{{name}}} has no value: Flux leaves it empty, and from 2.9 on it fails"),
                "Set it in postBuild, give it a default, or escape it as `$${…}`.",
            )
        })
    }
}

/// Whether YAML needs no quotes for a text that has a `$` in it.
fn is_printed_bare(text: &str) -> bool {
    let starts_structure = ["- ", "? ", "---", "..."]
        .iter()
        .any(|it| text.starts_with(it));
    !(starts_structure
        || text.starts_with(|it| " #,[]{}&*!|>'\"%@`".contains(it))
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
        || text.contains(|it: char| it.is_control() || it > '\u{ffff}'))
}

/// The parser's own message could quote a secret.
fn read_again(text: &str) -> Result<Value> {
    let documents = input::documents(&format!("value: {text}\n")).ok();
    let value = documents.and_then(|all| all.first()?.value.get("value").cloned());
    value.ok_or_else(|| {
        anyhow!("a variable's value makes it invalid YAML\nPut quotes into that value, as in `'\"a: b\"'`.")
    })
}
