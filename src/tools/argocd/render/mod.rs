//! The objects of an Application's sources, as Argo CD's repo server makes them.
//!
//! <https://argo-cd.readthedocs.io/en/stable/user-guide/application_sources/>

mod directory;
mod environment;
mod helm;
pub(super) mod keep;
mod kustomize;
mod values;
mod workshop;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::{merge_patch, sources_of};
use crate::input::{self, in_file};
use crate::kubernetes::ObjectId;
use crate::model::{Outcome, Place, Problem};
use crate::source::apps::{Contents, Files, Occasion, Unread};
use crate::source::key_of;
use crate::value::{FieldPath, Step, Value};
use environment::Environment;

pub(super) use environment::names_the_revision;
pub(super) use helm::Release;
pub(super) use values::referenced;
pub(super) use workshop::{Shared, Workshop};

const PROGRAMS: &str = "Applications that a plugin or Jsonnet renders";

pub(super) struct Object {
    pub id: ObjectId,
    pub body: Value,
    pub places: Vec<Place>,
    /// The same object in renders that differ only by chance and the clock.
    pub again: Vec<Option<Value>>,
    pub has_volatile_name: bool,
    /// The chart and the values that made it, if it is from a chart.
    pub release: Option<Arc<Release>>,
}

impl Object {
    pub(super) fn new(id: ObjectId, body: Value, places: Vec<Place>) -> Self {
        Self {
            id,
            body,
            places,
            again: Vec::new(),
            has_volatile_name: false,
            release: None,
        }
    }
}

type Render = Box<dyn FnOnce(&Occasion<'_>, &mut Outcome) -> Result<Vec<Object>, Unread> + Send>;

/// One source or several, with all that is slow still to do.
pub(super) struct Prepared {
    pub contents: Contents,
    pub render: Render,
}

/// One source of an Application.
struct Source<'a> {
    settings: Value,
    /// Where the Application has those.
    place: FieldPath,
    /// All of them, for `$NAME/` in a path.
    siblings: &'a [Value],
    application: &'a str,
    namespace: &'a str,
    environment: Environment,
    is_for_this_cluster: bool,
    workshop: &'a Workshop<'a>,
}

pub(super) fn prepare(
    name: &str,
    spec: &Value,
    is_for_this_cluster: bool,
    workshop: &Workshop<'_>,
) -> Result<Prepared, Unread> {
    let siblings = sources_of(spec);
    if siblings.is_empty() {
        return Err(Problem::new("it has no source", "Give it `source` or `sources`.").into());
    }
    let namespace = spec.str_at(&["destination", "namespace"]);
    let has_objects = |(_, it): &(usize, &Value)| {
        ["path", "chart"]
            .iter()
            .any(|key| it.str_at(&[key]).is_some())
            || it.get("ref").is_none()
    };
    let prepare_one = |(position, settings): (usize, &Value)| {
        let place = if !spec.items_at(&["sources"]).is_empty() {
            FieldPath::of(&["spec", "sources"]).join(&[Step::index(position)])
        } else if spec.at(&["sourceHydrator", "drySource"]).is_some() {
            FieldPath::of(&["spec", "sourceHydrator", "drySource"])
        } else {
            FieldPath::of(&["spec", "source"])
        };
        let source = Source {
            place,
            settings: settings.clone(),
            siblings,
            application: name,
            namespace: namespace.unwrap_or_default(),
            environment: Environment::of(name, spec, settings),
            is_for_this_cluster,
            workshop,
        };
        source.prepare()
    };
    // Each names its inputs, also if another cannot be rendered.
    let all = Vec::from_iter(
        siblings
            .iter()
            .enumerate()
            .filter(has_objects)
            .map(prepare_one),
    );
    let all = all.into_iter().collect::<Result<Vec<_>, _>>()?;
    let mut widest_first = [Contents::Anything, Contents::AsWritten].into_iter();
    let contents = widest_first.find(|wide| all.iter().any(|it| it.contents == *wide));
    let namespace = namespace.map(crate::value::Text::from);
    let render = move |occasion: &Occasion<'_>, outcome: &mut Outcome| {
        // Of two sources that make one object, the last wins.
        let mut objects = BTreeMap::new();
        for source in all {
            for mut object in (source.render)(occasion, outcome)? {
                let id = &mut object.id;
                let given = id.namespace.take().or_else(|| namespace.clone());
                id.namespace = given.filter(|_| id.kind.seems_namespaced());
                objects.insert(key_of(id, ""), object);
            }
        }
        Ok(objects.into_values().filter(is_deployed).collect())
    };
    Ok(Prepared {
        contents: contents.unwrap_or(Contents::Leaves),
        render: Box::new(render),
    })
}

