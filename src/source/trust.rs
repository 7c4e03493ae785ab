//! What the files under check may make driftsift read and run.

use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};

use super::Checkout;
use crate::input;

/// Which version of a file of rules, such as the configuration, a run obeys.
pub(crate) enum Rules {
    OnDisk,
    OfBase(String),
    /// None. The text says why, for a reader.
    Disregarded(String),
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Safety")]
pub(crate) struct Trust {
    /// The files may be hostile, as a fork's are: take the configuration from the base, and refuse
    /// whatever lets them run code or read secrets, such as a helmfile or ${env:NAME}
    #[arg(long = "untrusted")]
    pub is_untrusted: bool,
    /// A variable that ${env:NAME} may read in spite of --untrusted
    #[arg(long = "allow-env", value_name = "NAME")]
    allowed_variables: Vec<String>,
    /// The commit that an untrusted run takes its rules from, if that is not --base-ref
    #[arg(long = "trusted-ref", value_name = "REF", hide = true)]
    pub base: Option<String>,
    /// The folder that files may not reach out of, if it is not the working one.
    #[arg(skip)]
    root: Option<PathBuf>,
}

impl Trust {
    /// The same trust, for a copy of the checkout in another folder.
    pub(crate) fn within(&self, root: &Path) -> Self {
        Self {
            root: Some(root.to_owned()),
            ..self.clone()
        }
    }

    /// Refuses something that only trusted files may do.
    pub(crate) fn require(&self, what: &str) -> Result<()> {
        ensure!(
            !self.is_untrusted,
            "{what} is refused under --untrusted; drop that flag if you trust these files"
        );
        Ok(())
    }

    /// A fork has no say in the rules that it is judged by. `is_named` says whether the user named
    /// the file, which vouches for it unless there is a base to take it from.
    pub(crate) fn rules_at(&self, file: &Path, is_named: bool) -> Result<Rules> {
        if !self.is_untrusted || is_named && self.base.is_none() {
            return Ok(Rules::OnDisk);
        }
        let checkout = Checkout::around_here();
        let (is_brought, has_base) = match checkout.as_ref().map(|it| (it, it.inside(file))) {
            None => (!is_named, false),
            Some((_, None)) => (false, false),
            Some((checkout, Some(inside))) => {
                let commit = self.base.as_ref().and_then(|base| checkout.commit(base));
                if let Some(bytes) = commit.as_ref().and_then(|it| checkout.file(it, &inside)) {
                    return Ok(Rules::OfBase(input::in_file(file, input::decode(bytes))?));
                }
                (checkout.has_brought(&inside), commit.is_some())
            }
        };
        let why = if has_base {
            "which has none. It counts once it is merged."
        } else {
            "which could not be read. Fetch it and pass --base-ref, or name a copy of its file."
        };
        Ok(if is_brought && file.exists() {
            let name = input::name_of(file);
            Rules::Disregarded(format!(
                "{name} is not obeyed, because --untrusted takes that file from the base, {why}"
            ))
        } else {
            Rules::OnDisk
        })
    }

    pub(crate) fn admit_variable(&self, name: &str) -> Result<()> {
        let is_allowed =
            !self.is_untrusted || self.allowed_variables.iter().any(|allowed| allowed == name);
        ensure!(
            is_allowed,
            "${{env:{name}}} is refused under --untrusted; pass --allow-env {name} if it is no \
             secret"
        );
        Ok(())
    }

    /// For a path that a file names. `.git` is outside too, since a checkout keeps its token there.
    pub(crate) fn admit_path(&self, path: &Path) -> Result<()> {
        // A path that does not exist gets its own error when it is read.
        let (true, Ok(real)) = (self.is_untrusted, path.canonicalize()) else {
            return Ok(());
        };
        let root = self.root.as_deref().unwrap_or(Path::new("."));
        let inside = real.strip_prefix(root.canonicalize()?).ok();
        match inside.filter(|inside| !inside.iter().any(|part| part == ".git")) {
            Some(_) => Ok(()),
            None => self.require(&format!(
                "{}, which is outside the working folder,",
                path.display()
            )),
        }
    }

    /// For a path that the user names: it may be anywhere, but one in the checkout may be a link.
    pub(crate) fn admit_argument(&self, path: &Path) -> Result<()> {
        let is_in_checkout = path
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        if is_in_checkout {
            self.admit_path(path)
        } else {
            Ok(())
        }
    }
}
