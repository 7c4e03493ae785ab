//! Pairs what the apps deploy in the base with what they deploy in the branch, and plans each
//! object as its controller would treat it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::index::Yielded;
use super::node::{Node, Progress, Reading};
use super::view::Scene;
use super::{Policy, Removal, Unread, name_of};
use crate::model::{
    Action, Declared, Departure, Desired, Origin, Outcome, Plan, Problem, Provenance, Provider,
};
use crate::source::{Declarations, Key, ManagedObject};

/// An object, and the other cluster that it is in.
type Slot = (Option<Arc<Provider>>, Key);

fn slot(scene: &Scene<'_>, declared: &Declared) -> Slot {
    (declared.origin.provider.clone(), scene.key(&declared.id))
}

/// An object of one side, with the app that deploys it.
struct Member {
    object: ManagedObject,
    app: String,
    policy: Policy,
}

#[derive(Default)]
struct Pairing {
    /// Each has its plan, if there is a base.
    kept: BTreeMap<Slot, ManagedObject>,
    created: Vec<(Slot, Member)>,
    removed: BTreeMap<Slot, (Member, Removal)>,
}

pub(super) fn all(
    scene: &Scene<'_>,
    nodes: BTreeMap<Key, Node>,
    mut manifests: Vec<ManagedObject>,
    found: &mut Declarations,
) {
    let mut pairing = Pairing::default();
    for node in nodes.into_values() {
        remark(scene, &node, found);
        pairing.add(scene, node, found);
    }
    let mut objects = pairing.finish(scene, &manifests, &mut found.outcome);
    // With no base the checkout is the record, though a branch of it may never have been deployed.
    if !scene.has_base
        && scene
            .revisions
            .as_ref()
            .is_ok_and(|it| !it.is_at_default_branch())
    {
        for declared in objects.iter_mut().map(|it| &mut it.declared) {
            if let Provenance::Checkout(departure) = &mut declared.provenance {
                *departure = Some(Box::new(Departure::Possible));
            }
        }
    }
    let declared = objects.iter().map(|it| &it.declared);
    let yielded = Yielded::of(declared.map(|it| (&it.id, &*it.origin.places)));
    manifests.retain(|it| !yielded.has(&it.declared.id, &it.declared.origin.places));
    found.objects.extend(manifests.into_iter().chain(objects));
}

/// Says what cannot be rendered, and what the merge will not deploy.
fn remark(scene: &Scene<'_>, node: &Node, found: &mut Declarations) {
    node.readings()
        .for_each(|it| it.grant_lookups(scene, &mut found.rights));
    let outcome = &mut found.outcome;
    if let Some(reading) = node.readings().find(|it| it.state.is_err()) {
        let is_base = node.head.as_ref().is_none_or(|it| it.state.is_ok());
        let matters = node.is_touched || node.may_hide_edits;
        return reading.report(scene, matters, is_base, outcome);
    }
    let Some(head) = &node.head else {
        return;
    };
    let name = name_of(&head.app.id);
    outcome.warnings.extend(head.inputs.remarks.clone());
    if let Some(reason) = node.held().filter(|_| node.is_touched) {
        outcome.warn(format!(
            "The {name} {reason}, so the merge deploys nothing of it."
        ));
    }
    let is_edited = |path| (scene.edited.iter()).any(|edited| edited.at(path).next().is_some());
    if let Some((pin, _)) = head.inputs.pinned.iter().find(|(_, path)| is_edited(path)) {
        outcome.warn(format!(
            "The {name} follows {pin}, so the merge deploys none of the edits to its files."
        ));
    }
}

impl Reading {
    /// Reports why it could not be rendered. `matters` says whether the branch may change it.
    pub(super) fn report(
        &self,
        scene: &Scene<'_>,
        matters: bool,
        is_base: bool,
        outcome: &mut Outcome,
    ) {
        let problem = match &self.state {
            Ok(_) => return,
            Err(Unread::Beyond(what, _)) if !matters => return outcome.pass_over(what, 1),
            Err(Unread::Broken(_)) if !matters && scene.is_offline() => {
                return outcome.pass_over("unchanged apps that cannot be rendered", 1);
            }
            Err(Unread::Beyond(_, problem) | Unread::Broken(problem)) => self.tidy(problem),
        };
        let side = if is_base { " as the base has it" } else { "" };
        let problem = Problem {
            cause: format!(
                "what it deploys cannot be rendered{side}: {}",
                problem.cause
            ),
            ..problem
        };
        outcome.could_not_check(problem, Some(scene.handle.subject(self.app.id.clone())));
    }

    pub(super) fn grant_lookups(&self, scene: &Scene<'_>, rights: &mut crate::source::Rights) {
        for id in self.inputs.live.iter().filter(|_| !scene.is_offline()) {
            let plural = id.kind.guess_plural();
            rights.grant(id.namespace.as_ref(), id.kind.group(), &plural, &["get"]);
        }
    }
}

