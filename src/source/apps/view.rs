//! All that a controller may learn while it reads an app. Each answer is kept as an input of that
//! app, which is how a run knows what a branch can have changed.

use std::any::{Any, TypeId};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::index::Index;
use super::inputs::{Files, Inputs, SharedInputs, within_root};
use super::revisions::{Differing, Reference, Revision, Revisions};
use super::{App, Apps, Following, Unread, name_of};
use crate::cluster::{Cluster, ClusterHandle};
use crate::kubernetes::{Kind, ObjectId, body};
use crate::memo::Memo;
use crate::model::{EditedLines, Outcome, Problem};
use crate::secrets::Secrets;
use crate::source::git::real_path;
use crate::source::{Key, SourceContext, key_of, sops};
use crate::value::Value;

const ELSEWHERE: &str = "apps whose source is not in this checkout";

type Lookup = Result<Option<Arc<App>>, Problem>;

/// What all the apps of a run share.
pub(super) struct Scene<'a> {
    pub following: Following,
    pub context: &'a SourceContext<'a>,
    pub secrets: &'a Secrets,
    pub handle: &'a ClusterHandle,
    pub revisions: Result<Revisions<'a>, Problem>,
    pub has_base: bool,
    /// What the branch changes; none if the base is no commit.
    pub edited: Option<Arc<Differing>>,
    pub edited_lines: Memo<PathBuf, EditedLines>,
    live: Memo<ObjectId, Lookup>,
    shared: Memo<TypeId, Arc<dyn Any + Send + Sync>>,
}

impl<'a> Scene<'a> {
    pub(super) fn new(
        apps: &Apps,
        handle: &'a ClusterHandle,
        context: &'a SourceContext<'a>,
        secrets: &'a Secrets,
        outcome: &mut Outcome,
    ) -> Self {
        let mut places = apps.roots.iter().flat_map(|it| &it.declared.origin.places);
        let open = |path: &Path| Revisions::open(path, apps.base_ref.as_deref(), context);
        // What comes from a pipe was most likely made from the working folder.
        let revisions = (places.next().and_then(|place| open(&place.file).ok()))
            .map_or_else(|| open(Path::new(".")), Ok);
        let edited = apps.base_ref.as_ref().map(|_| {
            let revisions = revisions.as_ref().map_err(Clone::clone)?;
            revisions.differing(
                revisions.base.as_deref().unwrap_or("HEAD"),
                &Revision::Checkout,
            )
        });
        let has_plans = apps.roots.iter().any(|it| it.declared.plan.is_some());
        match &edited {
            Some(Ok(_)) => outcome.has_plan = true,
            Some(Err(problem)) => outcome.could_not_check(Problem::clone(problem), None),
            None if has_plans => {
                let problem = Problem::new(
                    "the base is no commit, so edits to the files that apps deploy are not seen",
                    "Name the base with --base-ref.",
                );
                outcome.could_not_foresee(problem, None);
            }
            None => {}
        }
        let edited = edited.and_then(Result::ok);
        Self {
            following: apps.following.clone(),
            context,
            secrets,
            handle,
            revisions,
            has_base: has_plans || edited.is_some(),
            edited,
            edited_lines: Memo::default(),
            live: Memo::default(),
            shared: Memo::default(),
        }
    }

    pub(super) fn is_offline(&self) -> bool {
        matches!(*self.handle.cluster, Cluster::Unreachable(_))
    }

    pub(super) fn key(&self, id: &ObjectId) -> Key {
        key_of(id, &self.context.namespace)
    }

    pub(super) fn base_revision(&self) -> Revision {
        let base = self.revisions.as_ref().ok().and_then(|it| it.base.clone());
        base.map_or(Revision::Checkout, Revision::Commit)
    }

