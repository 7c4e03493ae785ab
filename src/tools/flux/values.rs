//! The values that a HelmRelease takes from Secrets. Helm's record has them among the others.
//!
//! <https://fluxcd.io/flux/components/helm/helmreleases/#values-references>

use crate::secrets::{Doubt, Secrets};
use crate::tools::helm::engine::set;
use crate::value::{Side, Value};

/// Remembers the secrets among the values of one revision. `helm_release` is none if it could not
/// be read, and any value may then be one.
pub(super) fn note_secrets(helm_release: Option<&Value>, values: &Value, secrets: &Secrets) {
    let Some(helm_release) = helm_release else {
        return Doubt::total("it may be from a Secret, and its HelmRelease could not be read")
            .note_values(values, secrets);
    };
    let sources = helm_release.items_at(&["spec", "valuesFrom"]).iter();
    for source in sources.filter(|source| source.str_at(&["kind"]) == Some("Secret")) {
        let place = (source.str_at(&["targetPath"]))
            .and_then(|path| set::assign_value(&mut Value::empty_map(), path, Value::Null).ok());
        if let Some(value) = place.and_then(|place| place.follow(values, Side::After)) {
            secrets.add_confidential(value);
            continue;
        }
        // The Secret may have changed since the deploy, so to read it would not tell which they are.
        let mut doubt = Doubt::total("its HelmRelease may have taken it from a Secret");
        doubt.is_fetched = true;
        let inline = helm_release.at(&["spec", "values"]);
        doubt.written.add_value(inline.unwrap_or(&Value::Null));
        doubt.note_values(values, secrets);
    }
}
