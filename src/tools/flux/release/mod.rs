//! A HelmRelease becomes an ordinary Helm release, which is checked as one.
//!
//! <https://fluxcd.io/flux/components/helm/helmreleases/>

mod chart;
mod controller;
mod repeats;
pub(super) mod unfollowed;
mod values;

use std::path::PathBuf;

use crate::model::{Action, Hints, Origin, Problem};
use crate::source::Declarations;
use crate::source::apps::{
    App, Contents, Occasion, Policy, Recipe, Removal, Unread, View, other_cluster,
};
use crate::tools::helm::engine::keep::{Form, Home, Layer};
use crate::tools::helm::engine::{
    self, ChartIntent, ControllerPlanner, Driver, Intent, Release, ReleaseInputs, Voice,
};
use crate::value::{FieldPath, Text, Value};
use chart::Chart;
use controller::HelmRelease;
pub(super) use controller::owner_of;
pub(super) use repeats::Repeats;
use values::Values;

const SUSPENDED: &str = "Its HelmRelease is suspended, so this waits until that is resumed.";

/// Helm's options, by their names among a release's inputs and in a HelmRelease.
const OPTIONS: [(&str, [&str; 2]); 5] = [
    ("createNamespace", ["install", "createNamespace"]),
    ("disableWebhooks", ["upgrade", "disableHooks"]),
    ("forceUpdate", ["upgrade", "force"]),
    ("reuseValues", ["upgrade", "preserveValues"]),
    (
        "skipSchemaValidation",
        ["upgrade", "disableSchemaValidation"],
    ),
];

