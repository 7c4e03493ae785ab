//! `--spec`: a list of releases, by the input names of Pulumi's `helm.sh/v3:Release`.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path as FilePath, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Author, ChartIntent, Intent, Release};
use crate::helm::{set, values};
use crate::input::{self, typed, yaml};
use crate::sources::selection::is_name;
use crate::sources::{Context, Hints, Origin, Place, Route, in_file};
use crate::value::{Path, Secrecy, Side, Step, Value, names_a_credential};

/// Helm releases as they should be. Paths start at this file, and `${env:NAME}` in any text is that
/// environment variable.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "driftsift release spec")]
pub(crate) struct Spec {
    releases: Vec<ReleaseSpec>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[expect(
    dead_code,
    reason = "options are checked here, and then compared as plain values"
)]
struct ReleaseSpec {
    name: String,
    /// By default --namespace, or else the context's.
    namespace: Option<String>,
    /// A folder, an archive, a URL, an `oci://` reference, or a name in a repository.
    chart: String,
    /// An exact version or a range; by default the newest. A local chart has its own.
    version: Option<String>,
    repository_opts: Option<RepositoryOptions>,
    /// Merged in order.
    value_yaml_files: Option<Vec<PathBuf>>,
    /// Merged over the files.
    values: Option<BTreeMap<String, serde_json::Value>>,
    /// Applied last, as `helm --set` is.
    set: Option<Assignments>,
    /// A program that the rendered manifests are piped through, or a Helm 4 plugin.
    postrender: Option<String>,
    /// Inputs that keep what is deployed, such as `values.image.tag`; `checksum` ignores edits to
    /// the chart.
    ignore_changes: Option<Vec<String>>,
    /// Whether an open version may be a pre-release.
    devel: Option<bool>,
    /// Whether to resolve missing dependencies afresh, without Chart.lock.
    dependency_update: Option<bool>,
    /// Whether the values are merged over the deployed ones.
    reuse_values: Option<bool>,
    /// Whether to check the chart's signature against `keyring`.
    verify: Option<bool>,
    keyring: Option<String>,
    allow_null_values: Option<bool>,
    atomic: Option<bool>,
    cleanup_on_fail: Option<bool>,
    create_namespace: Option<bool>,
    description: Option<String>,
    #[serde(rename = "disableCRDHooks")]
    disable_crd_hooks: Option<bool>,
    disable_openapi_validation: Option<bool>,
    disable_webhooks: Option<bool>,
    force_update: Option<bool>,
    lint: Option<bool>,
    max_history: Option<u32>,
    recreate_pods: Option<bool>,
    render_subchart_notes: Option<bool>,
    replace: Option<bool>,
    reset_values: Option<bool>,
    skip_await: Option<bool>,
    skip_crds: Option<bool>,
    timeout: Option<u32>,
    wait_for_jobs: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[expect(
    dead_code,
    reason = "options are checked here, and then read as plain values"
)]
struct RepositoryOptions {
    /// The repository's URL.
    repo: Option<String>,
    username: Option<String>,
    password: Option<String>,
    ca_file: Option<PathBuf>,
    cert_file: Option<PathBuf>,
    key_file: Option<PathBuf>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a list of NAME=VALUE, or a map from names to values"
)]
enum Assignments {
    One(String),
    List(Vec<String>),
    Map(BTreeMap<String, serde_json::Value>),
}

pub(super) fn parse(text: &str, file: &FilePath, context: &Context<'_>) -> Result<Vec<Release>> {
    ensure!(
        !text.lines().any(|line| line.starts_with("apiVersion:")),
        "it holds Kubernetes objects, so it is no spec; pass it with --manifests"
    );
    let document = typed::single_document(text)?;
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
    let reader = Reader {
        unset: RefCell::default(),
        file: file.into(),
        folder: file.parent().unwrap_or(FilePath::new("")),
        context,
    };
    let entries = spec
        .releases
        .into_iter()
        .zip(document.items_at(&["releases"]))
        .enumerate();
    let releases = entries
        .map(|(index, (spec, inputs))| {
            let start = Path::of(&["releases"]).join(&[Step::index(index)]);
            reader
                .release(spec, inputs.clone(), &start)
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
    file: Arc<FilePath>,
    folder: &'a FilePath,
    context: &'a Context<'a>,
    /// The variables that are named and not set, to report all at once.
    unset: RefCell<BTreeSet<String>>,
}

impl Reader<'_> {
    fn release(&self, spec: ReleaseSpec, mut inputs: Value, start: &Path) -> Result<Release> {
        if let Some(fields) = inputs.as_map_mut() {
            fields.retain(|key| !matches!(key, "set" | "ignoreChanges" | "valueYamlFiles"));
        }
        self.expand_all(&mut inputs)?;
        self.admit(&inputs)?;
        let (namespace, name) = (
            inputs.str_at(&["namespace"]),
            inputs.str_at(&["name"]).unwrap_or_default(),
        );
        ensure!(
            is_name(name) && namespace.is_none_or(is_name),
            "a name and a namespace take lower-case letters, digits and dashes"
        );
        let release = Release::named(namespace.map(Into::into), name.into());

        let place = |file: &Arc<FilePath>, start: Path, holds| Place {
            file: file.clone(),
            line: 1,
            route: Some(Route {
                start,
                holds,
                is_whole: false,
            }),
        };
        let mut origin = Origin {
            places: vec![place(&self.file, start.clone(), &[])],
            ..Origin::default()
        };
        let mut merged = Value::empty_map();
        for file in spec.value_yaml_files.unwrap_or_default() {
            let file = self.folder.join(self.expand(&file.to_string_lossy())?);
            self.merge_file(&mut merged, &file)?;
            origin
                .places
                .insert(1, place(&file.into(), Path::default(), &["values"]));
        }
        values::merge(
            &mut merged,
            &values::as_helm_holds(inputs.get("values").cloned().unwrap_or_default()),
        );
        let mut integers = self.assign(&mut merged, spec.set).context("in `set`")?;
        integers.retain(|path| matches!(path.follow(&merged, Side::After), Some(Value::Int(_))));
        if let Some(fields) = inputs.as_map_mut() {
            fields.insert("values", merged);
        }

        for path in spec.ignore_changes.unwrap_or_default() {
            origin.ignored.push(
                path.parse()
                    .map_err(|error| anyhow::anyhow!("in ignoreChanges, `{path}`: {error}"))?,
            );
        }
        let intent = ChartIntent {
            inputs,
            folder: self.folder.to_owned(),
            author: Author::Spec { integers },
            hints: Hints::default(),
        };
        Ok(Release {
            intent: Some(Intent::Chart(Box::new(intent))),
            origin,
            ..release
        })
    }

    fn admit(&self, inputs: &Value) -> Result<()> {
        let trust = self.context.trust;
        if inputs.str_at(&["postrender"]).is_some() {
            trust.require("a post-renderer (`postrender`)")?;
        }
        let files =
            ["caFile", "certFile", "keyFile"].map(|key| inputs.str_at(&["repositoryOpts", key]));
        let others = ["chart", "keyring"].map(|key| inputs.str_at(&[key]));
        files
            .into_iter()
            .chain(others)
            .flatten()
            .try_for_each(|path| trust.admit_path(&self.folder.join(path)))
    }

    fn merge_file(&self, merged: &mut Value, file: &FilePath) -> Result<()> {
        self.context.trust.admit_path(file)?;
        let text = input::read_text(file)?;
        let mut documents = in_file(file, input::documents(&text))?;
        // Helm 3 reads only the first document, and adds no newline to a block of text at the end.
        let is_read_differently =
            documents.len() > 1 || !text.ends_with('\n') && text.contains(['|', '>']);
        if is_read_differently && (self.context.is_helm_3)() {
            documents = yaml::documents_as_helm_3(&text).unwrap_or(documents);
            documents.truncate(1);
        }
        for document in documents {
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
            values::merge(merged, &values::as_helm_holds(document.value));
        }
        Ok(())
    }

    fn assign(&self, merged: &mut Value, assignments: Option<Assignments>) -> Result<Vec<Path>> {
        let lines = match assignments {
            None => Vec::new(),
            Some(Assignments::One(line)) => vec![line],
            Some(Assignments::List(lines)) => lines,
            Some(Assignments::Map(map)) => {
                let assign = |(name, json): (String, serde_json::Value)| {
                    let mut value = Value::deserialize(json)?;
                    self.expand_all(&mut value)?;
                    set::assign_value(merged, &name, value)
                };
                return map.into_iter().map(assign).collect();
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
        let mut expanded = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            if expanded.ends_with('$') {
                expanded += &format!("{{env:{part}");
                continue;
            }
            let Some((name, rest)) = part
                .split_once('}')
                .filter(|(name, _)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
            else {
                bail!("write a variable as ${{env:NAME}}, or $${{env: for the plain text");
            };
            self.context.trust.admit_variable(name)?;
            let value = std::env::var(name).unwrap_or_else(|_| {
                self.unset.borrow_mut().insert(name.to_owned());
                String::new()
            });
            if names_a_credential(name) {
                self.context.secrets.add(&value, Secrecy::Credential);
            }
            expanded += &(value + rest);
        }
        Ok(expanded)
    }
}
