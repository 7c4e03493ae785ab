//! What an Application or an ApplicationSet deploys, rendered from the repository.

use std::path::PathBuf;
use std::sync::Arc;

use super::destination::Destination;
use super::ignore::IgnoreRule;
use super::render::{self, Object, Workshop};
use super::rendered::{Deploy, RenderedObject};
use super::sync::{self, Options};
use super::{GROUP, set, starts};
use crate::cluster::ClusterHandle;
use crate::kubernetes::{Kind, ObjectId};
use crate::model::{Problem, Subject};
use crate::source::apps::{
    self, App, Contents, Controller, LiveApp, Occasion, Recipe, Unread, View,
};
use crate::source::{Declarations, Namespaces, Rights};
use crate::tools::manifests::declare_rendered;
use crate::value::Value;

pub(super) struct Controllers;

impl Controller for Controllers {
    fn name(&self) -> &'static str {
        "Argo CD"
    }

    fn is_app(&self, kind: &Kind) -> bool {
        kind.group() == GROUP && matches!(&*kind.name, "Application" | "ApplicationSet")
    }

    fn is_input(&self, kind: &Kind) -> bool {
        kind.is("Secret")
    }

    fn words_of_apps(&self) -> &'static [&'static str] {
        &["repoURL", "ApplicationSet"]
    }

    fn words_of_apps_reading(&self, _: &[PathBuf]) -> Vec<&'static str> {
        vec!["repoURL"]
    }

    fn read(&self, app: &App, view: &View<'_>) -> Result<Recipe, Unread> {
        let workshop = Workshop::new(app, view);
        match &*app.id.kind.name {
            "Application" => read_application(app, &workshop),
            _ => read_set(app, &workshop),
        }
    }

    fn live_apps(
        &self,
        handle: &ClusterHandle,
        scope: &Namespaces,
        rights: &mut Rights,
    ) -> Result<Vec<LiveApp>, Problem> {
        Ok(starts::find(&handle.cluster, scope, rights))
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
    let spec = app.body.get("spec").ok_or_else(|| unread_set(workshop))?;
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

/// Any file may bear on a set of which only the name is known.
fn unread_set(workshop: &Workshop<'_>) -> Unread {
    drop(workshop.followed_files(None).map(|files| files.path("")));
    let problem = Problem::new(
        "the ApplicationSet has no spec that can be read",
        "Grant what `driftsift rbac --argocd` prints, or add it to the dump or to --manifests.",
    );
    Unread::Beyond("ApplicationSets that could not be read", problem)
}

fn declare(deploy: &Arc<Deploy>, objects: Vec<Object>, found: &mut Declarations) {
    let facts = Arc::new(deploy.facts());
    for object in objects {
        (deploy.shared.draws).note(&object.id.name, &object.body, &object.again);
        let deployer = RenderedObject {
            release: object.release,
            ..RenderedObject::new(deploy, object.again, object.has_volatile_name)
        };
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
