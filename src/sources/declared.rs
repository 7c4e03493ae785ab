//! The one shape that every source is read into.

use std::path::Path as FilePath;
use std::sync::{Arc, LazyLock};

use jiff::Timestamp;

use crate::finding::Tool;
use crate::kubernetes::{LiveObject, Manager, ObjectId};
use crate::value::{Path, Pattern, Text, Value};

/// One object. Its values are bodies; see `kubernetes::body`.
pub(crate) struct Declared {
    pub id: ObjectId,
    /// What was last deployed; none for an object that is new.
    pub recorded: Option<Value>,
    /// What the next deploy does; none if no source says.
    pub plan: Option<Box<Plan>>,
    /// Whether only the declared fields are ours, as with a Pulumi `…Patch`.
    pub is_partial: bool,
    pub deployer: Deployer,
    pub origin: Origin,
}

impl Declared {
    pub(crate) fn new(
        id: ObjectId,
        recorded: Option<Value>,
        deployer: Deployer,
        origin: Origin,
    ) -> Self {
        Self {
            id,
            recorded,
            plan: None,
            is_partial: false,
            deployer,
            origin,
        }
    }

    /// The body after the next deploy; none if there is no plan, or it deletes the object.
    pub(crate) fn desired(&self) -> Option<&Value> {
        match &self.plan.as_ref()?.desired {
            Desired::Unchanged => self.recorded.as_ref(),
            Desired::Absent => None,
            Desired::Body(body) => Some(body),
        }
    }

    pub(crate) fn pulumi(&self) -> Option<&PulumiState> {
        match &self.deployer {
            Deployer::Pulumi(state) => Some(state),
            _ => None,
        }
    }

    /// Whether a deploy is running now, or was killed halfway.
    pub(crate) fn is_being_deployed(&self) -> bool {
        match &self.deployer {
            Deployer::Manifests => false,
            Deployer::Helm { revision, .. } => revision.is_being_deployed,
            Deployer::Pulumi(state) => state.is_being_deployed,
        }
    }
}

/// The tool that put an object in the cluster, with what it remembers of doing so.
pub(crate) enum Deployer {
    Manifests,
    Helm {
        revision: Arc<HelmRevision>,
        /// The object in each later revision that failed or is pending, and may have been applied.
        later: Vec<Value>,
        /// The same for earlier ones. An upgrade does not remove what a failed one added.
        earlier: Vec<Value>,
    },
    Pulumi(Box<PulumiState>),
}

pub(crate) struct HelmRevision {
    pub namespace: Text,
    pub release: Text,
    /// None for a release that has never been deployed with success.
    pub number: Option<u32>,
    pub is_server_side: bool,
    pub deployed_at: Option<Timestamp>,
    pub is_being_deployed: bool,
}

impl HelmRevision {
    pub(crate) fn tool(&self) -> Tool {
        Tool::Helm {
            namespace: self.namespace.clone(),
            release: self.release.clone(),
            revision: self.number,
            is_server_side: self.is_server_side,
        }
    }
}

pub(crate) type Lazy<T> = LazyLock<T, Box<dyn FnOnce() -> T + Send>>;

pub(crate) struct PulumiState {
    pub urn: String,
    /// Parsed only when a difference needs them, because they are most of a stack's bytes.
    pub outputs: Lazy<Option<Box<Outputs>>>,
    pub created: Option<Timestamp>,
    pub modified: Option<Timestamp>,
    pub is_imported: bool,
    pub is_being_deployed: bool,
    /// Whether the last update failed, so that the inputs may never have been sent.
    pub has_failed: bool,
    /// Whether a refresh copies hand edits to the outputs alone, as version 3 of the provider does.
    pub refreshes_outputs_only: bool,
}

pub(crate) struct Outputs {
    pub object: LiveObject,
    pub field_manager: Option<Text>,
}

impl PulumiState {
    /// The live object as Pulumi last saw it.
    pub(crate) fn outputs(&self) -> Option<&LiveObject> {
        self.outputs.as_ref().map(|outputs| &outputs.object)
    }