    /// A fork could name any Secret as an input, and have its values printed.
    fn live(&self, id: &ObjectId) -> Lookup {
        if self.context.trust.is_untrusted && id.kind.holds_data() {
            return Err(Problem::new(
                format!("--untrusted gives no app the cluster's {}", name_of(id)),
                "Check it from a branch that you trust.",
            ));
        }
        if self.is_offline() {
            return Err(Problem::new(
                format!("the {} is not among the manifests", name_of(id)),
                "Add the path that declares it to --manifests, or check with a cluster.",
            ));
        }
        self.live.get(id.clone(), || {
            let found = self.handle.cluster.get(id)?;
            if found.is_none() {
                self.handle.cluster.covers(&id.kind)?;
            }
            Ok(found.map(|live| Arc::new(App::from(&*live))))
        })
    }
}

/// The repository and the cluster, as one app finds them in the branch or in the base.
pub(crate) struct View<'a> {
    pub context: &'a SourceContext<'a>,
    pub secrets: &'a Secrets,
    scene: &'a Scene<'a>,
    index: &'a Index,
    /// What the cluster is taken to have been given so far.
    deployed: &'a Index,
    /// What the followed branch stands for.
    revision: Revision,
    /// Whether any other reference stands for that too.
    is_for_every_reference: bool,
    inputs: SharedInputs,
}

impl<'a> View<'a> {
    /// The indexes are this side's and the deployed one's.
    pub(super) fn new(
        scene: &'a Scene<'a>,
        [index, deployed]: [&'a Index; 2],
        revision: Revision,
    ) -> Self {
        Self {
            context: scene.context,
            secrets: scene.secrets,
            scene,
            index,
            deployed,
            revision,
            is_for_every_reference: false,
            inputs: SharedInputs::default(),
        }
    }

    /// For the commit that an app has applied, wherever its tag or branch has moved since.
    pub(super) fn for_every_reference(self) -> Self {
        Self {
            is_for_every_reference: true,
            ..self
        }
    }

    pub(super) fn into_inputs(self) -> Inputs {
        self.inputs.lock().clone()
    }

    /// The one value of this type that all the apps of a run share, such as a cache of charts.
    pub(crate) fn shared<T: Any + Send + Sync>(&self, make: impl Fn() -> T) -> Arc<T> {
        let held = self
            .scene
            .shared
            .get(TypeId::of::<T>(), || Arc::new(make()));
        held.downcast().unwrap_or_else(|_| Arc::new(make()))
    }

    pub(crate) fn cluster(&self) -> Option<&ClusterHandle> {
        Some(self.scene.handle).filter(|_| !self.scene.is_offline())
    }

    /// The files of a git repository, if it is the one that is checked out.
    pub(crate) fn files(&self, url: &str, reference: Reference<'_>) -> Result<Files, Unread> {
        if !self.revisions()?.is_remote(url) {
            // Any edit may then be to the app's files.
            if self.revisions()?.may_be_remote(url) {
                drop(self.own_files(reference).and_then(|files| files.path("")));
            }
            let problem = Problem::new(
                format!(
                    "its source {} is no remote of this checkout",
                    super::remote::identity(url)
                ),
                "Review that change in its own repository. If it is this one under another \
                 address, add that with `git remote add`.",
            );
            return Err(Unread::Beyond(ELSEWHERE, problem));
        }
        self.own_files(reference)
    }

    /// The files of the repository that is checked out.
    pub(crate) fn own_files(&self, reference: Reference<'_>) -> Result<Files, Unread> {
        let revisions = self.revisions()?;
        if revisions.is_followed(reference) {
            return self.files_at(self.revision.clone(), None);
        }
        let name = reference.name();
        let revision = if self.is_for_every_reference {
            self.revision.clone()
        } else {
            Revision::Commit(revisions.commit_of(reference).ok_or_else(|| {
                let problem = Problem::new(
                    format!("it is deployed from {name}, which this clone lacks"),
                    "Fetch it. In a workflow, add `fetch-depth: 0` to the checkout step.",
                );
                Unread::Beyond(ELSEWHERE, problem)
            })?)
        };
        self.files_at(revision, Some(name.to_owned()))
    }

    /// The files of the base, for a controller that does not notice every edit.
    pub(crate) fn base_files(&self) -> Result<Files, Unread> {
        self.files_at(self.scene.base_revision(), None)
    }

    /// Whether these are the branch's files, and it has edited this file or folder among them.
    pub(crate) fn is_edited(&self, files: &Files, path: &Path) -> bool {
        let inside = path.strip_prefix(files.root()).ok().and_then(within_root);
        let edited = self
            .scene
            .edited
            .as_ref()
            .filter(|_| !files.tree.1.is_base());
        (edited.zip(inside)).is_some_and(|(edited, inside)| edited.at(&inside).next().is_some())
    }

    /// An object as the base declares it, with any ciphertexts.
    pub(crate) fn deployed(&self, id: &ObjectId) -> Option<Arc<App>> {
        self.deployed.get(&self.scene.key(id)).cloned()
    }

    /// An object as the cluster has it, if that can be read.
    pub(crate) fn in_cluster(&self, id: &ObjectId) -> Option<Arc<App>> {
        self.inputs.lock().live.push(id.clone());
        self.scene.live(id).ok()?
    }

    pub(crate) fn remark(&self, sentence: String) {
        self.inputs.lock().remarks.push(sentence);
    }

    fn files_at(&self, revision: Revision, pin: Option<String>) -> Result<Files, Unread> {
        let tree = self.revisions()?.tree(&revision)?;
        if revision != Revision::Checkout {
            self.inputs.lock().copies.push(tree.clone());
        }
        Ok(Files {
            real_root: real_path(&tree.0).unwrap_or_default(),
            tree,
            pin,
            inputs: self.inputs.clone(),
        })
    }

    fn revisions(&self) -> Result<&Revisions<'a>, Unread> {
        self.scene.revisions.as_ref().map_err(|problem| {
            let cure = "Run driftsift in a checkout of the repository that it deploys from.";
            Unread::Beyond(ELSEWHERE, Problem::new(&problem.cause, cure))
        })
    }

