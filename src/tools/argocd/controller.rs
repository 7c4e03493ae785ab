//! What an Application or an ApplicationSet deploys, rendered from the repository.

use std::sync::Arc;

use super::destination::Destination;
use super::ignore::IgnoreRule;
use super::render::{self, Object, Workshop};
use super::rendered::{Deploy, RenderedObject};
use super::status::Status;
use super::sync::{self, Options};
use super::{GROUP, application, set, sources_of, tracking};
use crate::cluster::ClusterHandle;
use crate::kubernetes::{Kind, LiveObject, ObjectId};
use crate::model::{Outcome, Problem, Subject};
use crate::source::apps::{
    self, App, Contents, Controller, LiveApp, LiveRecord, Occasion, Recipe, Unread, View,
};
use crate::source::{Declarations, Namespaces, Rights};
use crate::tools::manifests::declare_rendered;
use crate::value::Value;

pub(super) struct Controllers;

impl Controller for Controllers {
    fn is_app(&self, kind: &Kind) -> bool {
        kind.group() == GROUP && matches!(&*kind.name, "Application" | "ApplicationSet")
    }

    fn is_input(&self, kind: &Kind) -> bool {
        kind.is("Secret")
    }

    fn words_of_apps_with_files(&self) -> &'static [&'static str] {
        &["repoURL"]
    }

    fn read(&self, app: &App, view: &View<'_>) -> Result<Recipe, Unread> {
        let workshop = Workshop::new(app, view);
        match &*app.id.kind.name {
            "Application" => read_application(app, &workshop),
            _ => read_set(app, &workshop),
        }
    }

    /// The inventory has asked for the same, and says what went wrong.
    fn live_apps(
        &self,
        handle: &ClusterHandle,
        scope: &Namespaces,
        _: &mut Rights,
    ) -> Result<Vec<LiveApp>, Problem> {
        let cluster = &handle.cluster;
        let applications = application::within(cluster, scope, &mut Outcome::default());
        let mut all = Vec::from_iter(applications.iter().map(live_application));
        // A set that cannot be read leaves its Applications as they are.
        let mut sets = Vec::from_iter(all.iter().filter_map(|it| it.parent.clone()));
        sets.retain(|id| {
            id.kind.name == "ApplicationSet" && scope.only.is_empty() && scope.except.is_empty()
        });
        sets.sort();
        sets.dedup();
        all.extend(
            sets.iter()
                .filter_map(|id| cluster.get(id).ok()?)
                .map(|object| LiveApp {
                    parent: tracking::application_of(&object),
                    record: LiveRecord::Elsewhere,
                    has_other_record: true,
                    object,
                }),
        );
        Ok(all)
    }
}

fn live_application(live: &Arc<LiveObject>) -> LiveApp {
    let mut owners = live.body.items_at(&["metadata", "ownerReferences"]).iter();
    let set = owners.find(|it| it.str_at(&["kind"]) == Some("ApplicationSet"));
    let set = set
        .and_then(|it| it.str_at(&["name"]))
        .map(|name| ObjectId {
            kind: Kind::new(&live.id.kind.api_version, "ApplicationSet"),
            namespace: live.id.namespace.clone(),
            name: name.into(),
        });
    LiveApp {
        object: live.clone(),
        parent: set.or_else(|| tracking::application_of(live)),
        record: applied_record(live).unwrap_or(LiveRecord::Elsewhere),
        has_other_record: true,
    }
}

/// What to render for objects that keep no copy of themselves, if that gives what was synced.
fn applied_record(live: &LiveObject) -> Option<LiveRecord> {
    let (options, spec) = (Options::of(&live.body), live.body.get("spec")?);
    let keeps_no_copy = options.has("ServerSideApply=true") || options.has("Replace=true");
    if !keeps_no_copy || render::names_the_revision(spec) {
        return None;
    }
    let (sources, status) = (sources_of(spec), Status(live.status()));
    let mut commits = Vec::new();
    for (source, revision) in sources.iter().zip(status.synced_revisions(sources)?) {
        match source.get("chart") {
            // A range of versions may mean another by now.
            Some(_) if source.str_at(&["targetRevision"]) != Some(revision) => return None,
            Some(_) => {}
            None => commits.push(revision),
        }
    }
    commits.dedup();
    match commits[..] {
        [] => Some(LiveRecord::Checkout),
        [commit] => Some(LiveRecord::Commit(commit.to_owned())),
        _ => None,
    }
}

