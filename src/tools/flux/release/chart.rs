//! Where a HelmRelease's chart comes from.
//!
//! <https://fluxcd.io/flux/components/source/helmcharts/>

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::input;
use crate::kubernetes::{Kind, ObjectId};
use crate::model::Problem;
use crate::source::apps::{App, Files, Unread, View};
use crate::source::sops;
use crate::tools::flux::generated;
use crate::tools::flux::source::{self, Artifact};
use crate::value::{Text, Value};

pub(super) struct Chart {
    /// The inputs of a release that name it.
    pub inputs: Value,
    /// Where its paths start.
    pub folder: PathBuf,
    /// Whether it is packaged again for each commit of the branch.
    pub follows_commits: bool,
}

impl Chart {
    pub(super) fn of(app: &App, view: &View<'_>) -> Result<Self, Unread> {
        let Some(reference) = app.body.at(&["spec", "chartRef"]) else {
            return Self::described(app, &["spec", "chart", "spec"], view);
        };
        let id = source::id_of(Some(reference), &app.id)?;
        match &*id.kind.name {
            "OCIRepository" => Ok(Self::remote(in_registry(&source::require(&id, view)?.body))),
            "HelmChart" => {
                let chart = App {
                    id: id.clone(),
                    ..App::clone(&*source::require(&id, view)?)
                };
                Self::described(&chart, &["spec"], view)
            }
            _ => {
                generated::note_copied(&id, view);
                Err(source::beyond(&id))
            }
        }
    }

    fn remote(mut inputs: Value) -> Self {
        // No local file may pass for the chart.
        inputs.set_at(&["prefersRepository"], Value::Bool(true));
        Self {
            inputs,
            folder: PathBuf::new(),
            follows_commits: false,
        }
    }

    /// `place` is where `owner` has the spec of a HelmChart.
    fn described(owner: &App, place: &[&str], view: &View<'_>) -> Result<Self, Unread> {
        let spec = owner.body.at(place).unwrap_or(&Value::Null);
        let name = (spec.str_at(&["chart"]))
            .ok_or_else(|| Problem::new("it names no chart", "Give it `chart` or `chartRef`."))?;
        let id = source::id_of(spec.get("sourceRef"), &owner.id)?;
        let mut chart = if id.kind.name == "HelmRepository" {
            let mut inputs = in_repository(&*source::require(&id, view)?, &id, view);
            inputs.set_at(&["chart"], name.into());
            let version = spec.get("version").and_then(Value::scalar_text);
            inputs.set_at(&["version"], version.as_deref().unwrap_or("*").into());
            Self::remote(inputs)
        } else {
            let deployed = view.deployed(&owner.id);
            let is_as_deployed = deployed.is_some_and(|it| it.body.at(place) == Some(spec));
            Self::in_git(
                Artifact::of(&id, name, view)?.files,
                name,
                spec,
                is_as_deployed,
                view,
            )?
        };
        for key in ["valuesFiles", "ignoreMissingValuesFiles"] {
            chart
                .inputs
                .set_at(&[key], spec.get(key).cloned().unwrap_or_default());
        }
        Ok(chart)
    }

    /// By default Flux packages a chart only when its version changes, and so misses other edits.
    fn in_git(
        mut files: Files,
        path: &str,
        spec: &Value,
        is_as_deployed: bool,
        view: &View<'_>,
    ) -> Result<Self, Unread> {
        let by_revision = spec.str_at(&["reconcileStrategy"]) == Some("Revision");
        let mut parts = vec![files.locate(path)?];
        let metadata = files.path(&format!("{path}/Chart.yaml"))?;
        parts.extend(local_dependencies(&parts[0], &files)?);
        for file in spec
            .items_at(&["valuesFiles"])
            .iter()
            .filter_map(Value::as_str)
        {
            parts.push(files.locate(file)?);
        }
        let follows_commits = by_revision && !files.is_pinned();
        let is_edited = parts.iter().any(|part| view.is_edited(&files, part));
        let earlier = (is_edited && is_as_deployed && !by_revision).then(|| view.base_files());
        let version = |file: &Path| read(file).get("version").cloned();
        match earlier.transpose()? {
            Some(earlier)
                if version(&earlier.locate(path)?.join("Chart.yaml")) == version(&metadata) =>
            {
                view.remark(format!(
                    "The chart in {path} keeps its version, so Flux does not deploy the edits to \
                     it. Raise the version, or set `reconcileStrategy: Revision`."
                ));
                files = earlier;
            }
            _ => parts.iter().for_each(|part| files.depends_on(part)),
        }
        let mut inputs = Value::empty_map();
        let inside = format!(
            "./{}",
            path.trim_start_matches("./").trim_start_matches('/')
        );
        inputs.set_at(&["chart"], inside.as_str().into());
        Ok(Self {
            inputs,
            folder: files.root().to_owned(),
            follows_commits,
        })
    }
}