impl Pairing {
    fn add(&mut self, scene: &Scene<'_>, node: Node, found: &mut Declarations) {
        let (removal, held, is_touched) = (node.removal(), node.held(), node.is_touched);
        let [is_head_known, is_base_known] =
            [&node.head, &node.base].map(|side| side.as_ref().is_none_or(|it| it.state.is_ok()));
        // Without the base's render, there is nothing to hold the branch's against.
        if !is_base_known {
            return;
        }
        let (mut old, mut known) = (BTreeMap::new(), Vec::new());
        if let Some((members, rest)) = node.base.and_then(members) {
            old.extend(
                members
                    .into_iter()
                    .map(|it| (slot(scene, &it.object.declared), it)),
            );
            if !is_head_known {
                // What is deployed can still be checked for drift.
                return old
                    .into_iter()
                    .for_each(|(key, it)| self.keep(key, it.object));
            }
            known = rest.outcome.unforeseen;
            let revisions = scene.revisions.as_ref().ok();
            if let Some(base) = revisions.and_then(|it| it.tree(&scene.base_revision()).ok()) {
                let deferred = rest.deferred.into_iter();
                (found.deferred).extend(deferred.filter_map(|it| it.into_base(&base.1)));
            }
        }
        if let Some((members, mut rest)) = node.head.and_then(members) {
            // What the base has too is not this branch's to mend.
            (rest.outcome.unforeseen)
                .retain(|(problem, _)| !known.iter().any(|(it, _)| it == problem));
            found.add(rest);
            for mut member in members {
                let key = slot(scene, &member.object.declared);
                match old.remove(&key) {
                    Some(earlier) => member.plan(Some(*earlier.object.declared)),
                    None if is_touched => {
                        self.created.push((key, member));
                        continue;
                    }
                    None if scene.has_base => member.plan_untouched(),
                    None => {}
                }
                self.keep(key, member.object);
            }
        }
        for (key, mut member) in old {
            member.policy.held = held;
            self.removed.extend(removal.map(|it| (key, (member, it))));
        }
    }

    /// Of an object that several apps deploy, the version that changes is the one to show.
    fn keep(&mut self, key: Slot, object: ManagedObject) {
        let plan = object.declared.plan.as_ref();
        let changes = plan.is_some_and(|it| !matches!(it.desired, Desired::Unchanged));
        if changes || !self.kept.contains_key(&key) {
            self.kept.insert(key, object);
        }
    }

    fn finish(
        mut self,
        scene: &Scene<'_>,
        manifests: &[ManagedObject],
        outcome: &mut Outcome,
    ) -> Vec<ManagedObject> {
        let plain = manifests
            .iter()
            .map(|it| (slot(scene, &it.declared), &*it.declared));
        let plain: BTreeMap<_, _> = plain.collect();
        for (key, mut member) in std::mem::take(&mut self.created) {
            let earlier = match self.removed.remove(&key) {
                Some((from, removal)) => {
                    let body = from.object.declared.recorded.as_ref();
                    let is_pruned =
                        from.policy.held.is_none() && body.is_some_and(|it| !removal.spares(it));
                    if is_pruned && member.policy.held.is_some() {
                        // Nothing takes it over.
                        self.removed.insert(key, (from, removal));
                        continue;
                    }
                    if is_pruned {
                        outcome.warn(format!(
                            "Objects move from the {} to the {}. The first may delete them before \
                             the second takes them over, unless it stops pruning first.",
                            from.app, member.app
                        ));
                    }
                    Some(*from.object.declared)
                }
                None => {
                    let other = self.kept.get(&key).map(|it| &*it.declared);
                    other.or(plain.get(&key).copied()).map(record_of)
                }
            };
            member.plan(earlier);
            self.keep(key, member.object);
        }
        for (key, (member, removal)) in self.removed {
            self.kept
                .entry(key)
                .or_insert_with(|| member.removed(removal));
        }
        self.kept.into_values().collect()
    }
}

fn record_of(declared: &Declared) -> Declared {
    let (id, body) = (declared.id.clone(), declared.recorded.clone());
    Declared::new(id, body, Origin::default(), declared.facts.clone())
}

/// The objects of an app that was rendered, and all else that it declares.
fn members(reading: Reading) -> Option<(Vec<Member>, Declarations)> {
    let Progress {
        policy, mut found, ..
    } = reading.state.ok()?;
    let member = |object| Member {
        object,
        app: name_of(&reading.app.id),
        policy: policy.clone(),
    };
    Some((found.objects.drain(..).map(member).collect(), found))
}

impl Member {
    fn plan_untouched(&mut self) {
        let is_written = self.policy.rewrites_untouched && self.policy.held.is_none();
        self.object.declared.plan = Some(Box::new(Plan {
            action: if is_written {
                Action::Update
            } else {
                Action::Keep
            },
            ..Plan::default()
        }));
    }

    fn plan(&mut self, earlier: Option<Declared>) {
        let declared = &mut self.object.declared;
        crate::source::pair::plan(declared, earlier, self.policy.replaces_if_refused);
        self.hold();
    }

    fn removed(mut self, removal: Removal) -> ManagedObject {
        let declared = &mut self.object.declared;
        declared.plan = Some(Box::new(match removal {
            Removal::DeleteUnless(keep_mark) => crate::source::pair::removal(declared, keep_mark),
            Removal::Orphan(why) => Plan {
                action: Action::Orphan,
                desired: Desired::Absent,
                note: Some(why.to_owned()),
                ..Plan::default()
            },
        }));
        // The base's files are not in the pull request, so nothing points into them.
        declared.origin.places.clear();
        self.hold();
        self.object
    }

    fn hold(&mut self) {
        if let (Some(reason), Some(plan)) = (self.policy.held, &mut self.object.declared.plan) {
            (plan.action, plan.keep_mark) = (Action::Keep, None);
            plan.note = Some(format!(
                "Its {} {reason}, so the merge does not deploy this.",
                self.app
            ));
        }
    }
}
