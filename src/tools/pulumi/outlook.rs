//! Whether the deploy will take the step that its preview shows.

use super::declare::{Declarer, RELEASE_TYPE};
use super::entry::Entry;
use super::preview::Operation;
use super::resource::Resource;
use crate::model::Outlook;
use crate::value::{FieldPath, Side, Value};

const PROTECTED_FROM_DELETION: &str = "Pulumi deletes no resource that has `protect`. Deploy it \
                                       without that option first, or run `pulumi state unprotect`.";
const PROTECTED_FROM_REPLACEMENT: &str = "This takes a replacement, and the resource has \
                                          `protect`. Take that option away, or undo the change.";
const REFUSED_IN_PREVIEW: &str = "The API server refused the dry run in Pulumi's preview, and \
                                  `pulumi up` stops there. `pulumi preview` has its words.";

impl Declarer<'_> {
    pub(super) fn outlook(
        &self,
        entry: &Entry<'_>,
        newest: &Resource<'_>,
        desired: Option<&Value>,
    ) -> Outlook {
        let deploy = self.deploy(newest);
        let is_protected = newest.protect
            && entry.recorded.is_some_and(|state| state.resource.protect)
            && !deploy.ignores_protect();
        let is_refused = entry
            .preview
            .is_some_and(|it| it.refused.contains(&newest.urn));
        match entry.operation() {
            Some(Operation::Delete) if self.is_in_doubt(entry, newest) => Outlook::Certain,
            Some(Operation::Delete) if is_protected => Outlook::Vetoed(PROTECTED_FROM_DELETION),
            Some(Operation::Replace) if is_protected => Outlook::Vetoed(PROTECTED_FROM_REPLACEMENT),
            _ if is_refused && !deploy.skips_preview() => Outlook::Failing(REFUSED_IN_PREVIEW),
            Some(Operation::Update | Operation::Replace)
                if desired.is_some_and(|inputs| self.rests_on_unknowns(entry, newest, inputs)) =>
            {
                Outlook::Tentative
            }
            _ => Outlook::Certain,
        }
    }

    /// A preview takes an unknown value for a changed one. The deploy compares the real value.
    fn rests_on_unknowns(&self, entry: &Entry<'_>, newest: &Resource<'_>, inputs: &Value) -> bool {
        let is_unknown = |value: &Value| matches!(value, Value::Unknown);
        let Some(changed) = entry.step.and_then(|step| step.changed.as_ref()) else {
            let provider = self.next_settings(entry, newest).inputs;
            return provider.is_some_and(|inputs| inputs.any(&mut |it| is_unknown(it)));
        };
        let is_unknown_at = |path: &FieldPath| {
            let mut on_the_way = (1..=path.len()).map(|length| path.prefix(length));
            on_the_way.any(|place| place.follow(inputs, Side::After).is_some_and(is_unknown))
        };
        // With an unknown input the provider does not load the chart, which has the exact version.
        let is_unresolved = |path: &FieldPath| {
            let version = inputs.str_at(&["version"]).unwrap_or_default();
            newest.type_token == RELEASE_TYPE
                && path.is(&["version"])
                && semver::Version::parse(version.trim_start_matches('v')).is_err()
        };
        let is_retried = (entry.recorded).is_some_and(|state| state.resource.has_errors());
        !is_retried
            && changed.iter().any(is_unknown_at)
            && (changed.iter()).all(|path| is_unknown_at(path) || is_unresolved(path))
    }
}
