//! Apps: objects that tell a controller in the cluster to deploy something from a repository.
//!
//! A [`Controller`] says how one app is rendered. This module finds the apps among the manifests or
//! in the cluster, follows them to any depth in the branch and in its base, and pairs what they
//! deploy. It runs once the cluster is at hand, since an app may take settings from there.

mod absent;
mod applied;
mod edits;
mod elsewhere;
mod idle;
mod index;
mod inputs;
mod node;
mod pair;
mod remote;
mod revisions;
mod view;
mod walk;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::load::joined;
use super::{Base, Declarations, ManagedObject, Namespaces, Rights, SourceContext, sops};
use crate::cluster::{ClusterHandle, Clusters};
use crate::kubernetes::{Kind, LiveObject, ObjectId};
use crate::model::{KeepMark, Place, Problem};
use crate::secrets::{Secrets, WithSecrets};
use crate::value::Value;

pub(crate) use absent::{is_unserved, not_installed};
pub(crate) use elsewhere::other_cluster;
pub(crate) use inputs::Files;
pub(crate) use revisions::Reference;
use view::Scene;
pub(crate) use view::View;
use walk::Walk;

/// How the apps of one tool are rendered.
pub(crate) trait Controller: Sync {
    /// What its users call the tool.
    fn name(&self) -> &'static str;

    fn is_app(&self, kind: &Kind) -> bool;

    /// Works out all that rendering the app takes, and does nothing slow. Whatever it learns
    /// through `view` is an input of the app. Where the branch changes none, it is rendered once.
    fn read(&self, app: &App, view: &View<'_>) -> Result<Recipe, Unread>;

    /// Words of which a file has one if it declares an app.
    fn words_of_apps(&self) -> &'static [&'static str];

    /// The same for an app that may read these files.
    fn words_of_apps_reading(&self, files: &[PathBuf]) -> Vec<&'static str>;

    /// Whether its apps look up objects of this kind.
    fn is_input(&self, _kind: &Kind) -> bool {
        false
    }

    /// Its apps in the cluster, for a run that starts from there.
    fn live_apps(
        &self,
        cluster: &ClusterHandle,
        scope: &Namespaces,
        rights: &mut Rights,
    ) -> Result<Vec<LiveApp>, Problem>;
}

/// An app, or an object that one refers to.
#[derive(Clone)]
pub(crate) struct App {
    pub id: ObjectId,
    pub body: Value,
    /// Where the checkout declares it.
    pub places: Vec<Place>,
}

impl App {
    /// The app's own lines, for what it deploys and has no line for.
    pub(crate) fn whole_places(&self) -> Vec<Place> {
        let mut places = self.places.clone();
        let routes = places.iter_mut().filter_map(|place| place.route.as_mut());
        routes.for_each(|route| route.is_whole = true);
        places
    }
}

impl From<&LiveObject> for App {
    fn from(live: &LiveObject) -> Self {
        Self {
            id: live.id.clone(),
            body: live.body.clone(),
            places: Vec::new(),
        }
    }
}

pub(crate) struct LiveApp {
    pub object: Arc<LiveObject>,
    /// The app that says that it deploys this one.
    pub parent: Option<ObjectId>,
    pub record: LiveRecord,
    /// Whether its objects are checked from the cluster too, so that they can do without a render.
    pub has_other_record: bool,
}

/// Where the record of a live app's objects comes from.
pub(crate) enum LiveRecord {
    /// A render of the commit that it reports as applied.
    Commit(String),
    /// A render of the checkout, since it reports no commit.
    Checkout,
    /// Another source has a better one.
    Elsewhere,
}

pub(crate) type Render = Box<dyn FnOnce(&Occasion<'_>) -> Result<Declarations, Unread> + Send>;

/// What a render is given.
pub(crate) struct Occasion<'a> {
    pub context: &'a SourceContext<'a>,
    pub secrets: &'a Secrets,
    /// Whether there is a base at all.
    pub has_base: bool,
    /// Whether the branch changes the app or one of its inputs.
    pub is_touched: bool,
    /// The edits that may cause its changes. Its objects get them without asking.
    pub edits: &'a [Place],
}

pub(crate) struct Recipe {
    pub policy: Policy,
    pub contents: Contents,
    /// It declares each object as if it were deployed, as a `FileSource` does. Apps among them are
    /// followed in turn, and so is what it defers.
    pub render: Render,
}

/// What can be said of an app's objects without rendering it. With no cluster, an app that the
/// branch does not touch is rendered only if it may lead to one that it does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Contents {
    Anything,
    /// Their kinds and names stand in the files that it has read.
    AsWritten,
    /// None is an app, or an input of one.
    Leaves,
}

