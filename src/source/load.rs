//! From the sources that the user names to all that they declare.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::apps::{self, Following};
use super::base::{self, GitBase};
use super::default_branch::DefaultBranches;
use super::pair::Sides;
use super::untouched::Units;
use super::{
    Declarations, Deferred, FileSource, ManagedObject, Source, SourceContext, Tree, unedited,
    work_list,
};
use crate::input::{is_stdin, name_of};
use crate::secrets::Secrets;

/// Where loading starts.
#[derive(Default)]
pub(crate) struct Roots {
    /// Those that have a record of their own, or find one in the cluster.
    pub recorded: Vec<Box<dyn Source>>,
    /// Those that have one too, and are rendered from the repository, each with the path where it
    /// starts. Their base says which changes are the branch's.
    pub rendered: Vec<(PathBuf, Box<dyn Source>)>,
    /// Those that are only files, whose record is the base.
    pub files: Vec<Box<dyn FileSource>>,
    pub base: Base,
    pub following: Following,
}

/// What was last deployed of the sources that are only files.
#[derive(Default)]
pub(crate) enum Base {
    /// The files themselves.
    #[default]
    None,
    /// The same sources in a commit. A default gives way wherever it cannot be had.
    Commit {
        reference: String,
        is_default: bool,
    },
    Files(Vec<Box<dyn FileSource>>),
}

pub(crate) fn load(
    roots: Roots,
    context: &SourceContext<'_>,
    secrets: &Secrets,
) -> Result<Declarations> {
    if let Some(found) = unedited::all(&roots, context) {
        return Ok(found);
    }
    let loader = Loader {
        checkout: Tree::checkout(context.trust),
        context,
        secrets,
    };
    let mut found = Declarations::from_files(Vec::new());
    for source in roots.recorded {
        found.add(loader.read(&*source)?);
    }
    let mut git = match &roots.base {
        Base::Commit {
            reference,
            is_default,
        } => Some(GitBase::new(reference, *is_default, context, secrets)),
        _ => None,
    };
    for (path, source) in &roots.rendered {
        found.add(loader.read_rendered(path, &**source, git.as_mut())?);
    }
    let mut of_files = loader.read_with_base(&roots.files, &roots.base, &roots.following, git)?;
    let paired = std::mem::take(&mut of_files.objects);
    found.add(of_files);
    apps::take(paired, roots.following, &roots.base, &mut found);
    found.deferred = joined(found.deferred);
    for deferred in &mut found.deferred {
        found.outcome.add(deferred.settle(context)?);
    }
    Ok(found)
}

/// What the sources that are files declare in an earlier commit. None if any cannot be read there.
pub(crate) fn read_commit(
    sources: &[Box<dyn FileSource>],
    commit: &str,
    context: &SourceContext<'_>,
    secrets: &Secrets,
) -> Option<Vec<ManagedObject>> {
    let (mut git, mut objects) = (GitBase::new(commit, false, context, secrets), Vec::new());
    for source in sources {
        let mut unknown = Declarations::from_files(Vec::new());
        unknown.may_reach_any_file = true;
        objects.extend(git.read(&**source, &mut unknown).ok()??.objects);
    }
    Some(objects)
}

struct Loader<'a> {
    checkout: Tree,
    context: &'a SourceContext<'a>,
    secrets: &'a Secrets,
}

