//! A Pulumi resource that is a `helm.sh/v3:Release`.

use anyhow::Result;

use super::declare::{Declarer, identity_of};
use super::deployer::declared_by;
use super::entry::Entry;
use super::preview::Operation;
use super::resource::{Resource, State, Urn};
use crate::model::{Action, WhenMissing};
use crate::tools::helm::engine::{
    ChartIntent, Intent, PlannerFacts, PreviewPlanner, Release, ReleaseInputs, StackRelease,
};
use crate::value::{Text, Value};

const UNNOTICED: &str = "Pulumi sees no change in this release, and will not deploy this until \
                         the chart's version or a value changes.";

impl Declarer<'_> {
    /// Two releases if the deploy moves it to another name or namespace, and else one.
    pub(super) fn release(&self, entry: &Entry<'_>, newest: State<'_>) -> Result<Vec<Release>> {
        let (recorded, desired, mut origin) = self.read(entry, newest.resource)?;
        let urn = &newest.resource.urn;
        // Without a refresh, Pulumi does not look at the release.
        let redeploy = [
            "pulumi",
            "up",
            "--refresh",
            "--stack",
            Urn(urn).stack_name(),
        ];
        origin.redeploy = redeploy.map(str::to_owned).into();
        let named = |inputs: &Value, resource: &Resource<'_>| {
            let (namespace, name) = identity_of(
                inputs.str_at(&["namespace"]),
                inputs.str_at(&["name"]),
                resource,
            );
            Release {
                driver: self.settings(resource).helm_driver(),
                origin: origin.clone(),
                ..Release::named(namespace, name)
            }
        };
        let mut old = None;
        if let Some((inputs, state)) = recorded.as_ref().zip(entry.recorded) {
            let stack = Some(as_deployed(urn, inputs, state)?);
            let intent = entry.operation().map(|_| {
                if state.resource.retain_on_delete {
                    Intent::Orphan
                } else {
                    Intent::Uninstall
                }
            });
            old = Some(Release {
                stack,
                intent,
                must_exist: true,
                ..named(inputs, state.resource)
            });
        }
        let operation = entry
            .operation()
            .filter(|operation| *operation != Operation::Delete);
        let Some((operation, inputs)) = operation.zip(desired.or(recorded)) else {
            return Ok(Vec::from_iter(old));
        };

        let differs = |key: &str, held: Option<&str>| {
            inputs
                .str_at(&[key])
                .is_some_and(|wanted| Some(wanted) != held)
        };
        let stays = |old: &mut Release| {
            operation != Operation::Replace
                || !differs("name", Some(&old.name))
                    && !differs("namespace", old.namespace.as_deref())
        };
        let release = old
            .take_if(stays)
            .unwrap_or_else(|| named(&inputs, newest.resource));
        let (inputs, hints) = (ReleaseInputs::from(inputs), entry.hints());
        let action = match operation {
            Operation::Same | Operation::Import => Action::Keep,
            // A replacement under another name leaves the old release to a declaration of its
            // own.
            Operation::Create | Operation::Replace if release.stack.is_none() => Action::Create,
            Operation::Replace => Action::Replace,
            _ => Action::Update,
        };
        // Without a refresh, Pulumi upgrades a release that is not there.
        let when_missing = if hints.includes_drift {
            WhenMissing::Recreate
        } else {
            WhenMissing::Fail
        };
        let planner = PreviewPlanner {
            facts: PlannerFacts::of_preview(declared_by(urn), action, when_missing, UNNOTICED),
            // Pulumi fills in the version, but lists only the inputs that the program gave.
            leaves_version_open: !hints.sources.is_empty()
                && !hints.sources.iter().any(|(input, _)| input == "version"),
            keeps_values: keeps_values(&inputs),
        };
        let intent = ChartIntent {
            inputs,
            values_of_helm_3: None,
            integers: Vec::new(),
            folder: self.program_folder.clone(),
            hints,
            planner: Box::new(planner),
        };
        Ok(old
            .into_iter()
            .chain([Release {
                intent: Some(Intent::Chart(Box::new(intent))),
                ..release
            }])
            .collect())
    }
}

fn as_deployed(urn: &str, inputs: &Value, state: State<'_>) -> Result<StackRelease> {
    let (status, inputs) = (state.status()?, ReleaseInputs::from(inputs.clone()));
    Ok(StackRelease {
        declared_by: declared_by(urn),
        keeps_values: keeps_values(&inputs),
        write_only: None,
        inputs,
        revision: status
            .get("revision")
            .and_then(Value::as_int)
            .and_then(|revision| revision.try_into().ok()),
        chart: status.str_at(&["chart"]).map(Text::from),
        version: status.str_at(&["version"]).map(Text::from),
        is_imported: !state.resource.import_id.is_empty(),
    })
}

/// Whether an upgrade keeps deployed values that the inputs lack, as Helm does if it is given none.
fn keeps_values(inputs: &ReleaseInputs) -> bool {
    inputs.reuses_values() || inputs.values.is_blank() && !inputs.resets_values()
}
