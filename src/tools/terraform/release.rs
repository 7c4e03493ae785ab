//! A resource that is a `helm_release`, in version 2 or 3 of the provider.

use anyhow::Result;

use super::entry::Entry;
use super::instance::Instance;
use super::values::{self, Merged};
use crate::model::{Action, Origin};
use crate::secrets::Secrets;
use crate::tools::helm::engine::{
    ChartIntent, Intent, PlannerFacts, PreviewPlanner, Release, ReleaseInputs, StackRelease,
    WriteOnly,
};
use crate::value::{FieldPath, Map, Text, Value};

const UNNOTICED: &str = "The plan has no change for this release, so this is not deployed until \
                         the chart's version or a value changes.";

/// The attributes that are only compared, by the names that reports have for them.
const OPTIONS: &[(&str, &str)] = &[
    ("atomic", "atomic"),
    ("cleanup_on_fail", "cleanupOnFail"),
    ("create_namespace", "createNamespace"),
    ("dependency_update", "dependencyUpdate"),
    ("description", "description"),
    ("devel", "devel"),
    ("disable_crd_hooks", "disableCRDHooks"),
    ("disable_openapi_validation", "disableOpenapiValidation"),
    ("disable_webhooks", "disableWebhooks"),
    ("force_update", "forceUpdate"),
    ("keyring", "keyring"),
    ("lint", "lint"),
    ("max_history", "maxHistory"),
    ("name", "name"),
    ("namespace", "namespace"),
    ("pass_credentials", "passCredentials"),
    ("recreate_pods", "recreatePods"),
    ("render_subchart_notes", "renderSubchartNotes"),
    ("replace", "replace"),
    ("reset_values", "resetValues"),
    ("reuse_values", "reuseValues"),
    ("set_wo_revision", "writeOnlyRevision"),
    ("skip_crds", "skipCrds"),
    ("take_ownership", "takeOwnership"),
    ("timeout", "timeout"),
    ("verify", "verify"),
    ("version", "version"),
    ("wait", "wait"),
    ("wait_for_jobs", "waitForJobs"),
];

const REPOSITORY_OPTIONS: &[(&str, &str)] = &[
    ("repository_ca_file", "caFile"),
    ("repository_cert_file", "certFile"),
    ("repository_key_file", "keyFile"),
    ("repository_password", "password"),
    ("repository_username", "username"),
];

/// Two releases if the apply moves it to another name or namespace, and else one.
pub(super) fn declare(
    entry: &Entry<'_>,
    mut origin: Origin,
    secrets: &Secrets,
) -> Result<Vec<Release>> {
    let mut read = |instance: &Instance| {
        let Merged {
            values,
            integers,
            secret_paths,
        } = values::merge(instance, entry.recorded, secrets)?;
        let in_values = |path: &FieldPath| FieldPath::of(&["values"]).join(path.steps());
        origin
            .secret_paths
            .extend(secret_paths.iter().map(in_values));
        anyhow::Ok((inputs_of(instance, values), integers))
    };
    let recorded = entry.recorded.map(&mut read).transpose()?;
    let desired = entry.desired.map(&mut read).transpose()?;
    let named = |instance: &Instance| {
        let [namespace, name] = instance.identity();
        Release {
            origin: origin.clone(),
            ..Release::named(
                namespace.map(Text::from),
                name.unwrap_or(&instance.address).into(),
            )
        }
    };

    let mut old = entry
        .recorded
        .zip(recorded)
        .map(|(instance, (inputs, _))| Release {
            // An import reads no values, so Helm's record is the only one.
            stack: (!entry.is_imported()).then(|| as_deployed(entry, instance, inputs)),
            intent: match entry.action {
                Some(Action::Delete | Action::Replace) => Some(Intent::Uninstall),
                Some(Action::Orphan) => Some(Intent::Orphan),
                _ => None,
            },
            must_exist: true,
            ..named(instance)
        });
    let Some((instance, (inputs, integers))) = entry.desired.zip(desired) else {
        return Ok(Vec::from_iter(old));
    };
    let stays = |old: &mut Release| {
        let held = [old.namespace.as_deref(), Some(&old.name)];
        let mut pairs = instance.identity().into_iter().zip(held);
        pairs.all(|(wanted, held)| wanted.is_none() || wanted == held)
    };
    let release = old.take_if(stays).unwrap_or_else(|| named(instance));
    let intent = intent(entry, inputs, integers, &release);
    let intent = Some(Intent::Chart(Box::new(intent)));
    Ok(old
        .into_iter()
        .chain([Release { intent, ..release }])
        .collect())
}

