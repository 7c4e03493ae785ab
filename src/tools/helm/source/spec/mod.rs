//! `--spec`: a list of releases, by the input names of Pulumi's `helm.sh/v3:Release`.

mod format;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use serde::Deserialize;

use super::values_file::{self, ValuesFiles};
use crate::input::{self, in_file, name_of, typed};
use crate::kubernetes::is_name;
use crate::model::{Hints, Origin, Place, Route};
use crate::secrets::{Secrecy, Secrets, names_a_credential};
use crate::source::{Declarations, Source, SourceContext, Tree};
use crate::tools::helm::engine::keep::{Form, Home, Layer};
use crate::tools::helm::engine::{
    ChartIntent, Intent, Release, ReleaseInputs, Releases, Renderer, UpgradePlanner, Voice, set,
    values,
};
use crate::value::{FieldPath, Side, Step, Value};

pub(crate) use format::Spec;
use format::{Assignments, ReleaseSpec};

pub(super) struct SpecAt(pub PathBuf);

impl Source for SpecAt {
    fn read(
        &self,
        tree: &Tree,
        context: &SourceContext<'_>,
        secrets: &Secrets,
    ) -> Result<Declarations> {
        let file = &tree.locate(&self.0)?;
        ensure!(
            !file.join("Chart.yaml").exists(),
            "{} is a chart, not a spec\n--spec takes a file with a `releases:` list, such as \
             `driftsift adopt NAMESPACE/NAME` prints.",
            name_of(file)
        );
        let renderer = Renderer::new(context.runtime.clone(), context.trust.clone());
        let reader = Reader {
            file: file.as_path().into(),
            folder: file.parent().unwrap_or(Path::new("")),
            tree,
            context,
            renderer: &renderer,
            secrets,
            unset: RefCell::default(),
        };
        let releases = in_file(file, parse(&input::read_text(file)?, reader))?;
        let releases = Releases {
            renderer: Some(renderer),
            ..Releases::new(releases, Voice::User)
        };
        Ok(releases.into())
    }
}

fn parse(text: &str, reader: Reader<'_>) -> Result<Vec<Release>> {
    ensure!(
        !text.lines().any(|line| line.starts_with("apiVersion:")),
        "it holds Kubernetes objects, so it is no spec; pass it with --manifests"
    );
    let document = typed::single_document(text, Some("values"))?;
    ensure!(
        document.get("releases").is_some()
            || document
                .entries_at(&[])
                .any(|(key, _)| key.starts_with("rel")),
        "it has no `releases` list, so it is no spec; `driftsift adopt NAME` prints one"
    );
    let spec: Spec = typed::deserialize(&document, text)?;
    ensure!(
        !spec.releases.is_empty(),
        "`releases` is empty; list at least one, or start with `driftsift adopt NAME`"
    );

    let entries = spec.releases.into_iter().enumerate();
    let releases = entries
        .map(|(index, spec)| {
            let start = FieldPath::of(&["releases"]).join(&[Step::index(index)]);
            reader
                .release(spec, &start)
                .map_err(|error| typed::error_at(text, &start, &format!("{error:#}")))
        })
        .collect::<Vec<_>>();
    let unset = Vec::from_iter(reader.unset.into_inner());
    if let Some(first) = unset.first() {
        let line = text
            .lines()
            .position(|line| line.contains(&format!("${{env:{first}}}")))
            .unwrap_or_default()
            + 1;
        bail!(
            "line {line}: set the environment variables that the spec names and that are not set: \
             {}",
            unset.join(", ")
        );
    }
    releases.into_iter().collect()
}

struct Reader<'a> {
    file: Arc<Path>,
    folder: &'a Path,
    tree: &'a Tree,
    context: &'a SourceContext<'a>,
    renderer: &'a Renderer,
    secrets: &'a Secrets,
    /// The variables that are named and not set, to report all at once.
    unset: RefCell<BTreeSet<String>>,
}

