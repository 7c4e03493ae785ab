//! The apps, and the objects that they look up, which a cluster has once it has caught up with the
//! base or with the branch.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::path::Path;
use std::sync::Arc;

use super::node::{Node, Reading};
use super::view::Scene;
use super::{App, Removal};
use crate::kubernetes::{Kind, ObjectId};
use crate::model::Place;
use crate::source::Key;
use crate::source::git::real_path;

/// An object that no app has yielded: one of the manifests, or a live app.
pub(super) struct Root {
    pub base: Option<Arc<App>>,
    pub head: Option<Arc<App>>,
    /// Whether it stays in the cluster though the branch removes it.
    pub lingers: bool,
}

#[derive(Default)]
pub(super) struct Index {
    entries: BTreeMap<Key, Entry>,
    /// Each app comes before what it deploys.
    order: Vec<Key>,
}

#[derive(Clone)]
struct Entry {
    object: Arc<App>,
    /// The app that deploys it.
    owner: Option<Key>,
}

type Nodes = BTreeMap<Key, Node>;

impl Index {
    pub(super) fn get(&self, key: &Key) -> Option<&Arc<App>> {
        Some(&self.entries.get(key)?.object)
    }

    pub(super) fn objects(&self) -> impl Iterator<Item = (&Key, &Arc<App>)> {
        self.entries.iter().map(|(key, entry)| (key, &entry.object))
    }

    pub(super) fn list(&self, kind: &Kind, namespace: &str) -> Vec<Arc<App>> {
        let wanted = (kind.group(), &*kind.name, Some(namespace));
        let found =
            (self.objects()).filter(|(key, _)| (&*key.0, &*key.1, key.2.as_deref()) == wanted);
        found.map(|(_, object)| object.clone()).collect()
    }

    /// The base's and the branch's, as far as the apps have been rendered.
    pub(super) fn both(scene: &Scene<'_>, roots: &[Root], nodes: &Nodes) -> [Self; 2] {
        let all = Vec::from_iter(roots);
        let indexes = Self::from_roots(scene, &all, nodes);
        let yielded = (indexes.iter().flat_map(|index| index.entries.values())).filter(|entry| {
            entry
                .owner
                .as_ref()
                .is_some_and(|it| *it != scene.key(&entry.object.id))
        });
        let yielded = Yielded::of(yielded.map(|it| (&it.object.id, &*it.object.places)));
        let is_renamed = |root: &&Root| {
            root.head.iter().chain(&root.base).any(|object| {
                let entry = |index: &'_ Self| index.entries.get(&scene.key(&object.id)).cloned();
                (indexes.iter().filter_map(entry)).all(|entry| entry.owner.is_none())
                    && yielded.has(&object.id, &object.places)
            })
        };
        let kept = Vec::from_iter(roots.iter().filter(|root| !is_renamed(root)));
        if kept.len() == all.len() {
            indexes
        } else {
            Self::from_roots(scene, &kept, nodes)
        }
    }

    fn from_roots(scene: &Scene<'_>, roots: &[&Root], nodes: &Nodes) -> [Self; 2] {
        let unowned = |object: &Arc<App>| Entry {
            object: object.clone(),
            owner: None,
        };
        let [mut base, mut head] = [Self::default(), Self::default()];
        let old = roots.iter().filter_map(|root| root.base.as_ref());
        base.grow(scene, old.map(unowned), nodes, offered_in_base);
        let new = (roots.iter()).filter_map(|root| root.head.as_ref());
        head.grow(scene, new.map(unowned), nodes, offered_after_merge);
        // What nobody prunes goes on as it was: an orphaned app still deploys.
        for key in &base.order {
            let entry = &base.entries[key];
            if head.entries.contains_key(key) {
                continue;
            }
            let lingers = match &entry.owner {
                Some(owner) => (nodes.get(owner).and_then(|it| it.removal()))
                    .is_some_and(|removal| removal.spares(&entry.object.body)),
                None => roots.iter().any(|root| {
                    root.lingers
                        && (root.base.as_ref()).is_some_and(|it| Arc::ptr_eq(it, &entry.object))
                }),
            };
            if lingers {
                head.grow(scene, [entry.clone()], nodes, offered_after_merge);
            }
        }
        [base, head]
    }