/// Argo CD has nothing like Helm's tests and rollbacks, and leaves their hooks out.
/// <https://argo-cd.readthedocs.io/en/stable/user-guide/helm/#helm-hooks>
fn is_deployed(object: &Object) -> bool {
    let annotation = |key| object.body.str_at(&["metadata", "annotations", key]);
    let is_unknown = |event: &str| event.contains("test") || event.contains("rollback");
    annotation("argocd.argoproj.io/hook").is_some()
        || annotation("helm.sh/hook").is_none_or(|events| !events.split(',').all(is_unknown))
}

impl Source<'_> {
    fn prepare(mut self) -> Result<Prepared, Unread> {
        values::note_referenced(&self);
        if let Some(entry) = helm::in_repository(&self.settings)? {
            self.refuse_plugin()?;
            return helm::from_repository(&self, entry);
        }
        let files = self.workshop.files(&self.settings, "targetRevision")?;
        let path = self.settings.str_at(&["path"]).unwrap_or(".").to_owned();
        let folder = files.locate(&path)?;
        self.take_overrides(&files, &path)?;
        // The files that tell its type are inputs even while they do not exist.
        let has = |name: &str| {
            files
                .path(&format!("{path}/{name}"))
                .is_ok_and(|it| it.is_file())
        };
        let is_chart = has("Chart.yaml");
        let is_kustomization =
            ["kustomization.yaml", "kustomization.yml", "Kustomization"].map(has);
        let stated = ["helm", "kustomize", "directory", "plugin"].into_iter();
        let stated = Vec::from_iter(stated.filter(|key| self.states(key)));
        if !folder.is_dir() || stated.len() > 1 || self.states("plugin") {
            files.depends_on(&folder);
        }
        if !folder.is_dir() {
            let cause = format!("its path {path} is no folder of the repository");
            return Err(Problem::new(cause, "Correct `path`, or add the folder.").into());
        }
        self.refuse_plugin()?;
        match stated[..] {
            [first, second, ..] => {
                let cause = format!("one source has both `{first}` and `{second}`");
                Err(Problem::new(cause, "Remove one of them.").into())
            }
            ["helm"] => helm::in_folder(&self, &files, &path),
            [] if is_chart => helm::in_folder(&self, &files, &path),
            ["kustomize"] | [] if is_kustomization.contains(&true) => {
                kustomize::prepare(&self, &files, &path)
            }
            ["kustomize"] => {
                let cause = format!("it has `kustomize`, and {path} has no kustomization");
                Err(Problem::new(cause, "Add the file, or remove that key.").into())
            }
            _ => directory::prepare(&self, &files, &path),
        }
    }

    /// The controller removes a type's settings if they say nothing.
    fn states(&self, kind: &str) -> bool {
        let settings = self.settings.get(kind).filter(|it| it.as_map().is_some());
        let is_said = &mut |it: &Value| it.as_map().is_none() && !it.is_zero();
        settings.is_some_and(|it| kind == "plugin" || it.any(is_said))
    }

    fn refuse_plugin(&self) -> Result<(), Unread> {
        if self.states("plugin") {
            Err(run_by_argo_cd("a plugin"))
        } else {
            Ok(())
        }
    }

    /// <https://argo-cd.readthedocs.io/en/stable/user-guide/parameters/#store-overrides-in-git>
    fn take_overrides(&mut self, files: &Files, path: &str) -> Result<(), Unread> {
        for ending in [String::new(), format!("-{}", self.application)] {
            let file = files.path(&format!("{path}/.argocd-source{ending}.yaml"))?;
            if file.is_file() {
                match first_document(&file)? {
                    Value::Null => {}
                    patch @ Value::Map(_) => merge_patch(&mut self.settings, &patch),
                    _ => {
                        let cause = format!("{} holds no map of settings", file.display());
                        return Err(Problem::new(cause, "Correct it. Argo CD fails on it.").into());
                    }
                }
            }
        }
        Ok(())
    }
}

fn run_by_argo_cd(what: &str) -> Unread {
    let problem = Problem::new(
        format!("it is made by {what}, which only Argo CD runs"),
        "See the change with `argocd app diff --revision`.",
    );
    Unread::Beyond(PROGRAMS, problem)
}

fn first_document(file: &Path) -> anyhow::Result<Value> {
    let documents = in_file(file, input::documents(&input::read_text(file)?))?;
    Ok(documents
        .into_iter()
        .next()
        .map(|it| it.value)
        .unwrap_or_default())
}

/// A file that an Application names, which Argo CD reads only if it is in the repository.
fn admit(files: &Files, file: &Path) -> Result<(), Unread> {
    files.depends_on(file);
    let root = files.root().join(".").canonicalize().unwrap_or_default();
    if file
        .canonicalize()
        .is_ok_and(|real| !real.starts_with(&root))
    {
        let cause = format!("{} is a link out of the repository", file.display());
        return Err(Problem::new(cause, "Put the file itself there.").into());
    }
    Ok(files.trust().admit_path(file)?)
}
