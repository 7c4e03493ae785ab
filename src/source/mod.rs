//! What a check and the tools agree on: what a source is given, and what it hands back.

mod checkout;
pub(crate) mod merge;
mod rights;
pub(crate) mod sops;
mod trust;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;

use crate::cluster::{Access, Clusters, ReadOnly};
use crate::kubernetes::ObjectId;
use crate::model::{Declared, Outcome, Provider};
use crate::progress::Progress;
use crate::runtime::Runtime;
use crate::scratch::Scratch;
use crate::sift::Deployer;
use crate::value::{Secrets, Text, Value, WithSecrets};

pub(crate) use checkout::Checkout;
pub(crate) use rights::{Rights, Verbs};
pub(crate) use trust::{Rules, Trust};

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
}

/// A declared object, and the tool that deploys it.
pub(crate) struct ManagedObject {
    pub declared: Declared,
    pub deployer: Box<dyn Deployer>,
}

/// What the sources declare before any cluster is at hand.
pub(crate) struct Declarations {
    /// Every file that was read, so that no report is written over one.
    pub files: Vec<PathBuf>,
    pub objects: Vec<ManagedObject>,
    pub deferred: Vec<Box<dyn Deferred>>,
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
            deferred: Vec::new(),
            kubeconfig: None,
            outcome: Outcome::default(),
        }
    }

    pub(crate) fn add(&mut self, other: Self) {
        let Self {
            files,
            objects,
            deferred,
            kubeconfig,
            outcome,
        } = other;
        self.files.extend(files);
        self.objects.extend(objects);
        self.deferred.extend(deferred);
        self.kubeconfig = self.kubeconfig.take().or(kubeconfig);
        self.outcome.add(outcome);
    }
}

/// Declarations whose objects are known only once the cluster can be asked, such as a release,
/// whose record is kept there.
pub(crate) trait Deferred: Send {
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
