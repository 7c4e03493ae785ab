//! An edit to a HelmRelease's values is a change to that object, and the same one to its release.
//! Only the release's is told, which also has what other files contribute.

use std::collections::HashMap;

use super::controller::DETAIL;
use crate::model::{Comparison, Finding, Outcome};
use crate::secrets::Secrets;
use crate::source::{ManagedObject, Recheck};
use crate::tools::flux::HELM_RELEASE;
use crate::value::FieldPath;

/// The name of each release's HelmRelease, by the release's namespace and name.
pub(crate) struct Repeats(HashMap<String, String>);

impl Repeats {
    pub(crate) fn among(objects: &[ManagedObject]) -> Self {
        let names = objects.iter().filter_map(|object| {
            let detail = |key| object.declared.facts.declared_by.detail(key);
            let owner = detail(DETAIL)?.to_owned();
            Some((
                format!("{}/{}", detail("namespace")?, detail("release")?),
                owner,
            ))
        });
        Self(names.collect())
    }
}

impl Recheck for Repeats {
    fn recheck(&self, mut outcome: Outcome, _: &Secrets) -> Outcome {
        let is_plain_change = |it: &Finding| {
            it.comparison == Comparison::Change
                && it.ruling.verdict.is_open()
                && it.effects.fate.is_none()
        };
        let name = |it: &Finding| {
            let id = &it.subject.id;
            format!(
                "{}/{}",
                id.namespace.as_deref().unwrap_or_default(),
                id.name
            )
        };
        let mut told: HashMap<&str, Vec<FieldPath>> = HashMap::new();
        for change in outcome
            .findings
            .iter()
            .filter(|it| is_plain_change(it) && !it.in_base)
        {
            let path = &change.difference.path;
            if let Some(owner) = self.0.get(&name(change))
                && change.subject.id.kind == crate::kubernetes::Kind::release()
            {
                let place = match path.fields().next() {
                    Some("values") => FieldPath::of(&["spec"]).join(path.steps()),
                    Some("version") => FieldPath::of(&["spec", "chart", "spec", "version"]),
                    _ => continue,
                };
                told.entry(owner).or_default().push(place);
            }
        }
        outcome.findings.retain(|change| {
            let path = &change.difference.path;
            let is_told = || {
                let mut places = told.get(&*name(change)).into_iter().flatten();
                places.any(|place| place.overlaps(path))
            };
            let is_of_helm_release =
                change.subject.id.kind.name == HELM_RELEASE.1 && !path.is_empty();
            !(is_of_helm_release && is_plain_change(change) && is_told())
        });
        outcome
    }
}
