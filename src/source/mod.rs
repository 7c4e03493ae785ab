//! Loading, which names no tool: what a source is given, what it hands back, and how all that the
//! sources say becomes one list of objects.

pub(crate) mod apps;
mod base;
mod checkout;
mod default_branch;
mod git;
mod load;
pub(crate) mod merge;
mod namespaces;
mod pair;
mod rights;
pub(crate) mod sops;
mod tree;
mod trust;
mod unedited;
mod untouched;
mod work_list;

use std::any::Any;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use jiff::Timestamp;

use crate::cluster::{Access, Clusters, ReadOnly};
use crate::kubernetes::ObjectId;
use crate::memo::Memo;
use crate::model::{Declared, DeployerFacts, KeepMark, Outcome, Provider};
use crate::progress::Progress;
use crate::runtime::Runtime;
use crate::scratch::Scratch;
use crate::secrets::{Secrets, WithSecrets};
use crate::sift::Deployer;
use crate::value::{Text, Value};

pub(crate) use checkout::Checkout;
pub(crate) use default_branch::may_be_unmerged;
pub(crate) use load::{Base, Roots, load, read_commit};
pub(crate) use namespaces::Namespaces;
pub(crate) use pair::{Key, key_of};
pub(crate) use rights::{Rights, Verbs};
pub(crate) use tree::Tree;
pub(crate) use trust::{Rules, Trust};
pub(crate) use unedited::UNEDITED;

/// Something that declares objects, or leads to something that does.
pub(crate) trait Source: Send + Sync {
    /// It notes the secrets that it marks. The data of Kubernetes' own Secrets is noted later, when
    /// they are compared.
    fn read(
        &self,
        tree: &Tree,
        context: &SourceContext<'_>,
        secrets: &Secrets,
    ) -> Result<Declarations>;

    /// What it is known by, if there can be several ways to it. It is then read once.
    fn identity(&self) -> Option<String> {
        None
    }
}

/// A source that is files with no record of their own. It declares each object as if it were
/// deployed. Given a base, it is read from that tree too, and the two are paired.
pub(crate) trait FileSource: Source {
    /// Where it starts in the checkout.
    fn path(&self) -> &Path;

    fn conventions(&self) -> &'static Conventions;

    /// Whether reading it waits for another program, so that its base is best read meanwhile.
    fn is_built(&self) -> bool;

    /// All the files that it is made of in the checkout. None if anything else may have a say.
    fn inputs(&self, _trust: &Trust) -> Option<Vec<PathBuf>> {
        None
    }
}

/// What loading has to know about one kind of `FileSource`.
pub(crate) struct Conventions {
    /// What to say of a path that declares nothing, after its name.
    pub if_empty: &'static str,
    /// Whether a body asks to be recreated where the server refuses to update it.
    pub replaces_if_refused: fn(&Value) -> bool,
    pub keep_mark: KeepMark,
    /// Why an object that has left the files stays whatever its marks, if it does.
    pub never_prunes: Option<&'static str>,
    /// Who deletes an object that has left the files.
    pub pruner: fn() -> (Arc<DeployerFacts>, Box<dyn Deployer>),
}

/// What reading a source needs besides its name.
pub(crate) struct SourceContext<'a> {
    pub trust: &'a Trust,
    pub runtime: &'a Runtime,
    /// The cluster that the user named.
    pub access: &'a Access,
    /// How a program that connects by itself gets to read it.
    pub read_only: &'a ReadOnly,
    pub scratch: &'a Scratch,
    pub progress: &'a Progress,
    pub began: Timestamp,
    /// The namespace of whatever names none, as far as that is known before connecting.
    pub namespace: Text,
    /// The stack output that holds a kubeconfig, if the user named one.
    pub kubeconfig_output: Option<&'a str>,
    /// Whether spurious differences become findings, or are only counted.
    pub keeps_spurious: bool,
    /// Whether no cluster is asked, so that the base stands for what is deployed.
    pub is_offline: bool,
    /// Whether the pipeline leaves out what the branch has as the base does.
    pub deploys_changed_only: bool,
    /// What a program has built, by a hash of all that it read, for another tree that has the same
    /// files. None if it failed.
    pub builds: Memo<Vec<u8>, Option<Arc<String>>>,
}

/// A declared object, and the tool that deploys it.
pub(crate) struct ManagedObject {
    /// Boxed, since each stage moves thousands of these to a new vector.
    pub declared: Box<Declared>,
    pub deployer: Box<dyn Deployer>,
}

