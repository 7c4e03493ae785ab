//! Flux's sources, which a Kustomization or a HelmRelease names and does not describe.
//!
//! <https://fluxcd.io/flux/components/source/gitrepositories/#reference>

use std::sync::Arc;

use crate::kubernetes::{Kind, ObjectId};
use crate::model::Problem;
use crate::source::apps::{App, Files, Reference, Unread, View};
use crate::value::{Text, Value};

pub(super) const GROUP: &str = "source.toolkit.fluxcd.io";
/// The name and the namespace of the source that Flux is installed from.
const BOOTSTRAP: &str = "flux-system";
const ARTIFACTS: &str = "Flux apps that are deployed from a bucket or an artifact";

/// The object that a `sourceRef` or a `chartRef` of `from` names.
pub(super) fn id_of(reference: Option<&Value>, from: &ObjectId) -> Result<ObjectId, Problem> {
    let text = |key| reference?.str_at(&[key]);
    let (kind, name) = text("kind").zip(text("name")).ok_or_else(|| {
        Problem::new(
            "it names no source",
            "Give its sourceRef a kind and a name.",
        )
    })?;
    Ok(ObjectId {
        kind: Kind::new(&format!("{GROUP}/v1"), kind),
        namespace: text("namespace").map(Text::from).or(from.namespace.clone()),
        name: name.into(),
    })
}

pub(super) fn require(id: &ObjectId, view: &View<'_>) -> Result<Arc<App>, Problem> {
    view.object(id)?.ok_or_else(|| {
        let namespace = id.namespace.as_deref().unwrap_or_default();
        Problem::new(
            format!("there is no {} {namespace}/{}", id.kind.name, id.name),
            "Declare it, or correct the reference to it.",
        )
    })
}

/// For a source whose content is not in git.
pub(super) fn beyond(id: &ObjectId) -> Unread {
    let problem = Problem::new(
        format!("its source is the {} {}", id.kind.name, id.name),
        "Review that change where the artifact is built.",
    );
    Unread::Beyond(ARTIFACTS, problem)
}

/// The files that a source fetches.
pub(super) struct Artifact {
    pub files: Files,
    /// Where they have what the app takes from it, from the repository's root.
    pub path: String,
    /// The source's own; empty if it is not known.
    pub spec: Value,
}

impl Artifact {
    /// `path` is what the app takes from it.
    pub(super) fn of(id: &ObjectId, path: &str, view: &View<'_>) -> Result<Self, Unread> {
        if id.kind.name == "ExternalArtifact"
            && let Some((source, start)) = super::generated::origin(id, path, view)
        {
            return Self::of(&source, &format!("./{}/{path}", start.display()), view);
        }
        let is_bootstrap = id.name == BOOTSTRAP && id.namespace.as_deref() == Some(BOOTSTRAP);
        // A source that may well be made from this repository is touched by an edit to that path.
        let suspect = |unread: Unread| {
            let files = view.own_files(Reference::Default);
            let path = files.and_then(|files| Ok((files.locate(path)?, files)));
            if let Ok((path, files)) = path
                && path.exists()
                && path != files.root()
            {
                files.depends_on(&path);
            }
            unread
        };
        let source = require(id, view);
        if id.kind.name != "GitRepository" {
            return Err(suspect(beyond(id)));
        }
        let spec = match source {
            Ok(source) => source.body.get("spec").cloned().unwrap_or_default(),
            // The Flux Operator makes this one itself, so no file declares it.
            Err(_) if is_bootstrap && view.cluster().is_none() => {
                return Ok(Self {
                    files: view.own_files(Reference::Default)?,
                    path: path.to_owned(),
                    spec: Value::Null,
                });
            }
            Err(problem) => return Err(suspect(problem.into())),
        };
        let files = view.files(
            spec.str_at(&["url"]).unwrap_or_default(),
            reference_of(&spec),
        );
        let files = files.map_err(|it| if is_bootstrap { suspect(it) } else { it })?;
        if !spec.items_at(&["include"]).is_empty() {
            files.path(path)?;
            let problem = Problem::new(
                format!("the GitRepository {} includes others", id.name),
                "Review that change with `flux diff`.",
            );
            return Err(Unread::Beyond(ARTIFACTS, problem));
        }
        let path = path.to_owned();
        Ok(Self { files, path, spec })
    }

    pub(super) fn is_suspended(&self) -> bool {
        self.spec.is_true_at(&["suspend"])
    }
}

/// A range of versions is taken for the name of a tag, which it may be.
fn reference_of(spec: &Value) -> Reference<'_> {
    let text = |key| spec.str_at(&["ref", key]);
    (text("commit").map(Reference::Commit))
        .or(text("name").map(Reference::Any))
        .or(text("semver").or(text("tag")).map(Reference::Tag))
        .unwrap_or(Reference::Branch(text("branch").unwrap_or("master")))
}
