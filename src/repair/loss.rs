//! What would be lost for good if a finding were put back.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::versions;
use crate::cluster::Cluster;
use crate::kubernetes::{Kind, fields};
use crate::model::{Declared, Edit, Finding};
use crate::report::Redactor;
use crate::sift::Pair;
use crate::value::{FieldPath, Side, Step, Text, Value};

const ONLY_COPY: &str = "The live value is secret, and the cluster may hold the only copy. Save it \
                         first, or put it in the code.";
const DETACHES: &str = "The pods would lose a volume that holds data.";
const DELETES_CLAIMS: &str = "The claims of the pods that go would be deleted, with their data.";
const SHRINKS: &str = "Its controller may delete the data of the members or the storage that go.";
const ERASES: &str = "This setting keeps data that would then be deleted.";
const PRUNES_OTHERS: &str = "The API server would prune what the objects of this kind have stored in that field or version.";
const PRUNES_OWN: &str = "It seems to have fields that the declared API version lacks, and a write \
                          through that version prunes them.";
const RUNS_AGAIN: &str = "This would run it again.";
const RUNS_MISSED: &str = "A run that it missed while it was suspended would start at once.";
const STARTS_EMPTY: &str = "This does not bring its data back, and pods would start without it.";

type Test = fn(&Losses<'_>, &Finding) -> bool;

const OF_FIELDS: [(&str, Test); 10] = [
    (DETACHES, detaches_a_volume),
    (DELETES_CLAIMS, deletes_claims),
    (SHRINKS, shrinks_custom_storage),
    (ERASES, ends_a_retention),
    (ERASES, ends_a_protection),
    (PRUNES_OTHERS, narrows_a_definition),
    (PRUNES_OWN, writes_through_a_narrower_version),
    (RUNS_AGAIN, resumes_a_job),
    (RUNS_MISSED, resumes_a_schedule),
    (ONLY_COPY, destroys_a_secret),
];

/// Judges the findings of one live object.
pub(super) struct Losses<'a> {
    pair: Pair<'a>,
    cluster: &'a Cluster,
    redactor: &'a Redactor,
    hides_fields: OnceCell<bool>,
    detached: OnceCell<HashSet<Text>>,
}

impl<'a> Losses<'a> {
    pub(super) fn new(pair: Pair<'a>, cluster: &'a Cluster, redactor: &'a Redactor) -> Self {
        Self {
            pair,
            cluster,
            redactor,
            hides_fields: OnceCell::new(),
            detached: OnceCell::new(),
        }
    }

    pub(super) fn of_field(&self, finding: &Finding) -> Option<&'static str> {
        let mut tests = OF_FIELDS.iter();
        tests.find_map(|(loss, applies)| applies(self, finding).then_some(*loss))
    }

    fn kind(&self) -> &Kind {
        &self.pair.declared.id.kind
    }

    /// The recorded and the live body.
    fn bodies(&self) -> [&'a Value; 2] {
        [self.pair.recorded, &self.pair.live.body]
    }
}

pub(super) fn of_creation(declared: &Declared) -> Option<&'static str> {
    /// How operators name the kinds that do something once.
    const RUNS: [&str; 6] = ["Job", "Run", "Workflow", "Backup", "Restore", "Migration"];
    let kind = &declared.id.kind;
    let restart_policy = declared
        .recorded
        .as_ref()?
        .str_at(&["spec", "restartPolicy"]);
    let is_repeated = ["Cron", "Scheduled", "Scaled"].map(|start| kind.name.starts_with(start));
    let runs_once = RUNS.iter().any(|end| kind.name.ends_with(end)) && !is_repeated.contains(&true)
        || kind.is("Pod") && matches!(restart_policy, Some("Never" | "OnFailure"));
    let has_data = has_data(kind, declared.recorded.as_ref()?);
    (runs_once.then_some(RUNS_AGAIN)).or(has_data.then_some(STARTS_EMPTY))
}

/// Whether data goes when the object is deleted. No schema says so of a custom resource, so that
/// goes by whether it asks for storage.
fn has_data(kind: &Kind, body: &Value) -> bool {
    kind.is("PersistentVolumeClaim")
        || kind.is("PersistentVolume")
        || !kind.is_built_in() && body.get("spec").is_some_and(has_storage)
}

fn has_storage(value: &Value) -> bool {
    value.any(&mut |it| it.entries_at(&[]).any(|(key, _)| is_storage(key)))
}

fn is_storage(field: &str) -> bool {
    const WORDS: [&str; 3] = ["storage", "persisten", "volumeclaim"];
    let field = field.to_ascii_lowercase();
    WORDS.iter().any(|word| field.contains(word)) && field != "ephemeral-storage"
}

