//! With no cluster, an app that the branch does not touch has nothing to report. It is rendered only
//! if the words in its files show that it may matter to one that is touched.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use walkdir::WalkDir;

use super::index::Index;
use super::node::{Node, Reading};
use super::revisions::Revision;
use super::view::Scene;
use super::{App, Contents};
use crate::kubernetes::ObjectId;
use crate::source::Key;

/// The kind and the name of an object, in lower case.
type Sought = BTreeSet<(String, String)>;

pub(super) struct Idle {
    texts: Texts,
    /// The words of the apps that may read what the branch edits, in lower case too.
    leads: Vec<String>,
}

/// The text of each app and its files, in lower case; none if that does not tell what it holds.
#[derive(Default)]
struct Texts(HashMap<Key, (Arc<App>, Option<String>)>);

impl Idle {
    pub(super) fn new(scene: &Scene<'_>) -> Self {
        let edited = scene.edited.iter().zip(&scene.revisions);
        let edited =
            edited.flat_map(|(all, revisions)| all.all().map(|it| revisions.in_checkout(it)));
        let edited = Vec::from_iter(edited);
        let controllers = scene.following.controllers.iter();
        let words = controllers.flat_map(|it| it.words_of_apps_reading(&edited));
        Self {
            texts: Texts::default(),
            leads: words.map(str::to_lowercase).collect(),
        }
    }

    /// Whether it may declare an app that reads a file which the branch edits.
    pub(super) fn may_lead_on(&mut self, scene: &Scene<'_>, key: &Key, node: &Node) -> bool {
        (self.texts.of(scene, key, node))
            .is_none_or(|text| self.leads.iter().any(|it| text.contains(it)))
    }

    /// Whether it may declare one of these objects, or an app that refers to one.
    pub(super) fn may_mention(
        &mut self,
        scene: &Scene<'_>,
        key: &Key,
        node: &Node,
        sought: &Sought,
    ) -> bool {
        let words = node.head.as_ref().map(words_of).unwrap_or_default();
        self.texts.of(scene, key, node).is_none_or(|text| {
            let variable_names = text
                .lines()
                .filter(|it| it.contains("name: ") && it.contains("${"));
            let variable_names = Vec::from_iter(variable_names);
            // A name that has a variable in it has that variable's value, or its default.
            let may_be_made = |name: &str| {
                let parts = variable_names
                    .iter()
                    .filter_map(|it| it.split_once(":=").or(it.split_once(":-")));
                let mut defaults = parts.filter_map(|(_, rest)| rest.split('}').next());
                !variable_names.is_empty()
                    && (words.iter().any(|word| name.contains(word))
                        || defaults.any(|default| name.contains(default)))
            };
            (sought.iter()).any(|(kind, name)| {
                text.contains(kind) && (text.contains(name) || may_be_made(name))
            })
        })
    }
}

impl Texts {
    fn of(&mut self, scene: &Scene<'_>, key: &Key, node: &Node) -> Option<&str> {
        let reading = node.head.as_ref()?;
        if (self.0.get(key)).is_none_or(|(app, _)| app.body != reading.app.body) {
            (self.0).insert(key.clone(), (reading.app.clone(), text_of(scene, reading)));
        }
        self.0.get(key)?.1.as_deref()
    }
}

/// Every short text in an app and in what it looks up, since any may be a variable's value.
fn words_of(reading: &Reading) -> Vec<String> {
    let looked_up = reading.inputs.objects.iter().flat_map(|(_, found)| found);
    let mut words = Vec::new();
    for object in looked_up.chain([&reading.app]) {
        object.body.for_each_scalar("", &mut |_, scalar| {
            let text = scalar
                .scalar_text()
                .filter(|it| !it.is_empty() && !it.contains(' '));
            words.extend(text.map(|it| it.to_lowercase().into()));
        });
    }
    words
}

fn text_of(scene: &Scene<'_>, reading: &Reading) -> Option<String> {
    match reading.contents {
        Contents::Leaves => return Some(String::new()),
        Contents::AsWritten if reading.inputs.pinned.is_empty() => {}
        _ => return None,
    }
    let root = scene
        .revisions
        .as_ref()
        .ok()?
        .tree(&Revision::Checkout)
        .ok()?;
    let mut text = String::new();
    // A patch may bring a reference. The app's own references are short texts.
    reading.app.body.for_each_scalar("", &mut |_, scalar| {
        text.extend(scalar.as_str().filter(|it| it.contains([':', '\n'])));
    });
    for path in BTreeSet::from_iter(&reading.inputs.paths) {
        let entries = WalkDir::new(root.0.join(path)).into_iter();
        for entry in entries
            .filter_entry(|it| it.file_name() != ".git")
            .flatten()
        {
            if entry.file_type().is_file() {
                text += &crate::input::read_text(entry.path()).unwrap_or_default();
            }
        }
    }
    Some(text.to_lowercase())
}

/// The objects that an unrendered app may have to do with: those that an app has looked for in
/// vain, inputs that the branch changes, and what it removes, which may be declared twice.
pub(super) fn sought<'a>(
    scene: &Scene<'_>,
    nodes: impl Iterator<Item = &'a Node>,
    base: &Index,
    head: &Index,
) -> Sought {
    let mut sought: Vec<&ObjectId> = Vec::new();
    for node in nodes {
        // An app that nobody renders needs nothing.
        let is_needed = |it: &&Reading| node.is_touched || it.state.is_err() || !node.is_waiting();
        let looked_up = node
            .readings()
            .filter(is_needed)
            .flat_map(|it| &it.inputs.objects);
        sought.extend(
            looked_up
                .filter(|(_, found)| found.is_none())
                .map(|(id, _)| id),
        );
        let ids = |side: &'a Option<Reading>| {
            let rendered = side.iter().filter_map(Reading::rendered);
            rendered
                .flat_map(|it| &it.found.objects)
                .map(|it| &it.declared.id)
        };
        if node.is_touched {
            let kept: HashSet<Key> = ids(&node.head).map(|id| scene.key(id)).collect();
            sought.extend(ids(&node.base).filter(|id| !kept.contains(&scene.key(id))));
        }
    }
    for (index, other) in [(base, head), (head, base)] {
        let differing = (index.objects())
            .filter(|(key, object)| other.get(key).is_none_or(|it| it.body != object.body));
        let ids = differing.map(|(_, object)| &object.id);
        sought.extend(ids.filter(|id| scene.following.is_input(&id.kind)));
    }
    let words = |id: &ObjectId| {
        (
            id.kind.name.to_lowercase().into(),
            id.name.to_lowercase().into(),
        )
    };
    sought.into_iter().map(words).collect()
}
