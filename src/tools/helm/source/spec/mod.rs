//! `--spec`: a list of releases, by the input names of Pulumi's `helm.sh/v3:Release`.

mod format;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use serde::Deserialize;

use crate::input::{self, in_file, name_of, typed};
use crate::kubernetes::is_name;
use crate::model::{Hints, Origin, Place, Route};
use crate::secrets::{Secrecy, Secrets, names_a_credential};
use crate::source::{SourceContext, Trust};
use crate::tools::helm::engine::values::ByHelm;
use crate::tools::helm::engine::{
    ChartIntent, Intent, Release, ReleaseInputs, Renderer, UpgradePlanner, set, values,
};
use crate::value::{FieldPath, Side, Step, Value};

pub(crate) use format::Spec;
use format::{Assignments, ReleaseSpec};

pub(super) fn read(
    file: &Path,
    context: &SourceContext<'_>,
    renderer: &Renderer,
    secrets: &Secrets,
) -> Result<Vec<Release>> {
    ensure!(
        !file.join("Chart.yaml").exists(),
        "{} is a chart, not a spec\n--spec takes a file with a `releases:` list, such as \
         `driftsift adopt NAMESPACE/NAME` prints.",
        name_of(file)
    );
    let reader = Reader {
        file: file.into(),
        folder: file.parent().unwrap_or(Path::new("")),
        trust: context.trust,
        renderer,
        secrets,
        unset: RefCell::default(),
    };
    in_file(file, parse(&input::read_text(file)?, reader))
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
    trust: &'a Trust,
    /// Asked for Helm's version, and only about a values file that Helm 4 would refuse.
    renderer: &'a Renderer,
    secrets: &'a Secrets,
    /// The variables that are named and not set, to report all at once.
    unset: RefCell<BTreeSet<String>>,
}

impl Reader<'_> {
    fn release(&self, spec: ReleaseSpec, start: &FieldPath) -> Result<Release> {
        let mut stated = spec.stated_inputs()?;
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

        let place = |file: &Arc<Path>, start: FieldPath, holds| Place {
            file: file.clone(),
            line: 1,
            route: Some(Route {
                start,
                holds,
                ..Route::default()
            }),
        };
        let mut origin = Origin {
            places: vec![place(&self.file, start.clone(), &[])],
            ..Origin::default()
        };
        let mut merged = ByHelm::new();
        for file in spec.value_yaml_files.unwrap_or_default() {
            let file = self.folder.join(self.expand(&file.to_string_lossy())?);
            self.merge_file(&mut merged, &file)?;
            origin
                .places
                .insert(1, place(&file.into(), FieldPath::default(), &["values"]));
        }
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
            ..release
        })
    }

    fn admit(&self, inputs: &ReleaseInputs) -> Result<()> {
        if inputs.post_renderer().is_some() {
            self.trust.require("a post-renderer (`postrender`)")?;
        }
        let options = inputs.fetch_options();
        let tls_files = options.tls_files.iter().map(|(_, file)| *file);
        tls_files
            .chain(inputs.chart.get())
            .chain(options.keyring)
            .try_for_each(|path| self.trust.admit_path(&self.folder.join(path)))
    }

    fn merge_file(&self, merged: &mut ByHelm, file: &Path) -> Result<()> {
        self.trust.admit_path(file)?;
        let text = input::read_text(file)?;
        let mut documents = in_file(file, input::documents(&text))?;
        let has_junk = documents
            .iter()
            .skip(1)
            .any(|it| it.value.as_map().is_none());
        if has_junk && self.renderer.major_for(None) == Some(3) {
            documents.truncate(1);
        }
        for document in &documents {
            ensure!(
                document.value.as_map().is_some(),
                "{}: line {}: values must be a map of names to values",
                file.display(),
                document.line
            );
            ensure!(
                document.value.at(&["sops", "mac"]).is_none(),
                "{} is encrypted with SOPS; decrypt it first, or use --rendered",
                file.display()
            );
        }
        merged.merge_file(&text, documents.into_iter().map(|it| it.value).collect());
        Ok(())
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
            self.trust.admit_variable(name)?;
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
