//! Brings what the cluster knows to the objects that were rendered from the repository.
//!
//! A render is only taken to have been deployed: the Application may be behind, someone may have
//! overridden a parameter, and a chart may draw random values. So wherever Argo CD has left its own
//! copy on an object, that becomes the record, with the branch's edits laid over it.

use std::any::Any;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::application::Application;
use super::deployer::SyncedObject;
use super::inventory::NOT_YET_SYNCED;
use super::record::{Basis, Record};
use super::rendered::{Deploy, RenderedObject};
use super::status::{Resource, Standing};
use super::{GROUP, chance, ignore, inventory, tracking};
use crate::cluster::ClusterHandle;
use crate::kubernetes::{Kind, ObjectId};
use crate::model::{Action, Declared, Desired, Outcome, Provenance, WhenNoNamespace};
use crate::source::{Expansion, Key, ManagedObject, key_of, merge};
use crate::value::Value;

/// The live Application of each deploy, if it can be read.
type Applications = HashMap<ObjectId, Option<Application>>;

fn rendered(object: &ManagedObject) -> Option<&RenderedObject> {
    (&*object.deployer as &dyn Any).downcast_ref()
}

fn parts(object: &mut ManagedObject) -> Option<(&mut Declared, &mut RenderedObject)> {
    let deployer = (&mut *object.deployer as &mut dyn Any).downcast_mut()?;
    Some((&mut object.declared, deployer))
}

fn is_changed(declared: &Declared) -> bool {
    (declared.plan.as_ref()).is_some_and(|plan| !matches!(plan.desired, Desired::Unchanged))
}

pub(super) fn amend(expansion: &mut Expansion, handle: &ClusterHandle) {
    for (declared, object) in expansion.objects.iter_mut().filter_map(parts) {
        plan_by_options(declared, &object.deploy);
        if let Some(base) =
            (declared.recorded.as_ref()).filter(|_| !object.renders.again.is_empty())
        {
            object.renders.as_deployed = object.deploy.shared.draws.of(&declared.id.name, base);
        }
    }
    let is_asked = !handle.cluster.is_not_asked();
    let is_ours =
        |it: &ManagedObject| rendered(it).is_some() && it.declared.origin.provider.is_none();
    let (mut ours, others): (Vec<_>, _) = expansion.objects.drain(..).partition(is_ours);
    expansion.objects = others;
    if is_asked && !ours.is_empty() {
        (ours.par_iter_mut()).for_each(|it| settle_namespace(&mut it.declared.id, handle));
        keep_one_of_each(&mut ours, expansion, handle);
        let applications = applications_of(&ours, handle, expansion);
        let records = records_of(&ours, handle);
        let count = ours.len();
        ours.retain_mut(|object| {
            let record = records.get(&object.declared.id);
            parts(object).is_none_or(|(declared, object)| {
                let application = applications[&object.deploy.application].as_ref();
                take_record(declared, object, record, application)
            })
        });
        // `--argocd` may have counted the same objects already.
        let counted = expansion
            .outcome
            .passed_over
            .get(NOT_YET_SYNCED)
            .unwrap_or(&0);
        let more = (count - ours.len()).saturating_sub(*counted);
        expansion.outcome.pass_over(NOT_YET_SYNCED, more);
        take_settings(&mut ours, &applications, handle, expansion);
    }
    expansion.objects.extend(ours);
}

fn plan_by_options(declared: &mut Declared, deploy: &Deploy) {
    let hook = |key| {
        declared
            .desired()?
            .str_at(&["metadata", "annotations", key])
    };
    let is_early = (hook("argocd.argoproj.io/hook").or(hook("helm.sh/hook"))).is_some_and(|it| {
        ["PreSync", "pre-install", "pre-upgrade"]
            .iter()
            .any(|phase| it.contains(phase))
    });
    if let Some(plan) = &mut declared.plan {
        plan.is_early = is_early;
        if deploy.options.has("CreateNamespace=true") {
            plan.when_no_namespace = WhenNoNamespace::Create;
        }
    }
    if deploy.respects_ignoring() {
        let rules = deploy
            .own_rules
            .iter()
            .filter(|it| it.selects(&declared.id));
        declared.origin.skipped_changes = rules.flat_map(|it| it.paths.clone()).collect();
    }
}

