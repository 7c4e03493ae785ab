//! Flux. A HelmRelease becomes an ordinary Helm release, which is checked as one, and the
//! HelmRelease says what to ignore in it. A Kustomization is left to Flux, which reverts its drift.
//!
//! <https://fluxcd.io/flux/components/helm/helmreleases/#drift-detection>

mod controller;
pub(crate) mod envsubst;
mod ignore;
pub(super) mod kustomization;
pub(crate) mod selector;
mod source;
mod values;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::helm::engine::Record;
use super::{Selection, Tool, json_pointer};
use crate::cluster::{ClusterHandle, Clusters, Listing};
use crate::kubernetes::Kind;
use crate::model::{Action, Declared, Desired, Outcome, Problem};
use crate::secrets::Secrets;
use crate::sift::{About, describe};
use crate::source::{Expansion, Roots};
use crate::value::{Text, Value};
use ignore::IgnoreRule;

const HELM_GROUP: &str = "helm.toolkit.fluxcd.io";
const KUSTOMIZE_GROUP: &str = "kustomize.toolkit.fluxcd.io";
/// Flux labels each object of a release with the namespace and the name of its HelmRelease.
const OWNER_LABELS: [&str; 2] = [
    "helm.toolkit.fluxcd.io/namespace",
    "helm.toolkit.fluxcd.io/name",
];
pub(super) const KUSTOMIZATION_LABEL: &str = "kustomize.toolkit.fluxcd.io/name";
const KUSTOMIZATION_NAMESPACE_LABEL: &str = "kustomize.toolkit.fluxcd.io/namespace";

pub(super) const KUSTOMIZATION: (&str, &str) = ("kustomize.toolkit.fluxcd.io/v1", "Kustomization");

pub(super) struct Flux;

/// Those in one namespace, by name.
type HelmReleases = Result<BTreeMap<Text, HelmRelease>, Problem>;

#[derive(Default)]
struct HelmRelease {
    rules: Vec<IgnoreRule>,
    is_suspended: bool,
    body: Value,
}

impl Tool for Flux {
    fn select(&self, _: &Selection, roots: &mut Roots) {
        roots.following.controllers.push(&Flux);
    }

    fn rules(&self) -> Vec<&'static About> {
        describe(kustomization::rules::RULES).collect()
    }

    fn amend(&self, expansion: &mut Expansion, clusters: &Clusters, secrets: &Secrets) {
        let Expansion {
            objects,
            outcome,
            rights,
            values,
            ..
        } = expansion;
        let mut listed: BTreeMap<(Option<Text>, Text), HelmReleases> = BTreeMap::new();
        let (mut checked, mut noted) = (HashSet::new(), HashSet::new());
        for object in objects.iter_mut() {
            let owner = object
                .declared
                .recorded
                .as_ref()
                .and_then(owner_of)
                .filter(|_| object.declared.facts.declared_by.tool == "helm");
            let Some([namespace, name]) = owner else {
                continue;
            };
            let handle = clusters.of(object.declared.origin.provider.as_deref());
            let releases = listed
                .entry((handle.label.clone(), namespace.clone()))
                .or_insert_with(|| {
                    rights.grant(Some(&namespace), HELM_GROUP, "helmreleases", &["list"]);
                    list(handle, &namespace, outcome)
                });
            let release = releases.as_ref().ok().and_then(|all| all.get(&name));
            adapt(
                &mut object.declared,
                release.unwrap_or(&HelmRelease::default()),
            );
            object.declared.origin.unread_tolerances = releases.as_ref().err().cloned();
            let declared_by = object.declared.facts.declared_by.clone();
            let detail = |key| Text::from(declared_by.detail(key).unwrap_or_default());
            let helms = (detail("namespace"), detail("release"));
            if noted.insert((handle.label.clone(), helms.clone())) {
                for deployed in values.get(&helms).into_iter().flatten() {
                    values::note_secrets(release.map(|it| &it.body), deployed, secrets);
                }
            }
            checked.insert((namespace, name));
        }
        for id in objects.iter().map(|object| &object.declared.id) {
            let namespace = || {
                id.namespace
                    .clone()
                    .unwrap_or_else(|| clusters.main.namespace.clone())
            };
            let what = match (id.kind.group(), &*id.kind.name) {
                (HELM_GROUP, "HelmRelease")
                    if !checked.contains(&(namespace(), id.name.clone())) =>
                {
                    "Flux HelmReleases, whose deployed objects were not checked (see \
                     --all-releases)"
                }
                _ => continue,
            };
            outcome.pass_over(what, 1);
        }
    }
}

