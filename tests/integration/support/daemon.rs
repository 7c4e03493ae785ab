//! Processes and folders that cannot outlive this process.
//!
//! Statics are never dropped and a killed process runs no code, so a shell does the cleaning. It
//! waits for its standard input to close, which the kernel does however this process ends.

use std::fs::File;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::tools;

pub(crate) struct Daemon(Child);

impl Daemon {
    /// Runs a tool in `folder`, logging to `NAME.log` there.
    pub(crate) fn start(name: &str, arguments: &str, folder: &Path) -> Self {
        let log = File::create(folder.join(format!("{name}.log"))).unwrap();
        let mut shell = watcher(r#""$@" >&2 & read -r _; kill -KILL $!; wait"#);
        shell
            .arg(tools::bin().join(name))
            .args(arguments.split_whitespace())
            .env("ETCD_UNSUPPORTED_ARCH", tools::architecture())
            .current_dir(folder)
            .stderr(log);
        Self(shell.spawn().unwrap())
    }

    /// Removes `folder` at the end. A server that is still dying may write to it once more.
    pub(crate) fn remover(folder: &Path) -> Self {
        let mut shell = watcher(r#"read -r _; rm -rf "$1" || { sleep 1; rm -rf "$1"; }"#);
        Self(shell.arg(folder).spawn().unwrap())
    }
}

fn watcher(script: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell
        .args(["-c", script, "watcher"])
        .env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap_or_default())
        // In a group of its own, it survives the Ctrl-C that it has to clean up after.
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    shell
}

impl Drop for Daemon {
    fn drop(&mut self) {
        // Waiting closes its standard input first.
        let _ = self.0.wait();
    }
}
