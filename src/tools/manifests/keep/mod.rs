//! Where a hotfix goes: into the manifest that declares its object, or into the overlay that builds
//! it. A base is never edited, since other overlays may be built on it.

mod graft;
mod operations;
mod overlay;
mod sharing;
mod transformers;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Result, ensure};

use crate::edit::Draft;
use crate::input::{self, Document, is_stdin, name_of};
use crate::memo::Memo;
use crate::model::Place;
use crate::source::sops;
use crate::tools::flux::KUSTOMIZATION_LABEL;
use crate::tools::{Hotfix, Proposal, Way};
use crate::value::{FieldPath, Side, Step, Value};
use graft::{Graft, Mode};
use overlay::Overlay;

pub(crate) use sharing::is_deployed_twice;

/// How a text has to be written to come out as it is.
#[derive(Clone, Copy)]
enum Spelling {
    Plain,
    /// With `$$` for `$`, where Flux fills in variables.
    Escaped,
}

impl Spelling {
    fn of(self, value: &Value) -> Value {
        let mut value = value.clone();
        value.for_each_scalar_mut(&mut |scalar| {
            if let (Self::Escaped, Some(text)) =
                (self, scalar.as_str().filter(|it| has_variable(it)))
            {
                *scalar = text.replace('$', "$$").as_str().into();
            }
        });
        value
    }
}

fn has_variable(text: &str) -> bool {
    text.contains("${") || text.contains("$$")
}

