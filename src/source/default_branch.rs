//! What git's default branch has in place of manifests that were given no base. It is evidence of
//! whether they can have been deployed, and no base itself, since teams deploy other branches too.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::base::GitBase;
use super::git::Repository;
use super::{Declarations, FileSource, SourceContext, key_of};
use crate::model::{Departure, OnDefaultBranch, Provenance};
use crate::secrets::Secrets;

/// The remote's come first, as a clone may be behind it.
pub(super) const NAMES: [&str; 9] = [
    "origin/HEAD",
    "origin/main",
    "origin/master",
    "origin/trunk",
    "origin/develop",
    "main",
    "master",
    "trunk",
    "develop",
];

pub(super) struct DefaultBranches<'a> {
    /// All the manifests of the run.
    paths: &'a [&'a Path],
    context: &'a SourceContext<'a>,
    secrets: &'a Secrets,
    /// By the folder that holds each repository's `.git`.
    known: HashMap<PathBuf, Option<DefaultBranch<'a>>>,
}

struct DefaultBranch<'a> {
    /// Where git knows of none, the last commit stands in.
    name: &'static str,
    /// Whether the default branch is some other one, which this clone may not have.
    is_stand_in: bool,
    repository: Repository<'a>,
    base: GitBase<'a>,
    tracked: HashSet<PathBuf>,
    /// The tracked files that it has otherwise.
    differing: HashSet<PathBuf>,
    /// Whether git tracks any of the run's manifests.
    has_manifests: bool,
}

impl<'a> DefaultBranches<'a> {
    pub(super) fn new(
        paths: &'a [&'a Path],
        context: &'a SourceContext<'a>,
        secrets: &'a Secrets,
    ) -> Self {
        Self {
            paths,
            context,
            secrets,
            known: HashMap::new(),
        }
    }

    /// Notes on each object that was read from `source` how the default branch differs, if it does.
    pub(super) fn note(&mut self, source: &dyn FileSource, head: &mut Declarations) {
        // What comes from a pipe or a temporary file was most likely made from the working folder.
        let Some(root) = root_of(source.path()).or_else(|| root_of(Path::new("."))) else {
            return;
        };
        let open = |root: &PathBuf| DefaultBranch::of(root, self.paths, self.context, self.secrets);
        if let Some(branch) = self.known.entry(root).or_insert_with_key(open) {
            branch.note(source, head, &self.context.namespace);
        }
    }
}

/// Whether the checkout around a folder may have edits that its default branch lacks.
pub(crate) fn may_be_unmerged(
    folder: &Path,
    context: &SourceContext<'_>,
    secrets: &Secrets,
) -> bool {
    let branch = root_of(folder).and_then(|root| DefaultBranch::of(&root, &[], context, secrets));
    branch.is_some_and(|branch| branch.is_stand_in || !branch.differing.is_empty())
}

fn root_of(path: &Path) -> Option<PathBuf> {
    let real = path.canonicalize().ok()?;
    let root = real.ancestors().find(|it| it.join(".git").exists())?;
    Some(root.to_owned())
}

impl<'a> DefaultBranch<'a> {
    fn of(
        root: &Path,
        paths: &[&Path],
        context: &'a SourceContext<'a>,
        secrets: &'a Secrets,
    ) -> Option<Self> {
        let repository = Repository::open(root, "HEAD", context).ok()?;
        let branches = [
            "for-each-ref",
            "--format=%00%(refname)%00",
            "refs/heads",
            "refs/remotes",
        ];
        let branches = repository.list(&branches).ok()?;
        let branches = Vec::from_iter(branches.iter().filter(|it| it.starts_with("refs")));
        let is_known = |name: &&str| {
            let places = ["refs/heads", "refs/remotes"].map(|it| Path::new(it).join(name));
            places.iter().any(|place| branches.contains(&place))
        };
        let known = NAMES.into_iter().find(is_known);
        let name = known.unwrap_or("HEAD");
        let tracked = repository.list(&["ls-files", "-z"]).ok()?;
        let mut folders = paths.iter().filter_map(|path| repository.locate(path));
        let differing = ["diff", "--name-only", "--no-renames", "-z", name, "--"];
        Some(Self {
            name,
            is_stand_in: known.is_none() && branches.len() != 1,
            base: GitBase::new(name, false, context, secrets),
            has_manifests: folders.any(|it| tracked.iter().any(|file| file.starts_with(&it))),
            differing: repository.list(&differing).ok()?,
            tracked,
            repository,
        })
    }

    fn note(&mut self, source: &dyn FileSource, head: &mut Declarations, namespace: &str) {
        let files = Vec::from_iter(
            head.files
                .iter()
                .filter_map(|it| self.repository.locate(it)),
        );
        let is_tracked = |file: &PathBuf| self.tracked.contains(file);
        // Beside manifests that git tracks, a file that it does not is someone's work in progress.
        let is_new =
            |file: &PathBuf| self.has_manifests && self.repository.ignores(file) == Ok(false);
        let is_generated = !source.path().exists()
            || !files.iter().any(is_tracked) && !files.first().is_some_and(is_new);
        let differs = |file: &PathBuf| !is_tracked(file) || self.differing.contains(file);
        // What cannot be read there vouches for nothing here.
        let theirs = (!is_generated && files.iter().any(differs)).then(|| {
            let reading = self.base.read(source, head).ok().flatten();
            let objects = reading.into_iter().flat_map(|reading| reading.objects);
            let bodies =
                objects.map(|it| (key_of(&it.declared.id, namespace), it.declared.recorded));
            HashMap::<_, _>::from_iter(bodies)
        });
        let may_differ = self.is_stand_in || is_generated && !self.differing.is_empty();
        for declared in head.objects.iter_mut().map(|object| &mut object.declared) {
            let body = (theirs.as_ref())
                .map(|theirs| theirs.get(&key_of(&declared.id, namespace))?.as_ref());
            let departure = match body {
                Some(body) if body != declared.recorded.as_ref() => {
                    Departure::Known(OnDefaultBranch {
                        branch: self.name,
                        body: body.cloned(),
                    })
                }
                _ if may_differ => Departure::Possible,
                _ => continue,
            };
            declared.provenance = Provenance::Checkout(Some(Box::new(departure)));
        }
    }
}
