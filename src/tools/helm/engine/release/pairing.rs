//! Pairs the objects in Helm's record with those that the next deploy would leave.

use std::collections::HashMap;

use super::index::Index;
use super::objects::NextObjects;
use crate::diff::diff;
use crate::model::{Action, Desired, KeepMark, Plan, WhenExisting, WhenNoNamespace};
use crate::tools::helm::engine::deployer::{
    ControlPurpose, ControlRender, Past, Renders, Revision,
};
use crate::tools::helm::engine::{Chart, ChartObject, Intent, Release};
use crate::value::{Side, Value};

/// What the deploy does to one object, and the renders that explain it.
pub(super) type Planned = (Plan, Renders);
/// An object that the record lacks.
type Newcomer = (ChartObject, Option<Planned>);

pub(super) struct Pairing<'a> {
    release: &'a Release,
    revision: &'a Revision,
    next: &'a NextObjects,
    is_install: bool,
    old: &'a Index<'a>,
    new: Index<'a>,
    rerenders: Vec<Rerender<'a>>,
    as_deployed: Vec<Index<'a>>,
    control: Option<(ControlPurpose, Index<'a>)>,
    /// Only if nothing that is looked up has changed, so that a checksum of it cannot have either.
    without_lookups: Option<[Index<'a>; 2]>,
}

/// A render that differs from the deploy's only in what is volatile, which a name may be.
struct Rerender<'a> {
    index: Index<'a>,
    /// For each object of the deploy's render that has another name here, its position here.
    renamed: HashMap<usize, usize>,
}

impl Rerender<'_> {
    fn body(&self, object: &ChartObject, deploys: &Index<'_>) -> Option<Value> {
        self.index.body(object).or_else(|| {
            let at = self.renamed.get(&deploys.position(object)?)?;
            Some(self.index.objects[*at].body.clone())
        })
    }
}

