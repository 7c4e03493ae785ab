//! A release that someone upgraded or rolled back by hand has drifted, though its objects match
//! its record. The evidence is an earlier revision that is what the base renders, and a last one
//! that is not, and that is newer than the base's last edit to the release.
//!
//! Say that revision 1 and the base have `memory: 256Mi`, and revision 2 has `2Gi`. Comparing the
//! record with the code finds a change from `2Gi` to `256Mi`, with its forecast. This tells it the
//! other way round, as drift from `256Mi` to `2Gi` that the deploy overwrites.

use std::collections::HashMap;

use super::BaseCheck;
use crate::diff::Difference;
use crate::kubernetes::Manager;
use crate::model::{Comparison, Fate, Finding, Origin, Outcome, Remedy, Subject, Verdict};
use crate::secrets::Secrets;
use crate::sift::{FindingContext, Judged, Judgement};
use crate::source::{Key, Recheck, key_of};
use crate::tools::helm::engine::deployer::release_of;
use crate::tools::helm::engine::release::index::Index;
use crate::tools::helm::engine::release::{drift, secrecy};
use crate::tools::helm::engine::{ChartObject, Record, ReleaseInputs, storage};
use crate::value::{Side, Text, Value};

/// The revisions before the last, if that may have been made by hand. The newest comes first.
pub(super) fn earlier_revisions(base: BaseCheck<'_>, outcome: &mut Outcome) -> Vec<Record> {
    let check = base.check;
    let is_suspect = |record: &&Record| {
        let times = record.time().zip(base.tree.changed_at);
        record.revision > 1
            && record.has_succeeded()
            && times.is_some_and(|(deployed, committed)| deployed > committed)
            && !base.is_source_of(record)
    };
    let Some(record) = check.record().filter(is_suspect) else {
        return Vec::new();
    };
    let (cluster, name) = (&check.handle.cluster, &check.release.name);
    let found = storage::superseded(
        cluster,
        check.driver,
        check.namespace,
        name,
        record.revision,
    );
    found.unwrap_or_else(|failure| {
        outcome.could_not_foresee(failure.problem, Some(check.subject()));
        Vec::new()
    })
}

/// An upgrade by hand, which the next deploy undoes.
pub(super) struct Undone {
    release: Subject,
    namespace: Text,
    /// The release's inputs and each object, as the base has them and as Helm last recorded them.
    inputs: Option<(Value, Value)>,
    objects: HashMap<Key, [Option<Value>; 2]>,
    author: Manager,
    note: String,
    rollback: Vec<String>,
    is_deployed: bool,
}

impl Undone {
    pub(super) fn find(
        base: BaseCheck<'_>,
        earlier: &[Record],
        (inputs, objects): (Option<&Value>, &[ChartObject]),
    ) -> Option<Self> {
        let (check, namespace) = (base.check, base.check.target_namespace());
        let (record, in_base) = (check.record()?, Index::new(objects, namespace));
        let has_objects_of = |record: &Record| {
            (record.objects()).is_ok_and(|it| {
                Index::new(&it, namespace).is_like(&in_base, ChartObject::is_managed)
            })
        };
        let mut sound = earlier.iter().filter(|it| it.has_succeeded());
        let deployed = sound.find(|it| base.is_source_of(it) || has_objects_of(it))?;
        secrecy::distrust_differences(
            (&deployed.config, objects),
            (&record.config, check.recorded_objects()),
            check.secrets,
        );

        let mut bodies: HashMap<Key, [Option<Value>; 2]> = HashMap::new();
        for (side, objects) in [objects, check.recorded_objects()].into_iter().enumerate() {
            for object in objects.iter().filter(|object| object.is_managed()) {
                let sides = bodies.entry(key_of(&object.id, namespace)).or_default();
                sides[side] = Some(object.body.clone());
            }
        }
        let is_rollback = record
            .description()
            .is_some_and(|it| it.starts_with("Rollback"));
        let note = format!(
            "Revision {} is {} that no commit accounts for. Revision {} is what the {} renders.",
            record.revision,
            if is_rollback {
                "a rollback"
            } else {
                "an upgrade"
            },
            deployed.revision,
            if base.tree.is_base() { "base" } else { "code" },
        );
        Some(Self {
            release: check.subject(),
            namespace: namespace.clone(),
            inputs: (inputs.cloned()).map(|it| (it, ReleaseInputs::of_record(record).to_value())),
            objects: bodies,
            author: Manager::named("helm", record.time()),
            note,
            rollback: drift::rollback_command(check, deployed.revision),
            is_deployed: check.release.deploys() == Some(true),
        })
    }

