//! What a Kustomization deploys: its folder as kustomize builds it, with variables filled in.
//!
//! <https://fluxcd.io/flux/components/kustomize/kustomizations/>

mod deployer;
mod generate;
mod left_out;
pub(crate) mod rules;
mod variables;

use std::sync::Arc;

use super::source::{self, Artifact};
use crate::kubernetes::ObjectId;
use crate::model::{Outlook, Problem, Subject};
use crate::source::apps::{App, Occasion, Policy, Recipe, Removal, Unread, View, other_cluster};
use crate::source::{Declarations, sops};
use crate::tools::manifests::requests::asks_flux;
use crate::tools::manifests::{Overlay, declare_rendered, kustomization_in, requests};
use crate::value::Value;
use deployer::KustomizeController;
use variables::Variables;

const NO_NAMESPACE: &str =
    "It has no namespace, and Flux has no default. Give it one, or set targetNamespace.";

pub(super) fn read(app: &App, view: &View<'_>) -> Result<Recipe, Unread> {
    let spec = app.body.get("spec").unwrap_or(&Value::Null);
    let path = spec.str_at(&["path"]).unwrap_or(".");
    // These come first, so that they count as inputs whatever else fails.
    let variables = Variables::of(app, view);
    let artifact = Artifact::of(&source::id_of(spec.get("sourceRef"), &app.id)?, path, view)?;
    let (files, folder) = (&artifact.files, artifact.files.locate(&artifact.path)?);
    let listed = if kustomization_in(&folder).is_some() {
        None
    } else {
        files.depends_on(&folder);
        if !folder.is_dir() {
            let cause = format!("the repository has no folder {path}");
            return Err(Problem::new(cause, "Correct its path. Flux fails on it.").into());
        }
        Some(generate::resources(&artifact, &folder)?)
    };
    let overlay = Overlay::read(files, &folder, |document| {
        generate::edit(document, listed, spec, &folder, files);
    })?;
    let policy = policy_of(spec, super::is_suspended(app, view), &artifact);
    let (app, variables) = (app.clone(), variables?);
    Ok(Recipe {
        policy,
        contents: overlay.contents(),
        render: Box::new(move |occasion| render(&app, &overlay, variables, occasion)),
    })
}

fn render(
    app: &App,
    overlay: &Overlay,
    mut variables: Variables,
    occasion: &Occasion<'_>,
) -> Result<Declarations, Unread> {
    let objects = overlay.build_with(occasion.context, |object| {
        variables.substitute(object, occasion.secrets)?;
        super::add_common_metadata(object, &app.body);
        Ok(())
    })?;
    let ignored = Arc::from(rules::ignored_by(&app.body));
    let facts = Arc::new(deployer::facts(&app.id));
    let mut found = Declarations::from_files(Vec::new());
    for (id, mut body, places) in objects {
        seal_generated(&id, &mut body, occasion)?;
        declare_rendered(
            id,
            body,
            places,
            &facts,
            Box::new(KustomizeController(Arc::clone(&ignored))),
            &mut found,
        );
    }
    let provider = super::other_cluster_of(&app.body).map(other_cluster);
    for declared in found.objects.iter_mut().map(|it| &mut it.declared) {
        // Flux applies the hooks of other tools like any object.
        declared.is_hook = false;
        declared.origin.provider.clone_from(&provider);
        let ObjectId {
            kind, namespace, ..
        } = &declared.id;
        if namespace.is_none() && kind.is_built_in() && kind.seems_namespaced() {
            declared.origin.outlook = Outlook::Vetoed(NO_NAMESPACE);
        }
    }
    for doubt in variables.doubts().filter(|_| occasion.is_touched) {
        let (id, cluster) = (app.id.clone(), None);
        found
            .outcome
            .could_not_foresee(doubt, Some(Subject { id, cluster }));
    }
    Ok(found)
}

/// Flux decrypts the files of a `secretGenerator` before it builds, and we cannot.
fn seal_generated(id: &ObjectId, body: &mut Value, occasion: &Occasion<'_>) -> Result<(), Unread> {
    const HASH_LENGTH: usize = 10;
    let is_encrypted = |it: &Value| it.as_str().is_some_and(|it| it.contains("ENC[AES256_GCM,"));
    let is_generated = id.kind.is("Secret") && !sops::is_encrypted(body);
    let data = body
        .at_mut(&["data"])
        .filter(|it| is_generated && it.any(&mut |it| is_encrypted(it)));
    let Some(data) = data.and_then(Value::as_map_mut) else {
        return Ok(());
    };
    let has_hash = id
        .name
        .rsplit_once('-')
        .is_some_and(|(_, end)| end.len() == HASH_LENGTH);
    if has_hash && !occasion.context.is_offline {
        let problem = Problem::new(
            "the name of a generated Secret depends on encrypted values",
            "Check it with --offline, or set disableNameSuffixHash.",
        );
        return Err(Unread::Beyond(
            "Kustomizations that generate Secrets from encrypted files",
            problem,
        ));
    }
    // An encrypted file of variables has its metadata among them.
    data.retain(|key| !key.starts_with("sops_"));
    for (key, value) in data.iter_mut().filter(|(_, it)| is_encrypted(it)) {
        *value = sops::stand_in(key, value.as_str().unwrap_or_default())
            .as_str()
            .into();
    }
    Ok(())
}

fn policy_of(spec: &Value, is_suspended: bool, artifact: &Artifact) -> Policy {
    let prunes = Removal::DeleteUnless(|body| {
        asks_flux(body, "prune", "disabled") || requests::is_paused(body)
    });
    let on_leaving = if spec.is_true_at(&["prune"]) {
        prunes
    } else {
        Removal::Orphan("Its Kustomization does not prune, so it stays in the cluster.")
    };
    Policy {
        held: (is_suspended.then_some("is suspended"))
            .or(artifact.is_suspended().then_some("has a suspended source")),
        rewrites_untouched: true,
        replaces_if_refused: if spec.is_true_at(&["force"]) {
            |_| true
        } else {
            |body| asks_flux(body, "force", "enabled")
        },
        on_leaving,
        on_emptying: None,
        on_deletion: match spec.str_at(&["deletionPolicy"]) {
            _ if is_suspended => Removal::Orphan("Its Kustomization is suspended, so it stays."),
            Some("Orphan") => Removal::Orphan("Its Kustomization's deletionPolicy keeps it."),
            Some("Delete" | "WaitForTermination") => prunes,
            _ => on_leaving,
        },
    }
}
