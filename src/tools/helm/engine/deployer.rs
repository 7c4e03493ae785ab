//! What Helm's records and renders say about one object, and how Helm writes it.

use std::sync::Arc;

use jiff::Timestamp;

use super::{Release, definition_rules};
use crate::kubernetes::{LiveObject, Manager, ObjectId, Owner};
use crate::model::{
    Declared, DeclaredBy, DeployerFacts, Force, Mark, ServerSide, WriteStrategy, Writer,
};
use crate::sift::{About, Deployer, Drift, Field, LastWrite, Pair, Trial};
use crate::value::{FieldPath, Text, Value};

const RELEASE_NAME: &str = "meta.helm.sh/release-name";
const RELEASE_NAMESPACE: &str = "meta.helm.sh/release-namespace";

/// The revision of a release that counts.
pub(crate) struct Revision {
    /// Where its records are.
    pub namespace: Text,
    /// Where its objects go, unless they say otherwise.
    pub target_namespace: Text,
    pub release: Text,
    /// None for a release that has never been deployed with success.
    pub number: Option<u32>,
    pub is_server_side: bool,
    /// Whether the next upgrade is server-side too. The tools that embed Helm 3 never are.
    pub upgrades_server_side: bool,
    /// The time after which no write can be part of it.
    pub last_write: Option<Timestamp>,
    pub is_being_deployed: bool,
    pub forces_conflicts: bool,
    pub added_record: Option<ObjectId>,
}

impl Revision {
    pub(crate) fn facts(&self) -> DeployerFacts {
        let mark = |map, key, value: &str| Mark {
            map,
            key,
            value: value.into(),
        };
        let creator = Writer {
            name: "helm".into(),
            applies_server_side: self.is_server_side,
        };
        DeployerFacts {
            marks: vec![
                mark("annotations", RELEASE_NAME, &self.release),
                mark("annotations", RELEASE_NAMESPACE, &self.target_namespace),
                mark("labels", "app.kubernetes.io/managed-by", "Helm"),
            ],
            owner_by_marks: |body| {
                let mark = |key| body.str_at(&["metadata", "annotations", key]);
                let (namespace, name) = (mark(RELEASE_NAMESPACE)?, mark(RELEASE_NAME)?);
                Some(format!("the release `{namespace}/{name}`"))
            },
            is_deploying: self.is_being_deployed,
            forces_conflicts: self.forces_conflicts,
            added_record: self.added_record.clone(),
            ..DeployerFacts::new(self.declared_by(), creator)
        }
    }

    pub(super) fn declared_by(&self) -> DeclaredBy {
        let number = self.number.map(|number| Value::Int(number.into()));
        DeclaredBy {
            tool: "helm",
            details: vec![
                ("namespace", self.namespace.as_str().into()),
                ("release", self.release.as_str().into()),
                ("revision", number.unwrap_or_default()),
                ("serverSide", Value::Bool(self.is_server_side)),
            ],
        }
    }
}

/// The namespace and the name of the release that a finding is in, if it is in one.
pub(super) fn release_of(declared_by: &DeclaredBy) -> Option<(&str, &str)> {
    declared_by
        .detail("namespace")
        .zip(declared_by.detail("release"))
}

pub(crate) struct ReleaseObject {
    pub revision: Arc<Revision>,
    /// The object in each later revision that failed or is pending, and may have been applied.
    pub later: Vec<Value>,
    /// The same for earlier ones. An upgrade does not remove what a failed one added.
    pub earlier: Vec<Value>,
    pub renders: Renders,
    pub is_from_crds: bool,
    /// When the release was installed, which is the only time that Helm writes `crds/`.
    pub installed_at: Option<Timestamp>,
    /// Whether the next upgrade puts the whole object in place of the live one.
    pub is_forced: bool,
    /// What the sources say of its release, from which `keep` renders it again.
    pub release: Option<Arc<Release>>,
}

impl ReleaseObject {
    pub(crate) fn of(revision: &Arc<Revision>) -> Self {
        Self {
            revision: revision.clone(),
            later: Vec::new(),
            earlier: Vec::new(),
            renders: Renders::default(),
            is_from_crds: false,
            installed_at: None,
            is_forced: false,
            release: None,
        }
    }
}

/// The object in renders that were made only to explain a change.
#[derive(Default)]
pub(crate) struct Renders {
    /// Those that differ from the deploy's only by chance, the clock and the revision.
    pub again: Vec<Option<Value>>,
    /// Those of the deployed chart with the deployed values, which differ in the same ways.
    pub as_deployed: Vec<Option<Value>>,
    pub past: Past,
    pub control: Option<ControlRender>,
    /// Those in which lookups find nothing, as at the first install.
    pub without_lookups: Vec<Value>,
    /// Whether the Helm that rendered it treats nulls differently than the one that deployed it.
    pub may_differ_by_helm: bool,
    /// Whether the deployed chart itself now renders a null otherwise than it did.
    pub has_nulls_moved_by_helm: bool,
    /// Whether its name differs between them, so that every deploy makes a new object.
    pub has_volatile_name: bool,
}

