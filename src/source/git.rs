//! `--base-ref`: files as git has them at a commit. They are written to a private folder through
//! an index of their own, so the working tree and the repository stay as they are.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::SourceContext;
use crate::input::{is_stdin, name_of};
use crate::model::Problem;
use crate::program::Program;
use crate::scratch::Scratch;

const SUBMODULE_MODE: &str = "160000";

/// A repository, and the commit in it that is the base.
pub(super) struct Repository<'a> {
    git: Program<'a>,
    scratch: &'a Scratch,
    pub root: PathBuf,
    pub commit: String,
}

/// A copy of the base's files.
#[derive(Clone)]
pub(super) struct Export {
    root: PathBuf,
    /// Each submodule that could not be written out, from the root, and why.
    gaps: Vec<(PathBuf, Problem)>,
}

impl Export {
    /// The copy's root, unless one of these paths is in a submodule that it lacks.
    pub(super) fn holding(self, paths: &[PathBuf]) -> Result<PathBuf, Problem> {
        let mut gaps = self.gaps.into_iter();
        match gaps.find(|(folder, _)| paths.iter().any(|path| path.starts_with(folder))) {
            Some((_, problem)) => Err(problem),
            None => Ok(self.root),
        }
    }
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
        let ask = |folder: &Path, option: &str| {
            let mut command = git.command();
            command.args(["rev-parse", option]).current_dir(folder);
            let answer = git.read(command, &[], outside.clone())?;
            let answer = Path::new(answer.trim_end_matches(['\r', '\n']));
            answer.canonicalize().map_err(|_| outside.clone())
        };
        let mut root = ask(folder.ok_or_else(|| outside.clone())?, "--show-toplevel")?;
        // The reference is one of the repository that the user stands in, and not of a submodule.
        while real_path(Path::new(".")).is_some_and(|here| !here.starts_with(&root))
            && let Ok(superproject) = ask(&root, "--show-superproject-working-tree")
        {
            root = superproject;
        }
        let mut repository = Self {
            root,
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

    pub(super) fn resolve(&self, reference: &str) -> Result<String, Problem> {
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
                "In a workflow, add `fetch-depth: 0` to the checkout step. Elsewhere, check the \
                 name, or run `git fetch --depth=1 origin {fetched}`."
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
        let edited = self.list(&["diff", "--name-only", "--no-renames", "-z", "HEAD", "--"])?;
        let mut files = self.list(&["ls-files", "--recurse-submodules", "-z"])?;
        // An edited submodule is listed in place of its files.
        files.retain(|file| !file.ancestors().any(|path| edited.contains(path)));
        Ok(files)
    }

    /// The paths that a command prints with `-z`.
    pub(super) fn list(&self, arguments: &[&str]) -> Result<HashSet<PathBuf>, Problem> {
        let names = self.read(self.command(arguments), &[])?;
        Ok(names.split_terminator('\0').map(PathBuf::from).collect())
    }

    /// The lines that a command prints.
    pub(super) fn lines(&self, arguments: &[&str]) -> Result<Vec<String>, Problem> {
        let text = self.read(self.command(arguments), &[])?;
        Ok(text.lines().map(str::to_owned).collect())
    }

    pub(super) fn is_at_base(&self) -> bool {
        self.resolve("HEAD").is_ok_and(|head| head == self.commit)
    }

    pub(super) fn has_submodules(&self) -> bool {
        self.root.join(".gitmodules").is_file()
    }

    /// Whether git is told to leave a path out, as generated files are.
    pub(super) fn ignores(&self, inside: &Path) -> Result<bool, Problem> {
        let mut command = self.command(&["check-ignore", "--quiet", "--"]);
        command.arg(Path::new(".").join(inside));
        Ok(self.git.run(command, &[])?.status.success())
    }

    /// Writes out what the base has at these paths, or all of it.
    pub(super) fn export(&self, only: Option<&[PathBuf]>) -> Result<Export, Problem> {
        let mut export = Export {
            root: self.scratch.new_folder()?.join("tree"),
            gaps: Vec::new(),
        };
        self.write_out(Path::new(""), &self.commit, only, &mut export)?;
        Ok(export)
    }

    /// Does so for a commit of the repository at `folder`, and for the submodules that it records.
    fn write_out(
        &self,
        folder: &Path,
        commit: &str,
        only: Option<&[PathBuf]>,
        export: &mut Export,
    ) -> Result<(), Problem> {
        let index = self.scratch.new_folder()?.join("index");
        let with_index = |arguments: &[&str]| {
            let mut command = self.command(arguments);
            command.current_dir(self.root.join(folder));
            command.env("GIT_INDEX_FILE", &index);
            command
        };
        self.read(with_index(&["read-tree", commit]), &[])?;
        let mut list = with_index(&["--literal-pathspecs", "ls-files", "--stage", "-z", "--"]);
        list.args(
            only.into_iter()
                .flatten()
                .map(|path| Path::new(".").join(path)),
        );
        let listed = self.read(list, &[])?;
        // Each is `MODE OBJECT STAGE`, a tab, and a name.
        let entries = listed.split('\0').filter_map(|it| it.split_once('\t'));
        let names = String::from_iter(entries.clone().flat_map(|(_, name)| [name, "\0"]));
        let mut write = with_index(&["checkout-index", "-z", "--stdin"]);
        write.arg(format!(
            "--prefix={}",
            export.root.join(folder).join("").display()
        ));
        self.read(write, names.as_bytes())?;

        for (entry, name) in entries {
            let submodule = folder.join(name);
            if let [SUBMODULE_MODE, commit, _] = Vec::from_iter(entry.split(' '))[..]
                && self.root.join(&submodule).join(".git").exists()
                && self.write_out(&submodule, commit, None, export).is_err()
            {
                let name = submodule.display();
                let problem = Problem::new(
                    format!("the submodule {name} lacks the base's commit {commit}"),
                    format!(
                        "In a workflow, add `fetch-depth: 0` to the checkout step. Elsewhere, run \
                         `git -C {name} fetch origin {commit}`."
                    ),
                );
                export.gaps.push((submodule, problem));
            }
        }
        Ok(())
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
pub(super) fn real_path(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let existing = path.ancestors().find(|ancestor| ancestor.exists())?;
    let rest = path.strip_prefix(existing).ok()?;
    Some(PathBuf::from_iter(
        existing.canonicalize().ok()?.iter().chain(rest),
    ))
}