impl Loader<'_> {
    fn read(&self, source: &dyn Source) -> Result<Declarations> {
        work_list::read(source, &self.checkout, self.context, self.secrets)
    }

    fn read_rendered(
        &self,
        path: &Path,
        source: &dyn Source,
        git: Option<&mut GitBase<'_>>,
    ) -> Result<Declarations> {
        let Some(git) = git else {
            let mut head = self.read(source)?;
            let tree = self.checkout.clone().since(head.all_files());
            (head.deferred.iter_mut()).for_each(|it| it.be_own_base(&tree));
            return Ok(head);
        };
        // A branch may remove a path, and with it all that the base declares there.
        if !path.exists() && !is_stdin(path) {
            let nothing = Declarations::from_files(Vec::new());
            let base = git.read_beside_record((path, source), &nothing)?;
            if !base.deferred.is_empty() {
                return Ok(base);
            }
        }
        let mut head = self.read(source)?;
        head.add(git.read_beside_record((path, source), &head)?);
        Ok(head)
    }

    fn read_with_base(
        &self,
        sources: &[Box<dyn FileSource>],
        base: &Base,
        following: &Following,
        mut git: Option<GitBase<'_>>,
    ) -> Result<Declarations> {
        let (context, secrets) = (self.context, self.secrets);
        let base_files = match base {
            Base::Files(files) => &files[..],
            _ => &[],
        };
        let mut found = Declarations::from_files(Vec::new());
        let mut sides = Sides::new(&context.namespace, following);
        let mut units = Units::new(&context.namespace, sources.len());
        let paths = Vec::from_iter(sources.iter().map(|source| source.path()));
        let mut default_branches = DefaultBranches::new(&paths, context, secrets);
        for (number, source) in sources.iter().map(|source| &**source).enumerate() {
            let mut head = match &mut git {
                // A branch may remove a path, or every object in it.
                Some(_) if !exists(source) => Declarations::from_files(Vec::new()),
                Some(git) if source.is_built() => {
                    rayon::join(|| self.read(source), || git.read_ahead(source)).0?
                }
                _ => self.read(source)?,
            };
            let from_git = match &mut git {
                Some(git) => git.read(source, &mut head)?,
                None => None,
            };
            if base_files.is_empty() && from_git.as_ref().is_none_or(|it| it.documents == 0) {
                require_content(source, &head)?;
            }
            if from_git.is_some() || !base_files.is_empty() {
                found.outcome.has_plan = true;
                units.add(number, &head.objects);
                sides.add_head(source, &mut head);
            } else {
                if git.is_none() && !head.outcome.has_plan {
                    found.outcome.could_not_foresee(base::missing(), None);
                }
                default_branches.note(source, &mut head);
                sides.add_without_base(source, &mut head);
            }
            found.add(head);
            if let Some(earlier) = from_git {
                units.add(number, &earlier.objects);
                sides.add_committed_base(source, earlier.objects);
                found.deferred.extend(earlier.deferred);
                found.outcome.add(earlier.outcome);
            }
        }
        for (number, source) in base_files.iter().map(|source| &**source).enumerate() {
            let mut earlier = self.read(source)?;
            units.add(number, &earlier.objects);
            // What the branch passes over is counted already.
            earlier.outcome.passed_over.clear();
            if sides.lacks_head() {
                require_content(source, &earlier)?;
            }
            sides.add_base(source, &mut earlier);
            found.files.extend(earlier.files);
            found.outcome.add(earlier.outcome);
        }
        if sides.is_all_new() {
            found.outcome.warn(
                "The base holds no manifests, so every object counts as new, and none is checked \
                 for drift.",
            );
        }
        found.objects = sides.pair();
        if context.deploys_changed_only {
            units.leave_untouched(&mut found.objects);
        }
        Ok(found)
    }
}

fn exists(source: &dyn FileSource) -> bool {
    source.path().exists() || is_stdin(source.path())
}

fn require_content(source: &dyn FileSource, found: &Declarations) -> Result<()> {
    let name = name_of(source.path());
    ensure!(
        exists(source),
        "cannot read {name}: there is no such file; check the path"
    );
    ensure!(
        found.documents > 0,
        "{name} {}",
        source.conventions().if_empty
    );
    Ok(())
}

/// Those of one kind become one, if they ask the cluster better together.
pub(super) fn joined(all: Vec<Box<dyn Deferred>>) -> Vec<Box<dyn Deferred>> {
    let mut joined: Vec<Box<dyn Deferred>> = Vec::new();
    for mut next in all {
        if !joined.iter_mut().any(|it| it.take_over(&mut *next)) {
            joined.push(next);
        }
    }
    joined
}
