//! The files that a source is read from: the checkout, or a commit of its repository.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::Trust;
use super::git::real_path;
use crate::model::Problem;

pub(crate) struct Tree {
    /// What its files may reach and run.
    pub trust: Trust,
    commit: Option<Commit>,
}

/// A commit's files in a private folder, which is gone when anyone reads of it.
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
            commit: None,
        }
    }

    pub(super) fn commit(reference: &str, copy: PathBuf, repository: &Path, trust: &Trust) -> Self {
        Self {
            trust: trust.within(&copy),
            commit: Some(Commit {
                reference: reference.to_owned(),
                copy,
                repository: repository.to_owned(),
            }),
        }
    }

    /// Where this tree has what the user names by a path of the checkout.
    pub(crate) fn locate(&self, path: &Path) -> Result<PathBuf> {
        let Some(commit) = &self.commit else {
            return Ok(path.to_owned());
        };
        let real = real_path(path).unwrap_or_default();
        let inside = real.strip_prefix(&commit.repository);
        let located = commit.copy.join(inside.unwrap_or(Path::new("")));
        self.trust.admit_path(&located)?;
        Ok(located)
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

    pub(super) fn rename_in_problem(&self, problem: Problem) -> Problem {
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
