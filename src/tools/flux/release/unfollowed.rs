//! Releases that Flux deploys and that another source names, such as `--all-releases`. Their
//! objects' labels lead to the HelmRelease in the cluster, which has the same say in them.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::SUSPENDED;
use super::controller::{DETAIL, HelmRelease, owner_of};
use crate::cluster::{ClusterHandle, Clusters, Listing};
use crate::kubernetes::{Kind, ObjectId};
use crate::model::{Action, Declared, Desired, Problem};
use crate::secrets::{Doubt, Secrets};
use crate::source::Expansion;
use crate::tools::flux::HELM_RELEASE;
use crate::tools::helm::engine::{HelmController, Record};
use crate::value::{Text, Value};

/// Those in one namespace, by name.
type HelmReleases = Result<BTreeMap<Text, Arc<HelmRelease>>, Problem>;

pub(crate) fn amend(expansion: &mut Expansion, clusters: &Clusters, secrets: &Secrets) {
    let mut listed: BTreeMap<(Option<Text>, Text), HelmReleases> = BTreeMap::new();
    let mut noted = HashSet::new();
    for declared in expansion.objects.iter_mut().map(|it| &mut it.declared) {
        let declared_by = declared.facts.declared_by.clone();
        let handle = clusters.of(declared.origin.provider.as_deref());
        let is_unfollowed = declared_by.tool == "helm" && declared_by.detail(DETAIL).is_none();
        let owner = declared.recorded.as_ref().and_then(owner_of);
        let Some([namespace, name]) =
            owner.filter(|_| is_unfollowed && !handle.cluster.is_not_asked())
        else {
            continue;
        };
        let releases = listed
            .entry((handle.label.clone(), namespace.clone()))
            .or_insert_with(|| {
                (expansion.rights).grant(
                    Some(&namespace),
                    kind().group(),
                    "helmreleases",
                    &["list"],
                );
                list(handle, &namespace)
            });
        let release = releases.as_ref().ok().and_then(|all| all.get(&name));
        let detail = |key| Text::from(declared_by.detail(key).unwrap_or_default());
        let helms = (detail("namespace"), detail("release"));
        if noted.insert((handle.label.clone(), helms.clone())) {
            (expansion.outcome.warnings).extend(release.and_then(|it| it.warning()));
            for deployed in expansion.values.get(&helms).into_iter().flatten() {
                note_secrets(release, deployed, secrets);
            }
        }
        let id = ObjectId {
            kind: kind(),
            namespace: Some(namespace),
            name,
        };
        let unknown = || Arc::new(HelmRelease::new(&id, &Value::Null, Value::Null));
        adapt(declared, &release.cloned().unwrap_or_else(unknown));
        declared.origin.unread_tolerances = releases.as_ref().err().cloned();
    }
}

/// Remembers the secrets among the values of a release, if Flux deployed it.
pub(crate) fn note_values_from(record: &Record, handle: &ClusterHandle, secrets: &Secrets) {
    let objects = record.objects().unwrap_or_default();
    if let Some([namespace, name]) = objects.iter().find_map(|object| owner_of(&object.body)) {
        let releases = list(handle, &namespace).unwrap_or_default();
        note_secrets(releases.get(&name), &record.config, secrets);
    }
}

fn note_secrets(release: Option<&Arc<HelmRelease>>, values: &Value, secrets: &Secrets) {
    match release {
        Some(release) => release.note_secrets(values, secrets),
        None => Doubt::total("it may be from a Secret, and its HelmRelease could not be read")
            .note_values(values, secrets),
    }
}

fn kind() -> Kind {
    Kind::new(HELM_RELEASE.0, HELM_RELEASE.1)
}

fn list(handle: &ClusterHandle, namespace: &str) -> HelmReleases {
    let listing = Listing {
        namespace: Some(namespace),
        ..Listing::default()
    };
    let read = handle
        .cluster
        .list(&kind(), listing)?
        .into_iter()
        .map(|live| {
            let release = HelmRelease::new(&live.id, &live.body, Value::Null);
            (live.id.name.clone(), Arc::new(release))
        });
    Ok(read.collect())
}

/// Makes another source's plan what Flux would do, and not what plain Helm would.
fn adapt(declared: &mut Declared, release: &HelmRelease) {
    release.adapt(declared);
    let Some(plan) = &mut declared.plan else {
        return;
    };
    if plan.action == Action::Update && release.body.is_true_at(&["spec", "suspend"]) {
        (plan.action, plan.note) = (Action::Keep, Some(SUSPENDED.into()));
    }
    // Flux adds its labels after Helm has rendered, so no other render has them.
    if let Desired::Body(desired) = &mut plan.desired {
        release.label(desired);
        if Some(&*desired) == declared.recorded.as_ref() {
            plan.desired = Desired::Unchanged;
        }
    }
}
