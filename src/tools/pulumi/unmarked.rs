//! Secrets that Pulumi does not mark, because they passed through a chart or a YAML file.
//!
//! Pulumi's own output hides them by looking for the text of the stack's secret configuration. With
//! the CLI we learn that text and do the same. A preview's file says only whether there is some, and
//! an export not even that, so all free text that may have come from it is withheld.

use std::collections::HashSet;

use anyhow::Result;

use super::entry::Entry;
use super::resource::{Resource, Urn};
use crate::secrets::{Doubt, Label, Secrecy, Secrets};
use crate::value::{FieldPath, Value};

const REASON: &str = "it may come from the stack's secret configuration, which only --pulumi reads";

/// Remembers the secrets in what `pulumi config --json --show-secrets` prints.
pub(super) fn note_configuration(configuration: &Value, secrets: &Secrets) {
    for (_, entry) in configuration.entries_at(&[]) {
        if let Some(value) = entry.get("objectValue").or(entry.get("value"))
            && entry.is_true_at(&["secret"])
        {
            secrets.add_marked(value);
            // One secret field makes all of an object secret, and that field may hold a host.
            Label::default().walk(value, &mut FieldPath::default(), &mut |_, label, scalar| {
                let text = scalar.scalar_text().unwrap_or_default();
                secrets.add_unless_trivial(label, &text, Secrecy::Neighbour);
            });
        }
    }
}

/// Remembers the values of a Release that may be unmarked secrets, or says why an object may hold
/// some. `known` names the stacks whose configuration has been learned.
pub(super) fn doubt_about(
    entry: &Entry<'_>,
    known: &HashSet<&str>,
    secrets: &Secrets,
) -> Result<Option<&'static str>> {
    let Some(resource) = entry.newest().map(|state| state.resource) else {
        return Ok(None);
    };
    let has_none = entry.preview.is_some_and(|it| !it.has_secret_configuration);
    if has_none || known.contains(Urn(&resource.urn).stack()) {
        return Ok(None);
    }
    let states = [entry.recorded, entry.desired()].into_iter().flatten();
    if states.clone().any(|it| may_have_values_files(it.resource)) {
        for state in states {
            let (inputs, _) = state.inputs(secrets)?;
            Doubt::total(REASON).note_values(inputs.get("values").unwrap_or(&Value::Null), secrets);
        }
    }
    Ok(is_rendered(resource).then_some(REASON))
}

/// Whether it is a child of a Chart, a ConfigGroup, a ConfigFile or a kustomization.
fn is_rendered(resource: &Resource<'_>) -> bool {
    const COMPONENTS: [&str; 4] = [":Chart", ":ConfigGroup", ":ConfigFile", ":Directory"];
    let types = resource.urn.split("::").nth(2).unwrap_or_default();
    types.rsplit('$').skip(1).any(|parent| {
        parent.starts_with("kubernetes:") && COMPONENTS.iter().any(|end| parent.ends_with(end))
    })
}

/// Whether it is a Release with `valueYamlFiles`. Events do not say which inputs the program gave.
fn may_have_values_files(resource: &Resource<'_>) -> bool {
    resource.type_token == super::declare::RELEASE_TYPE
        && (resource.property_dependencies.as_ref())
            .is_none_or(|inputs| inputs.contains_key("valueYamlFiles"))
}
