//! The base that git has for a source, and what to do where it has none.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::git::{Export, Repository};
use super::{Declarations, Deferred, FileSource, Source, SourceContext, Tree, work_list};
use crate::input::name_of;
use crate::model::{Outcome, Problem};
use crate::secrets::Secrets;

const PASS_THE_BASE: &str = "Make the same files from the base branch too, and name them in the \
                             input `base-manifests`.";

/// For manifests that nobody has named a base for.
pub(super) fn missing() -> Problem {
    Problem::new(
        "the manifests have no base, so what deploying them would do is not known",
        "Name the deployed commit with --base-ref. In a workflow that runs on a push, add \
         `base-ref: ${{ github.event.before }}`.",
    )
}

pub(super) struct GitBase<'a> {
    reference: &'a str,
    /// Whether the Action chose it, so that the cluster is still checked if it cannot be had.
    is_default: bool,
    context: &'a SourceContext<'a>,
    secrets: &'a Secrets,
    taken: Vec<Taken<'a>>,
    /// What the source that is read next declares in the base, if that is known already.
    ahead: Option<Result<Declarations>>,
}

/// What has been taken from one repository so far.
struct Taken<'a> {
    repository: Repository<'a>,
    whole_tree: Option<Export>,
    committed: Option<HashSet<PathBuf>>,
}

impl<'a> GitBase<'a> {
    pub(super) fn new(
        reference: &'a str,
        is_default: bool,
        context: &'a SourceContext<'a>,
        secrets: &'a Secrets,
    ) -> Self {
        Self {
            reference,
            is_default,
            context,
            secrets,
            taken: Vec::new(),
            ahead: None,
        }
    }

    /// Does the slow part of `read`, for which the checkout need not have been read yet. Whatever
    /// keeps it from that is for `read` to report.
    pub(super) fn read_ahead(&mut self, source: &dyn FileSource) {
        let (reference, context, secrets) = (self.reference, self.context, self.secrets);
        self.ahead = self.taken_from(source.path()).ok().and_then(|taken| {
            let copy = taken.copy(None, &[]).ok()?;
            let tree = Tree::commit(reference, copy, &taken.repository.root, context.trust);
            let exists = tree.locate(source.path()).ok()?.exists();
            exists.then(|| work_list::read(source, &tree, context, secrets))
        });
    }