fn read_application(app: &App, workshop: &Workshop<'_>) -> Result<Recipe, Unread> {
    let spec = app.body.get("spec").unwrap_or(&Value::Null);
    let elsewhere = other_cluster(app, workshop);
    let prepared = render::prepare(&app.id.name, spec, elsewhere.is_none(), workshop)?;
    let rules = spec.items_at(&["ignoreDifferences"]).iter();
    let deploy = Arc::new(Deploy {
        application: app.id.clone(),
        options: Options::of(&app.body),
        own_rules: rules.map(IgnoreRule::of_application).collect(),
        shared: workshop.shared.clone(),
    });
    let render = move |occasion: &Occasion<'_>| {
        let mut found = Declarations::from_files(Vec::new());
        let objects = (prepared.render)(occasion, &mut found.outcome)?;
        declare(&deploy, objects, &mut found);
        if let Some(name) = &elsewhere {
            let provider = apps::other_cluster(name);
            for object in &mut found.objects {
                object.declared.origin.provider = Some(provider.clone());
            }
        }
        Ok(found)
    };
    Ok(Recipe {
        policy: sync::of_application(&app.body),
        contents: prepared.contents,
        render: Box::new(render),
    })
}

/// The name of an Application's destination, unless that is the cluster which Argo CD runs in.
fn other_cluster(app: &App, workshop: &Workshop<'_>) -> Option<String> {
    let stated = Destination::of(&app.body);
    stated.name()?;
    let installation = &workshop.shared.installation;
    if (workshop.view.cluster()).is_some_and(|it| installation.is_here(&it.cluster, &stated)) {
        return None;
    }
    let registered = workshop.declared_clusters();
    stated.among(registered.values()).name().map(str::to_owned)
}

fn read_set(app: &App, workshop: &Workshop<'_>) -> Result<Recipe, Unread> {
    let spec = app.body.get("spec").unwrap_or(&Value::Null);
    let generated = set::generate(spec, workshop)?;
    let rules = spec.items_at(&["ignoreApplicationDifferences"]).iter();
    let deploy = Arc::new(Deploy {
        application: app.id.clone(),
        options: Options::of(&Value::Null),
        own_rules: rules.map(IgnoreRule::of_set).collect(),
        shared: workshop.shared.clone(),
    });
    let set = app.id.clone();
    let render = move |occasion: &Occasion<'_>| {
        let mut found = Declarations::from_files(Vec::new());
        let objects = generated.applications.into_iter().map(|(name, body)| {
            let id = ObjectId {
                kind: Kind::new(&set.kind.api_version, "Application"),
                namespace: set.namespace.clone(),
                name,
            };
            Object::new(id, body, Vec::new())
        });
        declare(&deploy, objects.collect(), &mut found);
        let mut gaps = Vec::from_iter(generated.repeated.iter().map(|name| {
            Problem::new(
                format!("it generates several Applications named {name}, so Argo CD writes none"),
                "Put a parameter that tells them apart into the template's name.",
            )
        }));
        gaps.extend(generated.gap);
        for problem in gaps {
            if occasion.is_touched {
                let (id, cluster) = (set.clone(), None);
                found
                    .outcome
                    .could_not_check(problem, Some(Subject { id, cluster }));
            } else {
                found
                    .outcome
                    .pass_over("ApplicationSets that may generate more", 1);
            }
        }
        Ok(found)
    };
    Ok(Recipe {
        policy: sync::of_set(&app.body),
        contents: Contents::Anything,
        render: Box::new(render),
    })
}

fn declare(deploy: &Arc<Deploy>, objects: Vec<Object>, found: &mut Declarations) {
    let facts = Arc::new(deploy.facts());
    for object in objects {
        (deploy.shared.draws).note(&object.id.name, &object.body, &object.again);
        let deployer = RenderedObject::new(deploy, object.again, object.has_volatile_name);
        declare_rendered(
            object.id,
            object.body,
            object.places,
            &facts,
            Box::new(deployer),
            found,
        );
    }
}