/// What the sources declare before any cluster is at hand.
pub(crate) struct Declarations {
    /// Every file that was read, so that no report is written over one.
    pub files: Vec<PathBuf>,
    pub objects: Vec<ManagedObject>,
    /// The sources that it leads to, which are read from the same tree.
    pub more: Vec<Box<dyn Source>>,
    pub deferred: Vec<Box<dyn Deferred>>,
    /// The manifests that lead to apps, which are followed once the cluster is at hand.
    pub apps: Option<apps::Apps>,
    /// What following those reads from the cluster.
    pub rights: Rights,
    /// How many documents a `FileSource` has understood, with those that cannot be checked.
    pub documents: usize,
    /// Whether, in another commit, it may well need files outside its own path.
    pub may_reach_any_file: bool,
    /// The content of the stack output that `SourceContext` names.
    pub kubeconfig: Option<Text>,
    /// What the report has to say about the sources themselves.
    pub outcome: Outcome,
}

impl Declarations {
    /// There is no `Default`, so that a source has to say which files it read.
    pub(crate) fn from_files(files: Vec<PathBuf>) -> Self {
        Self {
            files,
            objects: Vec::new(),
            more: Vec::new(),
            deferred: Vec::new(),
            apps: None,
            rights: Rights::default(),
            documents: 0,
            may_reach_any_file: false,
            kubeconfig: None,
            outcome: Outcome::default(),
        }
    }

    /// Every file that has a say in it, or none if that may be any.
    fn all_files(&self) -> &[PathBuf] {
        if self.may_reach_any_file {
            &[]
        } else {
            &self.files
        }
    }

    pub(crate) fn add(&mut self, other: Self) {
        let Self {
            files,
            objects,
            more,
            deferred,
            apps,
            rights,
            documents,
            may_reach_any_file,
            kubeconfig,
            outcome,
        } = other;
        self.files.extend(files);
        self.objects.extend(objects);
        self.more.extend(more);
        self.deferred.extend(deferred);
        self.apps = self.apps.take().or(apps);
        self.rights.add(rights);
        self.documents += documents;
        self.may_reach_any_file |= may_reach_any_file;
        self.kubeconfig = self.kubeconfig.take().or(kubeconfig);
        self.outcome.add(outcome);
    }
}

/// Declarations whose objects are known only once the cluster can be asked, such as a release,
/// whose record is kept there.
pub(crate) trait Deferred: Any + Send {
    /// Takes on the work of another, if that is of its own type and they do it better as one.
    fn take_over(&mut self, _other: &mut dyn Any) -> bool {
        false
    }

    /// What is kept of it where it was read from the base, for one of the branch's to take over.
    fn into_base(self: Box<Self>, _tree: &Tree) -> Option<Box<dyn Deferred>> {
        None
    }

    /// Learns that the checkout is what gets deployed, and so is its own base.
    fn be_own_base(&mut self, _tree: &Tree) {}

    /// Has its say once every source is read. An error ends the run before it reads a cluster.
    fn settle(&mut self, _context: &SourceContext<'_>) -> Result<Outcome> {
        Ok(Outcome::default())
    }

    /// The provider of each cluster that it needs; `None` stands for the run's own.
    fn providers(&self) -> Vec<Option<Arc<Provider>>>;

    /// What a state says that its providers deployed.
    fn traces(&self) -> Vec<Trace> {
        Vec::new()
    }

    fn expand(
        self: Box<Self>,
        clusters: &Clusters,
        context: &SourceContext<'_>,
    ) -> WithSecrets<Expansion>;
}

/// Something that a provider deployed, by which its cluster can be known.
pub(crate) struct Trace {
    pub provider: Arc<Provider>,
    /// What was deployed, which a cluster has only once.
    pub claim: ObjectId,
    /// What that left in the cluster: the object itself, or the record of a release.
    pub object: ObjectId,
}

/// The objects that deferred declarations stand for.
#[derive(Default)]
pub(crate) struct Expansion {
    pub objects: Vec<ManagedObject>,
    /// The findings about the declarations themselves, and what could not be read.
    pub outcome: Outcome,
    /// What expanding them reads from the cluster.
    pub rights: Rights,
    pub rechecks: Vec<Box<dyn Recheck>>,
    /// The values that each release was deployed with, by its namespace and name.
    pub values: BTreeMap<(Text, Text), Vec<Value>>,
}

impl Expansion {
    pub(crate) fn add(&mut self, other: Self) {
        let Self {
            objects,
            outcome,
            rights,
            rechecks,
            values,
        } = other;
        self.objects.extend(objects);
        self.outcome.add(outcome);
        self.rights.add(rights);
        self.rechecks.extend(rechecks);
        for (release, values) in values {
            self.values.entry(release).or_default().extend(values);
        }
    }
}

/// What a source reads from the cluster only once it is known what was found.
pub(crate) trait Recheck: Send {
    /// It may take findings back, as those that a deploy under way has caused, or learn secrets.
    fn recheck(&self, outcome: Outcome, secrets: &Secrets) -> Outcome;
}
