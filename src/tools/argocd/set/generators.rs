//! The parameters that a generator yields, one set for each Application.
//!
//! <https://argo-cd.readthedocs.io/en/stable/operator-manual/applicationset/Generators/>

use std::collections::BTreeMap;

use super::template::{Dialect, flatten};
use super::{clusters, git, invalid, selector_in};
use crate::input;
use crate::model::Problem;
use crate::source::apps::Unread;
use crate::tools::argocd::render::Workshop;
use crate::tools::helm::engine::values;
use crate::value::Value;

const OTHER_GENERATORS: &str = "ApplicationSets with a generator that only Argo CD can run";

/// Nested matrices multiply, and the file may be a fork's.
const MOST_APPLICATIONS: usize = 10_000;

pub(super) struct Generators<'a> {
    pub dialect: Dialect,
    pub workshop: &'a Workshop<'a>,
    /// Why they may have yielded only some of the parameters.
    pub gap: Option<Problem>,
}

/// The kind of a generator, and its settings.
pub(super) fn kind_of(generator: &Value) -> Option<(&str, &Value)> {
    let mut entries = generator.entries_at(&[]);
    let (kind, settings) = entries.find(|(key, it)| *key != "selector" && it.as_map().is_some())?;
    Some((kind, settings))
}

impl Generators<'_> {
    /// `outer` is what the first generator of a matrix has yielded, for the second.
    pub(super) fn run(&mut self, generator: &Value, outer: &Value) -> Result<Vec<Value>, Unread> {
        let (kind, settings) = kind_of(generator).ok_or_else(|| invalid("a generator is empty"))?;
        let mut all = match kind {
            "list" => self.list(settings)?,
            "git" => {
                let found = git::generate(settings, self.dialect, self.workshop)?;
                self.with_values(found, settings, outer)?
            }
            "clusters" => self.clusters(settings, outer)?,
            "matrix" => self.matrix(settings)?,
            "merge" => self.merge(settings)?,
            _ => {
                let problem = Problem::new(
                    format!("only Argo CD can run its {kind} generator"),
                    "See what it yields with `argocd appset generate`.",
                );
                return Err(Unread::Beyond(OTHER_GENERATORS, problem));
            }
        };
        let wanted = selector_in(generator)?;
        all.retain(|parameters| wanted.is_empty() || wanted.matches(&flatten(parameters)));
        Ok(all)
    }

    fn list(&self, settings: &Value) -> Result<Vec<Value>, Problem> {
        let elements = settings.items_at(&["elements"]).iter().cloned();
        let mut all = Vec::from_iter(elements.map(|element| self.dialect.shape(element)));
        let more = input::documents(settings.str_at(&["elementsYaml"]).unwrap_or_default())
            .map_err(|error| invalid("elementsYaml is no YAML").quoting(&format!("{error:#}")))?;
        all.extend((more.iter().take(1)).flat_map(|it| it.value.items_at(&[]).iter().cloned()));
        Ok(all)
    }

    fn clusters(&mut self, settings: &Value, outer: &Value) -> Result<Vec<Value>, Unread> {
        let (found, gap) = clusters::generate(&selector_in(settings)?, self.workshop);
        self.gap = self.gap.take().or(gap);
        let found = found.into_iter().map(|it| self.dialect.shape(it));
        let all = self.with_values(found.collect(), settings, outer)?;
        if !settings.is_true_at(&["flatList"]) {
            return Ok(all);
        }
        let mut one = Value::empty_map();
        one.set_at(&["clusters"], Value::List(all));
        Ok(vec![one])
    }

    /// Adds the generator's `values`, which are templates too.
    fn with_values(
        &self,
        mut all: Vec<Value>,
        settings: &Value,
        outer: &Value,
    ) -> Result<Vec<Value>, Problem> {
        let Some(template) = settings.get("values").filter(|it| !it.is_blank()) else {
            return Ok(all);
        };
        let known = Vec::from_iter(all.iter().map(|own| overlaid(own.clone(), outer)));
        let filled = self.dialect.fill(template, &known, self.workshop)?;
        for (parameters, filled) in all.iter_mut().zip(filled) {
            let mut added = Value::empty_map();
            added.set_at(&["values"], filled);
            for (key, value) in self.dialect.shape(added).entries_at(&[]) {
                parameters.set_at(&[key], value.clone());
            }
        }
        Ok(all)
    }

    fn matrix(&mut self, settings: &Value) -> Result<Vec<Value>, Unread> {
        let [first, second] = settings.items_at(&["generators"]) else {
            return Err(invalid("a matrix needs two generators").into());
        };
        let firsts = self.run(first, &Value::empty_map())?;
        // Its `values` may name its own parameters too, and so wait for those.
        let (mut second, mut waiting) = (second.clone(), Vec::new());
        for kind in ["git", "clusters"] {
            let own = second.at_mut(&[kind, "values"]).map(std::mem::take);
            waiting.extend(own.map(|own| (kind, own)));
        }
        let seconds = self.dialect.fill(&second, &firsts, self.workshop)?;
        let mut all = Vec::new();
        for (outer, mut second) in firsts.iter().zip(seconds) {
            for (kind, own) in &waiting {
                second.set_at(&[kind, "values"], own.clone());
            }
            for inner in self.run(&second, outer)? {
                let mut keys = outer.entries_at(&[]);
                let clash = keys.find(|(key, it)| inner.get(key).is_some_and(|other| other != *it));
                if let (Dialect::Plain, Some((key, _))) = (self.dialect, clash) {
                    return Err(invalid(&format!("both halves of a matrix yield {key}")).into());
                }
                all.push(overlaid(inner, outer));
            }
            if all.len() > MOST_APPLICATIONS {
                let cause = format!("a matrix yields more than {MOST_APPLICATIONS} Applications");
                return Err(Problem::new(cause, "Split the ApplicationSet.").into());
            }
        }
        Ok(all)
    }

    /// The first generator's parameters, with those of each later one that agree in `mergeKeys`.
    fn merge(&mut self, settings: &Value) -> Result<Vec<Value>, Unread> {
        let keys = settings.items_at(&["mergeKeys"]);
        let mut by_key = |generator| {
            let mut by_key = BTreeMap::new();
            for parameters in self.run(generator, &Value::empty_map())? {
                let held = keys.iter().map(|key| parameters.get(key.as_str()?));
                let key = Vec::from_iter(held.map(|it| it.map(|it| it.expose().to_string())));
                if by_key.insert(key, parameters).is_some() {
                    return Err(invalid("two elements of a merge agree in all mergeKeys").into());
                }
            }
            Ok::<_, Unread>(by_key)
        };
        let ([first, later @ ..], [_, ..]) = (settings.items_at(&["generators"]), keys) else {
            return Err(invalid("a merge needs generators and mergeKeys").into());
        };
        let mut all = by_key(first)?;
        for generator in later {
            for (key, over) in by_key(generator)? {
                if let Some(parameters) = all.get_mut(&key) {
                    values::merge(parameters, &over);
                }
            }
        }
        Ok(all.into_values().collect())
    }
}

fn overlaid(mut parameters: Value, over: &Value) -> Value {
    values::merge(&mut parameters, over);
    parameters
}
