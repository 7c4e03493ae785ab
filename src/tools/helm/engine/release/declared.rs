//! What the sources declare about one release. Its objects come later, from Helm's record.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::base::Base;
use super::plan::{HelmController, Planner};
use super::{Occasion, Voice, WriteOnly};
use crate::kubernetes::{Kind, ObjectId};
use crate::model::{Action, DeclaredBy, Hints, Origin, Problem};
use crate::secrets::Doubt;
use crate::tools::helm::engine::keep::Layers;
use crate::tools::helm::engine::{ChartObject, Driver, ReleaseInputs, VersionRange};
use crate::value::{FieldPath, Text, Value};

#[derive(Default)]
pub(crate) struct Release {
    pub namespace: Option<Text>,
    pub name: Text,
    /// Where its objects go, if that is not where its records are.
    pub target_namespace: Option<Text>,
    /// Where Helm keeps its records, if the source says.
    pub driver: Option<Driver>,
    /// Whether its absence is drift. One that is known only from a spec is a change instead.
    pub must_exist: bool,
    /// None until its source hands it over.
    pub voice: Option<Voice>,
    pub stack: Option<StackRelease>,
    pub intent: Option<Intent>,
    /// How it is upgraded, where the intent is a render and so cannot say.
    pub options: Option<ReleaseInputs>,
    /// Whether whatever runs Helm has it force server-side conflicts.
    pub forces_conflicts: bool,
    /// How many records Helm keeps, if that is known and is none of the inputs. Zero is no limit.
    pub max_history: Option<u32>,
    pub origin: Origin,
    /// What may be secret among its values, if its source fetches some and does not mark them.
    pub doubt: Option<Arc<Doubt>>,
    pub occasion: Occasion,
    /// Set once it is known that the next deploy leaves it out.
    pub is_idle: OnceLock<()>,
    /// Whether it is uninstalled once it leaves its source. Otherwise it stays installed.
    pub is_pruned: bool,
    /// The values that come from the command line or the environment, and so differ from run to run.
    pub per_run: Vec<FieldPath>,
    /// None where the base lacks it, or there is no base.
    pub base: Option<Box<Base>>,
    /// Where its values come from, if that is in files.
    pub layers: Option<Layers>,
    /// What the code says, where a check has no need to render that and `intent` leaves it out.
    pub unrendered: Option<Result<Box<ChartIntent>, Problem>>,
}

impl Release {
    pub(crate) fn named(namespace: Option<Text>, name: Text) -> Self {
        Self {
            namespace,
            name,
            ..Self::default()
        }
    }

    /// What the next deploy does to the release as a whole; none if no source says.
    pub(super) fn action(&self) -> Option<Action> {
        Some(match self.intent.as_ref()? {
            _ if self.is_idle.get().is_some() => Action::Keep,
            Intent::Chart(intent) => intent.planner.facts().action,
            Intent::Uninstall => Action::Delete,
            Intent::Orphan => Action::Orphan,
            Intent::Rendered(_) => Action::Update,
        })
    }

    /// Whether the next deploy runs Helm; none if no source says.
    pub(super) fn deploys(&self) -> Option<bool> {
        Some(!matches!(self.action()?, Action::Keep | Action::Orphan))
    }

    /// Whether it is only named, so that no source says anything of it.
    pub(super) fn is_bare(&self) -> bool {
        self.must_exist && self.intent.is_none() && self.stack.is_none()
    }

    /// The newest inputs that any source has.
    fn inputs(&self) -> Option<&ReleaseInputs> {
        match &self.intent {
            Some(Intent::Chart(intent)) => Some(&intent.inputs),
            _ => {
                let deployed = self.stack.as_ref().map(|stack| &stack.inputs);
                deployed.or(self.options.as_ref())
            }
        }
    }

    pub(super) fn skips_crds(&self) -> bool {
        self.inputs().is_some_and(ReleaseInputs::skips_crds)
    }

    pub(super) fn forces_replacement(&self) -> bool {
        self.inputs().is_some_and(ReleaseInputs::forces_replacement)
    }

    /// A render alone does not say, and Helm is then taken to be told to.
    pub(super) fn creates_namespace(&self) -> bool {
        self.inputs().is_none_or(ReleaseInputs::creates_namespace)
    }

    pub(super) fn max_history(&self) -> Option<u32> {
        self.max_history.or_else(|| self.inputs()?.max_history())
    }

    pub(super) fn takes_ownership(&self) -> bool {
        self.inputs().is_some_and(ReleaseInputs::takes_ownership)
    }

    pub(super) fn applies_server_side(&self) -> Option<bool> {
        self.inputs()?.applies_server_side()
    }

    pub(super) fn reinstalls_if_forbidden(&self) -> bool {
        self.inputs()
            .is_some_and(ReleaseInputs::reinstalls_if_forbidden)
    }

    pub(super) fn controller(&self) -> Option<&dyn HelmController> {
        match &self.intent {
            Some(Intent::Chart(intent)) => intent.planner.controller(),
            _ => None,
        }
    }

    /// The tool that embeds Helm for this release, if one does.
    pub(super) fn declared_by(&self) -> Option<&DeclaredBy> {
        match (&self.stack, &self.intent) {
            (Some(stack), _) => Some(&stack.declared_by),
            (None, Some(Intent::Chart(intent))) => intent.planner.facts().declared_by.as_ref(),
            (None, _) => None,
        }
    }

    /// A stack keeps a hash of a local chart in the input `checksum`, so ignoring that input is how
    /// users ask to ignore edits to the chart.
    pub(super) fn ignores_chart_edits(&self) -> bool {
        self.origin.skips_changes_at(&FieldPath::of(&["checksum"]))
    }

    pub(crate) fn id(&self) -> ObjectId {
        ObjectId {
            kind: Kind::release(),
            namespace: self.namespace.clone(),
            name: self.name.clone(),
        }
    }
}

/// A release as the state of a tool that embeds Helm has it.
pub(crate) struct StackRelease {
    pub declared_by: DeclaredBy,
    pub inputs: ReleaseInputs,
    /// Whether the tool kept earlier values that these inputs lack.
    pub keeps_values: bool,
    /// None unless the tool also gave Helm values that it does not store.
    pub write_only: Option<WriteOnly>,
    /// These three are what Helm answered.
    pub revision: Option<u32>,
    pub chart: Option<Text>,
    pub version: Option<Text>,
    pub is_imported: bool,
}

impl StackRelease {
    /// A refresh overwrites the version in the outputs, so the inputs' is better where it is exact.
    pub(crate) fn deployed_version(&self) -> Option<&str> {
        let is_exact =
            |version: &&str| VersionRange::parse(version).is_some_and(|range| !range.is_open());
        self.inputs
            .version
            .get()
            .filter(is_exact)
            .map(str::trim)
            .or(self.version.as_deref())
    }
}

/// What the next deploy does to a release.
pub(crate) enum Intent {
    Uninstall,
    /// The release leaves the deploy, and stays installed.
    Orphan,
    Chart(Box<ChartIntent>),
    /// One render or more, by some other tool.
    Rendered(Vec<Vec<ChartObject>>),
}

pub(crate) struct ChartIntent {
    pub inputs: ReleaseInputs,
    /// The values again, if Helm 3 reads their files otherwise than Helm 4.
    pub values_of_helm_3: Option<Value>,
    /// The values that `--set` made integers. From a file they would print as floats: `1e+06`.
    pub integers: Vec<FieldPath>,
    /// Where its relative paths start.
    pub folder: PathBuf,
    pub hints: Hints,
    pub planner: Box<dyn Planner>,
}
