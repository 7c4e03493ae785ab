//! `--manifests` and their base: files, folders and kustomizations of Kubernetes objects.

mod command;
mod deployer;
mod encrypted;
mod files;
mod keep;
mod kustomization;
mod kustomize;
mod membership;
mod not_objects;
mod overlay;
mod parse;
mod patched;
mod read;
pub(super) mod requests;

use std::path::PathBuf;

use anyhow::Result;

use super::command::{Grammar, Invocation};
use super::{Selection, Tool, describe_files};
use crate::input::name_of;
use crate::secrets::Secrets;
use crate::sift::About;
use crate::source::{Base, FileSource, Roots, SourceContext};
use crate::tools::{Hotfix, Proposal};

use command::Applied;
pub(crate) use deployer::Applier;
pub(crate) use deployer::last_write_by_annotation;
pub(crate) use keep::is_deployed_twice;
pub(crate) use kustomization::file_at as kustomization_in;
pub(crate) use membership::mark_like;
pub(crate) use overlay::Overlay;
pub(super) use parse::{Manifest, parse};
pub(super) use patched::patch;
use read::ManifestsAt;
pub(crate) use read::declare_rendered;

pub(super) struct Manifests;

impl Tool for Manifests {
    fn describe(&self, selection: &Selection) -> Vec<String> {
        let reference = selection
            .base_ref
            .iter()
            .filter(|_| self.is_from_repository(selection));
        let commands = applied(selection).map(|it| format!("kubectl apply {}", name_of(it.path())));
        describe_files("manifests", &selection.manifests)
            .chain(commands)
            .chain(describe_files("base manifests", &selection.base_manifests))
            .chain(reference.map(|reference| format!("base manifests at {reference}")))
            .collect()
    }

    fn has_plan(&self, selection: &Selection) -> bool {
        !selection.base_manifests.is_empty() || selection.base_ref.is_some()
    }

    fn is_from_repository(&self, selection: &Selection) -> bool {
        !selection.manifests.is_empty() || applied(selection).next().is_some()
    }

    fn grammar(&self) -> Option<&'static Grammar> {
        Some(&command::GRAMMAR)
    }

    fn take_command(&self, call: &Invocation, selection: &mut Selection) -> Result<()> {
        selection.aim_at(command::aim_of(call)?)
    }

    fn select(&self, selection: &Selection, roots: &mut Roots) {
        roots.files.extend(sources_at(&selection.manifests));
        (roots.files).extend(applied(selection).map(|it| Box::new(it) as _));
        if !selection.base_manifests.is_empty() {
            roots.base = Base::Files(sources_at(&selection.base_manifests));
        }
    }

    fn keep<'a>(
        &self,
        hotfixes: &'a [Hotfix<'a>],
        _: &'a SourceContext<'a>,
        _: &'a Secrets,
    ) -> Vec<Proposal<'a>> {
        keep::propose(hotfixes)
    }

    fn rules(&self) -> Vec<&'static About> {
        encrypted::RULES.into()
    }
}

fn applied(selection: &Selection) -> impl Iterator<Item = Applied> {
    let calls = || selection.invocations_of(&command::GRAMMAR);
    let is_alone = selection.manifests.is_empty() && calls().count() == 1;
    calls().flat_map(move |call| Applied::all(call, is_alone))
}

fn sources_at(paths: &[PathBuf]) -> Vec<Box<dyn FileSource>> {
    Vec::from_iter(
        paths
            .iter()
            .map(|path| Box::new(ManifestsAt(path.clone())) as _),
    )
}