/// A Secret's annotations are hidden only because they may hold a copy of its data.
fn destroys_a_secret(losses: &Losses<'_>, finding: &Finding) -> bool {
    let is_copy = losses.kind().is("Secret") && finding.difference.path.starts_with(&["metadata"]);
    !is_copy && losses.redactor.hides_a_new_secret(finding)
}

fn detaches_a_volume(losses: &Losses<'_>, finding: &Finding) -> bool {
    let [recorded, live] = losses.bodies();
    let detached = losses.detached.get_or_init(|| {
        let [kept, attached] = [recorded, live].map(|body| {
            let mut found = Vec::new();
            collect_attachments(
                body,
                body.items_at(&["spec", "volumeClaimTemplates"]),
                &mut found,
            );
            found
        });
        let lost = attached.iter().filter(|one| !kept.contains(one));
        lost.map(|attachment| attachment.volume.into()).collect()
    });
    if detached.is_empty() {
        return false;
    }
    // The finding is about such a volume or a mount of it, or about something that holds one.
    let is_detached = |item: &Value| {
        item.str_at(&["name"])
            .is_some_and(|it| detached.contains(it))
    };
    let is_about_volumes =
        |name: &str| matches!(name, "volumes" | "volumeMounts" | "volumeDevices");
    let path = &finding.difference.path;
    let list = (path.steps().iter()).position(|step| step.field().is_some_and(is_about_volumes));
    let item = list.map(|depth| path.prefix(depth + 2));
    let place = item.as_ref().unwrap_or(path);
    let sides = [(recorded, Side::Before), (live, Side::After)];
    let mut values = sides
        .iter()
        .filter_map(|(body, side)| place.follow(body, *side));
    finding.difference.edit != Edit::Reordered
        && values.any(|value| value.any(&mut |it| is_detached(it)))
}

/// Storage that outlives a pod, and the place where one container sees it.
#[derive(PartialEq)]
struct Attachment<'a> {
    volume: &'a str,
    /// What says which storage it is, without the settings that do not.
    storage: Vec<&'a str>,
    container: Option<&'a str>,
    place: [Option<&'a str>; 4],
}

/// Looks for pod specs at any depth, so that it serves every kind that has one.
fn collect_attachments<'a>(value: &'a Value, claims: &'a [Value], found: &mut Vec<Attachment<'a>>) {
    let containers = ["containers", "initContainers"].map(|list| value.items_at(&[list]));
    for container in containers.into_iter().flatten() {
        let mounts = ["volumeMounts", "volumeDevices"].map(|list| container.items_at(&[list]));
        found.extend(mounts.into_iter().flatten().filter_map(|mount| {
            let volume = mount.str_at(&["name"])?;
            let is_claim = |claim: &Value| claim.str_at(&["metadata", "name"]) == Some(volume);
            let mut volumes = value.items_at(&["volumes"]).iter();
            let source = volumes.find(|source| source.str_at(&["name"]) == Some(volume));
            let of_template = || claims.iter().any(is_claim).then(Vec::new);
            Some(Attachment {
                volume,
                storage: of_template().or_else(|| storage_of(source?))?,
                container: container.str_at(&["name"]),
                place: ["mountPath", "devicePath", "subPath", "subPathExpr"]
                    .map(|field| mount.str_at(&[field])),
            })
        }));
    }
    for (_, inner) in Step::all_in(value) {
        collect_attachments(inner, claims, found);
    }
}

/// None for a volume whose content goes with the pod, or comes from somewhere else.
fn storage_of(volume: &Value) -> Option<Vec<&str>> {
    const WITHOUT_DATA: [&str; 10] = [
        "configMap",
        "csi",
        "downwardAPI",
        "emptyDir",
        "ephemeral",
        "gitRepo",
        "image",
        "name",
        "projected",
        "secret",
    ];
    const ADDRESSES: [&str; 7] = [
        "claimName",
        "path",
        "server",
        "volumeID",
        "pdName",
        "shareName",
        "diskURI",
    ];
    let mut sources = volume.entries_at(&[]);
    let (kind, source) = sources.find(|(kind, _)| !WITHOUT_DATA.contains(&kind.as_str()))?;
    let address = ADDRESSES.iter().filter_map(|field| source.str_at(&[field]));
    Some(address.chain([kind.as_str()]).collect())
}

/// <https://kubernetes.io/docs/concepts/workloads/controllers/statefulset/#persistentvolumeclaim-retention>
fn deletes_claims(losses: &Losses<'_>, finding: &Finding) -> bool {
    const WHEN_SCALED: [&str; 3] = ["spec", "persistentVolumeClaimRetentionPolicy", "whenScaled"];
    let drops_pods = finding.difference.path.is(&["spec", "replicas"]) && is_lowered(finding)
        || finding.difference.path.starts_with(&["spec", "ordinals"]);
    let deletes = |body: &&Value| body.str_at(&WHEN_SCALED) == Some("Delete");
    drops_pods && losses.bodies().iter().any(deletes)
}