    /// Whether this manager wrote to the object after Pulumi created or imported it.
    pub(crate) fn predates_write_by(&self, manager: &Manager) -> bool {
        match (manager.time, self.created) {
            _ if !self.is_imported => true,
            (Some(written), Some(imported)) => written > imported,
            // A scale has no time. It can have reached the state only if that was written again.
            _ => self.modified > self.created,
        }
    }

    /// The manager that server-side updates are made as; none under client-side apply.
    pub(crate) fn server_side_manager(&self) -> Option<&str> {
        self.outputs
            .as_ref()?
            .field_manager
            .as_deref()
            .filter(|name| *name != "pulumi-kubernetes")
    }
}

/// Where a declaration stands, and what its author said about it.
#[derive(Clone, Default)]
pub(crate) struct Origin {
    /// The files that may hold the declaration of a field, the likeliest first.
    pub places: Vec<Place>,
    pub provider: Option<Arc<Provider>>,
    /// `ignoreChanges`.
    pub ignored: Vec<Pattern>,
    /// The places whose whole content is secret.
    pub secret_paths: Vec<Path>,
}

impl Origin {
    pub(crate) fn ignores(&self, path: &Path) -> bool {
        self.ignored.iter().any(|pattern| pattern.covers(path))
    }
}

#[derive(Clone)]
pub(crate) struct Place {
    pub file: Arc<FilePath>,
    /// The line of the declaration or, with a route, of the document that holds it.
    pub line: usize,
    pub route: Option<Route>,
}

/// How to find a field in a YAML or JSON document.
#[derive(Clone, Default)]
pub(crate) struct Route {
    /// Where in the document the declaration starts.
    pub start: Path,
    /// The part of the declaration that the document holds, such as `values`; empty for all.
    pub holds: &'static [&'static str],
    /// Whether it has no line for each field, as a spec has none for the objects of a chart.
    pub is_whole: bool,
}

/// A Pulumi provider: the resources of one stack that are in one cluster.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Provider {
    pub stack: String,
    pub name: String,
}

#[derive(Default)]
pub(crate) struct Plan {
    pub desired: Desired,
    pub deploy: Deploy,
    /// The object in renders that differ only by chance, the clock, the revision and lookups.
    pub rerenders: Vec<Option<Value>>,
    pub baseline: Option<Baseline>,
    /// Whether its name is volatile, so that every deploy makes a new object.
    pub is_renamed: bool,
    pub hints: Hints,
    /// What a reader should know about each change to this object.
    pub note: Option<String>,
}

#[derive(Default)]
pub(crate) enum Desired {
    #[default]
    Unchanged,
    Absent,
    Body(Value),
}

/// How the next deploy writes an object, which decides what it does to drift.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Deploy {
    #[default]
    Skipped,
    Replaced,
    /// In the way that the live object was applied.
    Kubectl,
    HelmClientSide,
    HelmServerSide,
    Pulumi {
        /// Whether the deploy refreshes first.
        refreshes: bool,
    },
}

/// The object as today's chart renders it with the values that are deployed.
pub(crate) struct Baseline {
    pub body: Option<Value>,
    pub purpose: BaselinePurpose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BaselinePurpose {
    /// The user ignores edits to the chart.
    IgnoreChartEdits,
    /// The chart asks the cluster questions that this run could not put to it.
    DoubtOfflineRender,
    /// A field that is random now may have come from a value before.
    TellVolatility,
}

/// What a preview says about the values that it does not show.
#[derive(Clone, Default)]
pub(crate) struct Hints {
    /// The places that Pulumi found changed, inside secrets too; none if it does not say.
    pub changed: Option<Vec<Path>>,
    /// Whether `changed` includes drift, because the preview refreshed first.
    pub includes_drift: bool,
    /// The resources that each top-level input comes from.
    pub sources: Vec<(Text, Vec<String>)>,
}