/// Remembers the secrets among the values of a release, if Flux deployed it.
pub(crate) fn note_values_from(record: &Record, handle: &ClusterHandle, secrets: &Secrets) {
    let objects = record.objects().unwrap_or_default();
    if let Some([namespace, name]) = objects.iter().find_map(|object| owner_of(&object.body)) {
        let releases = list(handle, &namespace, &mut Outcome::default()).unwrap_or_default();
        let release = releases.get(&name).map(|release| &release.body);
        values::note_secrets(release, &record.config, secrets);
    }
}

/// An app's `commonMetadata` overrides what an object says, and leaves its pods alone.
fn add_common_metadata(object: &mut Value, app: &Value) {
    for map in ["labels", "annotations"] {
        for (key, value) in app.entries_at(&["spec", "commonMetadata", map]) {
            object.set_at(&["metadata", map, key], value.clone());
        }
    }
}

/// The name of the kubeconfig with which an app deploys to another cluster.
fn other_cluster_of(app: &Value) -> Option<&str> {
    let mut holders = ["secretRef", "configMapRef"].into_iter();
    holders.find_map(|holder| app.str_at(&["spec", "kubeConfig", holder, "name"]))
}

pub(crate) fn is_of_helm_release(body: &Value) -> bool {
    owner_of(body).is_some()
}

fn owner_of(body: &Value) -> Option<[Text; 2]> {
    let label = |key| body.str_at(&["metadata", "labels", key]).map(Text::from);
    Some([label(OWNER_LABELS[0])?, label(OWNER_LABELS[1])?])
}

fn list(handle: &ClusterHandle, namespace: &str, outcome: &mut Outcome) -> HelmReleases {
    let listing = Listing {
        namespace: Some(namespace),
        ..Listing::default()
    };
    let releases = handle.cluster.list(
        &Kind::new(&format!("{HELM_GROUP}/v2"), "HelmRelease"),
        listing,
    )?;
    let read = releases.iter().map(|live| {
        let release = HelmRelease {
            rules: ignore::rules_of(live, outcome),
            is_suspended: live.body.is_true_at(&["spec", "suspend"]),
            body: live.body.clone(),
        };
        (live.id.name.clone(), release)
    });
    Ok(read.collect())
}

/// Makes an object of a release what Flux deploys, and not what plain Helm would.
fn adapt(declared: &mut Declared, release: &HelmRelease) {
    let Declared {
        id,
        recorded: Some(recorded),
        origin,
        facts,
        plan,
        ..
    } = declared
    else {
        return;
    };
    Arc::make_mut(facts).forces_conflicts = true;
    let selected = release
        .rules
        .iter()
        .filter(|rule| rule.selects(id, recorded));
    origin
        .tolerated_drift
        .extend(selected.flat_map(|rule| rule.paths.clone()));
    let opts_out = |map| {
        recorded.str_at(&["metadata", map, "helm.toolkit.fluxcd.io/driftDetection"])
            == Some("disabled")
    };
    if opts_out("labels") || opts_out("annotations") {
        origin.tolerated_drift.extend(json_pointer::pattern_of(""));
    }
    if let Some(plan) = plan.as_mut().filter(|_| release.is_suspended)
        && plan.action == Action::Update
    {
        plan.action = Action::Keep;
        plan.note =
            Some("Its HelmRelease is suspended, so this waits until that is resumed.".into());
    }
    // Flux adds its labels after Helm has rendered, so no other render has them.
    if let Some(plan) = plan
        && let Desired::Body(desired) = &mut plan.desired
    {
        let label = |key: &str| {
            Some((
                key.into(),
                recorded.at(&["metadata", "labels", key])?.clone(),
            ))
        };
        let labels = Value::Map(OWNER_LABELS.into_iter().filter_map(label).collect());
        let within = |key: &str, inner| Value::Map(vec![(key.into(), inner)].into());
        super::helm::engine::values::merge(desired, &within("metadata", within("labels", labels)));
        if desired == recorded {
            plan.desired = Desired::Unchanged;
        }
    }
}