    /// The base's body and the record's, for a change to this release or to one of its objects.
    fn sides_of(&self, change: &Finding) -> Option<[Option<&Value>; 2]> {
        let (release, subject) = (&self.release.id, &change.subject);
        let ours = release.namespace.as_deref().zip(Some(&*release.name));
        if subject.cluster != self.release.cluster || release_of(&change.declared_by) != ours {
            return None;
        }
        if subject.id == *release {
            let (base, recorded) = self.inputs.as_ref()?;
            let is_recorded = ["chart", "version", "values"].map(|it| [it]);
            let path = &change.difference.path;
            return (is_recorded.iter().any(|it| path.starts_with(it)))
                .then_some([Some(base), Some(recorded)]);
        }
        let sides = self.objects.get(&key_of(&subject.id, &self.namespace))?;
        Some(sides.each_ref().map(Option::as_ref))
    }

    /// The drift that a change undoes, and whether the change does no more than that.
    fn drift_behind(&self, change: &Finding) -> Option<(Finding, bool)> {
        let ([base, recorded], path) = (self.sides_of(change)?, &change.difference.path);
        let before = base.and_then(|body| path.follow(body, Side::After));
        let after = recorded.and_then(|body| path.follow(body, Side::Before));
        let (is_by_hand, is_only_undoing) = if path.is_empty() {
            (before.is_some() != after.is_some(), true)
        } else {
            let is_of_both = base.is_some() && recorded.is_some();
            (
                is_of_both && before != after,
                before == change.difference.after.as_ref(),
            )
        };
        if !is_by_hand {
            return None;
        }
        let fate = match change.effects.fate {
            Some(Fate::FailsDeploy) => Fate::FailsDeploy,
            _ if self.is_deployed => Fate::Overwritten,
            _ => Fate::Stays,
        };
        let judged = Judged {
            author: Some(&self.author),
            fate: Some(fate),
            restarts: change.effects.restarts,
            note: Some(self.note.clone()),
            note_on_deploy: change.effects.note.clone(),
            ..Judged::new(
                Difference::new(path.clone(), before, after),
                Judgement::REAL,
            )
        };
        let origin = Origin {
            places: change.location.places.clone(),
            ..Origin::default()
        };
        let context = FindingContext {
            subject: change.subject.clone(),
            declared_by: change.declared_by.clone(),
            origin: &origin,
            recorded: base,
            desired: recorded,
            live: None,
            action: None,
            note: None,
            keeps_spurious: false,
        };
        let mut drift = context
            .outcome(Comparison::Drift, vec![judged])
            .findings
            .pop()?;
        drift.difference.concealment = change.difference.concealment.clone();
        drift.remedy = Remedy::ByHand {
            advice: drift::UPGRADED,
            command: self.rollback.clone(),
        };
        Some((drift, is_only_undoing))
    }
}

impl Recheck for Undone {
    fn recheck(&self, mut outcome: Outcome, _: &Secrets) -> Outcome {
        let mut found = Vec::new();
        outcome.findings.retain(|change| {
            let is_real_change = change.comparison == Comparison::Change
                && change.ruling.verdict == Verdict::Real
                && !change.ruling.is_ignored_by_source;
            let behind = is_real_change.then(|| self.drift_behind(change)).flatten();
            let (drift, is_only_undoing) = behind.unzip();
            found.extend(drift);
            is_only_undoing != Some(true)
        });
        // Where the live object has been edited since, that finding has the value at stake.
        found.retain(|drift| {
            !outcome.findings.iter().any(|other| {
                (other.comparison, other.ruling.verdict) == (Comparison::Drift, Verdict::Real)
                    && (&other.subject.id, &other.subject.cluster)
                        == (&drift.subject.id, &drift.subject.cluster)
                    && other.difference.path.contains(&drift.difference.path)
            })
        });
        outcome.findings.extend(found);
        outcome
    }
}
