//! What git has committed in the repository around the working folder. A workflow may have
//! rewritten the files on disk, and a fork may have written them.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use jiff::Timestamp;

use super::default_branch;
use crate::input::tidy;
use crate::program::without_cluster;

pub(crate) struct Checkout {
    root: PathBuf,
    here: PathBuf,
}

impl Checkout {
    /// This does not ask git, so that a repository which git refuses is not taken for none.
    pub(crate) fn around_here() -> Option<Self> {
        let here = Path::new(".").canonicalize().ok()?;
        let root = (here.ancestors().find(|it| it.join(".git").exists()))?.to_owned();
        Some(Self { root, here })
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// Whether git is told to leave a file out, as generated ones are.
    pub(crate) fn ignores(&self, file: &Path) -> bool {
        let name = format!("{}\0", file.display());
        self.read(&["check-ignore", "-z", "--stdin"], &name)
            .is_some()
    }

    /// A checkout in CI has the base branch only under its remote's name.
    pub(crate) fn commit(&self, reference: &str) -> Option<String> {
        ["", "origin/"].into_iter().find_map(|remote| {
            let name = format!("{remote}{reference}^{{commit}}");
            let commit = self.read(&["rev-parse", "--verify", "--end-of-options", &name], "")?;
            Some(String::from_utf8_lossy(&commit).trim().to_owned())
        })
    }

    /// A path from the root, as it is spelled: a link on the way is the branch's to choose.
    pub(crate) fn inside(&self, path: &Path) -> Option<PathBuf> {
        let whole = tidy(&self.here.join(path));
        let in_root = |folder: &&Path| folder.canonicalize().is_ok_and(|it| it == self.root);
        let root = whole.ancestors().filter(in_root).last()?;
        Some(whole.strip_prefix(root).ok()?.to_owned())
    }

    /// Whether the branch brought what is at this path from the root, or may have.
    pub(crate) fn has_brought(&self, inside: &Path) -> bool {
        self.read(&["ls-files", "-z"], "").is_none_or(|names| {
            let names = String::from_utf8_lossy(&names).to_lowercase();
            // A file system may disregard case.
            let inside = PathBuf::from(inside.to_string_lossy().to_lowercase());
            (names.split_terminator('\0')).any(|name| inside.starts_with(name))
        })
    }

    /// What a commit has at this path from the root.
    pub(crate) fn file(&self, commit: &str, inside: &Path) -> Option<Vec<u8>> {
        let name = format!("{commit}:{}\n", inside.display());
        let arguments = ["cat-file", "--batch=%(objecttype)", "--follow-symlinks"];
        let answer = self.read(&arguments, &name)?;
        Some(
            answer
                .strip_prefix(b"blob\n")?
                .strip_suffix(b"\n")?
                .to_vec(),
        )
    }

    /// All the text in a commit's files, as far as the clone has them.
    pub(crate) fn text(&self, commit: &str) -> String {
        let mut grep = self.git(&["grep", "-I", "-h", "--no-color", "-e", "", commit, "--"]);
        let output = grep.env("GIT_NO_LAZY_FETCH", "1").output();
        String::from_utf8_lossy(&output.map(|it| it.stdout).unwrap_or_default()).into_owned()
    }

    /// When a branch last edited these files; no files stand for all. None if the default branch
    /// has gone on to edit them again, since that may be what is deployed.
    pub(super) fn last_edit(&self, reference: &str, files: &[PathBuf]) -> Option<Timestamp> {
        let commit = self.commit(reference)?;
        let edits_in = |range: &str| {
            let log = [
                "log",
                "-2",
                "--first-parent",
                "--no-show-signature",
                "--format=%ct",
                range,
            ];
            let printed = String::from_utf8(self.read_about(&log, files)?).ok()?;
            let times = printed
                .lines()
                .map(|it| Timestamp::from_second(it.parse().ok()?).ok());
            times.collect::<Option<Vec<_>>>()
        };
        let has_gone_on = |tip: String| {
            let descends = self.read(&["merge-base", "--is-ancestor", &commit, &tip], "");
            // On a push, the branch's one further edit is what is being checked.
            let is_checked = self.read_about(&["diff", "--quiet", &tip], files).is_some();
            let further = descends.and_then(|_| edits_in(&format!("{commit}..{tip}")));
            further.is_some_and(|edits| edits.len() > usize::from(is_checked))
        };
        let tips = [
            self.default_branch(),
            self.commit(&format!("origin/{reference}")),
        ];
        edits_in(&commit)?
            .first()
            .copied()
            .filter(|_| !tips.into_iter().flatten().any(has_gone_on))
    }

    /// The same for the default branch, if the files on disk are as that has them.
    pub(super) fn last_edit_if_merged(&self, files: &[PathBuf]) -> Option<Timestamp> {
        let tip = self.default_branch()?;
        self.is_as_in(&tip, files)
            .then(|| self.last_edit(&tip, files))?
    }

    /// Whether git tracks these files, and has them and these folders on disk as in a commit.
    pub(super) fn is_as_in(&self, commit: &str, paths: &[PathBuf]) -> bool {
        let files = Vec::from_iter(paths.iter().filter(|it| it.is_file()).cloned());
        self.read_about(&["diff", "--quiet", commit], paths)
            .is_some()
            && self
                .read_about(&["ls-files", "--error-unmatch"], &files)
                .is_some()
    }

    /// The commit that a branch was at, at some time. None if the clone does not go back so far.
    pub(crate) fn commit_at(&self, tip: &str, time: Timestamp) -> Option<String> {
        let before = format!("--min-age={}", time.as_second());
        let found = self.read(
            &["rev-list", "-1", "--first-parent", &before, tip, "--"],
            "",
        )?;
        Some(String::from_utf8(found).ok()?.trim().to_owned()).filter(|it| !it.is_empty())
    }

    fn default_branch(&self) -> Option<String> {
        default_branch::NAMES.iter().find_map(|it| self.commit(it))
    }

    /// None if one of the files is outside the repository.
    fn read_about(&self, arguments: &[&str], files: &[PathBuf]) -> Option<Vec<u8>> {
        let from_root = |file: &PathBuf| Some(Path::new(".").join(self.inside(file)?));
        let paths = files.iter().map(from_root).collect::<Option<Vec<_>>>()?;
        let mut git = self.git(arguments);
        git.env("GIT_LITERAL_PATHSPECS", "1")
            .env("GIT_OPTIONAL_LOCKS", "0");
        let output = git.arg("--").args(paths).output().ok()?;
        output.status.success().then_some(output.stdout)
    }

    fn read(&self, arguments: &[&str], input: &str) -> Option<Vec<u8>> {
        let mut git = self.git(arguments).stdin(Stdio::piped()).spawn().ok()?;
        git.stdin.take()?.write_all(input.as_bytes()).ok()?;
        let output = git.wait_with_output().ok()?;
        output.status.success().then_some(output.stdout)
    }

    fn git(&self, arguments: &[&str]) -> Command {
        let mut git = without_cluster("git");
        git.args(["-c", "grep.lineNumber=false"]).args(arguments);
        git.current_dir(&self.root).env("GIT_TERMINAL_PROMPT", "0");
        git.stdout(Stdio::piped()).stderr(Stdio::null());
        git
    }
}
