//! Fills in the `{{…}}` in every text and key of a template.
//!
//! <https://argo-cd.readthedocs.io/en/stable/operator-manual/applicationset/GoTemplate/>

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::go::{self, MissingKey};
use crate::model::Problem;
use crate::tools::argocd::render::Workshop;
use crate::value::{Map, Text, Value};

static TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)\{\{(.*?)\}\}").expect("the pattern is valid"));

/// The kind of templates that one ApplicationSet has.
#[derive(Clone, Copy)]
pub(super) enum Dialect {
    /// Names of parameters, which are all texts under flat keys such as `path.basename`.
    Plain,
    Go(MissingKey),
}

impl Dialect {
    pub(super) fn of(spec: &Value) -> Self {
        if !spec.is_true_at(&["goTemplate"]) {
            return Self::Plain;
        }
        let options = spec.items_at(&["goTemplateOptions"]).iter();
        let mut options = options.filter_map(|it| it.as_str()?.strip_prefix("missingkey="));
        Self::Go(match options.next_back() {
            Some("error") => MissingKey::Error,
            Some("zero") => MissingKey::Zero,
            _ => MissingKey::Invalid,
        })
    }

    /// Parameters in the form that this dialect's templates expect.
    pub(super) fn shape(self, parameters: Value) -> Value {
        match self {
            Self::Plain => flatten(&parameters),
            Self::Go(_) => parameters,
        }
    }

    /// One copy of the template for each set of parameters.
    pub(super) fn fill(
        self,
        template: &Value,
        all_parameters: &[Value],
        workshop: &Workshop<'_>,
    ) -> Result<Vec<Value>, Problem> {
        let mut texts = Vec::new();
        map_texts(template, &mut |text| {
            texts.extend(text.contains("{{").then(|| Text::from(text)));
            Text::default()
        });
        let fill_with = |parameters| texts.iter().map(move |text| self.at_once(text, parameters));
        let simple: Option<Vec<Text>> = all_parameters.iter().flat_map(fill_with).collect();
        let filled = match (simple, self) {
            (None, Self::Go(missing)) => go::execute(&texts, all_parameters, missing, workshop)?,
            (simple, _) => simple.unwrap_or_default(),
        };
        let mut filled = filled.into_iter();
        let mut next = |text: &str| {
            let filled = text.contains("{{").then(|| filled.next());
            filled.flatten().unwrap_or_else(|| text.into())
        };
        Ok(Vec::from_iter(
            all_parameters
                .iter()
                .map(|_| map_texts(template, &mut next)),
        ))
    }

    /// None for a Go template that does more than name parameters which are texts.
    fn at_once(self, text: &str, parameters: &Value) -> Option<Text> {
        let mut is_filled = true;
        let filled = TAG.replace_all(text, |tag: &Captures<'_>| {
            let name = tag[1].trim();
            let is_field = |key: &&str| key.chars().all(|it| it.is_alphanumeric() || it == '_');
            let value = match self {
                Self::Plain => parameters.get(name),
                Self::Go(_) => (name.strip_prefix('.'))
                    .map(|path| Vec::from_iter(path.split('.')))
                    .filter(|keys| keys.iter().all(is_field))
                    .and_then(|keys| parameters.at(&keys)),
            };
            let value = value.and_then(Value::as_str);
            is_filled &= value.is_some();
            value.unwrap_or(&tag[0]).to_owned()
        });
        // A plain template keeps a tag that names no parameter.
        (matches!(self, Self::Plain) || is_filled && !filled.contains("{{")).then(|| filled.into())
    }
}

fn map_texts(value: &Value, change: &mut impl FnMut(&str) -> Text) -> Value {
    match value {
        Value::String(text) => Value::String(change(text)),
        Value::List(items) => Value::List(items.iter().map(|it| map_texts(it, change)).collect()),
        Value::Map(map) => Value::Map(Map::from_iter(
            (map.iter()).map(|(key, inner)| (change(key), map_texts(inner, change))),
        )),
        other => other.clone(),
    }
}

/// Each scalar as text, under a key such as `cluster.zones.0`.
pub(super) fn flatten(parameters: &Value) -> Value {
    fn add(value: &Value, key: &str, flat: &mut Map) {
        let below = |name: &str| match key {
            "" => name.to_owned(),
            _ => format!("{key}.{name}"),
        };
        match value {
            Value::Map(map) => (map.iter()).for_each(|(name, it)| add(it, &below(name), flat)),
            Value::List(items) => {
                for (position, item) in items.iter().enumerate() {
                    add(item, &below(&position.to_string()), flat);
                }
            }
            scalar => {
                let text = scalar.scalar_text().unwrap_or("<nil>".into());
                flat.insert(key, Value::String(text));
            }
        }
    }
    let mut flat = Map::default();
    add(parameters, "", &mut flat);
    Value::Map(flat)
}