    /// What a source declares in the base; `head` is what it declares in the checkout. A default
    /// base that cannot be had is none, and leaves the source unchecked.
    pub(super) fn read(
        &mut self,
        source: &dyn FileSource,
        head: &mut Declarations,
    ) -> Result<Option<Declarations>> {
        let path = source.path();
        match self.try_read(source, head) {
            Err(error) if self.is_default && !self.context.is_offline => {
                let cure = error
                    .downcast_ref::<Problem>()
                    .map_or(PASS_THE_BASE, |problem| &problem.cure);
                // Only the first line is our own: what follows may quote a file.
                let cause = error.to_string();
                let cause = cause.lines().next().unwrap_or_default();
                let problem = Problem::new(format!("{} has no base: {cause}", name_of(path)), cure);
                head.outcome.could_not_check(problem, None);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    fn try_read(&mut self, source: &dyn FileSource, head: &Declarations) -> Result<Declarations> {
        let path = source.path();
        let Self {
            reference,
            is_default,
            context,
            secrets,
            ..
        } = *self;
        let ahead = self.ahead.take();
        let taken = self.taken_from(path)?;
        let inside = taken.repository.locate(path).unwrap_or_default();
        if is_default {
            taken.require_committed(&head.files)?;
        }
        // A link can reach any file too, and so may have a path that is now removed.
        let reaches_out = head.may_reach_any_file
            || !head.deferred.is_empty()
            || !path.exists()
            || taken.repository.has_submodules()
            || head.files.iter().any(|file| {
                taken
                    .repository
                    .locate(file)
                    .is_none_or(|file| !file.starts_with(&inside))
            });
        let copy = taken.copy((!reaches_out).then_some(&inside), &head.files)?;
        let tree = Tree::commit(reference, copy, &taken.repository.root, context.trust);
        if !tree.locate(path)?.exists() {
            ensure!(
                !taken.repository.ignores(&inside)?,
                "{} is generated, and so is not in git\nGenerate it from {reference} too, and pass \
                 that with --base-manifests.",
                name_of(path)
            );
            return Ok(Declarations::from_files(Vec::new()));
        }
        let base = ahead
            .unwrap_or_else(|| work_list::read(source, &tree, context, secrets))
            .map_err(|error| tree.rename_in_error(error))
            .with_context(|| format!("{} cannot be read as it is in {reference}", name_of(path)))?;
        // The base's files are not the user's to mend, and most remarks repeat the branch's.
        let unchecked = head.outcome.unchecked.iter();
        let known: HashSet<_> = unchecked
            .filter_map(|(_, it)| Some(&it.as_ref()?.id))
            .collect();
        let mut outcome = Outcome::default();
        if is_default && taken.repository.is_at_base() {
            outcome.could_not_foresee(is_the_checkout(), None);
        }
        for (problem, subject) in base.outcome.unchecked {
            if subject
                .as_ref()
                .is_none_or(|subject| !known.contains(&subject.id))
            {
                outcome.could_not_check(tree.rename_in_problem(problem), subject);
            }
        }
        Ok(Declarations {
            files: Vec::new(),
            outcome,
            deferred: as_base(base.deferred, tree, head),
            ..base
        })
    }

    /// The base of a source that has a record of its own, which only says whose each change is.
    /// Where it cannot be had, the check loses no more than that, unless there is no cluster.
    pub(super) fn read_beside_record(
        &mut self,
        (path, source): (&Path, &dyn Source),
        head: &Declarations,
    ) -> Result<Declarations> {
        let Self {
            reference,
            is_default,
            context,
            secrets,
            ..
        } = *self;
        let mut found = Declarations::from_files(Vec::new());
        let mut without_base = |error: anyhow::Error| {
            let name = name_of(path);
            if context.is_offline {
                return Err(error.context(format!("{name} has no base in {reference}")));
            }
            // Only the first line is our own: what follows may quote a file.
            let cause = error.to_string();
            found.outcome.warn(format!(
                "{name} has no base, so all its changes count as this branch's: {}",
                cause.lines().next().unwrap_or_default()
            ));
            Ok(())
        };
        let taken = match self.taken_from(path) {
            Ok(taken) => taken,
            // A name that git lacks is the user's mistake.
            Err(error) if !is_default && Repository::open(path, "HEAD", context).is_ok() => {
                return Err(error);
            }
            Err(error) => return without_base(error).map(|()| found),
        };
        let is_at_base = is_default && taken.repository.is_at_base();
        let mut read = || -> Result<_> {
            let copy = taken.copy(None, &head.files)?;
            let tree = Tree::commit(reference, copy, &taken.repository.root, context.trust);
            if !tree.locate(path)?.exists() {
                let inside = taken.repository.locate(path).unwrap_or_default();
                ensure!(
                    !taken.repository.ignores(&inside)?,
                    "it is generated, and so is not in git"
                );
                return Ok(Vec::new());
            }
            let base = work_list::read(source, &tree, context, secrets)
                .map_err(|error| tree.rename_in_error(error))?;
            Ok(as_base(base.deferred, tree, head))
        };
        match read() {
            Ok(deferred) => found.deferred = deferred,
            Err(error) => without_base(error)?,
        }
        if is_at_base {
            found.outcome.could_not_foresee(is_the_checkout(), None);
        }
        Ok(found)
    }

    fn taken_from(&mut self, path: &Path) -> Result<&mut Taken<'a>> {
        let repository = Repository::open(path, self.reference, self.context)?;
        let known = self
            .taken
            .iter()
            .position(|taken| taken.repository.root == repository.root);
        let position = known.unwrap_or(self.taken.len());
        if known.is_none() {
            self.taken.push(Taken {
                repository,
                whole_tree: None,
                committed: None,
            });
        }
        Ok(&mut self.taken[position])
    }
}

fn is_the_checkout() -> Problem {
    Problem::new(
        "the checkout is the base itself, so it has none of the pull request's files",
        "Add `ref: refs/pull/${{ github.event.number }}/merge` to the checkout step.",
    )
}

fn as_base(all: Vec<Box<dyn Deferred>>, tree: Tree, head: &Declarations) -> Vec<Box<dyn Deferred>> {
    if all.is_empty() {
        return all;
    }
    let tree = tree.since(head.all_files());
    Vec::from_iter(all.into_iter().filter_map(|it| it.into_base(&tree)))
}

impl Taken<'_> {
    /// A folder with what the base has at one path from the root, or with all of it.
    fn copy(&mut self, only: Option<&PathBuf>, needed: &[PathBuf]) -> Result<PathBuf, Problem> {
        let export = match (&self.whole_tree, only) {
            (Some(export), _) => export.clone(),
            (None, None) => self
                .whole_tree
                .insert(self.repository.export(None)?)
                .clone(),
            (None, Some(path)) => self.repository.export(Some(std::slice::from_ref(path)))?,
        };
        let located = |file: &PathBuf| self.repository.locate(file);
        export.holding(&Vec::from_iter(needed.iter().filter_map(located)))
    }

    /// What a job has generated or filled in is not what git has for the base, either.
    fn require_committed(&mut self, files: &[PathBuf]) -> Result<()> {
        let committed = match &mut self.committed {
            Some(committed) => committed,
            empty => empty.insert(self.repository.committed_files()?),
        };
        let is_committed = |file: &&PathBuf| {
            self.repository
                .locate(file)
                .is_some_and(|file| committed.contains(&file))
        };
        if let Some(file) = files.iter().find(|file| !is_committed(file)) {
            bail!(
                "{} is generated, or differs from what git has",
                name_of(file)
            );
        }
        Ok(())
    }
}
