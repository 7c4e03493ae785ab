//! `--base-ref`: files as git has them at a commit. They are written to a private folder through
//! an index of their own, so the working tree and the repository stay as they are.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::input::{is_stdin, name_of};
use crate::model::Problem;
use crate::program::Program;
use crate::scratch::Scratch;
use crate::source::SourceContext;

/// A repository, and the commit in it that is the base.
pub(super) struct Repository<'a> {
    git: Program<'a>,
    scratch: &'a Scratch,
    pub root: PathBuf,
    commit: String,
}

impl<'a> Repository<'a> {
    /// The repository that holds a path.
    pub(super) fn open(
        path: &Path,
        reference: &str,
        context: &SourceContext<'a>,
    ) -> Result<Self, Problem> {
        let cure = "Pass the deployed manifests with --base-manifests instead.";
        let git = Program::find(context.runtime, &["git"])
            .ok_or_else(|| Problem::new("git is not on PATH", cure))?;
        let outside = Problem::new(
            format!("{} is not in a git repository", name_of(path)),
            cure,
        );
        let real = real_path(path).filter(|_| !is_stdin(path));
        let folder = real
            .iter()
            .flat_map(|real| real.ancestors())
            .find(|folder| folder.is_dir());
        let mut command = git.command();
        command
            .args(["rev-parse", "--show-toplevel"])
            .current_dir(folder.ok_or_else(|| outside.clone())?);
        let root = git.read(command, &[], outside.clone())?;
        let mut repository = Self {
            root: Path::new(root.trim_end_matches(['\r', '\n']))
                .canonicalize()
                .map_err(|_| outside)?,
            git,
            scratch: context.scratch,
            commit: String::new(),
        };
        // A checkout in CI has the base branch only under its remote's name.
        repository.commit = repository.resolve(reference).or_else(|problem| {
            repository
                .resolve(&format!("origin/{reference}"))
                .map_err(|_| problem)
        })?;
        Ok(repository)
    }

    fn resolve(&self, reference: &str) -> Result<String, Problem> {
        let name = reference.strip_prefix("origin/").unwrap_or(reference);
        let is_commit = name.len() >= 40 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
        let fetched = if is_commit {
            name.to_owned()
        } else {
            format!("{name}:refs/remotes/origin/{name}")
        };
        let missing = Problem::new(
            format!("git has no commit {reference}"),
            format!(
                "Check the name. If the clone is shallow, run `git fetch --depth=1 origin \
                 {fetched}`."
            ),
        );
        let mut command = self.command(&["rev-parse", "--verify", "--quiet", "--end-of-options"]);
        command.arg(format!("{reference}^{{commit}}"));
        Ok(self.git.read(command, &[], missing)?.trim().to_owned())
    }

    /// A path from the root; none for one that is not in this repository.
    pub(super) fn locate(&self, path: &Path) -> Option<PathBuf> {
        Some(real_path(path)?.strip_prefix(&self.root).ok()?.to_owned())
    }

    /// The files that are as the checked-out commit has them, from the root.
    pub(super) fn committed_files(&self) -> Result<HashSet<PathBuf>, Problem> {
        let list = |arguments: &[&str]| {
            let names = self.read(self.command(arguments), &[])?;
            Ok::<_, Problem>(HashSet::<PathBuf>::from_iter(
                names.split('\0').map(PathBuf::from),
            ))
        };
        let edited = list(&["diff", "--name-only", "--no-renames", "-z", "HEAD", "--"])?;
        Ok(&list(&["ls-files", "-z"])? - &edited)
    }

    /// Whether git is told to leave a path out, as generated files are.
    pub(super) fn ignores(&self, inside: &Path) -> Result<bool, Problem> {
        let mut command = self.command(&["check-ignore", "--quiet", "--"]);
        command.arg(Path::new(".").join(inside));
        Ok(self.git.run(command, &[])?.status.success())
    }

    /// Writes out what the base has at these paths, or all of it, and returns the copy's root.
    pub(super) fn export(&self, only: Option<&[PathBuf]>) -> Result<PathBuf, Problem> {
        let folder = self.scratch.new_folder()?;
        let with_index = |arguments: &[&str]| {
            let mut command = self.command(arguments);
            command.env("GIT_INDEX_FILE", folder.join("index"));
            command
        };
        self.read(with_index(&["read-tree", &self.commit]), &[])?;
        let mut list = with_index(&["--literal-pathspecs", "ls-files", "-z", "--"]);
        list.args(
            only.into_iter()
                .flatten()
                .map(|path| Path::new(".").join(path)),
        );
        let names = self.read(list, &[])?;
        let tree = folder.join("tree");
        let mut write = with_index(&["checkout-index", "-z", "--stdin"]);
        write.arg(format!("--prefix={}/", tree.display()));
        self.read(write, names.as_bytes())?;
        Ok(tree)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.git.command();
        command.args([
            "-c",
            "core.sparseCheckout=false",
            "-c",
            "core.splitIndex=false",
        ]);
        command.args(arguments).current_dir(&self.root);
        command.envs([
            ("GIT_OPTIONAL_LOCKS", "0"),
            ("GIT_TERMINAL_PROMPT", "0"),
            ("GIT_LFS_SKIP_SMUDGE", "1"),
        ]);
        command
    }

    fn read(&self, command: Command, input: &[u8]) -> Result<String, Problem> {
        let failure = Problem::new(
            format!("git cannot read the repository at {}", self.root.display()),
            "Check that the clone is complete.",
        );
        self.git.read(command, input, failure)
    }
}

/// Unlike `canonicalize`, this also takes a path that the branch has removed.
fn real_path(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let existing = path.ancestors().find(|ancestor| ancestor.exists())?;
    let rest = path.strip_prefix(existing).ok()?;
    Some(PathBuf::from_iter(
        existing.canonicalize().ok()?.iter().chain(rest),
    ))
}