fn intent(
    entry: &Entry<'_>,
    mut inputs: ReleaseInputs,
    integers: Vec<FieldPath>,
    release: &Release,
) -> ChartIntent {
    let action = match entry.action.unwrap_or_default() {
        // With this, the provider upgrades a release that it finds in the place of a new one.
        Action::Create if entry.newest.attributes.is_true_at(&["upgrade_install"]) => {
            Action::Update
        }
        // A replacement under another name leaves the old release to a declaration of its own.
        Action::Replace if !release.must_exist => Action::Create,
        action => action,
    };
    // A plan that does nothing has the version that its refresh read, and not the code's.
    if let Some(stack) = release.stack.as_ref().filter(|_| action == Action::Keep) {
        inputs.version = stack.inputs.version.clone();
    }
    let planner = PreviewPlanner {
        facts: PlannerFacts::of_preview(
            entry.declared_by(),
            action,
            entry.when_missing(),
            UNNOTICED,
        ),
        leaves_version_open: entry.block.is_some_and(|block| !block.sets("version")),
        // Helm keeps the deployed values if it is given none.
        keeps_values: inputs.reuses_values() || inputs.values.is_blank() && !inputs.resets_values(),
    };
    ChartIntent {
        inputs,
        values_of_helm_3: None,
        integers,
        folder: entry.root.to_owned(),
        hints: entry.hints(&["values"], &["values", "set", "set_list", "set_sensitive"]),
        planner: Box::new(planner),
    }
}

fn as_deployed(entry: &Entry<'_>, instance: &Instance, inputs: ReleaseInputs) -> StackRelease {
    let metadata = instance.block("metadata");
    let revision = metadata.get("revision").and_then(Value::as_int);
    StackRelease {
        declared_by: entry.declared_by(),
        keeps_values: inputs.reuses_values(),
        write_only: write_only(entry, instance),
        inputs,
        revision: revision.and_then(|revision| revision.try_into().ok()),
        chart: metadata.str_at(&["chart"]).map(Text::from),
        version: metadata.str_at(&["version"]).map(Text::from),
        is_imported: false,
    }
}

/// The provider sends `set_wo` only in an apply that changes `set_wo_revision`.
fn write_only(entry: &Entry<'_>, recorded: &Instance) -> Option<WriteOnly> {
    let revision = |instance: &Instance| {
        instance
            .attributes
            .get("set_wo_revision")
            .and_then(Value::as_int)
    };
    let (old, new) = (revision(recorded)?, entry.desired.and_then(revision));
    Some(match entry.action {
        None | Some(Action::Keep) => WriteOnly::Kept,
        Some(Action::Update) if new.is_none_or(|new| new == old) => WriteOnly::Dropped,
        Some(_) => WriteOnly::SentAgain,
    })
}

fn inputs_of(instance: &Instance, values: Value) -> ReleaseInputs {
    let attributes = &instance.attributes;
    let renamed = |names: &[(&str, &str)]| -> Map {
        let given = |(attribute, input): &(&str, &str)| {
            let value = attributes
                .get(attribute)
                .filter(|value| !value.is_blank())?;
            Some((Text::from(*input), value.clone()))
        };
        names.iter().filter_map(given).collect()
    };
    let (mut inputs, mut repository) = (renamed(OPTIONS), renamed(REPOSITORY_OPTIONS));
    let mut chart = attributes.get("chart").cloned().unwrap_or_default();
    match (attributes.str_at(&["repository"]), chart.as_str()) {
        (Some(url), _) if url.contains("://") => repository.insert("repo", url.into()),
        (Some(prefix), Some(name)) if !name.contains('/') => {
            chart = format!("{}/{name}", prefix.trim_end_matches('/'))
                .as_str()
                .into();
        }
        _ if matches!(attributes.get("repository"), Some(Value::Unknown)) => chart = Value::Unknown,
        _ => {}
    }
    inputs.insert("chart", chart);
    inputs.insert("values", values);
    if !repository.is_empty() {
        inputs.insert("repositoryOpts", Value::Map(repository));
    }
    let post_renderer = instance.block("postrender");
    for (attribute, input) in [("binary_path", "postrender"), ("args", "postrenderArgs")] {
        if let Some(value) = post_renderer
            .get(attribute)
            .filter(|value| !value.is_blank())
        {
            inputs.insert(input, value.clone());
        }
    }
    Value::Map(inputs).into()
}