    /// The objects of a kind that the repository declares in a namespace.
    pub(crate) fn objects(&self, kind: &Kind, namespace: &str) -> Vec<Arc<App>> {
        let found = self.index.list(kind, namespace);
        (self.inputs.lock().lists).push((kind.clone(), namespace.into(), found.clone()));
        found
    }

    /// An object as the repository declares it, or else as the cluster has it. It fails where
    /// neither can tell. A value that SOPS encrypts is the cluster's, or else a `sops::stand_in`.
    pub(crate) fn object(&self, id: &ObjectId) -> Lookup {
        let key = self.scene.key(id);
        let (declared, deployed) = (self.index.get(&key), self.deployed.get(&key));
        (self.inputs.lock().objects).push((id.clone(), declared.cloned()));
        let live = || {
            self.inputs.lock().live.push(id.clone());
            self.scene.live(id)
        };
        let found = match declared {
            Some(object) if sops::is_encrypted(&object.body) => {
                let live = live().ok().flatten();
                Some(Arc::new(opened(object, deployed.zip(live.as_ref()))))
            }
            Some(object) => Some(object.clone()),
            // The branch deletes it.
            None if deployed.is_some() => None,
            None => live()?,
        };
        if let Some(object) = &found {
            let mut known = object.body.clone();
            known.for_each_scalar_mut(&mut |it| {
                if it.as_str().is_some_and(sops::has_stand_in) {
                    *it = Value::Null;
                }
            });
            body::note_secrets(&object.id.kind, &known, self.secrets);
        }
        Ok(found)
    }
}

/// The cluster has in the clear each value whose ciphertext is the deployed one.
fn opened(object: &App, known: Option<(&Arc<App>, &Arc<App>)>) -> App {
    let mut object = object.clone();
    let data = object.body.at_mut(&["data"]).and_then(Value::as_map_mut);
    for (key, value) in data.into_iter().flat_map(|data| data.iter_mut()) {
        let place = ["data", key.as_str()];
        if let Some(ciphertext) = value.as_str().filter(|it| sops::is_ciphertext(it)) {
            let known = known.filter(|(deployed, _)| deployed.body.at(&place) == Some(value));
            let clear = known.and_then(|(_, live)| live.body.at(&place).cloned());
            *value = clear.unwrap_or_else(|| sops::stand_in(key, ciphertext).as_str().into());
        }
    }
    object
}