impl<'a> Pairing<'a> {
    pub(super) fn new(
        release: &'a Release,
        revision: &'a Revision,
        old: &'a Index<'a>,
        next: &'a NextObjects,
        is_install: bool,
    ) -> Self {
        let index = |objects: &'a Vec<ChartObject>| Index::new(objects, old.namespace);
        let new = index(&next.objects);
        let rerender = |index: Index<'a>| Rerender {
            renamed: new.renamed_in(&index),
            index,
        };
        let rerenders = Vec::from_iter(next.rerenders.iter().map(index).map(rerender));
        let without_lookups = next.without_lookups.as_ref();
        let without_lookups = without_lookups
            .map(|renders| renders.each_ref().map(index))
            .filter(|[emptied, _]| !lookups_change_data(old, &new, &rerenders, emptied));
        Self {
            release,
            revision,
            next,
            is_install,
            old,
            new,
            control: next
                .control
                .as_ref()
                .map(|(purpose, objects)| (*purpose, index(objects))),
            as_deployed: next.as_deployed.iter().map(index).collect(),
            without_lookups,
            rerenders,
        }
    }

    /// A plan for each recorded object, and the objects that are new. A hook that this deploy does
    /// not run has no plan.
    pub(super) fn plans(&self) -> (Vec<Option<Planned>>, Vec<Newcomer>) {
        let Self { old, new, .. } = self;
        let unchanged = |object| {
            (self.next.is_unchanged && self.is_deployed(object)).then(|| self.unchanged(object))
        };
        let mut plans: Vec<Option<Planned>> = old.objects.iter().map(unchanged).collect();
        let (mut created, renamed) = (Vec::new(), new.renamed_in(old));
        let counting = new
            .objects
            .iter()
            .enumerate()
            .filter(|(at, _)| new.counts(*at));
        for (position, object) in counting.filter(|(_, object)| self.is_deployed(object)) {
            let mut rerenders = self.rerenders.iter();
            let has_volatile_name = rerenders.any(|again| again.renamed.contains_key(&position));
            let is_renamed_by_chance =
                |at: &&usize| has_volatile_name && !self.had_steady_name(&old.objects[**at]);
            if let Some(at) = old.position(object) {
                plans[at] = Some(self.updated(&old.objects[at], object));
            } else if let Some(&at) = renamed.get(&position).filter(is_renamed_by_chance) {
                // The new one is created beside the old, so no field of that can refuse to change.
                let (plan, renders) = plans[at].insert(self.plan(
                    object,
                    Action::Update,
                    Desired::Body(object.body.clone()),
                ));
                (plan.replaces_if_refused, renders.has_volatile_name) = (true, true);
            } else {
                created.push((
                    object.clone(),
                    Some(self.plan(object, Action::Create, Desired::Body(object.body.clone()))),
                ));
            }
        }
        for (object, slot) in old.objects.iter().zip(&mut plans) {
            if slot.is_none() && self.is_deployed(object) {
                *slot = Some(self.leaving(object));
            }
        }
        let idle_hooks = new
            .objects
            .iter()
            .filter(|object| self.is_install && !self.is_deployed(object));
        created.extend(idle_hooks.map(|hook| (hook.clone(), None)));
        (plans, created)
    }

    fn had_steady_name(&self, recorded: &ChartObject) -> bool {
        let mut renders = self.as_deployed.iter();
        renders.len() > 1 && renders.all(|render| render.get(recorded).is_some())
    }

    fn is_deployed(&self, object: &ChartObject) -> bool {
        object.is_managed() || self.next.has_hooks && object.runs_on(self.operation())
    }

    fn operation(&self) -> &'static str {
        if self.is_install {
            "install"
        } else {
            "upgrade"
        }
    }

    /// The action on an object that is in both manifests.
    fn rewrite(&self, object: &ChartObject) -> Action {
        let outlives_uninstall = object.is_hook() || has_keep_mark(&object.body);
        let is_replaced =
            self.release.action() == Some(Action::Replace) || self.next.is_reinstalled;
        if is_replaced && !outlives_uninstall {
            Action::Replace
        } else {
            Action::Update
        }
    }

    fn unchanged(&self, object: &ChartObject) -> Planned {
        (
            self.bare_plan(object, self.rewrite(object)),
            Renders::default(),
        )
    }

    fn updated(&self, old: &ChartObject, new: &ChartObject) -> Planned {
        let (mut plan, renders) = if old.body == new.body {
            self.unchanged(old)
        } else {
            self.plan(new, self.rewrite(old), Desired::Body(new.body.clone()))
        };
        plan.api_version = (old.id.kind != new.id.kind).then(|| new.id.kind.api_version.clone());
        (plan, renders)
    }

    fn leaving(&self, object: &ChartObject) -> Planned {
        const KEPT: &str =
            "It leaves the release, and its resource-policy keeps it in the cluster.";
        let is_uninstalled = matches!(self.release.intent, Some(Intent::Uninstall));
        let (action, note) = match (has_keep_mark(&object.body), is_uninstalled) {
            _ if object.is_hook() => (Action::Orphan, Some("The deploy no longer runs this hook.")),
            _ if matches!(self.release.intent, Some(Intent::Orphan)) => (
                Action::Orphan,
                Some("Its release leaves the deploy, and stays installed."),
            ),
            (true, true) => (Action::Orphan, Some(KEPT)),
            (false, true) => (Action::Delete, Some("Its release is uninstalled.")),
            (true, false) => (Action::Orphan, self.next.note),
            (false, false) => (Action::Delete, self.next.note),
        };
        let (plan, renders) = self.plan(object, action, Desired::Absent);
        let asks_the_cluster = self.release.action() == Some(Action::Update) && object.is_managed();
        (
            Plan {
                note: note.map(str::to_owned),
                keep_mark: asks_the_cluster.then_some(has_keep_mark as KeepMark),
                ..plan
            },
            renders,
        )
    }

    fn past_of(&self, object: &ChartObject) -> Past {
        let is_recorded = !object.is_from_subchart() || self.next.has_whole_past;
        // A chart's own template may call a subchart's helper.
        let may_borrow = || {
            !self.next.has_whole_past
                && self.next.chart.as_deref().is_some_and(Chart::has_subcharts)
        };
        match self.next.past {
            Past::Rendered if is_recorded && may_borrow() => Past::Unrecorded,
            past @ (Past::Rendered | Past::Superseded | Past::Unknown) if is_recorded => past,
            _ if self.next.may_have_other_templates => Past::Superseded,
            _ => Past::Unrecorded,
        }
    }

    fn bare_plan(&self, object: &ChartObject, action: Action) -> Plan {
        let is_idle = self.release.action() == Some(Action::Keep);
        Plan {
            // Where the tool that embeds Helm does not run it, nothing is written.
            action: if is_idle { Action::Keep } else { action },
            when_existing: if !self.revision.upgrades_server_side && object.outlasts_its_run() {
                WhenExisting::Fail
            } else if self.release.takes_ownership() {
                WhenExisting::Adopt
            } else {
                WhenExisting::AdoptIfMarked
            },
            when_no_namespace: match object.id.namespace.as_deref() {
                Some(other) if other != self.old.namespace => WhenNoNamespace::Fail,
                _ if self.release.creates_namespace() => WhenNoNamespace::Create,
                _ => WhenNoNamespace::FailAtOnce,
            },
            is_early: object.runs_before(self.operation()),
            resolves_kinds_first: true,
            ..Plan::default()
        }
    }

    fn plan(&self, object: &ChartObject, action: Action, desired: Desired) -> Planned {
        let note = self.next.note.or(object
            .is_hook()
            .then_some("It is a hook, which the deploy runs."));
        let plan = Plan {
            desired,
            note: note.map(str::to_owned),
            ..self.bare_plan(object, action)
        };
        let renders = Renders {
            again: self
                .rerenders
                .iter()
                .map(|again| again.body(object, &self.new))
                .collect(),
            control: self.control.as_ref().map(|(purpose, index)| ControlRender {
                purpose: *purpose,
                body: index.body(object),
            }),
            without_lookups: self
                .without_lookups
                .iter()
                .flatten()
                .filter_map(|index| index.body(object))
                .collect(),
            as_deployed: self
                .as_deployed
                .iter()
                .map(|index| index.body(object))
                .collect(),
            past: self.past_of(object),
            may_differ_by_helm: self.next.may_differ_by_helm,
            has_nulls_moved_by_helm: self.next.has_nulls_moved_by_helm,
            has_volatile_name: false,
        };
        (plan, renders)
    }
}