/// A render has only guessed whether a custom kind has namespaces.
fn settle_namespace(id: &mut ObjectId, handle: &ClusterHandle) {
    if let Ok(Some(served)) = handle.cluster.resolve(&id.kind) {
        let namespace = id.namespace.take().unwrap_or(handle.namespace.clone());
        id.namespace = served.is_namespaced.then_some(namespace);
    }
}

/// `--argocd` may declare an object three times: from the branch, from the applied revision, and
/// from the inventory. The first that there is stays, and the applied revision is its record.
fn keep_one_of_each(
    ours: &mut Vec<ManagedObject>,
    expansion: &mut Expansion,
    handle: &ClusterHandle,
) {
    let key = |id: &ObjectId| key_of(id, &handle.namespace);
    ours.sort_by_key(|it| {
        (
            it.declared.plan.is_none(),
            matches!(it.declared.provenance, Provenance::State),
        )
    });
    let mut kept: BTreeMap<Key, ManagedObject> = BTreeMap::new();
    for object in ours.drain(..) {
        let Some(first) = kept.get_mut(&key(&object.declared.id)) else {
            kept.insert(key(&object.declared.id), object);
            continue;
        };
        if let (Provenance::State, Some(record)) =
            (&object.declared.provenance, object.declared.recorded)
        {
            replace_record(&mut first.declared, record, Provenance::State);
        }
    }
    let find = |id: &ObjectId| kept.get(&key(id));
    expansion.objects.retain(|object| {
        !(&*object.deployer as &dyn Any).is::<SyncedObject>()
            || find(&object.declared.id).is_none_or(|it| it.declared.recorded.is_none())
    });
    expansion.outcome.unchecked.retain(|(problem, subject)| {
        let found = subject.as_ref().and_then(|it| find(&it.id));
        let has_record =
            found.is_some_and(|it| matches!(it.declared.provenance, Provenance::State));
        !(has_record && inventory::is_for_lack_of_a_copy(problem))
    });
    ours.extend(kept.into_values());
}

fn applications_of(
    ours: &[ManagedObject],
    handle: &ClusterHandle,
    expansion: &mut Expansion,
) -> Applications {
    expansion
        .rights
        .grant(None, GROUP, "applications", &["list"]);
    let mut applications = Applications::new();
    for deploy in ours.iter().filter_map(rendered).map(|it| &it.deploy) {
        applications
            .entry(deploy.application.clone())
            .or_insert_with_key(|id| {
                let all = deploy.shared.installation.applications(&handle.cluster);
                let key = key_of(id, &handle.namespace);
                let live = all
                    .iter()
                    .find(|it| key_of(&it.id, &handle.namespace) == key)?;
                Some(Application::new(
                    live,
                    Ok(Arc::default()),
                    &mut Outcome::default(),
                ))
            });
    }
    applications
}

fn records_of(ours: &[ManagedObject], handle: &ClusterHandle) -> HashMap<ObjectId, Record> {
    let mut by_kind: BTreeMap<&Kind, Vec<&ObjectId>> = BTreeMap::new();
    for declared in ours.iter().map(|it| &it.declared) {
        if declared.recorded.is_some() && !declared.is_hook {
            by_kind
                .entry(&declared.id.kind)
                .or_default()
                .push(&declared.id);
        }
    }
    let read = |(kind, ids): (&Kind, Vec<&ObjectId>)| {
        let records = inventory::read(&handle.cluster, kind, &ids);
        let read = ids.into_iter().zip(records);
        Vec::from_iter(read.filter_map(|(id, record)| Some((id.clone(), record.ok()?))))
    };
    by_kind.into_par_iter().flat_map_iter(read).collect()
}