/// A count that is not declared goes back to one.
fn is_lowered(finding: &Finding) -> bool {
    let [recorded, live] =
        [&finding.difference.before, &finding.difference.after].map(|it| it.as_ref()?.as_int());
    live.is_some_and(|live| live > recorded.unwrap_or(1))
}

/// Operators of databases delete the claims of the members that they scale away.
fn shrinks_custom_storage(losses: &Losses<'_>, finding: &Finding) -> bool {
    const COUNTS: [&str; 6] = [
        "replicas",
        "instances",
        "count",
        "members",
        "size",
        "shards",
    ];
    let (path, live) = (&finding.difference.path, &losses.pair.live.body);
    let drops_members = path.last_field().is_some_and(|name| COUNTS.contains(&name))
        && is_lowered(finding)
        && has_storage(live);
    let touches_storage = finding.difference.after.as_ref().is_some_and(|after| {
        path.fields().any(is_storage) || finding.difference.before.is_none() && has_storage(after)
    });
    !losses.kind().is_built_in()
        && !path.starts_with(&["metadata"])
        && (drops_members || touches_storage)
}

/// Volumes, snapshots, claims of a StatefulSet and cloud resources all spell their policy alike.
fn ends_a_retention(losses: &Losses<'_>, finding: &Finding) -> bool {
    let live = finding.difference.after.as_ref();
    let keeps = matches!(live.and_then(Value::as_str), Some("Retain" | "Orphan"));
    let is_period = !losses.kind().is_built_in()
        && live.is_some()
        && (finding.difference.path.fields())
            .any(|name| name.to_ascii_lowercase().contains("retention"));
    let is_unused = || losses.pair.live.status().str_at(&["phase"]) == Some("Available");
    (keeps || is_period)
        && !fields::is_free_text(losses.kind(), &finding.difference.path)
        && !is_unused()
}

/// Each deployer has its own mark for "never delete this", and they agree on the words.
fn ends_a_protection(losses: &Losses<'_>, finding: &Finding) -> bool {
    const WORDS: [&str; 5] = ["keep", "orphan", "disabled", "Prune=false", "Delete=false"];
    let (kind, path) = (losses.kind(), &finding.difference.path);
    let words = finding.difference.after.as_ref().and_then(Value::as_str);
    let mut words = words.unwrap_or_default().split(',');
    let holds_others = kind.is("Namespace") || kind.is("CustomResourceDefinition");
    path.is(&["metadata", "*", "*"])
        && path.last_field().is_some_and(|key| key.contains('/'))
        && words.any(|word| WORDS.contains(&word.trim()))
        && (holds_others || has_data(kind, &losses.pair.live.body))
}

/// <https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/custom-resource-definitions/#field-pruning>
fn narrows_a_definition(losses: &Losses<'_>, finding: &Finding) -> bool {
    const SHAPING: [&str; 9] = [
        "additionalProperties",
        "items",
        "nullable",
        "openAPIV3Schema",
        "properties",
        "schema",
        "storage",
        "type",
        "x-kubernetes-preserve-unknown-fields",
    ];
    let place: &FieldPath =
        (finding.difference.surroundings.part_of.as_ref()).unwrap_or(&finding.difference.path);
    let shapes_objects = place.starts_with(&["spec", "versions"])
        && !place
            .fields()
            .any(|name| name == "additionalPrinterColumns")
        && (place.is(&["spec", "versions", "[]"])
            || place.ends_with(&["properties", "*"])
            || place
                .last_field()
                .is_some_and(|name| SHAPING.contains(&name)));
    losses.kind().is("CustomResourceDefinition")
        && finding.difference.after.is_some()
        && (shapes_objects || place.starts_with(&["spec", "conversion"]))
}

fn writes_through_a_narrower_version(losses: &Losses<'_>, _: &Finding) -> bool {
    let ask = || versions::hides_fields(losses.cluster, losses.pair.live).unwrap_or(true);
    *losses.hides_fields.get_or_init(ask)
}

fn resumes_a_job(losses: &Losses<'_>, finding: &Finding) -> bool {
    let is_stopped = match &finding.difference.after {
        Some(Value::Bool(true)) => finding.difference.path.is(&["spec", "suspend"]),
        Some(Value::Int(0)) => finding.difference.path.is(&["spec", "parallelism"]),
        _ => false,
    };
    losses.kind().is("Job") && is_stopped
}

/// <https://kubernetes.io/docs/concepts/workloads/controllers/cron-jobs/#schedule-suspension>
fn resumes_a_schedule(losses: &Losses<'_>, finding: &Finding) -> bool {
    losses.kind().is("CronJob")
        && finding.difference.path.is(&["spec", "suspend"])
        && finding.difference.after == Some(Value::Bool(true))
}
