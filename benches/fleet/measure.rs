//! The time and peak memory of a command.

use std::ffi::OsString;
use std::fs::File;
use std::process::Command;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use wait4::Wait4;

use crate::support::workspace::Workspace;

/// The first argument that makes this program a stopwatch.
pub(crate) const STOPWATCH: &str = "--stopwatch";
/// Where the last measured command's standard output is.
pub(crate) const OUTPUT: &str = "stdout";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Cost {
    pub seconds: f64,
    /// The resident size of the largest single process.
    pub megabytes: f64,
}

/// The median time and the highest memory of `runs` runs, each of which must exit with `code`.
pub(crate) fn measure(workspace: &Workspace, command: &str, code: i32, runs: usize) -> Cost {
    let once = |_| {
        // Linux starts a child's peak memory at its parent's, and this process holds a whole
        // fleet. So a small, fresh copy of it is the parent.
        let mut stopwatch = workspace.command(std::env::current_exe().unwrap());
        let output = stopwatch
            .arg(STOPWATCH)
            .args(shlex::split(command).unwrap())
            .output()
            .unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(code), "{command}: {errors}");
        serde_json::from_slice(&output.stdout).unwrap()
    };
    let mut costs: Vec<Cost> = (0..runs).map(once).collect();
    costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    Cost {
        seconds: costs[runs / 2].seconds,
        megabytes: costs.iter().map(|cost| cost.megabytes).fold(0.0, f64::max),
    }
}

/// Runs a command, prints its cost and exits with its code.
pub(crate) fn stopwatch(command: &[OsString]) -> ! {
    let mut child = Command::new(&command[0]);
    child
        .args(&command[1..])
        .stdout(File::create(OUTPUT).unwrap());
    let start = Instant::now();
    let usage = child.spawn().unwrap().wait4().unwrap();
    let cost = Cost {
        seconds: start.elapsed().as_secs_f64(),
        megabytes: usage.rusage.maxrss as f64 / 1e6,
    };
    println!("{}", serde_json::to_string(&cost).unwrap());
    std::process::exit(usage.status.code().unwrap_or(-1));
}