/// Whether a Secret or a ConfigMap differs from the record because of what a lookup found. Such a
/// difference is the same in every render but `emptied`, whose lookups found nothing.
fn lookups_change_data(
    old: &Index<'_>,
    new: &Index<'_>,
    rerenders: &[Rerender<'_>],
    emptied: &Index<'_>,
) -> bool {
    let holds_data = |object: &&ChartObject| object.id.kind.holds_data();
    new.objects.iter().filter(holds_data).any(|object| {
        let recorded = old.get(object).map_or(&Value::Null, |old| &old.body);
        let changes = diff(recorded, &object.body, &|_| Vec::new());
        changes.iter().any(|change| {
            let agrees = |render: &Index<'_>| {
                let other = render.get(object);
                other.is_some_and(|other| {
                    change.path.follow(&other.body, Side::After) == change.after
                })
            };
            !agrees(emptied) && rerenders.iter().all(|again| agrees(&again.index))
        })
    })
}

/// An upgrade reads it from the live object, and an uninstall from the record.
/// <https://helm.sh/docs/howto/charts_tips_and_tricks/#tell-helm-not-to-uninstall-a-resource>
fn has_keep_mark(body: &Value) -> bool {
    body.str_at(&["metadata", "annotations", "helm.sh/resource-policy"]) == Some("keep")
}
