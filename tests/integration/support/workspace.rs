//! A temporary working folder, and commands that see nothing of the developer's environment.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::run::Run;
use super::tools;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_driftsift");
pub(crate) const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases");

pub(crate) struct Workspace {
    /// Holds the working folder and, beside it, `HOME`, `TMPDIR` and a folder on `PATH`.
    root: TempDir,
    env: BTreeMap<String, OsString>,
}

impl Workspace {
    pub(crate) fn new() -> Self {
        let root = TempDir::with_prefix("driftsift-test-").unwrap();
        for name in ["work", "home", "tmp", "bin"] {
            fs::create_dir(root.path().join(name)).unwrap();
        }
        let mut workspace = Self {
            root,
            env: BTreeMap::new(),
        };
        workspace.set_env("HOME", workspace.path("../home"));
        workspace.set_env("TMPDIR", workspace.path("../tmp"));
        workspace.set_env("KUBECONFIG", workspace.path("../kubeconfig"));
        workspace.set_path(&[]);
        workspace
    }

    /// A copy of one of the recordings in `tests/cases/pulumi`.
    pub(crate) fn recording(name: &str) -> Self {
        let workspace = Self::new();
        workspace.copy_from(&Path::new(CASES).join("pulumi").join(name));
        workspace
    }

    /// Puts `kubectl`, `helm` and `helm4` on `PATH`.
    pub(crate) fn with_tools(mut self) -> Self {
        self.set_path(&[tools::bin()]);
        self
    }

    /// Puts those of `tofu`, `helmfile` and `kustomize` on `PATH` that a text mentions.
    pub(crate) fn add_tools(&mut self, text: &str) {
        for (name, program) in tools::mentioned_in(text) {
            std::os::unix::fs::symlink(program, self.path(&format!("../bin/{name}"))).unwrap();
        }
    }

    /// A variable called `NS` also replaces `$NS` in arguments and in written text.
    pub(crate) fn set_env(&mut self, name: &str, value: impl Into<OsString>) {
        self.env.insert(name.to_owned(), value.into());
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        match name.strip_prefix("../") {
            Some(outside) => self.root.path().join(outside),
            None => self.root.path().join("work").join(name),
        }
    }

    pub(crate) fn write(&self, name: &str, text: impl ToString) {
        self.write_bytes(name, self.expand(&text.to_string()).as_bytes());
    }

    pub(crate) fn write_bytes(&self, name: &str, bytes: &[u8]) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Writes a shell script. One under `../bin/` is on `PATH`.
    pub(crate) fn write_script(&self, name: &str, script: &str) {
        // A process that another thread forks while the script is open for writing would make it
        // "busy" to run, so a child does the writing.
        let mut tee = self.command("tee");
        tee.arg(self.path(name));
        Run::new(tee)
            .stdin(format!("#!/bin/sh\n{script}\n"))
            .run()
            .assert_exit(0);
        fs::set_permissions(self.path(name), Permissions::from_mode(0o755)).unwrap();
    }

    /// Makes `program` note each of its runs in `../runs`, with its folder and its arguments.
    pub(crate) fn count_runs(&mut self, program: &str) {
        let found = self.bash(&format!("command -v {program}")).run();
        let (real, log) = (found.assert_exit(0).stdout.trim(), self.path("../runs"));
        let script = format!("echo \"$PWD $*\" >>{}\nexec {real} \"$@\"", log.display());
        self.write("../runs", "");
        self.write("../counted/.keep", "");
        self.write_script(&format!("../counted/{program}"), &script);
        let (first, rest) = (self.path("../counted"), &self.env["PATH"]);
        self.set_env("PATH", format!("{}:{}", first.display(), rest.display()));
    }

    /// How many of those runs had this verb.
    pub(crate) fn runs_of(&self, verb: &str) -> usize {
        let runs = self.read("../runs");
        let has_verb = |run: &&str| run.split(' ').nth(1) == Some(verb);
        runs.lines().filter(has_verb).count()
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub(crate) fn edit_json(&self, name: &str, edit: impl FnOnce(&mut Value)) {
        let mut value = self.read_json(name);
        edit(&mut value);
        self.write(name, format!("{value:#}"));
    }

    #[track_caller]
    pub(crate) fn replace(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{name} has no {from:?}");
        self.write(name, text.replace(from, to));
    }

    pub(crate) fn copy_from(&self, folder: &Path) {
        for (name, bytes) in files_in(folder) {
            self.write_bytes(&name, &bytes);
        }
    }

    /// Every file under `folder`, by relative path.
    pub(crate) fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        files_in(&self.path(folder))
    }

    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(&self.env)
            .current_dir(self.path(""));
        command
    }

    /// A script that may use the functions in `prelude.sh`.
    pub(crate) fn bash(&self, script: &str) -> Run {
        let mut bash = self.command("bash");
        bash.arg("-c")
            .arg([include_str!("prelude.sh"), script].concat());
        Run::new(bash).env("TESTED_BINARY", BINARY)
    }

    /// `arguments` are split as a shell would.
    pub(crate) fn driftsift(&self, arguments: &str) -> Run {
        let mut command = self.command(BINARY);
        command.args(self.split(arguments));
        Run::new(command)
    }

    pub(crate) fn check(&self, arguments: &str) -> Run {
        self.driftsift(&format!("check {arguments}"))
    }

    /// `check`, after shell commands that set limits for it.
    pub(crate) fn check_after(&self, limits: &str, arguments: &str) -> Run {
        let mut command = self.command("bash");
        let script = format!(r#"{limits}; exec "$0" check "$@""#);
        command
            .args(["-c", &script, BINARY])
            .args(self.split(arguments));
        Run::new(command)
    }

    fn split(&self, arguments: &str) -> Vec<String> {
        shlex::split(&self.expand(arguments)).unwrap()
    }

    fn expand(&self, text: &str) -> String {
        match self.env.get("NS") {
            Some(namespace) => text.replace("$NS", &namespace.to_string_lossy()),
            None => text.to_owned(),
        }
    }

    fn set_path(&mut self, first: &[&Path]) {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let folders = std::iter::once(self.path("../bin"))
            .chain(first.iter().map(PathBuf::from))
            .chain(std::env::split_paths(&inherited));
        self.set_env("PATH", std::env::join_paths(folders).unwrap());
    }
}

fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = WalkDir::new(folder).into_iter().map(Result::unwrap);
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| {
            let name = entry.path().strip_prefix(folder).unwrap();
            (
                name.to_string_lossy().into_owned(),
                fs::read(entry.path()).unwrap(),
            )
        })
        .collect()
}