/// Returns whether there is still anything to say of the object.
fn take_record(
    declared: &mut Declared,
    object: &mut RenderedObject,
    record: Option<&Record>,
    application: Option<&Application>,
) -> bool {
    let application = application.filter(|it| it.lists_its_objects);
    let key = key_of(&declared.id, "");
    let is_it = |it: &&Resource| it.id.name == declared.id.name && key_of(&it.id, "") == key;
    let resource = application.and_then(|it| it.resources.iter().find(is_it));
    object.standing = resource.map(|it| it.standing);
    let Some(record) = record else {
        return true;
    };
    let is_awaited = application.is_some_and(|application| {
        resource.is_none_or(|it| inventory::awaits_sync(it, application.has_synced))
    });
    match record.basis {
        Basis::LastApplied if record.synced_at.is_some() => {
            let mut copy = record.body.clone();
            // What leaves may come back under another name, and then has not lost Argo CD's mark.
            if declared.plan.is_some() && declared.desired().is_none() {
                tracking::unmark(&mut copy);
            }
            replace_record(declared, copy, Provenance::Cluster);
            object.has_own_record = true;
        }
        Basis::Missing if is_awaited => {
            let desired = declared.desired().filter(|_| is_changed(declared)).cloned();
            let (Some(desired), Some(plan)) = (desired, &mut declared.plan) else {
                return false;
            };
            (declared.recorded, plan.desired) = (None, Desired::Body(desired));
            if plan.action == Action::Update {
                plan.action = Action::Create;
            }
        }
        _ if declared.plan.is_none() => {
            let again = Vec::from_iter(object.renders.again.iter().flatten());
            declared
                .recorded
                .iter_mut()
                .for_each(|it| chance::seal(it, &again));
        }
        _ => {}
    }
    true
}

fn replace_record(declared: &mut Declared, record: Value, provenance: Provenance) {
    let Some(base) = &declared.recorded else {
        return;
    };
    if let Some(Desired::Body(head)) = declared.plan.as_mut().map(|plan| &mut plan.desired) {
        *head = merge::rebased(base, head, &record);
    }
    (declared.recorded, declared.provenance) = (Some(record), provenance);
    declared.origin.is_own_record = false;
}

/// Adds `ignoreDifferences`, and whether the merge starts a sync at all.
fn take_settings(
    ours: &mut [ManagedObject],
    applications: &Applications,
    handle: &ClusterHandle,
    expansion: &mut Expansion,
) {
    let changed = ours
        .iter()
        .filter(|it| is_changed(&it.declared) && !it.declared.is_hook);
    let changed: HashSet<_> = changed
        .filter_map(rendered)
        .map(|it| it.deploy.application.clone())
        .collect();
    let mut shared_rules = BTreeMap::new();
    for (declared, object) in ours.iter_mut().filter_map(parts) {
        let (deploy, id) = (object.deploy.clone(), &object.deploy.application);
        let application = applications[id].as_ref();
        let home = application
            .map(|it| &it.home)
            .or(id.namespace.as_ref())
            .unwrap_or(&handle.namespace);
        let shared = shared_rules.entry(home.clone()).or_insert_with_key(|home| {
            expansion
                .rights
                .grant(Some(home), "", "configmaps", &["get"]);
            ignore::of_installation(&handle.cluster, home)
        });
        let is_synced = |it: &Application| {
            it.lists_its_objects && it.resources.iter().all(|it| it.standing == Standing::Same)
        };
        object.is_idle = !changed.contains(id) && application.is_some_and(is_synced);
        object.ignored_managers = ignore::tolerate(declared, &deploy.own_rules, shared);
        if application.is_some_and(|it| it.is_syncing) {
            Arc::make_mut(&mut declared.facts).is_deploying = true;
        }
    }
}