/// Helm's record holds an untouched release, so what is wrong with its inputs matters only later.
pub(super) fn read(app: &App, view: &View<'_>) -> Recipe {
    let (chart, values) = (Chart::of(app, view), Values::of(app, view));
    let is_suspended = super::is_suspended(app, view);
    let standing = if is_suspended {
        Standing::Suspended
    } else if was_never_installed(app, view) {
        Standing::New
    } else {
        Standing::Installed
    };
    let app = app.clone();
    // Its objects are left to Helm's engine, which knows what an upgrade removes.
    let removal = Removal::DeleteUnless(|_| false);
    Recipe {
        policy: Policy {
            held: is_suspended.then_some("is suspended"),
            rewrites_untouched: false,
            replaces_if_refused: |_| false,
            on_leaving: removal,
            on_emptying: None,
            on_deletion: removal,
        },
        contents: Contents::Leaves,
        render: Box::new(move |occasion| declare(&app, chart, values, standing, occasion)),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    New,
    Installed,
    Suspended,
}

/// Until the controller has written a status, the lack of a release is no one's edit.
fn was_never_installed(app: &App, view: &View<'_>) -> bool {
    let live = view.cluster().map(|handle| handle.cluster.get(&app.id));
    matches!(live, Some(Ok(live)) if live.as_ref().is_none_or(|it| it.status().is_blank()))
}

fn declare(
    app: &App,
    chart: Result<Chart, Unread>,
    values: Result<Values, Unread>,
    standing: Standing,
    occasion: &Occasion<'_>,
) -> Result<Declarations, Unread> {
    let spec = app.body.get("spec").unwrap_or(&Value::Null);
    let is_suspended = standing == Standing::Suspended;
    let cluster = super::other_cluster_of(&app.body);
    if cluster.is_some() && !occasion.context.is_offline {
        let problem = Problem::new("it deploys to another cluster", "Check it with --offline.");
        return Err(Unread::Beyond("HelmReleases for other clusters", problem));
    }
    // Each commit makes a new version of such a chart, and correcting drift needs no upgrade.
    let is_always_written = chart.as_ref().is_ok_and(|it| it.follows_commits)
        || spec.str_at(&["driftDetection", "mode"]) == Some("enabled");
    let is_written = !is_suspended && (occasion.is_touched || is_always_written);
    let public = values
        .as_ref()
        .map(|it| it.public.clone())
        .unwrap_or_default();
    let controller = || {
        let mut controller = HelmRelease::new(&app.id, &app.body, public.clone());
        controller.has_real_record = !occasion.context.is_offline;
        controller
    };
    let warning = controller().warning();
    let intent_of = |inputs, integers, folder| {
        let action = if is_written {
            Action::Update
        } else {
            Action::Keep
        };
        let note = is_suspended.then_some(SUSPENDED);
        let planner =
            ControllerPlanner::new(action, note, occasion.is_touched, Box::new(controller()));
        Box::new(ChartIntent {
            inputs,
            values_of_helm_3: None,
            integers,
            folder,
            hints: Hints::default(),
            planner: Box::new(planner),
        })
    };
    let mut layers = values
        .as_ref()
        .map(|it| it.shared.clone())
        .unwrap_or_default();
    let at = FieldPath::of(&["spec", "values"]);
    layers.push(Layer::within(
        Home::Object(app.id.clone()),
        &app.body,
        at,
        Form::Map,
    ));
    let unread_values = values
        .as_ref()
        .ok()
        .filter(|_| occasion.is_touched)
        .map_or(0, |it| it.unread);
    let whole = chart.and_then(|chart| {
        let values = values?;
        Ok(intent_of(
            inputs_of(spec, chart.inputs, values.merged),
            values.integers,
            chart.folder,
        ))
    });
    let (intent, unrendered) = if occasion.is_touched {
        (whole?, None)
    } else {
        let inputs = inputs_of(spec, Value::empty_map(), Value::Null);
        let whole = whole.map_err(|(Unread::Beyond(_, problem) | Unread::Broken(problem))| problem);
        (intent_of(inputs, Vec::new(), PathBuf::new()), Some(whole))
    };
    let namespace = |key| {
        spec.str_at(&[key])
            .map(Text::from)
            .or(app.id.namespace.clone())
    };
    let release = Release {
        driver: Some(Driver::Secret),
        target_namespace: namespace("targetNamespace"),
        must_exist: !occasion.is_touched && standing == Standing::Installed,
        intent: Some(Intent::Chart(intent)),
        unrendered,
        layers: Some(Box::new(move || layers.clone())),
        occasion: if is_always_written {
            engine::Occasion::Always
        } else {
            engine::Occasion::IfInputsDiffer
        },
        is_pruned: !is_suspended,
        origin: Origin {
            places: [app.whole_places(), occasion.edits.to_vec()].concat(),
            provider: cluster.map(other_cluster),
            ..Origin::default()
        },
        ..Release::named(namespace("storageNamespace"), release_name(app))
    };
    let mut found = engine::declare(vec![release], Voice::Deployer);
    let what = "ConfigMaps and Secrets whose values a chart was rendered without";
    found.outcome.pass_over(what, unread_values);
    found.outcome.warnings.extend(warning);
    Ok(found)
}

fn inputs_of(spec: &Value, mut inputs: Value, values: Value) -> ReleaseInputs {
    inputs.set_at(&["values"], values);
    for (ours, theirs) in OPTIONS.iter().filter(|(_, it)| spec.is_true_at(it)) {
        inputs.set_at(&[ours], spec.at(theirs).cloned().unwrap_or_default());
    }
    let skips_crds = spec.str_at(&["install", "crds"]) == Some("Skip")
        || spec.is_true_at(&["install", "skipCRDs"]);
    inputs.set_at(&["skipCrds"], Value::Bool(skips_crds));
    let crds = spec.at(&["upgrade", "crds"]).cloned();
    inputs.set_at(&["upgradeCrds"], crds.unwrap_or_default());
    let takes_ownership = !spec.is_true_at(&["upgrade", "disableTakeOwnership"]);
    inputs.set_at(&["takeOwnership"], Value::Bool(takes_ownership));
    // These are only compared, since a change to one of them is an upgrade too.
    for key in ["postRenderers", "commonMetadata"] {
        inputs.set_at(&[key], spec.get(key).cloned().unwrap_or_default());
    }
    inputs.into()
}

fn release_name(app: &App) -> Text {
    const LONGEST: usize = 53;
    let text = |key| app.body.str_at(&["spec", key]);
    let name = match (text("releaseName"), text("targetNamespace")) {
        (Some(name), _) => name.to_owned(),
        (None, Some(namespace)) => format!("{namespace}-{}", app.id.name),
        (None, None) => app.id.name.to_string(),
    };
    let Some(start) = name.get(..40).filter(|_| name.len() > LONGEST) else {
        return name.into();
    };
    let hash = ring::digest::digest(&ring::digest::SHA256, name.as_bytes());
    Text::from(start) + "-" + &hex::encode(&hash.as_ref()[..6])
}
