//! The base that git has for the manifests, and what to do where it has none.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::git::{Repository, Tree};
use super::read::{Reading, read_path};
use crate::input::name_of;
use crate::kubernetes::ObjectId;
use crate::model::{Outcome, Problem};
use crate::source::SourceContext;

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
    exports: Vec<Export<'a>>,
}

/// What has been taken from one repository so far.
struct Export<'a> {
    repository: Repository<'a>,
    whole_tree: Option<Tree>,
    committed: Option<HashSet<PathBuf>>,
}

impl<'a> GitBase<'a> {
    pub(super) fn new(
        reference: &'a str,
        is_default: bool,
        context: &'a SourceContext<'a>,
    ) -> Self {
        Self {
            reference,
            is_default,
            context,
            exports: Vec::new(),
        }
    }

    /// What the base has at the path that `head` was read from. A default base that cannot be had
    /// is none, and leaves the path unchecked.
    pub(super) fn read(&mut self, path: &Path, head: &mut Reading) -> Result<Option<Reading>> {
        match self.try_read(path, head) {
            Err(error) if self.is_default => {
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

    fn try_read(&mut self, path: &Path, head: &Reading) -> Result<Reading> {
        let Self {
            reference,
            is_default,
            context,
            ..
        } = *self;
        let export = self.export_for(path)?;
        let inside = export.repository.locate(path).unwrap_or_default();
        if is_default {
            export.require_committed(&head.files)?;
        }
        // A kustomization and a link can reach any file, and a removed path may have been either.
        let reaches_out = head.has_kustomization
            || !path.exists()
            || export.repository.has_submodules()
            || head.files.iter().any(|file| {
                export
                    .repository
                    .locate(file)
                    .is_none_or(|file| !file.starts_with(&inside))
            });
        let tree = match &export.whole_tree {
            Some(tree) => tree.clone(),
            None if reaches_out => export
                .whole_tree
                .insert(export.repository.export(None)?)
                .clone(),
            None => export
                .repository
                .export(Some(std::slice::from_ref(&inside)))?,
        };
        let located = |file: &PathBuf| export.repository.locate(file);
        let needed = Vec::from_iter(head.files.iter().filter_map(located));
        let tree = tree.holding(&needed)?;
        let in_base = tree.join(&inside);
        if !in_base.exists() {
            ensure!(
                !export.repository.ignores(&inside)?,
                "{} is generated, and so is not in git\nGenerate it from {reference} too, and pass \
                 that with --base-manifests.",
                name_of(path)
            );
            return Ok(Reading::default());
        }
        let trust = context.trust.within(&tree);
        trust.admit_path(&in_base)?;
        let copy = BaseCopy {
            tree: &tree,
            reference,
        };
        let base = read_path(&in_base, &trust, context)
            .map_err(|error| copy.rename_in_error(error))
            .with_context(|| format!("{} cannot be read as it is in {reference}", name_of(path)))?;
        // The base's files are not the user's to mend, and most remarks repeat the branch's.
        let known: HashSet<&ObjectId> = head.unchecked_ids().collect();
        let mut outcome = Outcome::default();
        if is_default && export.repository.is_at_base() {
            let problem = Problem::new(
                "the checkout is the base itself, so it has none of the pull request's files",
                "Add `ref: refs/pull/${{ github.event.number }}/merge` to the checkout step.",
            );
            outcome.could_not_foresee(problem, None);
        }
        for (problem, subject) in base.outcome.unchecked {
            if subject
                .as_ref()
                .is_none_or(|subject| !known.contains(&subject.id))
            {
                outcome.could_not_check(copy.rename_in_problem(problem), subject);
            }
        }
        Ok(Reading {
            files: Vec::new(),
            outcome,
            ..base
        })
    }

    fn export_for(&mut self, path: &Path) -> Result<&mut Export<'a>> {
        let repository = Repository::open(path, self.reference, self.context)?;
        let known = self
            .exports
            .iter()
            .position(|export| export.repository.root == repository.root);
        let position = known.unwrap_or(self.exports.len());
        if known.is_none() {
            self.exports.push(Export {
                repository,
                whole_tree: None,
                committed: None,
            });
        }
        Ok(&mut self.exports[position])
    }
}

impl Export<'_> {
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

/// The private folder that the base was written to, which is gone when anyone reads of it.
struct BaseCopy<'a> {
    tree: &'a Path,
    reference: &'a str,
}

impl BaseCopy<'_> {
    /// Names each of its files as git does, such as `main:deploy/api.yaml`.
    fn rename_in(&self, text: &str) -> String {
        let folder = self.tree.join("");
        text.replace(&*folder.to_string_lossy(), &format!("{}:", self.reference))
    }

    fn rename_in_problem(&self, problem: Problem) -> Problem {
        Problem {
            cause: self.rename_in(&problem.cause),
            quote: problem.quote.map(|quote| self.rename_in(&quote)),
            ..problem
        }
    }

    fn rename_in_error(&self, error: anyhow::Error) -> anyhow::Error {
        match error.downcast() {
            Ok(problem) => self.rename_in_problem(problem).into(),
            Err(error) => anyhow!(self.rename_in(&format!("{error:#}"))),
        }
    }
}