/// What is known of how the deployed chart rendered an object.
#[derive(Clone, Copy, Default)]
pub(crate) enum Past {
    /// That chart is today's, or it has been rendered again.
    Rendered,
    /// Helm keeps no copy of the template: it is a subchart's, or another tool rendered it.
    #[default]
    Unrecorded,
    /// The same, and there are signs that the deployed template was another than today's.
    Superseded,
    /// That chart differs from today's, and cannot be rendered as it was.
    Unknown,
}

/// The object as today's chart renders it with the values that are deployed.
pub(crate) struct ControlRender {
    pub body: Option<Value>,
    pub purpose: ControlPurpose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ControlPurpose {
    /// The user ignores edits to the chart.
    IgnoreChartEdits,
    /// The chart asks the cluster questions that this run could not put to it.
    DoubtOfflineRender,
    /// A checksum may have moved with what a lookup found, or else with a value.
    TellVolatility,
}

impl Deployer for ReleaseObject {
    fn is_named(&self, manager: &Manager) -> bool {
        matches!(
            without_version(manager),
            "helm" | "helm-controller" | "terraform-provider-helm"
        )
    }

    /// A program that embeds Helm has its own name, and writes Helm's marks. They stay with its
    /// old name when a new version of it upgrades the release.
    fn acts_as(&self, manager: &Manager, _: &Declared, live: &LiveObject) -> bool {
        let mark = FieldPath::of(&["metadata", "annotations", RELEASE_NAME]);
        live.owners(&mark)
            .iter()
            .any(|owner| without_version(owner.manager) == without_version(manager))
    }

    /// The record is what Helm sent, unless Helm has written the object for another revision or
    /// another release, or after this one ended.
    fn last_write(&self, owner: Owner<'_>, drift: &Drift<'_>) -> LastWrite {
        let agree = |bodies: &[Value]| bodies.iter().all(|body| drift.is_as_declared_in(body));
        let is_left_over = drift.is_addition() && !agree(&self.earlier);
        let is_taken_over = drift
            .live
            .annotation(RELEASE_NAME)
            .is_some_and(|name| name != self.revision.release);
        let wrote_later = owner
            .manager
            .time
            .zip(self.revision.last_write)
            .is_some_and(|(written, last)| written > last);
        // `kubectl patch --field-manager helm` makes an Update, and no server-side revision does.
        let applies_as_well =
            |other: &Manager| other.name == owner.manager.name && other.applies_server_side();
        let is_impostor = self.revision.is_server_side
            && !owner.manager.applies_server_side()
            && drift
                .live
                .managers
                .iter()
                .any(|other| applies_as_well(other) && other.time <= owner.manager.time);
        if self.is_from_crds
            || drift.is_addition_sent_by(owner)
            || is_left_over
            || is_taken_over
            || is_impostor
            || !agree(&self.later)
        {
            LastWrite::Other
        } else if wrote_later && self.later.is_empty() {
            LastWrite::Unrecorded
        } else {
            LastWrite::AsDeclared
        }
    }

    fn strategy(&self, pair: Pair<'_>) -> WriteStrategy {
        let kind = &pair.declared.id.kind;
        if self.is_forced {
            WriteStrategy::Whole
        } else if self.revision.upgrades_server_side {
            WriteStrategy::ServerSide(ServerSide {
                forces: if pair.declared.facts.forces_conflicts {
                    Force::Everybody
                } else {
                    Force::Nobody
                },
                ..ServerSide::default()
            })
        } else if kind.is_built_in() && !kind.is("APIService") {
            // Helm looks at the live object only for the kinds that it has Go types for.
            WriteStrategy::ThreeWay
        } else {
            WriteStrategy::TwoWay
        }
    }

    fn renders_only_edits(&self) -> bool {
        (self.release.as_ref()).is_some_and(|it| it.unrendered.is_some())
    }

    fn try_drift_rules(&self, trial: Trial, drift: &Drift<'_>) -> Trial {
        if !self.is_from_crds {
            return trial;
        }
        trial.by(definition_rules::RULES, |test| test(self, drift))
    }

    fn try_change_rules(&self, trial: Trial, field: &Field<'_>) -> Trial {
        self.renders.try_change_rules(trial, field)
    }

    fn excuse_for_new_name(&self) -> Option<&'static About> {
        self.renders.excuse_for_new_name()
    }
}

/// `terraform-provider-helm_v3.1.2` without its version.
fn without_version(manager: &Manager) -> &str {
    let name = manager.program();
    let starts_version = |(at, _): &(usize, &str)| {
        name[at + 1..]
            .trim_start_matches('v')
            .starts_with(|c: char| c.is_ascii_digit())
    };
    name.match_indices(['_', '-'])
        .find(starts_version)
        .map_or(name, |(at, _)| &name[..at])
}
