//! `ignoreDifferences`, in an Application and in `argocd-cm`.

use std::sync::Arc;

use wildmatch::WildMatch;

use super::jq;
use crate::cluster::Cluster;
use crate::input;
use crate::kubernetes::{Kind, ObjectId};
use crate::model::{Declared, Problem};
use crate::tools::json_pointer;
use crate::value::{Pattern, Text, Value};

pub(super) struct IgnoreRule {
    group: WildMatch,
    kind: WildMatch,
    namespace: Option<Text>,
    name: Option<Text>,
    pub paths: Vec<Pattern>,
    /// Why it may cover more than those.
    unread: Option<Problem>,
    managers: Vec<Text>,
}

impl IgnoreRule {
    pub(super) fn of_application(entry: &Value) -> Self {
        let text = |key| entry.str_at(&[key]);
        let (group, kind) = (
            text("group").unwrap_or_default(),
            text("kind").unwrap_or_default(),
        );
        Self {
            namespace: text("namespace").map(Text::from),
            name: text("name").map(Text::from),
            ..Self::new(group, kind, entry)
        }
    }

    /// An entry of `ignoreApplicationDifferences`.
    pub(super) fn of_set(entry: &Value) -> Self {
        Self {
            name: entry.str_at(&["name"]).map(Text::from),
            ..Self::new(super::GROUP, "Application", entry)
        }
    }

    fn new(group: &str, kind: &str, entry: &Value) -> Self {
        let texts = |key| entry.items_at(&[key]).iter().filter_map(Value::as_str);
        let mut paths = Vec::from_iter(texts("jsonPointers").filter_map(json_pointer::pattern_of));
        let mut unread = None;
        for expression in texts("jqPathExpressions") {
            match jq::patterns_of(expression) {
                Some(patterns) => paths.extend(patterns),
                None => unread = Some(not_understood(expression)),
            }
        }
        Self {
            group: WildMatch::new(group),
            kind: WildMatch::new(kind),
            namespace: None,
            name: None,
            paths,
            unread,
            managers: texts("managedFieldsManagers").map(Text::from).collect(),
        }
    }

    pub(super) fn selects(&self, id: &ObjectId) -> bool {
        self.group.matches(id.kind.group())
            && self.kind.matches(&id.kind.name)
            && self.name.as_ref().is_none_or(|name| *name == id.name)
            && (self.namespace.is_none() || self.namespace == id.namespace)
    }
}

/// Notes the places where drift is ignored, and returns the managers whose fields are.
pub(super) fn tolerate(
    declared: &mut Declared,
    own: &[IgnoreRule],
    shared: &Result<Arc<[IgnoreRule]>, Problem>,
) -> Vec<Text> {
    let rules = own.iter().chain(shared.as_deref().unwrap_or_default());
    let rules = Vec::from_iter(rules.filter(|rule| rule.selects(&declared.id)));
    let unread = rules.iter().find_map(|rule| rule.unread.as_ref());
    let origin = &mut declared.origin;
    origin.tolerated_drift = rules.iter().flat_map(|rule| rule.paths.clone()).collect();
    origin.unread_tolerances = unread.or(shared.as_ref().err()).cloned();
    rules.iter().flat_map(|it| it.managers.clone()).collect()
}

fn not_understood(expression: &str) -> Problem {
    Problem::new(
        format!("the jq expression `{expression}` in ignoreDifferences is not understood"),
        "Write it with fields, `[]` and `select(.field == \"value\")`, or put an ignore rule for \
         what it covers in driftsift.yaml.",
    )
}

/// The rules for all Applications of the Argo CD that runs in a namespace.
pub(super) fn of_installation(
    cluster: &Cluster,
    namespace: &Text,
) -> Result<Arc<[IgnoreRule]>, Problem> {
    let id = ObjectId {
        kind: Kind::new("v1", "ConfigMap"),
        namespace: Some(namespace.clone()),
        name: "argocd-cm".into(),
    };
    let settings = cluster.get(&id)?;
    let mut rules = Vec::new();
    for (key, text) in settings
        .iter()
        .flat_map(|settings| settings.body.entries_at(&["data"]))
    {
        if let Some(selector) = key.strip_prefix("resource.customizations.ignoreDifferences.") {
            let (group, kind) = match selector {
                "all" => ("*", "*"),
                _ => selector.split_once('_').unwrap_or(("", selector)),
            };
            rules.push(IgnoreRule::new(group, kind, &parsed(text)));
        } else if key == "resource.customizations" {
            for (selector, entry) in parsed(text).entries_at(&[]) {
                let (group, kind) = selector.split_once('/').unwrap_or(("", selector));
                let entry = entry
                    .get("ignoreDifferences")
                    .map(parsed)
                    .unwrap_or_default();
                rules.push(IgnoreRule::new(group, kind, &entry));
            }
        }
    }
    Ok(rules.into())
}

/// Each setting is YAML inside a text. Argo CD itself fails on one that is broken.
fn parsed(text: &Value) -> Value {
    let documents = input::documents(text.as_str().unwrap_or_default()).unwrap_or_default();
    documents
        .into_iter()
        .next()
        .map(|document| document.value)
        .unwrap_or_default()
}
