//! `--manifests` and their base: files, folders and kustomizations of Kubernetes objects.

mod base;
mod default_branch;
mod deployer;
mod encrypted;
mod files;
mod git;
mod kustomization;
mod kustomize;
mod membership;
mod not_objects;
mod parse;
mod read;
mod requests;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};

use super::{Selection, Shared, Tool, describe_files};
use crate::input::{is_stdin, name_of};
use crate::kubernetes::ObjectId;
use crate::model::{Action, Declared, Desired, Origin, Plan};
use crate::sift::About;
use crate::source::{Declarations, ManagedObject, SourceContext, sops};
use crate::value::Secrets;

use base::GitBase;
use default_branch::DefaultBranches;
pub(crate) use deployer::{Applier, last_write_by_annotation};
pub(crate) use membership::mark_like;
pub(super) use parse::{Key, key_of, parse};
use read::{Reading, file_of, read_path};

type Objects = BTreeMap<Key, ManagedObject>;

pub(super) struct Manifests;

impl Tool for Manifests {
    fn describe(&self, selection: &Selection) -> Vec<String> {
        let reference = selection
            .base_ref
            .iter()
            .filter(|_| !selection.manifests.is_empty());
        describe_files("manifests", &selection.manifests)
            .chain(describe_files("base manifests", &selection.base_manifests))
            .chain(reference.map(|reference| format!("base manifests at {reference}")))
            .collect()
    }

    fn has_plan(&self, selection: &Selection) -> bool {
        !selection.base_manifests.is_empty() || selection.base_ref.is_some()
    }

    fn load(
        &self,
        selection: &Selection,
        context: &SourceContext<'_>,
        _: &mut Shared,
        _: &Secrets,
    ) -> Result<Declarations> {
        let mut found = Declarations::from_files(Vec::new());
        let has_base_files = !selection.base_manifests.is_empty();
        let mut git = match (&selection.base_ref, &selection.default_base_ref) {
            (Some(reference), _) => Some(GitBase::new(reference, false, context)),
            (None, Some(reference)) if !has_base_files => {
                Some(GitBase::new(reference, true, context))
            }
            _ => None,
        };
        let (mut head, mut base, mut without_base) =
            (Objects::new(), Objects::new(), Objects::new());
        let key_of = |id: &ObjectId| key_of(id, &context.namespace);
        let mut default_branches = DefaultBranches::new(&selection.manifests, context);
        for path in &selection.manifests {
            // A branch may remove a path, or every object in it.
            let is_removed = git.is_some() && !path.exists() && !is_stdin(path);
            let mut reading = if is_removed {
                Reading::default()
            } else {
                read_path(path, context.trust, context)?
            };
            let from_git = git
                .as_mut()
                .map(|git| git.read(path, &mut reading))
                .transpose()?
                .flatten();
            let has_base = has_base_files || from_git.is_some();
            if !has_base_files && from_git.as_ref().is_none_or(|earlier| earlier.count == 0) {
                require_manifests(path, &reading)?;
            }
            found.outcome.has_plan |= has_base;
            if !has_base && git.is_none() {
                found.outcome.could_not_foresee(base::missing(), None);
            }
            let objects = if has_base {
                &mut head
            } else {
                default_branches.note(path, &mut reading);
                &mut without_base
            };
            add(reading, objects, &context.namespace, &mut found);
            if let Some(earlier) = from_git {
                found.outcome.add(earlier.outcome);
                let objects = earlier.objects.into_iter();
                base.extend(objects.map(|object| (key_of(&object.declared.id), object)));
            }
        }
        for path in &selection.base_manifests {
            let mut reading = read_path(path, context.trust, context)?;
            // What the branch passes over is counted already.
            reading.outcome.passed_over.clear();
            if head.is_empty() {
                require_manifests(path, &reading)?;
            }
            add(reading, &mut base, &context.namespace, &mut found);
        }
        if found.outcome.has_plan && base.is_empty() {
            found.outcome.warn(
                "The base holds no manifests, so every object counts as new, and none is checked \
                 for drift.",
            );
        }
        // An object is not deleted if it has moved to a path with no base.
        base.retain(|key, _| head.contains_key(key) || !without_base.contains_key(key));
        found.objects.extend(plan(head, base));
        found.objects.extend(without_base.into_values());
        sops::seal_all(&mut found.objects, &mut found.outcome);
        Ok(found)
    }

