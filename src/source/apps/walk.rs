//! Reads and renders apps until nothing new turns up.
//!
//! An app may look up an object that another one deploys, at any depth. So each round works out
//! anew what the cluster would hold, and reads again whichever app was told otherwise.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::idle::Idle;
use super::index::{Index, Root};
use super::node::Node;
use super::view::Scene;
use super::{App, LiveApp};
use crate::model::{Action, Declared, Outcome, Problem};
use crate::source::{Key, ManagedObject};

/// Far more than any depth takes. Apps that rewrite their own inputs might never settle.
const MOST_ROUNDS: usize = 100;

pub(super) struct Walk<'a> {
    scene: &'a Scene<'a>,
    roots: Vec<Root>,
    nodes: BTreeMap<Key, Node>,
    /// The apps that the base or the branch has. Other nodes were read on the way.
    reached: BTreeSet<Key>,
}

impl<'a> Walk<'a> {
    /// Every app that these lead to.
    pub(super) fn all(
        scene: &'a Scene<'a>,
        manifests: &[ManagedObject],
        live: &[LiveApp],
        outcome: &mut Outcome,
    ) -> BTreeMap<Key, Node> {
        let roots = manifests.iter().filter_map(|it| root(scene, &it.declared));
        let mut walk = Self {
            scene,
            roots: roots.collect(),
            nodes: BTreeMap::new(),
            reached: BTreeSet::new(),
        };
        let live = if scene.has_base { live } else { &[] };
        let mut idle = Idle::new(scene);
        if (0..MOST_ROUNDS).all(|_| walk.advance(&mut idle) || walk.start_from(live)) {
            let problem = Problem::new(
                "the apps keep changing each other, or lead ever deeper",
                "Look for an app that deploys a new version of itself, or of its own inputs.",
            );
            outcome.could_not_check(problem, None);
        }
        walk.nodes.retain(|key, _| walk.reached.contains(key));
        walk.doubt_the_unrendered(&mut idle, manifests);
        walk.nodes
    }

    /// An edit that nothing accounts for may be to the files of an app which we never got to see.
    fn doubt_the_unrendered(&mut self, idle: &mut Idle, manifests: &[ManagedObject]) {
        let is_unrendered =
            |node: &Node| !node.is_touched && node.readings().any(|it| it.state.is_err());
        if self.nodes.values().any(is_unrendered) && self.has_stray_edit(manifests) {
            for (key, node) in &mut self.nodes {
                node.may_hide_edits =
                    is_unrendered(node) && idle.may_lead_on(self.scene, key, node);
            }
        }
    }

    fn has_stray_edit(&self, manifests: &[ManagedObject]) -> bool {
        let (Some(edited), Ok(revisions)) = (&self.scene.edited, &self.scene.revisions) else {
            return false;
        };
        let inputs = self
            .nodes
            .values()
            .flat_map(Node::readings)
            .map(|it| &it.inputs);
        let of_apps = inputs.flat_map(|it| it.paths.iter().chain(it.pinned.iter().map(|it| &it.1)));
        let places = manifests.iter().flat_map(|it| &it.declared.origin.places);
        let files = BTreeSet::from_iter(places.map(|it| &it.file));
        let of_manifests = Vec::from_iter(files.iter().filter_map(|it| revisions.inside(it)));
        let known = BTreeSet::from_iter(of_apps.chain(&of_manifests).flat_map(|it| edited.at(it)));
        // No app deploys a README, or the repository's own settings such as `.github`.
        let may_be_deployed = |file: &&PathBuf| {
            !file.to_string_lossy().starts_with('.') && file.extension().is_none_or(|it| it != "md")
        };
        (edited.all().filter(may_be_deployed)).any(|file| !known.contains(file))
    }