/// Helm says what is wrong with a chart's files.
fn read(file: &Path) -> Value {
    let documents = input::read_text(file).and_then(|text| input::documents(&text));
    let mut documents = documents.into_iter().flatten();
    documents.next().map(|it| it.value).unwrap_or_default()
}

/// The folders of the charts that one takes from `file://`, to any depth.
fn local_dependencies(folder: &Path, files: &Files) -> anyhow::Result<Vec<PathBuf>> {
    let (mut found, mut seen, mut queue) = (Vec::new(), HashSet::new(), vec![folder.to_owned()]);
    while let Some(folder) = queue.pop() {
        let metadata = folder.join("Chart.yaml");
        files.trust().admit_path(&metadata)?;
        for entry in read(&metadata).items_at(&["dependencies"]) {
            let path = entry
                .str_at(&["repository"])
                .and_then(|it| it.strip_prefix("file://"));
            if let Some(path) = path.map(|it| folder.join(it))
                && path.canonicalize().is_ok_and(|real| seen.insert(real))
            {
                queue.push(path.clone());
                found.push(path);
            }
        }
    }
    Ok(found)
}

fn in_registry(source: &Value) -> Value {
    let text = |key| {
        source
            .at(&["spec", "ref", key])
            .and_then(Value::scalar_text)
    };
    let url = source.str_at(&["spec", "url"]).unwrap_or_default();
    // A tag cannot have the plus sign of a version.
    let is_version =
        |tag: &Text| semver::Version::parse(&tag.trim_start_matches('v').replace('_', "+")).is_ok();
    let (chart, version) = match (text("digest"), text("semver"), text("tag")) {
        (Some(digest), ..) => (format!("{url}@{digest}"), None),
        (_, Some(range), _) => (url.to_owned(), Some(range)),
        (_, _, Some(tag)) if is_version(&tag) => {
            (url.to_owned(), Some(tag.replace('_', "+").into()))
        }
        (_, _, tag) => (
            format!("{url}:{}", tag.as_deref().unwrap_or("latest")),
            None,
        ),
    };
    let version = version.map(|it| ("version".into(), Value::String(it)));
    Value::Map(
        version
            .into_iter()
            .chain([("chart".into(), chart.as_str().into())])
            .collect(),
    )
}

/// Without the login that Flux has, Helm tries with its own.
fn in_repository(source: &App, id: &ObjectId, view: &View<'_>) -> Value {
    let spec = source.body.get("spec").unwrap_or(&Value::Null);
    let mut inputs = Value::empty_map();
    inputs.set_at(
        &["repositoryOpts", "repo"],
        spec.get("url").cloned().unwrap_or_default(),
    );
    inputs.set_at(
        &["passCredentials"],
        Value::Bool(spec.is_true_at(&["passCredentials"])),
    );
    let name = (spec.str_at(&["secretRef", "name"])).filter(|_| view.cluster().is_some());
    let secret = name.and_then(|name| {
        let id = ObjectId {
            kind: Kind::new("v1", "Secret"),
            namespace: id.namespace.clone(),
            name: name.into(),
        };
        view.object(&id).ok()?
    });
    for key in ["username", "password"] {
        let text = secret
            .as_ref()
            .and_then(|it| it.body.str_at(&["data", key]));
        if let Some(text) = text.filter(|it| !sops::has_stand_in(it)) {
            inputs.set_at(&["repositoryOpts", key], text.into());
        }
    }
    inputs
}