pub(super) fn propose<'a>(hotfixes: &'a [Hotfix<'a>]) -> Vec<Proposal<'a>> {
    let mut ours = Vec::from_iter(hotfixes.iter().filter(|it| is_ours(it)));
    ours.sort_by_key(|it| order_of(&it.path));
    let mut proposals = Vec::new();
    let mut groups: Vec<Vec<(&Hotfix<'_>, Arc<Overlay>)>> = Vec::new();
    for &hotfix in &ours {
        if spellings(hotfix).is_empty() {
            proposals.push(Proposal::declined(hotfix, MAY_BE_SUBSTITUTED));
            continue;
        }
        // Whoever names a file or an overlay has chosen it. An app only leads to one.
        let is_followed = ["flux", "argocd"].contains(&hotfix.declared.facts.declared_by.tool);
        if is_followed && is_deployed_twice(&hotfix.declared.origin.places) {
            proposals.push(Proposal::declined(hotfix, DEPLOYED_TWICE));
            continue;
        }
        match Overlay::of(hotfix, &ours) {
            Ok(None) => proposals.extend(in_manifest(hotfix)),
            Err(error) => proposals.push(Proposal::declined(hotfix, format!("{error:#}"))),
            Ok(Some(overlay)) => {
                // One entry of `images` serves every container that has that image.
                let is_alike = |(other, theirs): &(&Hotfix<'_>, Arc<Overlay>)| {
                    let images = transformers::images(hotfix);
                    theirs.file == overlay.file
                        && images.is_some()
                        && images == transformers::images(other)
                };
                match groups.iter_mut().find(|group| is_alike(&group[0])) {
                    Some(group) => group.push((hotfix, Arc::new(overlay))),
                    None => groups.push(vec![(hotfix, Arc::new(overlay))]),
                }
            }
        }
    }
    proposals.extend(groups.into_iter().map(in_overlay));
    proposals
}

const DEPLOYED_TWICE: &str = "More than one app deploys its files, and an edit there would reach them \
    all. Give this cluster an overlay of its own, or make the edit by hand.";

const MAY_BE_SUBSTITUTED: &str = "Flux deploys it, and may take the `$` in its value for a \
    variable. Name the folder that has its Kustomization, or pass --flux.";

/// The controllers render charts too, whose objects have a template for a place.
fn is_ours(hotfix: &Hotfix<'_>) -> bool {
    let (declared, tools) = (
        hotfix.declared,
        ["manifests", "kustomize", "flux", "argocd"],
    );
    let places = &declared.origin.places;
    tools.contains(&declared.facts.declared_by.tool)
        && (places.iter()).any(|it| is_document(it) || overlay::is_kustomization(it))
}

fn is_document(place: &Place) -> bool {
    let route = place.route.as_ref();
    route.is_some_and(|it| {
        !it.is_template && !it.is_whole && it.holds.is_empty() && it.edited_lines.is_none()
    })
}

/// A JSON patch counts positions, so what shifts them comes last, and in an order that keeps the
/// remaining ones right.
fn order_of(path: &FieldPath) -> impl Ord + use<> {
    let depth = path.len() - path.fields().count();
    let turn = match path.steps().last() {
        Some(Step::Item(item)) if item.after.is_none() => (1, Reverse(item.before), None),
        Some(Step::Item(item)) if item.before.is_none() => (2, Reverse(None), item.after),
        _ => (0, Reverse(None), None),
    };
    (Reverse(depth), turn)
}

/// Only a render shows whether a Kustomization has variables, so both spellings are tried. There is
/// none if Flux deploys the object and no source renders it as Flux does.
fn spellings(hotfix: &Hotfix<'_>) -> &'static [Spelling] {
    let is_at_risk = (hotfix.value.as_ref())
        .is_some_and(|value| value.any(&mut |it| it.as_str().is_some_and(has_variable)));
    let label = ["metadata", "labels", KUSTOMIZATION_LABEL];
    if is_at_risk && hotfix.declared.facts.declared_by.tool == "flux" {
        &[Spelling::Escaped, Spelling::Plain]
    } else if is_at_risk && hotfix.live.at(&label).is_some() {
        &[]
    } else {
        &[Spelling::Plain]
    }
}

fn in_manifest<'a>(hotfix: &'a Hotfix<'a>) -> Option<Proposal<'a>> {
    let places = &hotfix.declared.origin.places;
    let place = places.iter().find(|it| is_document(it))?;
    if is_stdin(&place.file) || !place.file.is_file() {
        let advice = "Its manifest came from a pipe. Make the same edit in what that is made from.";
        return Some(Proposal::declined(hotfix, advice));
    }
    let way = |&spelling| Way::new(move |draft| in_place(hotfix, place, spelling, draft));
    Some(Proposal {
        hotfixes: vec![hotfix.number],
        ways: spellings(hotfix).iter().map(way).collect(),
        advice: format!(
            "Make the same edit by hand in {}, or in what gives that its value.",
            name_of(&place.file)
        ),
    })
}

fn in_overlay<'a>(group: Vec<(&'a Hotfix<'a>, Arc<Overlay>)>) -> Proposal<'a> {
    let (first, overlay) = &group[0];
    let mut ways = Vec::new();
    for method in overlay.methods() {
        ways.extend(spellings(first).iter().map(|&spelling| {
            let group = group.clone();
            Way::new(move |draft| {
                (group.iter()).try_for_each(|(hotfix, it)| method(it, hotfix, spelling, draft))
            })
        }));
    }
    Proposal {
        hotfixes: group.iter().map(|(hotfix, _)| hotfix.number).collect(),
        ways,
        advice: overlay.advice(),
    }
}

fn in_place(
    hotfix: &Hotfix<'_>,
    place: &Place,
    spelling: Spelling,
    draft: &mut Draft,
) -> Result<()> {
    let position = draft.document_at(&place.file, place.line)?;
    draft.update(&place.file, position, |document| {
        ensure!(
            !sops::is_encrypted(document),
            "SOPS has signed {}, so only `sops edit` may change it",
            name_of(&place.file)
        );
        let mut object = document;
        for step in place.route.iter().flat_map(|route| route.start.steps()) {
            object = graft::child(object, step)?;
        }
        Graft::new(hotfix, spelling, Mode::Manifest).onto(object)
    })
}

/// The object that a place declares, as its file has it.
fn object_at(place: &Place) -> Option<Value> {
    let documents = documents_in(&place.file)?;
    let document = documents.iter().rfind(|it| it.line <= place.line)?;
    (place
        .route
        .as_ref()?
        .start
        .follow(&document.value, Side::Before))
    .cloned()
}

/// A file may have hundreds of hotfixes, and is written only after all are settled.
fn documents_in(file: &Path) -> Option<Arc<[Document]>> {
    static READ: LazyLock<Memo<PathBuf, Option<Arc<[Document]>>>> = LazyLock::new(Memo::default);
    let read = || Some(input::documents(&input::read_text(file).ok()?).ok()?.into());
    READ.get(file.to_owned(), read)
}