    /// Returns whether there was anything to do.
    fn advance(&mut self, idle: &mut Idle) -> bool {
        let scene = self.scene;
        let [base, head] = &Index::both(scene, &self.roots, &self.nodes);
        let apps = (base.objects().chain(head.objects()))
            .filter(|(_, it)| scene.following.is_app(&it.id.kind));
        self.reached = apps.map(|(key, _)| key.clone()).collect();
        let is_due = |key: &&Key| {
            (self.nodes.get(*key)).is_none_or(|node| node.is_stale(scene, key, base, head))
        };
        let due = Vec::from_iter(self.reached.iter().filter(is_due));
        let read = |key: &&Key| (Key::clone(key), Node::read(scene, key, base, head));
        let read: Vec<_> = due.par_iter().map(read).collect();
        let has_read = !read.is_empty();
        self.nodes.extend(read);

        let next = self.next(idle, base, head);
        let nodes = self.nodes.iter_mut().filter(|(key, _)| next.contains(key));
        let nodes = Vec::from_iter(nodes.map(|(_, node)| node));
        (nodes.into_par_iter().with_max_len(1)).for_each(|node| node.render(scene));
        has_read || !next.is_empty()
    }

    /// The apps to render now. One that lacks an input waits for the others, which may bring it.
    fn next(&self, idle: &mut Idle, base: &Index, head: &Index) -> BTreeSet<Key> {
        let scene = self.scene;
        let reached = || self.reached.iter().map(|key| (key, &self.nodes[key]));
        let (needed, others): (Vec<_>, Vec<_>) = reached()
            .filter(|(_, node)| node.is_waiting())
            .partition(|(key, node)| {
                node.is_touched || !scene.is_offline() || idle.may_lead_on(scene, key, node)
            });
        let has_inputs = |node: &Node| {
            let mut looked_up = node.readings().flat_map(|it| &it.inputs.objects);
            looked_up.all(|(_, found)| found.is_some())
        };
        let mut next = Vec::from_iter(needed.iter().filter(|(_, node)| has_inputs(node)));
        if next.is_empty() && !others.is_empty() {
            let sought = super::idle::sought(scene, reached().map(|(_, it)| it), base, head);
            next.extend(
                (others.iter()).filter(|(key, node)| idle.may_mention(scene, key, node, &sought)),
            );
        }
        if next.is_empty() {
            next.extend(&needed);
        }
        next.into_iter().map(|(key, _)| Key::clone(key)).collect()
    }

    /// Adds the topmost of the live apps that nothing has led to. Returns whether there were any.
    fn start_from(&mut self, live: &[LiveApp]) -> bool {
        let key = |app: &LiveApp| self.scene.key(&app.object.id);
        let left = Vec::from_iter(live.iter().filter(|it| !self.reached.contains(&key(it))));
        let keys = BTreeSet::from_iter(left.iter().map(|it| key(it)));
        let is_topmost = |app: &&&LiveApp| {
            let parent = app.parent.as_ref().map(|it| self.scene.key(it));
            parent.is_none_or(|it| it == key(app) || !keys.contains(&it))
        };
        // Where each has a parent, they form a cycle.
        let start = Vec::from_iter(left.iter().filter(is_topmost).copied());
        for app in if start.is_empty() { &left } else { &start } {
            let app = Some(Arc::new(App::from(&*app.object)));
            self.roots.push(Root {
                base: app.clone(),
                head: app,
                lingers: false,
            });
        }
        !left.is_empty()
    }
}

fn root(scene: &Scene<'_>, declared: &Declared) -> Option<Root> {
    if !scene.following.is_app_or_input(&declared.id.kind) {
        return None;
    }
    let object = |body: &crate::value::Value| {
        Arc::new(App {
            id: declared.id.clone(),
            body: body.clone(),
            places: declared.origin.places.clone(),
        })
    };
    let base = declared.recorded.as_ref().map(object);
    Some(Root {
        head: match declared.plan {
            Some(_) => declared.desired().map(object),
            None => base.clone(),
        },
        base,
        lingers: declared.action(None) == Some(Action::Orphan),
    })
}