    /// Adds entries and all that they lead to. What an app deploys outranks the bare file.
    fn grow(
        &mut self,
        scene: &Scene<'_>,
        start: impl IntoIterator<Item = Entry>,
        nodes: &Nodes,
        offered: fn(&Node) -> &[Arc<App>],
    ) {
        let mut queue = VecDeque::from_iter(start);
        while let Some(entry) = queue.pop_front() {
            let key = scene.key(&entry.object.id);
            if let Some(held) = self.entries.get_mut(&key) {
                if held.owner.is_none() {
                    *held = entry;
                }
                continue;
            }
            let children = nodes.get(&key).into_iter().flat_map(offered);
            queue.extend(children.map(|object| Entry {
                object: object.clone(),
                owner: Some(key.clone()),
            }));
            self.order.push(key.clone());
            self.entries.insert(key, entry);
        }
    }
}

fn offered_by(reading: Option<&Reading>) -> Option<&[Arc<App>]> {
    Some(&reading?.rendered()?.offered)
}

/// Where one side cannot be rendered the other stands in, so that nothing seems to come or go.
fn offered_in_base(node: &Node) -> &[Arc<App>] {
    let offered = offered_by(node.in_base()).or(offered_by(node.head.as_ref()));
    offered.unwrap_or_default()
}

fn offered_after_merge(node: &Node) -> &[Arc<App>] {
    let head = node.head.as_ref().and_then(Reading::rendered);
    let head = head.filter(|it| it.policy.held.is_none());
    let offered = head.map(|it| &*it.offered).or(offered_by(node.in_base()));
    offered.unwrap_or_default()
}

impl Node {
    /// What becomes of an object that only the base's version of this app has.
    pub(super) fn removal(&self) -> Option<Removal> {
        Some(match &self.head {
            Some(head) => {
                let policy = &head.state.as_ref().ok()?.policy;
                let is_empty = head
                    .rendered()
                    .is_some_and(|it| it.found.objects.is_empty());
                (policy.on_emptying.filter(|_| is_empty)).unwrap_or(policy.on_leaving)
            }
            None => self.base.as_ref()?.state.as_ref().ok()?.policy.on_deletion,
        })
    }
}

/// What apps deploy, to tell which of the manifests are only their raw material. An app may give an
/// object another namespace or name than its file does.
pub(super) struct Yielded {
    names: HashSet<Key>,
    documents: HashSet<(std::path::PathBuf, usize)>,
}

impl Yielded {
    pub(super) fn of<'a>(objects: impl Iterator<Item = (&'a ObjectId, &'a [Place])>) -> Self {
        let (mut names, mut spelled) = (HashSet::new(), HashSet::<(&Path, usize)>::new());
        for (id, places) in objects {
            let (group, kind, namespace, name) = spelling(id);
            names.insert((group.clone(), kind.clone(), None, name.clone()));
            names.insert((group, kind, namespace, name));
            spelled.extend(places.iter().filter_map(document));
        }
        let real = |(file, line)| Some((real_path(file)?, line));
        Self {
            names,
            documents: spelled.into_iter().filter_map(real).collect(),
        }
    }

    pub(super) fn has(&self, id: &ObjectId, places: &[Place]) -> bool {
        let is_used =
            |(file, line)| real_path(file).is_some_and(|it| self.documents.contains(&(it, line)));
        self.names.contains(&spelling(id)) || places.first().and_then(document).is_some_and(is_used)
    }
}

fn spelling(id: &ObjectId) -> Key {
    let (group, kind) = (id.kind.group().into(), id.kind.name.clone());
    (group, kind, id.namespace.clone(), id.name.clone())
}

/// The document that is the object itself, and not one that makes it or lists it.
fn document(place: &Place) -> Option<(&Path, usize)> {
    let route = place.route.as_ref()?;
    (!route.is_whole && !route.is_template && route.start.is_empty())
        .then_some((&place.file, place.line))
}
