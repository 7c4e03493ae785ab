//! One release from start to end: its own drift, its changes, and the objects that it declares.

use super::stored::Stored;
use super::{Release, base, drift, fate, objects, occasion, plan, refusals, reinstall, secrecy};
use crate::cluster::ClusterHandle;
use crate::diff::Difference;
use crate::kubernetes::ObjectId;
use crate::model::{Comparison, Edit, Fate, Outcome, Problem, Subject};
use crate::secrets::Secrets;
use crate::sift::{FindingContext, Judged, Judgement};
use crate::source::{Expansion, SourceContext};
use crate::tools::helm::engine::deployer::Revision;
use crate::tools::helm::engine::render::Renderer;
use crate::tools::helm::engine::{ChartObject, Driver, Record, storage};
use crate::value::{FieldPath, Text, Value};

/// One release, with what Helm has stored for it.
pub(super) struct ReleaseCheck<'a> {
    pub context: &'a SourceContext<'a>,
    pub handle: &'a ClusterHandle,
    pub renderer: &'a Renderer,
    pub secrets: &'a Secrets,
    pub release: &'a Release,
    /// Where its records are.
    pub namespace: &'a Text,
    pub driver: Driver,
    /// None if the release is known not to be installed.
    pub stored: Result<Option<Stored>, Problem>,
}

impl ReleaseCheck<'_> {
    pub(super) fn run(mut self) -> Expansion {
        let mut outcome = Outcome::default();
        if self.context.is_offline {
            outcome.warnings.extend(base::blind_spot(&self));
            // With no cluster, nothing can come of rendering the same release twice.
            if base::is_same(&self) {
                outcome.releases += 1;
                return Expansion {
                    outcome,
                    ..Expansion::default()
                };
            }
            self.stored = base::as_stored(&self);
        }
        match &self.stored {
            Ok(_) => outcome.releases += 1,
            Err(problem) => outcome.could_not_check(problem.clone(), Some(self.subject())),
        }
        secrecy::note_recorded(self.release, self.stored(), self.secrets);
        let (mut changes, mut next) = plan::check(&self);
        occasion::settle(&self, next.as_ref(), &mut changes);
        outcome.add(changes);
        outcome.add(drift::check(&self));
        if let Some(next) = &mut next {
            outcome.add(reinstall::foresee(&self, next));
        }
        refusals::foresee(&self, next.as_ref(), &mut outcome);
        let by_hand = (next.as_mut()).and_then(|next| base::explain(&self, next, &mut outcome));
        let histories = self.stored().into_iter().map(|stored| &stored.history);
        let records = histories.flat_map(|it| it.others.iter().chain([&it.record]));
        let values = Vec::from_iter(records.map(|record| record.config.clone()));
        let controller = self.release.controller();
        if let Some(controller) = controller {
            (values.iter()).for_each(|it| controller.note_secrets(it, self.secrets));
        }
        let values = [((self.namespace.clone(), self.release.name.clone()), values)].into();
        let (revision, stored) = (self.revision(), self.stored.ok().flatten());
        let mut objects =
            objects::declare(self.release, revision, stored, next, &self.handle.cluster);
        let places = self.release.origin.places.iter();
        let edits = places.filter(|place| place.edited_lines().is_some());
        for declared in objects.iter_mut().map(|it| &mut it.declared) {
            declared.origin.places.extend(edits.clone().cloned());
            controller.inspect(|it| it.adapt(declared));
        }
        Expansion {
            objects,
            outcome,
            values,
            rechecks: Vec::from_iter(by_hand),
            ..Expansion::default()
        }
    }

    pub(super) fn stored(&self) -> Option<&Stored> {
        self.stored.as_ref().ok()?.as_ref()
    }

    pub(super) fn record(&self) -> Option<&Record> {
        Some(&self.stored()?.history.record)
    }

    pub(super) fn recorded_objects(&self) -> &[ChartObject] {
        self.stored().map_or(&[], |stored| &stored.objects)
    }

    pub(super) fn target_namespace(&self) -> &Text {
        let recorded = self.record().map(|record| &record.namespace);
        recorded
            .filter(|namespace| !namespace.is_empty())
            .or(self.release.target_namespace.as_ref())
            .unwrap_or(self.namespace)
    }

    pub(super) fn subject(&self) -> Subject {
        self.handle.subject(self.release.id())
    }

    /// An upgrade applies as the last deploy did, and Helm 4 installs server-side.
    pub(super) fn applies_server_side(&self) -> bool {
        let is_helm_3 =
            || self.release.declared_by().is_some() || self.renderer.major_for(None) == Some(3);
        let by_default = || match self.record() {
            Some(record) => record.is_applied_server_side(),
            None => !is_helm_3(),
        };
        self.release.stack.is_none()
            && (self.release.applies_server_side()).unwrap_or_else(by_default)
    }

    pub(super) fn revision(&self) -> Revision {
        let (record, last) = (
            self.record(),
            self.stored().map(|stored| stored.history.last()),
        );
        Revision {
            namespace: self.namespace.clone(),
            target_namespace: self.target_namespace().clone(),
            release: self.release.name.clone(),
            number: record.and_then(Record::sound_revision),
            is_server_side: record.is_some_and(Record::is_applied_server_side),
            upgrades_server_side: self.applies_server_side(),
            last_write: record.and_then(Record::last_write),
            forces_conflicts: self.release.forces_conflicts,
            added_record: self.added_record(last.map_or(0, |last| last.revision)),
            is_being_deployed: last
                .is_some_and(|last| fate::is_in_progress(last, self.context.began)),
        }
    }

    /// With a full history, Helm deletes a record for the one that it adds, but never the only one.
    fn added_record(&self, last: u32) -> Option<ObjectId> {
        let has_room = |most| most == 0 || last < most;
        let is_added = last <= 1 || self.release.max_history().is_some_and(has_room);
        let (start, name) = (storage::RECORD_SECRET.name_start, &self.release.name);
        Some(ObjectId {
            kind: storage::kind_of(self.driver).ok().filter(|_| is_added)?,
            namespace: Some(self.namespace.clone()),
            name: format!("{start}v1.{name}.v{}", last.saturating_add(1)).into(),
        })
    }

    /// The findings for differences in the release's own inputs, which `inputs` has on both sides.
    pub(super) fn findings(
        &self,
        comparison: Comparison,
        inputs: Option<(&Value, &Value)>,
        judged: Vec<Judged<'_>>,
    ) -> Outcome {
        let (recorded, desired) = inputs.unzip();
        let declared_by = self.release.declared_by().cloned();
        let context = FindingContext {
            subject: self.subject(),
            declared_by: declared_by.unwrap_or_else(|| self.revision().declared_by()),
            origin: &self.release.origin,
            recorded,
            desired,
            live: None,
            action: self
                .release
                .action()
                .filter(|_| comparison == Comparison::Change),
            note: None,
            keeps_spurious: self.context.keeps_spurious,
        };
        context.outcome(comparison, judged)
    }

    /// The finding that the release as a whole is added, removed or replaced.
    pub(super) fn whole_finding(
        &self,
        comparison: Comparison,
        edit: Edit,
        fate: Option<Fate>,
    ) -> Outcome {
        let side = |lacks_it: Edit| (edit != lacks_it).then_some(&Value::Null);
        let difference =
            Difference::new(FieldPath::default(), side(Edit::Added), side(Edit::Removed));
        let judged = Judged {
            fate,
            ..Judged::new(difference, Judgement::REAL)
        };
        self.findings(comparison, None, vec![judged])
    }
}
