//! Pairs base with head. The base is then the record, and the head is what a deploy would write.

use std::collections::BTreeMap;

use super::apps::Following;
use super::{Conventions, Declarations, FileSource, ManagedObject};
use crate::input::name_of;
use crate::kubernetes::ObjectId;
use crate::model::{Action, Declared, Desired, KeepMark, Origin, Plan, Problem};
use crate::value::{Text, Value};

/// The same for one object in two sets of manifests, however each spells its namespace.
pub(crate) type Key = (Text, Text, Option<Text>, Text);

pub(crate) fn key_of(id: &ObjectId, default_namespace: &str) -> Key {
    let namespace = id.kind.seems_namespaced().then(|| {
        id.namespace
            .clone()
            .unwrap_or_else(|| default_namespace.into())
    });
    (
        id.kind.group().into(),
        id.kind.name.clone(),
        namespace,
        id.name.clone(),
    )
}

type Side = BTreeMap<Key, (ManagedObject, &'static Conventions)>;

/// The objects of all sources that are files, so that one which moves between them is still paired.
pub(super) struct Sides<'a> {
    namespace: &'a str,
    following: &'a Following,
    head: Side,
    base: Side,
    without_base: Side,
}

impl<'a> Sides<'a> {
    pub(super) fn new(namespace: &'a str, following: &'a Following) -> Self {
        Self {
            namespace,
            following,
            head: Side::new(),
            base: Side::new(),
            without_base: Side::new(),
        }
    }

    pub(super) fn add_head(&mut self, source: &dyn FileSource, found: &mut Declarations) {
        self.take(found, source, |it| &mut it.head);
    }

    pub(super) fn add_without_base(&mut self, source: &dyn FileSource, found: &mut Declarations) {
        self.take(found, source, |it| &mut it.without_base);
    }

    pub(super) fn add_base(&mut self, source: &dyn FileSource, found: &mut Declarations) {
        self.take(found, source, |it| &mut it.base);
    }

    fn take(
        &mut self,
        found: &mut Declarations,
        from: &dyn FileSource,
        side: fn(&mut Self) -> &mut Side,
    ) {
        let (namespace, following, side) = (self.namespace, self.following, side(self));
        for object in found.objects.drain(..) {
            let (declared, key) = (&object.declared, key_of(&object.declared.id, namespace));
            let earlier = side.get(&key).map(|(it, _)| &it.declared);
            if let Some(earlier) = earlier.filter(|it| it.recorded != declared.recorded) {
                let [first, last] = [earlier, declared].map(|it| {
                    let place = it.origin.places.first();
                    place.map(|it| name_of(&it.file)).unwrap_or_default()
                });
                let twice = format!(
                    "{} {} is declared twice",
                    declared.id.kind.name, declared.id.name
                );
                if following.is_app(&declared.id.kind) {
                    let problem = Problem::new(
                        format!("{twice}, so the one in {first} is not followed"),
                        "Check each cluster's folder in a run of its own, or remove one of the two.",
                    );
                    found.outcome.could_not_check(problem, None);
                } else {
                    found.outcome.warn(format!(
                        "{twice}. As with kubectl, the last counts, which is in {last}."
                    ));
                }
            }
            side.insert(key, (object, from.conventions()));
        }
    }

    /// A commit's files are not the user's to mend, so this warns of nothing.
    pub(super) fn add_committed_base(&mut self, source: &dyn FileSource, all: Vec<ManagedObject>) {
        for object in all {
            let key = key_of(&object.declared.id, self.namespace);
            self.base.insert(key, (object, source.conventions()));
        }
    }

    pub(super) fn lacks_head(&self) -> bool {
        self.head.is_empty()
    }

    /// Whether there are objects, and all are held against a base that has none.
    pub(super) fn is_all_new(&self) -> bool {
        !self.head.is_empty() && self.base.is_empty() && self.without_base.is_empty()
    }

    pub(super) fn pair(mut self) -> Vec<ManagedObject> {
        let mut objects = Vec::new();
        for (key, (mut object, conventions)) in self.head {
            let earlier = self.base.remove(&key).map(|(it, _)| *it.declared);
            plan(
                &mut object.declared,
                earlier,
                conventions.replaces_if_refused,
            );
            objects.push(object);
        }
        // An object is not deleted if it has moved to a path with no base.
        self.base
            .retain(|key, _| !self.without_base.contains_key(key));
        let gone = self.base.into_values();
        objects.extend(gone.map(|(object, conventions)| removed(*object.declared, conventions)));
        objects.extend(self.without_base.into_values().map(|(object, _)| object));
        objects
    }
}

/// Makes the body of `declared` what is desired, and that of `earlier` its record.
pub(super) fn plan(
    declared: &mut Declared,
    earlier: Option<Declared>,
    replaces_if_refused: fn(&Value) -> bool,
) {
    let body = declared.recorded.take().unwrap_or_default();
    let version = declared.id.kind.api_version.clone();
    // A hook leaves no object to update, and a mark that only the branch has hides no drift.
    if let Some(earlier) = earlier.filter(|it| declared.is_hook || !it.is_hook) {
        declared.is_hook = earlier.is_hook;
        (declared.id, declared.recorded) = (earlier.id, earlier.recorded);
        declared.plain_keys.recorded = earlier.plain_keys.recorded;
        declared.has_new_preconditions = declared.preconditions != earlier.preconditions;
    }
    let replaces_if_refused = replaces_if_refused(&body);
    let (action, desired) = match &declared.recorded {
        None => (Action::Create, Desired::Body(body)),
        Some(recorded) if *recorded == body => (Action::Update, Desired::Unchanged),
        Some(_) => (Action::Update, Desired::Body(body)),
    };
    let own = declared.plan.take().unwrap_or_default();
    declared.plan = Some(Box::new(Plan {
        action,
        desired,
        replaces_if_refused,
        api_version: Some(version).filter(|version| *version != declared.id.kind.api_version),
        when_no_namespace: own.when_no_namespace,
        resolves_kinds_first: own.resolves_kinds_first,
        ..Plan::default()
    }));
}

/// The plan for an object that is pruned unless it has a mark.
pub(super) fn removal(declared: &Declared, keep_mark: KeepMark) -> Plan {
    const KEPT: &str = "It leaves the deploy, and its own annotation keeps it in the cluster.";
    let stays = (declared.recorded.as_ref()).is_some_and(keep_mark);
    Plan {
        action: if stays {
            Action::Orphan
        } else {
            Action::Delete
        },
        desired: Desired::Absent,
        note: stays.then(|| KEPT.to_owned()),
        // Someone may have marked the live object alone.
        keep_mark: (!stays).then_some(keep_mark),
        ..Plan::default()
    }
}

/// The base's files are not in the pull request, so nothing points into them.
fn removed(declared: Declared, conventions: &Conventions) -> ManagedObject {
    let plan = match conventions.never_prunes {
        Some(why) => Plan {
            action: Action::Orphan,
            desired: Desired::Absent,
            note: Some(why.to_owned()),
            ..Plan::default()
        },
        None => removal(&declared, conventions.keep_mark),
    };
    let (facts, deployer) = (conventions.pruner)();
    ManagedObject {
        declared: Box::new(Declared {
            plan: Some(Box::new(plan)),
            origin: Origin::default(),
            facts,
            ..declared
        }),
        deployer,
    }
}
