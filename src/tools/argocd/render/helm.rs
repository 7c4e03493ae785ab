//! A source that is a chart. Argo CD runs `helm template` and applies the result, so there is no
//! release.
//!
//! <https://argo-cd.readthedocs.io/en/stable/user-guide/helm/>

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::values::Layers;
use super::workshop::{HELM_MAJOR, Shared, USUAL_KUBERNETES};
use super::{Object, Prepared, Source, first_document};
use crate::cluster::Cluster;
use crate::input;
use crate::model::{Outcome, Place, Problem, Route};
use crate::secrets::Secrets;
use crate::source::Trust;
use crate::source::apps::{Contents, Files, Occasion, Unread};
use crate::tools::argocd::glob;
use crate::tools::helm::engine::{Capabilities, Chart, ChartObject, Unrecorded};
use crate::value::{FieldPath, Step, Text, Value};

/// A chart or its values have one of these if it makes Applications.
const WORDS_OF_APPS: &[&str] = &[
    "kind: Application",
    "\"Application",
    "argocd-apps",
    "repoURL",
];

enum Location {
    Folder(PathBuf, Trust),
    /// Its name, version and repository.
    Repository(Value),
}

pub(in crate::tools::argocd) struct Release {
    location: Location,
    pub(super) name: Text,
    pub(super) namespace: Text,
    /// The source's `helm`, and where the Application has that.
    pub(super) settings: Value,
    pub(super) place: FieldPath,
    pub(super) layers: Layers,
    /// The destination, if we may ask it for its version and its APIs.
    cluster: Option<Arc<Cluster>>,
    pub(super) shared: Arc<Shared>,
}

/// The name, the version and the repository of a chart that is not in git.
pub(super) fn in_repository(source: &Value) -> Result<Option<Value>, Unread> {
    let url = source.str_at(&["repoURL"]).unwrap_or_default();
    let is_artifact = url.starts_with("oci://");
    let (repository, name) = match source.str_at(&["chart"]) {
        Some(chart) => (url, chart),
        None if is_artifact && source.str_at(&["path"]).is_none_or(|it| it == ".") => {
            url.rsplit_once('/').unwrap_or_default()
        }
        None => return Ok(None),
    };
    let repository = match repository.split_once("://") {
        None => format!("oci://{repository}"),
        Some(("http" | "https" | "oci", _)) => repository.to_owned(),
        Some((scheme, _)) => {
            let cause = format!("only a plugin of Helm's fetches a chart over {scheme}");
            let problem = Problem::new(cause, "See the change with `argocd app diff`.");
            return Err(Unread::Beyond(super::PROGRAMS, problem));
        }
    };
    let mut entry = Value::empty_map();
    entry.set_at(&["name"], name.into());
    entry.set_at(&["repository"], repository.as_str().into());
    entry.set_at(
        &["version"],
        source.get("targetRevision").cloned().unwrap_or_default(),
    );
    Ok(Some(entry))
}

pub(super) fn from_repository(source: &Source<'_>, entry: Value) -> Result<Prepared, Unread> {
    let makes_apps = entry
        .str_at(&["name"])
        .is_some_and(|name| name.ends_with("apps"));
    Ok(prepare(
        source,
        Location::Repository(entry),
        Layers::of(source, None)?,
        makes_apps,
    ))
}

pub(super) fn in_folder(
    source: &Source<'_>,
    files: &Files,
    path: &str,
) -> Result<Prepared, Unread> {
    let folder = files.path(path)?;
    let makes_apps = note_chart(files, &folder);
    let location = Location::Folder(folder, files.trust().clone());
    Ok(prepare(
        source,
        location,
        Layers::of(source, Some((files, path)))?,
        makes_apps,
    ))
}

/// Makes inputs of a chart and of what it links to or depends on. Returns whether any of that
/// mentions Applications.
fn note_chart(files: &Files, chart: &Path) -> bool {
    let (mut waiting, mut seen, mut makes_apps) = (vec![chart.to_owned()], HashSet::new(), false);
    let root = files.root().join(".").canonicalize().unwrap_or_default();
    while let Some(start) = waiting.pop() {
        files.depends_on(&start);
        let real = start.canonicalize().ok().filter(|it| it.starts_with(&root));
        let Some(real) = real.filter(|it| seen.insert(it.clone())) else {
            continue;
        };
        for entry in glob::walk(&real) {
            let path = entry.path();
            if entry.path_is_symlink() {
                waiting.push(path.to_owned());
            } else if entry.file_type().is_file() {
                let is_text = path.extension().is_some_and(|it| it != "tgz" && it != "md");
                let text = (is_text && !makes_apps)
                    .then(|| input::read_text(path).ok())
                    .flatten();
                makes_apps |=
                    text.is_some_and(|text| WORDS_OF_APPS.iter().any(|it| text.contains(it)));
                if path.ends_with("Chart.yaml") || path.ends_with("requirements.yaml") {
                    let listed = first_document(path).unwrap_or_default();
                    let local = (listed.items_at(&["dependencies"]).iter())
                        .filter_map(|it| it.str_at(&["repository"])?.strip_prefix("file://"));
                    waiting.extend(local.map(|it| path.with_file_name(it)));
                }
            }
        }
    }
    makes_apps
}