    fn rules(&self) -> Vec<&'static About> {
        encrypted::RULES.into()
    }
}

fn require_manifests(path: &Path, reading: &Reading) -> Result<()> {
    ensure!(
        path.exists() || is_stdin(path),
        "cannot read {}: there is no such file; check the path",
        name_of(path)
    );
    ensure!(
        reading.count > 0,
        "{} holds no manifests\nName YAML or JSON files of Kubernetes objects, or a kustomization. \
         Render a chart first. A `releases:` list goes with --spec.",
        name_of(path)
    );
    Ok(())
}

fn add(reading: Reading, objects: &mut Objects, namespace: &str, found: &mut Declarations) {
    found.files.extend(reading.files);
    found.outcome.add(reading.outcome);
    for object in reading.objects {
        let (declared, key) = (&object.declared, key_of(&object.declared.id, namespace));
        if objects
            .get(&key)
            .is_some_and(|earlier| earlier.declared.recorded != declared.recorded)
        {
            found.outcome.warn(format!(
                "{} {} is declared twice. As with kubectl, the last counts, which is in {}.",
                declared.id.kind.name,
                declared.id.name,
                file_of(&declared.origin)
            ));
        }
        objects.insert(key, object);
    }
}

/// With a base, that is the record, and the manifests themselves are what is desired.
fn plan(head: Objects, mut base: Objects) -> Vec<ManagedObject> {
    let mut objects = Vec::new();
    for (key, mut object) in head {
        let declared = &mut object.declared;
        let body = declared.recorded.take().unwrap_or_default();
        let version = declared.id.kind.api_version.clone();
        // A hook leaves no object to update, and a mark that only the branch has hides no drift.
        let is_hook = declared.is_hook;
        if let Some(earlier) = base
            .remove(&key)
            .filter(|it| is_hook || !it.declared.is_hook)
        {
            declared.is_hook = earlier.declared.is_hook;
            (declared.id, declared.recorded) = (earlier.declared.id, earlier.declared.recorded);
        }
        let replaces_if_refused = requests::is_forced(&body);
        let (action, desired) = match &declared.recorded {
            None => (Action::Create, Desired::Body(body)),
            Some(recorded) if *recorded == body => (Action::Update, Desired::Unchanged),
            Some(_) => (Action::Update, Desired::Body(body)),
        };
        declared.plan = Some(Box::new(Plan {
            action,
            desired,
            replaces_if_refused,
            api_version: Some(version).filter(|version| *version != declared.id.kind.api_version),
            ..Plan::default()
        }));
        objects.push(object);
    }
    objects.extend(base.into_values().map(|object| removed(object.declared)));
    objects
}

/// The base's files are not in the pull request, so nothing points into them.
fn removed(declared: Declared) -> ManagedObject {
    const KEPT: &str = "It leaves the deploy, and its own annotation keeps it in the cluster.";
    let stays = declared
        .recorded
        .as_ref()
        .is_some_and(requests::is_never_pruned);
    let plan = Plan {
        action: if stays {
            Action::Orphan
        } else {
            Action::Delete
        },
        desired: Desired::Absent,
        note: stays.then(|| KEPT.to_owned()),
        // Someone may have marked the live object alone.
        keep_mark: (!stays).then_some(requests::is_never_pruned),
        ..Plan::default()
    };
    ManagedObject {
        declared: Declared {
            plan: Some(Box::new(plan)),
            origin: Origin::default(),
            ..declared
        },
        deployer: Box::new(Applier::PLAIN),
    }
}
