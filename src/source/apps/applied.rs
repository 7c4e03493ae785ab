//! The apps in the cluster. Each says which commit it has applied, and a render of that commit is
//! the record of its objects.

use std::sync::Arc;

use rayon::prelude::*;

use super::index::Index;
use super::node::Reading;
use super::revisions::{Reference, Revision};
use super::view::{Scene, View};
use super::{App, LiveApp, LiveRecord, Occasion};
use crate::model::{Problem, Provenance};
use crate::source::Declarations;

pub(super) fn find(scene: &Scene<'_>, found: &mut Declarations) -> Vec<LiveApp> {
    let mut all = Vec::new();
    for (controller, scope) in &scene.following.from_cluster {
        match controller.live_apps(scene.handle, scope, &mut found.rights) {
            Ok(apps) => all.extend(apps),
            Err(problem) => {
                found.rights.problems.insert(problem.clone());
                found.outcome.could_not_check(problem, None);
            }
        }
    }
    all
}

pub(super) fn declare(scene: &Scene<'_>, live: &[LiveApp], found: &mut Declarations) {
    let records = live.par_iter().with_max_len(1);
    let records: Vec<_> = records.filter_map(|app| record_of(scene, app)).collect();
    records.into_iter().for_each(|record| found.add(record));
}

/// None where the base's render or another source serves as the record.
fn record_of(scene: &Scene<'_>, live: &LiveApp) -> Option<Declarations> {
    let revisions = scene.revisions.as_ref().ok();
    let commit = match &live.record {
        LiveRecord::Elsewhere => return None,
        LiveRecord::Checkout => None,
        LiveRecord::Commit(name) => revisions.and_then(|it| it.commit_of(Reference::Commit(name))),
    };
    let (base, nothing) = (scene.base_revision(), Index::default());
    let revision = commit.clone().map_or(Revision::Checkout, Revision::Commit);
    if scene.has_base && (commit.is_none() || revision == base) {
        return None;
    }
    let app = Arc::new(App::from(&*live.object));
    let view = |revision| View::new(scene, [&nothing; 2], revision);
    let is_same = |reading: &Reading, other: &Revision| {
        let differing = revisions
            .zip(commit.as_ref())
            .map(|(all, it)| all.differing(it, other));
        let differing = differing.and_then(Result::ok);
        reading.state.is_ok()
            && reading.inputs.pinned.is_empty()
            && differing.is_some_and(|it| !reading.inputs.has_path_in(&it))
    };
    // Where the checkout has the same files, findings can point into them.
    let mut reading = Reading::new(scene, &app, view(Revision::Checkout))?;
    if commit.is_some() && !is_same(&reading, &Revision::Checkout) {
        reading = Reading::new(scene, &app, view(revision).for_every_reference())?;
    }
    if scene.has_base && is_same(&reading, &base) {
        return None;
    }
    let mut found = Declarations::from_files(Vec::new());
    let pass_over = |mut found: Declarations| {
        (found.outcome).pass_over("apps whose applied commit could not be rendered", 1);
        Some(found)
    };
    // The checkout may be ahead of the cluster, and its edits would then pass for drift.
    if let (None, LiveRecord::Commit(name)) = (&commit, &live.record)
        && reading.state.is_ok()
        && !(reading.inputs.paths.is_empty() && reading.inputs.pinned.is_empty())
    {
        if live.has_other_record {
            return pass_over(found);
        }
        let problem = Problem::new(
            format!("this clone lacks the applied commit {name}"),
            "Fetch it. In a workflow, add `fetch-depth: 0` to the checkout step.",
        );
        let subject = scene.handle.subject(app.id.clone());
        found.outcome.could_not_check(problem, Some(subject));
        return Some(found);
    }
    let occasion = Occasion {
        context: scene.context,
        secrets: scene.secrets,
        has_base: false,
        is_touched: false,
        edits: &[],
    };
    reading.render(scene, &occasion);

    reading.grant_lookups(scene, &mut found.rights);
    match reading.state {
        Ok(progress) => found.add(progress.found),
        // What the base renders is then the record.
        Err(_) if scene.has_base => {}
        Err(_) if live.has_other_record => return pass_over(found),
        Err(_) => reading.report(scene, false, false, &mut found.outcome),
    }
    for declared in found.objects.iter_mut().map(|it| &mut it.declared) {
        if commit.is_some() {
            (declared.provenance, declared.origin.is_own_record) = (Provenance::State, false);
        }
    }
    Some(found)
}
