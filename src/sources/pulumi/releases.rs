//! A Pulumi resource that is a `helm.sh/v3:Release`.

use anyhow::Result;

use super::declare::{Declarer, name_of};
use super::entry::Entry;
use super::preview::Action;
use super::resource::{Resource, State};
use crate::helm::Driver;
use crate::sources::helm::{Author, ChartIntent, Intent, Release, StackRelease};
use crate::value::{Text, Value};

impl Declarer<'_> {
    /// Two releases if the deploy moves it to another name or namespace, and else one.
    pub(super) fn release(
        &self,
        entry: &Entry<'_>,
        newest: State<'_>,
        settings: Option<&Value>,
    ) -> Result<Vec<Release>> {
        let (recorded, desired, origin) = self.read(entry, newest.resource)?;
        let urn = &newest.resource.urn;
        let named = |inputs: &Value, resource: &Resource<'_>| {
            let (namespace, name) = name_of(
                inputs.str_at(&["namespace"]),
                inputs.str_at(&["name"]),
                resource,
            );
            Release {
                driver: settings.and_then(driver_of),
                origin: origin.clone(),
                ..Release::named(namespace, name)
            }
        };
        let mut old = None;
        if let Some((inputs, state)) = recorded.as_ref().zip(entry.recorded) {
            let stack = Some(as_deployed(urn, inputs, state)?);
            let intent = entry.action().map(|_| Intent::Uninstall);
            old = Some(Release {
                stack,
                intent,
                must_exist: true,
                ..named(inputs, state.resource)
            });
        }
        let action = entry.action().filter(|action| *action != Action::Delete);
        let Some((action, inputs)) = action.zip(desired.or(recorded)) else {
            return Ok(Vec::from_iter(old));
        };

        let differs = |key: &str, held: Option<&str>| {
            inputs
                .str_at(&[key])
                .is_some_and(|wanted| Some(wanted) != held)
        };
        let stays = |old: &mut Release| {
            action != Action::Replace
                || !differs("name", Some(&old.name))
                    && !differs("namespace", old.namespace.as_deref())
        };
        let release = old
            .take_if(stays)
            .unwrap_or_else(|| named(&inputs, newest.resource));
        let author = Author::Pulumi {
            urn: urn.clone(),
            deploys: !matches!(action, Action::Same | Action::Import),
        };
        let intent = ChartIntent {
            inputs,
            folder: self.project.to_owned(),
            author,
            hints: entry.hints(),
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
    let status = state.status()?;
    Ok(StackRelease {
        urn: urn.to_owned(),
        inputs: inputs.clone(),
        revision: status
            .get("revision")
            .and_then(Value::as_int)
            .and_then(|revision| revision.try_into().ok()),
        chart: status.str_at(&["chart"]).map(Text::from),
        version: status.str_at(&["version"]).map(Text::from),
        is_imported: !state.resource.import_id.is_empty(),
    })
}

/// Provider settings are often JSON inside a string.
fn driver_of(settings: &Value) -> Option<Driver> {
    let helm = settings.get("helmReleaseSettings")?;
    let parsed: Option<Value> = helm
        .as_str()
        .and_then(|json| serde_json::from_str(json).ok());
    parsed
        .as_ref()
        .unwrap_or(helm)
        .str_at(&["driver"])
        .map(Driver::named)
}
