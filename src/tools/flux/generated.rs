//! Artifacts that an ArtifactGenerator cuts out of a git repository, as monorepos do.
//!
//! <https://fluxcd.io/flux/components/source/artifactgenerators/>

use std::path::{Path, PathBuf};

use super::source;
use crate::cluster::Listing;
use crate::kubernetes::{Kind, ObjectId};
use crate::source::apps::{Reference, View};
use crate::value::Value;

pub(super) const GROUP: &str = "source.extensions.fluxcd.io";

/// Makes inputs of all that an artifact's generator copies, so that an edit there touches the app.
pub(super) fn note_copied(id: &ObjectId, view: &View<'_>) {
    let kind = Kind::new(&format!("{GROUP}/v1beta1"), "ArtifactGenerator");
    let generators = view.objects(&kind, id.namespace.as_deref().unwrap_or_default());
    let Ok(files) = view.own_files(Reference::Default) else {
        return;
    };
    let all = generators
        .iter()
        .flat_map(|it| it.body.items_at(&["spec", "artifacts"]));
    let own = all.filter(|it| it.str_at(&["name"]) == Some(&id.name));
    for copy in own.flat_map(|it| it.items_at(&["copy"])) {
        let from = copy
            .str_at(&["from"])
            .unwrap_or_default()
            .split('/')
            .skip(1);
        let fixed = from.take_while(|it| !it.contains(['*', '?', '[', '{']));
        drop(files.path(&Vec::from_iter(fixed).join("/")));
    }
}

/// The source of an ExternalArtifact, and the folder of that in which `path` starts. None unless
/// its generator copies whole folders from there, and leaves them where they are to each other.
pub(super) fn origin(id: &ObjectId, path: &str, view: &View<'_>) -> Option<(ObjectId, PathBuf)> {
    let kind = Kind::new(&format!("{GROUP}/v1beta1"), "ArtifactGenerator");
    let namespace = id.namespace.as_deref()?;
    let declared = view
        .objects(&kind, namespace)
        .into_iter()
        .map(|it| it.body.clone());
    let live = view.cluster().into_iter().flat_map(|handle| {
        let listing = Listing {
            namespace: Some(namespace),
            ..Listing::default()
        };
        handle.cluster.list(&kind, listing).unwrap_or_default()
    });
    let (generator, artifact) =
        declared
            .chain(live.map(|it| it.body.clone()))
            .find_map(|body| {
                let mut artifacts = body.items_at(&["spec", "artifacts"]).iter();
                let artifact = artifacts
                    .find(|it| it.str_at(&["name"]) == Some(&id.name))?
                    .clone();
                Some((body, artifact))
            })?;
    let copies = artifact.items_at(&["copy"]).iter().map(Copy::of);
    let copies = copies.collect::<Option<Vec<_>>>()?;
    let path = Path::new(path.trim_start_matches("./").trim_start_matches('/'));
    let own = copies.iter().find(|it| path.starts_with(it.to))?;
    let is_alike = |it: &Copy<'_>| (it.alias, it.start) == (own.alias, own.start);
    let mut sources = generator.items_at(&["spec", "sources"]).iter();
    let reference = sources.find(|it| it.str_at(&["alias"]) == Some(own.alias));
    let source = source::id_of(reference, id).ok()?;
    (copies.iter().all(is_alike) && source.kind.name == "GitRepository")
        .then(|| (source, own.start.to_owned()))
}

/// From `@ALIAS/START/TO/**` to `@artifact/TO/`.
struct Copy<'a> {
    alias: &'a str,
    start: &'a Path,
    to: &'a Path,
}

impl<'a> Copy<'a> {
    fn of(entry: &'a Value) -> Option<Self> {
        let (alias, from) = entry
            .str_at(&["from"])?
            .strip_prefix('@')?
            .split_once('/')?;
        let from = from
            .strip_suffix("**")
            .filter(|it| !it.contains(['*', '?', '[', '{']))?;
        let to = Path::new(entry.str_at(&["to"])?.strip_prefix("@artifact/")?);
        let is_whole = entry.items_at(&["exclude"]).is_empty() && Path::new(from).ends_with(to);
        let start = Path::new(from).ancestors().nth(to.components().count())?;
        is_whole.then_some(Self { alias, start, to })
    }
}