/// What the controller does with an app's objects once the branch is merged.
#[derive(Clone)]
pub(crate) struct Policy {
    /// Why it deploys nothing, to follow the app's name: `is suspended`.
    pub held: Option<&'static str>,
    /// Whether it writes the objects, and so undoes drift, though the branch changes no input.
    pub rewrites_untouched: bool,
    /// Whether it recreates this object where the server refuses to update it.
    pub replaces_if_refused: fn(&Value) -> bool,
    /// For an object that the app no longer has.
    pub on_leaving: Removal,
    /// In place of that, if it is another where the app is left with no object at all.
    pub on_emptying: Option<Removal>,
    /// For all its objects, when the app itself is deleted.
    pub on_deletion: Removal,
}

#[derive(Clone, Copy)]
pub(crate) enum Removal {
    /// The object stays in the cluster. The sentence says why.
    Orphan(&'static str),
    DeleteUnless(KeepMark),
}

impl Removal {
    fn spares(self, body: &Value) -> bool {
        match self {
            Self::Orphan(_) => true,
            Self::DeleteUnless(is_marked) => is_marked(body),
        }
    }
}

/// Why an app cannot be rendered. If the branch touches the app, it is unchecked either way.
#[derive(Clone)]
pub(crate) enum Unread {
    /// It is beyond what driftsift renders, and is otherwise counted under this plural phrase.
    Beyond(&'static str, Problem),
    /// It should have worked, so its drift is unchecked too.
    Broken(Problem),
}

impl From<Problem> for Unread {
    fn from(problem: Problem) -> Self {
        Self::Broken(problem)
    }
}

impl From<anyhow::Error> for Unread {
    fn from(error: anyhow::Error) -> Self {
        Self::Broken(error.into())
    }
}

/// Which apps a run follows.
#[derive(Clone, Default)]
pub(crate) struct Following {
    /// Each follows its apps among the manifests.
    pub controllers: Vec<&'static dyn Controller>,
    /// These also start from their apps in the cluster, in these namespaces.
    pub from_cluster: Vec<(&'static dyn Controller, Namespaces)>,
}

impl Following {
    fn controller_of(&self, kind: &Kind) -> Option<&'static dyn Controller> {
        self.controllers.iter().copied().find(|it| it.is_app(kind))
    }

    pub(super) fn is_app(&self, kind: &Kind) -> bool {
        self.controller_of(kind).is_some()
    }

    fn is_app_or_input(&self, kind: &Kind) -> bool {
        self.is_app(kind) || self.is_input(kind)
    }

    fn is_input(&self, kind: &Kind) -> bool {
        self.controllers.iter().any(|it| it.is_input(kind))
    }
}

/// The objects of the manifests, held back because there are apps to follow.
pub(crate) struct Apps {
    following: Following,
    /// They are paired, and still have their ciphertexts.
    roots: Vec<ManagedObject>,
    /// None if the base is no commit.
    base_ref: Option<String>,
}

/// Takes the paired objects of the manifests, and declares them at once unless they lead on.
pub(super) fn take(
    mut roots: Vec<ManagedObject>,
    following: Following,
    base: &Base,
    found: &mut Declarations,
) {
    let is_app = |it: &ManagedObject| following.is_app(&it.declared.id.kind);
    if following.from_cluster.is_empty() && !roots.iter().any(is_app) {
        sops::seal_all(&mut roots, &mut found.outcome);
        return found.objects.extend(roots);
    }
    // A default base that the manifests could not use is none.
    let is_unused = !roots.is_empty() && roots.iter().all(|it| it.declared.plan.is_none());
    let base_ref = match base {
        Base::Commit { reference, .. } if !is_unused => Some(reference.clone()),
        _ => None,
    };
    found.apps = Some(Apps {
        following,
        roots,
        base_ref,
    });
}

/// Adds all that the apps deploy to what the sources have declared.
pub(crate) fn follow(
    mut declared: Declarations,
    clusters: &mut Clusters,
    context: &SourceContext<'_>,
) -> WithSecrets<Result<Declarations>> {
    WithSecrets::gather(|secrets| {
        let Some(mut apps) = declared.apps.take() else {
            return Ok(declared);
        };
        context.progress.begin("following apps", 0);
        let mut found = Declarations::from_files(Vec::new());
        let main = clusters.main.clone();
        let scene = Scene::new(&apps, &main, context, secrets, &mut found.outcome);
        absent::set_aside(&scene, &mut apps.roots, &mut found.outcome);
        let live = applied::find(&scene, &mut found);
        let nodes = Walk::all(&scene, &apps.roots, &live, &mut found.outcome);
        pair::all(&scene, nodes, apps.roots, &mut found);
        applied::declare(&scene, &live, &mut found);
        sops::seal_all(&mut found.objects, &mut found.outcome);
        elsewhere::set_apart(&scene, &mut found, clusters);
        found.deferred = joined(found.deferred);
        for deferred in &mut found.deferred {
            found.outcome.add(deferred.settle(context)?);
        }
        declared.add(found);
        declared.deferred = joined(declared.deferred);
        Ok(declared)
    })
}

/// `Kustomization flux-system/apps`
fn name_of(id: &ObjectId) -> String {
    let namespace = String::from_iter(id.namespace.iter().flat_map(|it| [it, "/"]));
    format!("{} {namespace}{}", id.kind.name, id.name)
}
