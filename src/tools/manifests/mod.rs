//! `--manifests` and their base: files, folders and kustomizations of Kubernetes objects.

mod deployer;
mod encrypted;
mod files;
mod kustomization;
mod kustomize;
mod membership;
mod not_objects;
mod overlay;
mod parse;
mod read;
pub(super) mod requests;

use std::path::PathBuf;

use super::{Selection, Tool, describe_files};
use crate::sift::About;
use crate::source::{Base, FileSource, Roots};

pub(crate) use deployer::Applier;
pub(crate) use deployer::last_write_by_annotation;
pub(crate) use membership::mark_like;
pub(crate) use overlay::{Overlay, has_kustomization};
pub(super) use parse::parse;
use read::ManifestsAt;
pub(crate) use read::declare_rendered;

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

    fn select(&self, selection: &Selection, roots: &mut Roots) {
        roots.files.extend(sources_at(&selection.manifests));
        if !selection.base_manifests.is_empty() {
            roots.base = Base::Files(sources_at(&selection.base_manifests));
        }
    }

    fn rules(&self) -> Vec<&'static About> {
        encrypted::RULES.into()
    }
}

fn sources_at(paths: &[PathBuf]) -> Vec<Box<dyn FileSource>> {
    Vec::from_iter(
        paths
            .iter()
            .map(|path| Box::new(ManifestsAt(path.clone())) as _),
    )
}
