//! A HelmRelease's `driftDetection.ignore`, and a Kustomization's `ignore`.

use regex::Regex;

use crate::kubernetes::{LiveObject, ObjectId, Selector};
use crate::tools::json_pointer;
use crate::value::{FieldPath, Pattern, Value};

const PARTS_OF_ID: [&str; 5] = ["group", "version", "kind", "namespace", "name"];

pub(super) struct IgnoreRule {
    pub paths: Vec<Pattern>,
    /// For each of `PARTS_OF_ID`; none selects any.
    parts: Vec<Option<Regex>>,
    labels: Selector,
    annotations: Selector,
}

impl IgnoreRule {
    pub(super) fn parse(entry: &Value) -> Option<Self> {
        let target = |key| entry.str_at(&["target", key]);
        let whole = |expression| Regex::new(&format!("^(?:{expression})$"));
        let paths = entry.items_at(&["paths"]).iter();
        let parts = PARTS_OF_ID
            .iter()
            .map(|part| target(part).map(whole).transpose());
        Some(Self {
            paths: paths
                .map(|path| json_pointer::pattern_of(path.as_str()?))
                .collect::<Option<_>>()?,
            parts: parts.collect::<Result<_, _>>().ok()?,
            labels: Selector::parse(target("labelSelector").unwrap_or_default())?,
            annotations: Selector::parse(target("annotationSelector").unwrap_or_default())?,
        })
    }

    pub(super) fn covers(&self, live: &LiveObject, path: &FieldPath) -> bool {
        self.selects(&live.id, &live.body) && self.paths.iter().any(|place| place.covers(path))
    }

    pub(super) fn selects(&self, id: &ObjectId, body: &Value) -> bool {
        let (kind, namespace) = (&id.kind, id.namespace.as_deref().unwrap_or_default());
        let parts = [
            kind.group(),
            kind.version(),
            &kind.name,
            namespace,
            &id.name,
        ];
        let map = |name| body.at(&["metadata", name]).unwrap_or(&Value::Null);
        let mut pairs = self.parts.iter().zip(parts);
        pairs.all(|(wanted, part)| wanted.as_ref().is_none_or(|wanted| wanted.is_match(part)))
            && self.labels.matches(map("labels"))
            && self.annotations.matches(map("annotations"))
    }
}
