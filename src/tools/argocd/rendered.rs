//! How Argo CD writes an object that we have rendered from its Application.

use std::sync::Arc;

use super::deployer::{self, is_argo_cd};
use super::ignore::IgnoreRule;
use super::render::{Release, Shared};
use super::rules;
use super::status::Standing;
use super::sync::Options;
use crate::diff::Difference;
use crate::kubernetes::{Manager, ObjectId, Owner};
use crate::model::{DeclaredBy, DeployerFacts, WriteStrategy};
use crate::sift::{About, Deployer, Drift, Field, Judged, LastWrite, Pair, Trial};
use crate::tools::helm::engine::{Past, Renders};
use crate::tools::manifests::last_write_by_annotation;
use crate::value::{FieldPath, Text, Value};

/// What the objects of one Application share, or the Applications of one ApplicationSet.
pub(super) struct Deploy {
    pub application: ObjectId,
    pub options: Options,
    pub own_rules: Vec<IgnoreRule>,
    pub shared: Arc<Shared>,
}

impl Deploy {
    pub(super) fn is_set(&self) -> bool {
        self.application.kind.name == "ApplicationSet"
    }

    pub(super) fn facts(&self) -> DeployerFacts {
        let mut facts = deployer::facts(&self.application.name, false);
        facts.may_delete_first = !self.options.has("PruneLast=true");
        facts.creator.applies_server_side = self.options.has("ServerSideApply=true");
        if self.is_set() {
            facts.declared_by = DeclaredBy {
                details: vec![("applicationSet", self.application.name.as_str().into())],
                ..facts.declared_by
            };
        }
        facts
    }

    /// Whether what is ignored also stays as it is.
    pub(super) fn respects_ignoring(&self) -> bool {
        self.is_set() || self.options.has("RespectIgnoreDifferences=true")
    }
}

pub(super) struct RenderedObject {
    pub deploy: Arc<Deploy>,
    pub renders: Renders,
    /// The chart and the values that made it, if it is from a chart.
    pub release: Option<Arc<Release>>,
    /// The rest is filled in from the cluster, if there is one.
    pub ignored_managers: Vec<Text>,
    /// Whether its record is the copy that Argo CD left on it.
    pub has_own_record: bool,
    pub standing: Option<Standing>,
    /// Whether the Application stays Synced, so that the merge starts no sync.
    pub is_idle: bool,
}

impl RenderedObject {
    pub(super) fn new(
        deploy: &Arc<Deploy>,
        again: Vec<Option<Value>>,
        has_volatile_name: bool,
    ) -> Self {
        Self {
            deploy: deploy.clone(),
            renders: Renders {
                again,
                has_volatile_name,
                past: Past::Rendered,
                ..Renders::default()
            },
            release: None,
            ignored_managers: Vec::new(),
            has_own_record: false,
            standing: None,
            is_idle: false,
        }
    }
}

impl Deployer for RenderedObject {
    fn is_named(&self, manager: &Manager) -> bool {
        is_argo_cd(manager)
    }

    fn last_write(&self, owner: Owner<'_>, drift: &Drift<'_>) -> LastWrite {
        last_write_by_annotation(owner, drift)
    }

    fn strategy(&self, pair: Pair<'_>) -> WriteStrategy {
        let (options, object) = (&self.deploy.options, pair.declared.desired());
        let object = object.unwrap_or(pair.recorded);
        if self.deploy.is_set() {
            WriteStrategy::Whole
        } else if self.is_idle {
            // An addition starts no sync, and so is not replaced away.
            options.strategy_of_applying(object)
        } else {
            options.strategy(object)
        }
    }

    fn leaves_alone(&self, pair: Pair<'_>, path: &FieldPath) -> bool {
        let is_listed = |owner: &Owner<'_>| self.ignored_managers.contains(&owner.manager.name);
        (self.is_idle || self.deploy.respects_ignoring())
            && !path.is_empty()
            && (pair.declared.origin.tolerates_drift_at(path)
                || pair.live.owners(path).iter().any(is_listed))
    }

    fn try_drift_rules(&self, trial: Trial, drift: &Drift<'_>) -> Trial {
        let trial = trial.by(rules::BY_MANAGERS, |test| {
            test(&self.ignored_managers, drift)
        });
        trial.by(rules::AGAINST_A_RENDER, |test| test(self, drift))
    }

    fn try_change_rules(&self, trial: Trial, field: &Field<'_>) -> Trial {
        self.renders.try_change_rules(trial, field)
    }

    fn excuse_for_new_name(&self) -> Option<&'static About> {
        self.renders.excuse_for_new_name()
    }

    /// What the chart draws at random is sealed in a record that we have rendered.
    fn sift_sealed<'a>(&self, pair: Pair<'a>, difference: Difference<'a>) -> Vec<Judged<'a>> {
        let before = Some(&Value::Unknown);
        vec![pair.judge(Difference {
            before,
            ..difference
        })]
    }
}
