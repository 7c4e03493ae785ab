//! The files that a source is read from: the checkout, or a commit of its repository.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use jiff::Timestamp;

use super::git::real_path;
use super::{Checkout, Trust};
use crate::model::Problem;

#[derive(Clone)]
pub(crate) struct Tree {
    /// What its files may reach and run.
    pub trust: Trust,
    /// When a source was last edited on the branch that gets deployed, if this tree has it as that
    /// branch does.
    pub changed_at: Option<Timestamp>,
    commit: Option<Commit>,
}

/// A commit's files in a private folder, which is gone when anyone reads of it.
#[derive(Clone)]
struct Commit {
    reference: String,
    copy: PathBuf,
    /// The root of the checkout that it stands in for.
    repository: PathBuf,
}

impl Tree {
    pub(super) fn checkout(trust: &Trust) -> Self {
        Self {
            trust: trust.clone(),
            changed_at: None,
            commit: None,
        }
    }

    pub(super) fn commit(reference: &str, copy: PathBuf, repository: &Path, trust: &Trust) -> Self {
        Self {
            trust: trust.within(&copy),
            changed_at: None,
            commit: Some(Commit {
                reference: reference.to_owned(),
                copy,
                repository: repository.to_owned(),
            }),
        }
    }

    /// Whether it is a commit, and not the checkout.
    pub(crate) fn is_base(&self) -> bool {
        self.commit.is_some()
    }

    /// The same tree, knowing when these files of the checkout were last edited in it. No files
    /// stand for all.
    pub(crate) fn since(self, files: &[PathBuf]) -> Self {
        let changed_at = Checkout::around_here().and_then(|checkout| match &self.commit {
            Some(commit) => checkout.last_edit(&commit.reference, files),
            None => checkout.last_edit_if_merged(files),
        });
        Self { changed_at, ..self }
    }

    /// Where this tree has what the user names by a path of the checkout.
    pub(crate) fn locate(&self, path: &Path) -> Result<PathBuf> {
        let Some(commit) = &self.commit else {
            return Ok(path.to_owned());
        };
        let real = real_path(path).unwrap_or_default();
        // What lies outside the repository is the same for every commit.
        let Ok(inside) = real.strip_prefix(&commit.repository) else {
            return Ok(path.to_owned());
        };
        let located = commit.copy.join(inside);
        self.trust.admit_path(&located)?;
        Ok(located)
    }

    /// The checkout's file in place of one that a commit lacks because git does not track it, as
    /// when a job writes it.
    pub(crate) fn generated(&self, located: &Path) -> Option<PathBuf> {
        let commit = self.commit.as_ref()?;
        let Ok(inside) = located.strip_prefix(&commit.copy) else {
            return Some(located.to_owned());
        };
        if located.exists() {
            return None;
        }
        let (file, checkout) = (commit.repository.join(inside), Checkout::around_here()?);
        (file.is_file() && !checkout.has_brought(&checkout.inside(&file)?)).then_some(file)
    }

    /// Names each file of a commit as git does, such as `main:deploy/api.yaml`.
    fn rename_in(&self, text: &str) -> String {
        let Some(Commit {
            reference, copy, ..
        }) = &self.commit
        else {
            return text.to_owned();
        };
        text.replace(&*copy.join("").to_string_lossy(), &format!("{reference}:"))
    }

    pub(crate) fn rename_in_problem(&self, problem: Problem) -> Problem {
        Problem {
            cause: self.rename_in(&problem.cause),
            quote: problem.quote.map(|quote| self.rename_in(&quote)),
            ..problem
        }
    }

    pub(super) fn rename_in_error(&self, error: anyhow::Error) -> anyhow::Error {
        match error.downcast() {
            Ok(problem) => self.rename_in_problem(problem).into(),
            Err(error) => anyhow!(self.rename_in(&format!("{error:#}"))),
        }
    }
}
