//! A finding's path, read back from its spelling, and what people would call that place.

use crate::kubernetes::fields::{WAYS_TO_THE_POD, is_text_map};
use crate::report::Finding;
use crate::report::redact::has_mask;

#[derive(Clone, Default)]
pub(crate) struct Path<'a> {
    pub steps: Vec<Step<'a>>,
}

#[derive(Clone)]
pub(crate) struct Step<'a> {
    /// As the report spells it, with its dot or its brackets.
    spelling: &'a str,
    pub is_item: bool,
    /// A field's name, or what people call an item, if that is known.
    pub name: Option<String>,
}

impl Step<'_> {
    pub(crate) fn field(&self) -> Option<&str> {
        self.name.as_deref().filter(|_| !self.is_item)
    }
}

impl<'a> Path<'a> {
    pub(super) fn of(finding: &'a Finding) -> Self {
        let mut item_names = finding.item_names.iter().cloned();
        let mut rest = finding.path.as_deref().unwrap_or_default();
        let mut steps = Vec::new();
        while !rest.is_empty() {
            let spelling;
            (spelling, rest) = rest.split_at(length_of_first_step(rest));
            let inside = (spelling.strip_prefix('[')).and_then(|it| it.strip_suffix(']'));
            let (is_item, name) = match inside {
                None => (false, Some(spelling.trim_start_matches('.').to_owned())),
                Some(quoted) if quoted.starts_with('"') => (false, Some(unquoted(quoted))),
                Some(key) if key.contains('=') => (true, Some(values_of_key(key))),
                Some(_) => (true, item_names.next().flatten().filter(|it| !has_mask(it))),
            };
            steps.push(Step {
                spelling,
                is_item,
                name,
            });
        }
        Self { steps }
    }

    /// The path as the report spells it, which ignore rules take.
    pub(crate) fn spelled(&self) -> String {
        self.steps.iter().map(|step| step.spelling).collect()
    }

    /// How many steps a start of this path has, given its spelling.
    pub(super) fn steps_in(&self, start: &str) -> Option<usize> {
        let mut length = 0;
        let last = self.steps.iter().position(|step| {
            length += step.spelling.len();
            length == start.len()
        });
        last.map(|last| last + 1)
    }

    /// The name of the field that is `back` steps before the last.
    pub(super) fn field_from_end(&self, back: usize) -> Option<&str> {
        self.steps.iter().rev().nth(back)?.field()
    }

    /// The key, if this is a label or an annotation.
    pub(super) fn metadata_key(&self) -> Option<&str> {
        let is_one = matches!(self.field_from_end(1), Some("labels" | "annotations"))
            && self.field_from_end(2) == Some("metadata");
        self.field_from_end(0).filter(|_| is_one)
    }

    pub(super) fn has_field(&self, name: &str) -> bool {
        self.steps.iter().any(|step| step.field() == Some(name))
    }

    /// What people call the items that the spelling gives only by position.
    pub(crate) fn item_names(&self) -> Vec<&str> {
        let by_position = |step: &&Step| step.is_item && !step.spelling.contains('=');
        let items = self.steps.iter().filter(by_position);
        items.filter_map(|step| step.name.as_deref()).collect()
    }

    /// The steps below the spec of a workload's pods, if the path leads there.
    pub(super) fn in_pod(&self) -> Option<&[Step<'a>]> {
        WAYS_TO_THE_POD.iter().find_map(|way| {
            let (start, rest) = self.steps.split_at_checked(way.len())?;
            let fields = start.iter().map(Step::field);
            (fields.eq(way.iter().copied().map(Some)) && !rest.is_empty()).then_some(rest)
        })
    }

