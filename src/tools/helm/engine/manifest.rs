//! The text that a chart renders to, whether Helm stored it or has just printed it.

use anyhow::Result;

use crate::kubernetes::{ObjectId, Preconditions};
use crate::tools::manifests;
use crate::value::{Text, Value};

#[derive(Clone)]
pub(crate) struct ChartObject {
    pub id: ObjectId,
    pub body: Value,
    pub plain_keys: Vec<Text>,
    pub preconditions: Option<Box<Preconditions>>,
    /// The template that it came from, starting with the chart's name.
    pub template: Text,
    pub repeated_key: Option<Text>,
}

impl ChartObject {
    pub(super) fn is_from_subchart(&self) -> bool {
        self.template.split('/').nth(1) == Some("charts")
    }

    /// The events that it is a hook for; none for any other object.
    /// <https://helm.sh/docs/topics/charts_hooks/>
    fn events(&self) -> Option<impl Iterator<Item = &str>> {
        let events = self.body.at(&["metadata", "annotations", "helm.sh/hook"])?;
        Some(
            events
                .as_str()
                .unwrap_or_default()
                .split(',')
                .map(str::trim),
        )
    }

    pub(crate) fn is_hook(&self) -> bool {
        self.events().is_some()
    }

    pub(super) fn is_test(&self) -> bool {
        (self.events()).is_some_and(|mut events| events.any(|event| event.starts_with("test")))
    }

    /// `operation` is `install` or `upgrade`.
    pub(super) fn runs_on(&self, operation: &str) -> bool {
        self.events().is_some_and(|mut events| {
            events.any(|event| {
                event
                    .split_once('-')
                    .is_some_and(|(_, rest)| rest.eq_ignore_ascii_case(operation))
            })
        })
    }

    /// Whether it is a hook that runs before Helm writes the release's objects.
    pub(super) fn runs_before(&self, operation: &str) -> bool {
        let event = format!("pre-{operation}");
        let mut events = self.events().into_iter().flatten();
        events.any(|it| it.eq_ignore_ascii_case(&event))
    }

    /// Whether it is a hook whose last copy Helm does not delete before it creates the next.
    pub(super) fn outlasts_its_run(&self) -> bool {
        let policy = ["metadata", "annotations", "helm.sh/hook-delete-policy"];
        let policy = self.body.str_at(&policy).filter(|_| self.is_hook());
        policy.is_some_and(|it| !it.to_ascii_lowercase().contains("before-hook-creation"))
    }

    /// Whether it is from `crds/`, which Helm applies at install and never again. That is nearly
    /// always a definition, but Helm takes any kind from there.
    /// <https://helm.sh/docs/chart_best_practices/custom_resource_definitions/>
    pub(super) fn is_from_crds(&self) -> bool {
        !self.template.contains("/templates/")
            && self.template.split('/').any(|folder| folder == "crds")
    }

    pub(crate) fn is_managed(&self) -> bool {
        !self.is_hook() && !self.is_from_crds()
    }
}

/// Every object, with hooks and the definitions from `crds/` if the text has them.
pub(crate) fn parse_manifest(text: &str) -> Result<Vec<ChartObject>> {
    let templates = templates_by_line(text);
    let objects = manifests::parse(text)?
        .manifests
        .into_iter()
        .map(|manifest| {
            let above = templates.partition_point(|(line, _)| *line < manifest.document_line);
            let template = above
                .checked_sub(1)
                .map_or("", |index| templates[index].1)
                .into();
            ChartObject {
                id: manifest.id,
                body: manifest.body,
                plain_keys: manifest.plain_keys,
                preconditions: manifest.preconditions,
                template,
                repeated_key: manifest.repeated_key,
            }
        });
    Ok(objects.collect())
}

fn templates_by_line(text: &str) -> Vec<(usize, &str)> {
    let lines = (1..).zip(text.lines());
    lines
        .filter_map(|(number, line)| Some((number, line.strip_prefix("# Source: ")?)))
        .collect()
}

/// The text of the objects that Helm manages, and that of the rest, which it never post-renders.
pub(super) fn split_off_unmanaged(text: &str) -> (String, String) {
    const START: &str = "---\n# Source: ";
    let is_managed = |document: &String| {
        parse_manifest(document).is_ok_and(|objects| objects.iter().all(ChartObject::is_managed))
    };
    let documents = text
        .split(START)
        .skip(1)
        .map(|document| format!("{START}{document}"));
    documents.partition(is_managed)
}