impl Reader<'_> {
    fn release(&self, spec: ReleaseSpec, start: &FieldPath) -> Result<Release> {
        let mut stated = spec.stated_inputs()?;
        let from_variables = places_of_variables(stated.get("values"), spec.set.as_ref());
        self.expand_all(&mut stated)?;
        let (namespace, name) = (
            stated.str_at(&["namespace"]),
            stated.str_at(&["name"]).unwrap_or_default(),
        );
        ensure!(
            is_name(name) && namespace.is_none_or(is_name),
            "a name and a namespace take lower-case letters, digits and dashes"
        );
        let release = Release::named(namespace.map(Into::into), name.into());
        let mut inputs = ReleaseInputs::from(stated);
        self.admit(&inputs)?;

        let mut files = ValuesFiles::new(self.tree, self.context, self.renderer);
        for file in spec.value_yaml_files.unwrap_or_default() {
            files.merge(&self.folder.join(self.expand(&file.to_string_lossy())?))?;
        }
        let entry = Place {
            file: self.file.clone(),
            line: 1,
            route: Some(Route {
                start: start.clone(),
                ..Route::default()
            }),
        };
        let mut origin = Origin {
            places: [vec![entry], files.places].concat(),
            ..Origin::default()
        };
        let places = origin.places.clone();
        let (mut merged, mut per_run) = (files.merged, files.generated);
        per_run.extend(from_variables);
        let stated = values::as_helm_holds(inputs.values);
        merged.edit(|merged| values::merge(merged, &stated));
        let assigned = merged.edit(|merged| self.assign(merged, spec.set.as_ref()));
        let mut integers = assigned.context("in `set`")?;
        let (merged, values_of_helm_3) = merged.into_values();
        integers.retain(|path| matches!(path.follow(&merged, Side::After), Some(Value::Int(_))));
        inputs.values = merged;

        for path in spec.ignore_changes.unwrap_or_default() {
            origin.skipped_changes.push(
                path.parse()
                    .map_err(|error| anyhow::anyhow!("in ignoreChanges, `{path}`: {error}"))?,
            );
        }
        origin.tolerated_drift.clone_from(&origin.skipped_changes);
        let intent = ChartIntent {
            inputs,
            values_of_helm_3,
            folder: self.folder.to_owned(),
            integers,
            planner: Box::new(UpgradePlanner),
            hints: Hints::default(),
        };
        Ok(Release {
            intent: Some(Intent::Chart(Box::new(intent))),
            origin,
            per_run,
            layers: Some(Box::new(move || layers(&places))),
            ..release
        })
    }

    fn admit(&self, inputs: &ReleaseInputs) -> Result<()> {
        if inputs.post_renderer().is_some() {
            self.tree.trust.require("a post-renderer (`postrender`)")?;
        }
        let options = inputs.fetch_options();
        let tls_files = options.tls_files.iter().map(|(_, file)| *file);
        tls_files
            .chain(inputs.chart.get())
            .chain(options.keyring)
            .try_for_each(|path| self.tree.trust.admit_path(&self.folder.join(path)))
    }

    fn assign(
        &self,
        merged: &mut Value,
        assignments: Option<&Assignments>,
    ) -> Result<Vec<FieldPath>> {
        let lines = match assignments {
            None => &[],
            Some(Assignments::One(line)) => std::slice::from_ref(line),
            Some(Assignments::List(lines)) => lines.as_slice(),
            Some(Assignments::Map(map)) => {
                let assign = |(name, json): (&String, &serde_json::Value)| {
                    let mut value = Value::deserialize(json)?;
                    self.expand_all(&mut value)?;
                    set::assign_value(merged, name, value)
                };
                return map.iter().map(assign).collect();
            }
        };
        let places = lines
            .iter()
            .map(|line| set::assign(merged, line, &|text| self.expand(text)));
        Ok(places.collect::<Result<Vec<_>>>()?.concat())
    }

    fn expand_all(&self, value: &mut Value) -> Result<()> {
        let mut result = Ok(());
        value.for_each_scalar_mut(
            &mut |scalar| match scalar.as_str().map(|text| self.expand(text)) {
                Some(Ok(text)) => *scalar = Value::String(text.into()),
                Some(Err(error)) => result = Err(error),
                None => {}
            },
        );
        result
    }

    /// Replaces each `${env:NAME}`; `$${env:` stands for the text `${env:`.
    fn expand(&self, text: &str) -> Result<String> {
        let mut parts = text.split("${env:");
        let mut written = parts.next().unwrap_or_default();
        let mut expanded = written.to_owned();
        for part in parts {
            // Only the spec's own `$` escapes. A variable's value may end in one too.
            if std::mem::replace(&mut written, part).ends_with('$') {
                expanded += &format!("{{env:{part}");
                continue;
            }
            let Some((name, rest)) = part
                .split_once('}')
                .filter(|(name, _)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
            else {
                bail!("write a variable as ${{env:NAME}}, or $${{env: for the plain text");
            };
            self.tree.trust.admit_variable(name)?;
            let value = std::env::var(name).unwrap_or_else(|_| {
                self.unset.borrow_mut().insert(name.to_owned());
                String::new()
            });
            if names_a_credential(name) {
                self.secrets.add(&value, Secrecy::Credential);
            }
            expanded += &(value + rest);
        }
        Ok(expanded)
    }
}

/// `places` are a release's entry, and then its files.
fn layers(places: &[Place]) -> Vec<Layer> {
    let [entry, files @ ..] = places else {
        return Vec::new();
    };
    let documents = input::read_text(&entry.file).and_then(|text| input::documents(&text));
    let spec = documents
        .into_iter()
        .flatten()
        .next()
        .map(|it| it.value)
        .unwrap_or_default();
    let start = entry.route.clone().unwrap_or_default().start;
    let stated = [("values", Form::Map), ("set", Form::Assignments)].map(|(key, form)| {
        let (home, at) = (
            Home::Entry(entry.file.to_path_buf(), 0),
            start.join(&[Step::Field(key.into())]),
        );
        Layer {
            escape: |text| Some(text.replace("${env:", "$${env:")),
            ..Layer::within(home, &spec, at, form)
        }
    });
    [values_file::layers(files, 1), stated.into()].concat()
}

/// The values that have a variable in them. A mistake in `set` is reported when it is applied.
fn places_of_variables(stated: Option<&Value>, set: Option<&Assignments>) -> Vec<FieldPath> {
    let mut written = stated.cloned().unwrap_or_default();
    let lines = match set {
        None => &[][..],
        Some(Assignments::One(line)) => std::slice::from_ref(line),
        Some(Assignments::List(lines)) => lines,
        Some(Assignments::Map(map)) => {
            for (name, json) in map {
                let value = Value::deserialize(json).unwrap_or_default();
                drop(set::assign_value(&mut written, name, value));
            }
            &[]
        }
    };
    for line in lines {
        drop(set::assign_texts(&mut written, line));
    }
    values::places_of_texts(&written, |text| text.contains("${env:"))
}