    /// The name of the container that the path leads into, and the steps inside it.
    pub(super) fn in_container(&self) -> Option<(&str, &[Step<'a>])> {
        let [list, container, rest @ ..] = self.in_pod()? else {
            return None;
        };
        let is_inside = matches!(list.field()?, "containers" | "initContainers");
        Some((container.name.as_deref()?, rest)).filter(|_| is_inside && !rest.is_empty())
    }

    /// The steps below the schema of a CustomResourceDefinition, if the path leads there.
    pub(super) fn in_schema(&self) -> Option<&[Step<'a>]> {
        let is_root = |step: &Step| step.field() == Some("openAPIV3Schema");
        let rest = &self.steps[self.steps.iter().position(is_root)? + 1..];
        Some(rest).filter(|rest| !rest.is_empty())
    }

    /// The place in few words, such as `env[MODE].value` or `rules[HostDown].expr`.
    pub(super) fn label(&self) -> String {
        if let Some(steps) = self.in_schema() {
            let is_named = |step: &&Step| step.field() != Some("properties");
            return joined(steps.iter().filter(is_named).map(|step| (step, false)));
        }
        let mut steps = self.below_the_container();
        // The position of an argument says nothing that its value does not.
        if let [list @ .., last] = steps
            && last.name.is_none()
        {
            steps = list;
        }
        let last_named = (steps.iter()).rposition(|step| step.is_item && step.name.is_some());
        let mut steps = &steps[last_named.unwrap_or(0).saturating_sub(1)..];
        if let [metadata, rest @ ..] = steps
            && metadata.field() == Some("metadata")
            && !rest.is_empty()
        {
            steps = rest;
        }
        joined(steps.iter().map(|step| (step, false)))
    }

    /// The label with `*` for every item and every free key, which similar places share.
    pub(super) fn shape(&self) -> String {
        let steps = self.below_the_container();
        let is_free = |at: usize| at > 0 && steps[at - 1].field().is_some_and(is_text_map);
        let open = (steps.iter().enumerate()).map(|(at, step)| (step, step.is_item || is_free(at)));
        let lists = steps.iter().rposition(|step| step.is_item);
        joined(open.skip(lists.unwrap_or(0).saturating_sub(1)))
    }

    /// What tells this place from others of its shape: its item's name, or else its key.
    pub(super) fn distinction(&self) -> Option<&str> {
        let steps = self.below_the_container();
        let item = steps.iter().rfind(|it| it.is_item && it.name.is_some());
        item.or(steps.last())?.name.as_deref()
    }

    fn below_the_container(&self) -> &[Step<'a>] {
        let in_container = self.in_container().map(|(_, steps)| steps);
        in_container.or(self.in_pod()).unwrap_or(&self.steps)
    }
}

/// Spells the steps, with items by name and `*` for each step that is marked as open.
fn joined<'a>(steps: impl Iterator<Item = (&'a Step<'a>, bool)>) -> String {
    let spelled: String = steps
        .map(
            |(step, is_open)| match (is_open, step.is_item, &step.name) {
                (true, true, _) => "[*]".to_owned(),
                (true, false, _) => ".*".to_owned(),
                (false, true, Some(name)) => format!("[{name}]"),
                (false, ..) => step.spelling.to_owned(),
            },
        )
        .collect();
    spelled.trim_start_matches('.').to_owned()
}

fn length_of_first_step(text: &str) -> usize {
    let mut characters = text.char_indices().skip(1);
    if !text.starts_with('[') {
        let next = characters.find(|(_, it)| matches!(it, '.' | '['));
        return next.map_or(text.len(), |(at, _)| at);
    }
    let mut is_quoted = false;
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            '"' => is_quoted = !is_quoted,
            ']' if !is_quoted => return at + 1,
            _ => {}
        }
    }
    text.len()
}

fn unquoted(text: &str) -> String {
    serde_json::from_str(text).unwrap_or_else(|_| text.to_owned())
}

/// `53/UDP`, for `port=53,protocol=UDP`.
fn values_of_key(key: &str) -> String {
    match key.split_once('=') {
        Some((_, only)) if only.starts_with('"') => unquoted(only),
        _ => {
            let values = key.split(',').map(|part| part.rsplit('=').next());
            Vec::from_iter(values.flatten()).join("/")
        }
    }
}
