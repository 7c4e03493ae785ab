//! The places that a release takes its values from. Each source says which it has.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::setting::Setting;
use crate::kubernetes::ObjectId;
use crate::tools::helm::engine::{set, values};
use crate::value::{FieldPath, Side, Value};
use crate::{edit, input};

/// Only `keep` asks, so a check does not pay for reading them again.
pub(crate) type Layers = Box<dyn Fn() -> Vec<Layer> + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Layer {
    pub home: Home,
    /// Where in the document or the object the values are.
    pub at: FieldPath,
    pub form: Form,
    /// What stands there, as it is written.
    pub written: Value,
    /// Spells a text so that whatever reads the layer takes it as it is, if that can be done.
    pub escape: fn(&str) -> Option<String>,
    /// What to do by hand if it is closed.
    pub cure: &'static str,
    pub template: Option<Template>,
}

/// What has made the path of a file. Its source has worked it out, so a placeholder there is not
/// taken for another release's mention of the file.
#[derive(Clone)]
pub(crate) enum Template {
    File(PathBuf),
    /// An ApplicationSet, and the other Applications that it makes.
    Set {
        name: String,
        siblings: Arc<[Value]>,
    },
}

#[derive(Clone)]
pub(crate) enum Home {
    /// A file of values, which other releases may name too.
    File {
        path: PathBuf,
        /// How often the release's own declaration names it, where a command is no declaration.
        own_mentions: usize,
    },
    /// The release's own entry in a file, by the position of its document.
    Entry(PathBuf, usize),
    /// An object that the repository declares for this release alone.
    Object(ObjectId),
    /// It is not this release's alone, or is no place to write. This names it.
    Closed(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Map,
    /// YAML inside a string.
    Text,
    /// As for `--set`: a list of `NAME=VALUE` or of `{name, value}`, or a map of the same.
    Assignments,
}

impl Layer {
    /// The part of a document or an object that is at a path.
    pub(crate) fn within(home: Home, whole: &Value, at: FieldPath, form: Form) -> Self {
        Self {
            written: at.follow(whole, Side::After).cloned().unwrap_or_default(),
            escape: |text| Some(text.to_owned()),
            cure: "Give the release a values file of its own",
            template: None,
            home,
            at,
            form,
        }
    }

    /// Helm 3 reads only the first document of a file and Helm 4 all, so only one is written to.
    pub(crate) fn file(path: &Path, own_mentions: usize) -> Self {
        let documents = input::read_text(path).and_then(|text| input::documents(&text));
        let mut merged = Value::empty_map();
        (documents.iter().flatten()).for_each(|it| values::merge(&mut merged, &it.value));
        let home = match documents {
            Ok(documents) if documents.len() <= 1 => Home::File {
                path: path.to_owned(),
                own_mentions,
            },
            _ => Home::Closed(format!(
                "{}, which is not one plain YAML document",
                path.display()
            )),
        };
        Self::within(home, &merged, FieldPath::default(), Form::Map)
    }

    pub(crate) fn closed(self, name: String) -> Self {
        Self {
            home: Home::Closed(name),
            ..self
        }
    }

    pub(super) fn name(&self) -> String {
        let at = self.at.spell(str::to_owned);
        match &self.home {
            Home::File { path, .. } => input::name_of(path),
            Home::Entry(path, _) => format!("`{at}` of {}", input::name_of(path)),
            Home::Object(id) => format!("`{at}` of the {} {}", id.kind.name, id.name),
            Home::Closed(name) => name.clone(),
        }
    }

    /// The values that it sets, with any variables as they are written.
    pub(super) fn values(&self) -> Value {
        match self.form {
            Form::Map => self.written.clone(),
            Form::Text => parse(&self.written).unwrap_or_default(),
            Form::Assignments => {
                let mut values = Value::empty_map();
                for (name, value) in self.written.entries_at(&[]) {
                    drop(set::assign_value(&mut values, name, value.clone()));
                }
                for item in [&self.written]
                    .into_iter()
                    .chain(self.written.items_at(&[]))
                {
                    if let Some(line) = item.as_str() {
                        drop(set::assign_texts(&mut values, line));
                    } else if let Some(name) = item.str_at(&["name"]) {
                        let value = item.get("value").cloned().unwrap_or_default();
                        drop(set::assign_value(&mut values, name, value));
                    }
                }
                values
            }
        }
    }

    /// Makes a setting in the document or the object that has the layer.
    pub(super) fn write(&self, whole: &mut Value, setting: &Setting) -> Result<()> {
        let held = set::slot(whole, &self.at);
        match self.form {
            Form::Map => setting.apply(held, &Value::Null),
            Form::Text => {
                let text = edit::updated(held.as_str().unwrap_or_default(), 0, |values| {
                    setting.apply(values, &Value::Null);
                    Ok(())
                })?;
                *held = text.as_str().into();
            }
            Form::Assignments => assign(held, setting)?,
        }
        Ok(())
    }
}

fn parse(text: &Value) -> Result<Value> {
    let documents = input::documents(text.as_str().unwrap_or_default())?;
    Ok(documents
        .into_iter()
        .next()
        .map(|it| it.value)
        .unwrap_or_default())
}

/// Changes the last assignment to a name. Only a word is sure to pass through `--set` as it is.
fn assign(held: &mut Value, setting: &Setting) -> Result<()> {
    let name = set::spell(&setting.path);
    let is_plain = |text: &str| {
        text.chars()
            .all(|it| it.is_alphanumeric() || "_-+./:@".contains(it))
    };
    let value = setting.value.as_ref().unwrap_or(&Value::Null);
    let text = value
        .scalar_text()
        .filter(|it| is_plain(it))
        .context("it takes only a word")?;
    let start = format!("{name}=");
    let is_it = |item: &&mut Value| match item.as_str() {
        Some(line) => line.starts_with(&start) && !line.contains(','),
        None => item.str_at(&["name"]) == Some(&name),
    };
    let item = match held {
        Value::Map(map) => {
            ensure!(map.get(&name).is_some(), "it sets this by another name");
            map.insert(&name, value.clone());
            return Ok(());
        }
        Value::List(items) => items.iter_mut().rfind(is_it),
        line => Some(line).filter(is_it),
    };
    match item.context("it sets this together with other values")? {
        line @ Value::String(_) => *line = (start + &text).as_str().into(),
        // Argo CD takes only text there.
        item if item.get("value").is_some_and(|it| it.as_str().is_some()) => {
            item.set_at(&["value"], Value::String(text))
        }
        item => item.set_at(&["value"], value.clone()),
    }
    Ok(())
}
