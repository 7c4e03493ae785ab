//! The `driftsift repair` command that goes with a check.

use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{ArgMatches, Args as _, Command};

use super::repair::RepairArgs;
use crate::input::is_stdin;
use crate::model::{Finding, Outcome, Remedy};
use crate::report::shell;
use crate::tools::Selection;

/// Flags that do not bear on drift, that hold only on this machine, or that are added in another
/// form.
const NOT_REPEATED: [&str; 9] = [
    "concurrency",
    "context",
    "default-base-ref",
    "deploy-command",
    "deploys",
    "dry-run",
    "kubeconfig",
    "show-spurious",
    "timeout",
];

const OF_PLANS: [&str; 3] = ["preview", "pulumi-preview", "pulumi-refresh"];

/// The check's own flags, as far as a repair takes them. Empty if a repair cannot read the same
/// sources, or must not.
pub(super) fn of_check(
    typed: &ArgMatches,
    selection: &Selection,
    outcome: &Outcome,
) -> Vec<String> {
    let is_typed = |id: &str| {
        typed.try_contains_id(id).is_ok()
            && typed.value_source(id) == Some(ValueSource::CommandLine)
    };
    // A preview is a passing file, and beside a state it seldom says more about drift.
    let needs_plan = |it: &Finding| {
        matches!(
            it.remedy,
            Remedy::Repair {
                needs_plan: true,
                ..
            }
        )
    };
    let drops_plan = selection.has_state() && !outcome.findings.iter().any(needs_plan);
    let mut selection = selection.clone();
    selection.previews.retain(|_| !drops_plan);
    selection.rendered.clear();
    let is_repeated =
        |name: &str| !(NOT_REPEATED.contains(&name) || drops_plan && OF_PLANS.contains(&name));
    let is_pipe = |path: &mut PathBuf| is_stdin(path);
    if !selection.live.is_empty() || is_typed("untrusted") || selection.paths_mut().any(is_pipe) {
        return Vec::new();
    }
    let mut words = vec!["driftsift".to_owned(), "repair".to_owned()];
    for flag in RepairArgs::augment_args(Command::new("repair")).get_arguments() {
        let id = flag.get_id().as_str();
        let Some(name) = flag
            .get_long()
            .filter(|name| is_typed(id) && is_repeated(name))
        else {
            continue;
        };

        if !flag.get_action().takes_values() {
            words.push(format!("--{name}"));
            continue;
        }
        for value in typed.get_raw(id).into_iter().flatten() {
            let value = value.to_string_lossy();
            // A render is a passing file too. The record is Helm's.
            let (name, value) = match value.split_once('=') {
                Some((release, _)) if name == "rendered" => ("release", release),
                _ => (name, &*value),
            };
            let Some(value) = portable(value) else {
                return Vec::new();
            };
            words.extend(with_value(name, &value));
        }
    }
    // A base that gave way where the command is pasted would have it restore the unmerged branch.
    let has_other_base = selection.base_ref.is_some() || !selection.base_manifests.is_empty();
    if let Some(base) = selection
        .default_base_ref
        .as_ref()
        .filter(|_| !has_other_base && selection.is_from_repository())
    {
        words.extend(with_value("base-ref", base));
    }
    // A command that does not name its cluster only shows its plan, which does.
    if let Some(context) = &outcome.context {
        words.extend(with_value("context", context));
        words.push("--yes".to_owned());
    }
    if is_typed("command") || is_typed("deploy_commands") {
        for call in &selection.invocations {
            let Some(command) = call.without_values() else {
                return Vec::new();
            };
            let Some(folder) = portable(&call.folder.to_string_lossy()) else {
                return Vec::new();
            };
            let mut script = shell::line(command.iter().map(String::as_str));
            if !folder.is_empty() {
                script = format!("{} && {script}", shell::line(["cd", &folder]));
            }
            words.extend(with_value("deploy-command", &script));
        }
    }
    words
}

/// A value as it holds in another checkout. None if it is a path outside the working folder, such as
/// a runner's temporary file.
fn portable(value: &str) -> Option<String> {
    let path = Path::new(value);
    if !path.has_root() {
        return Some(value.to_owned());
    }
    let [here, path] = [Path::new("."), path].map(Path::canonicalize);
    let inside = Path::new(".").join(path.ok()?.strip_prefix(here.ok()?).ok()?);
    Some(inside.to_string_lossy().into_owned())
}

fn with_value(flag: &str, value: &str) -> Vec<String> {
    if value.starts_with('-') {
        vec![format!("--{flag}={value}")]
    } else {
        vec![format!("--{flag}"), value.to_owned()]
    }
}