fn prepare(source: &Source<'_>, location: Location, layers: Layers, makes_apps: bool) -> Prepared {
    let settings = source.settings.get("helm").cloned().unwrap_or_default();
    let handle = source
        .workshop
        .view
        .cluster()
        .filter(|_| source.is_for_this_cluster);
    let namespace = settings.str_at(&["namespace"]).unwrap_or(source.namespace);
    let makes_apps = makes_apps || layers.mention(WORDS_OF_APPS);
    let release = Release {
        location,
        name: settings
            .str_at(&["releaseName"])
            .unwrap_or(source.application)
            .into(),
        namespace: if namespace.is_empty() {
            "default"
        } else {
            namespace
        }
        .into(),
        place: source.place.join(&[Step::Field("helm".into())]),
        layers,
        cluster: handle.map(|it| it.cluster.clone()),
        shared: source.workshop.shared.clone(),
        settings,
    };
    Prepared {
        contents: if makes_apps {
            Contents::Anything
        } else {
            Contents::Leaves
        },
        render: Box::new(move |occasion, outcome| Arc::new(release).render(occasion, outcome)),
    }
}

impl Release {
    /// Does some work with what Helm is given.
    pub(super) fn with_request<T>(
        &self,
        secrets: &Secrets,
        outcome: &mut Outcome,
        work: impl FnOnce(Unrecorded<'_>) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let (renderer, settings) = (&self.shared.renderer, &self.settings);
        let chart = match &self.location {
            Location::Folder(folder, trust) => renderer.chart_in(folder, trust)?,
            Location::Repository(entry) => {
                renderer.chart_from_repository(entry).map_err(unfetched)?
            }
        };
        let is_helm_3 = renderer.major_for(Some(HELM_MAJOR)) == Some(3);
        let (values, integers) = self.layers.merge(&chart, is_helm_3)?;
        secrets.add_named(&values);
        secrets.add_named(&chart.defaults);

        let api = self.cluster.as_ref().and_then(|cluster| cluster.api());
        let version = settings.get("kubeVersion").and_then(Value::scalar_text);
        let version = version.or_else(|| Some(api?.version.as_ref()?.to_string().into()));
        let stated = settings.items_at(&["apiVersions"]).iter();
        let mut apis = Vec::from_iter(stated.filter_map(Value::scalar_text));
        let mut release = Unrecorded {
            chart: &chart,
            namespace: &self.namespace,
            release: &self.name,
            values: &values,
            integers: &integers,
            helm_major: HELM_MAJOR,
            with_crds: !settings.is_true_at(&["skipCrds"]),
            skips_schema: settings.is_true_at(&["skipSchemaValidation"]),
            capabilities: Capabilities {
                version: version.as_deref().unwrap_or(USUAL_KUBERNETES),
                apis: &[],
            },
        };
        if apis.is_empty() && release.asks_for_apis() {
            match api {
                Some(api) => apis.extend(api.served_apis()?.iter().map(Text::from)),
                None => outcome.did_not_ask("which APIs the cluster serves, though a chart asks"),
            }
        }
        release.capabilities.apis = &apis;
        work(release)
    }

    fn render(
        self: Arc<Self>,
        occasion: &Occasion<'_>,
        outcome: &mut Outcome,
    ) -> Result<Vec<Object>, Unread> {
        let renderer = &self.shared.renderer;
        // Only a change has to be told from chance, or a record that is all there is.
        let wants_more = occasion.is_touched || !occasion.has_base;
        let render = |release: Unrecorded<'_>| {
            let (objects, again) = rayon::join(
                || renderer.render_unrecorded(&release),
                || wants_more.then(|| renderer.rerender_unrecorded(&release)),
            );
            let (objects, again) = (objects?, again.unwrap_or_default());
            let object = |it| Object {
                release: Some(self.clone()),
                ..object(it, &again, release.chart)
            };
            Ok(objects.into_iter().map(object).collect())
        };
        Ok(self.with_request(occasion.secrets, outcome, render)?)
    }
}

fn unfetched(problem: Problem) -> Problem {
    let cure = "Check `repoURL`, `chart` and `targetRevision`. For a private repository, first run \
                `helm repo add` or `helm registry login`.";
    let is_about_chart = problem.cause.starts_with("cannot fetch");
    Problem {
        cure: if is_about_chart {
            cure.to_owned()
        } else {
            problem.cure
        },
        ..problem
    }
}

fn object(object: ChartObject, others: &[Vec<ChartObject>], chart: &Chart) -> Object {
    let namesake = |objects: &Vec<ChartObject>| {
        let found = objects.iter().find(|it| it.id == object.id);
        found.map(|it| it.body.clone())
    };
    let mut again = Vec::from_iter(others.iter().map(namesake));
    again.retain(|body| body.as_ref() != Some(&object.body));
    let template = (chart.folder.as_ref().zip(object.template.split_once('/')))
        .map(|(folder, (_, inside))| folder.join(inside));
    let place = template.filter(|file| file.is_file()).map(|file| Place {
        file: file.into(),
        line: 1,
        route: Some(Route {
            is_template: true,
            ..Route::default()
        }),
    });
    Object {
        has_volatile_name: again.iter().any(Option::is_none),
        again,
        ..Object::new(object.id, object.body, Vec::from_iter(place))
    }
}
