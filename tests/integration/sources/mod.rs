//! The sources beyond Pulumi, Helm and plain files, with the real programs wherever they run here.

mod argocd;
mod argocd_pulls;
mod argocd_real;
mod argocd_status;
mod base_ref;
mod commands;
mod flux;
mod helmfile;
mod kustomize;
mod terraform;
mod terraform_files;
mod undeclared;

use std::path::Path;

use crate::support::report::{Expected, Report};
use crate::support::run::Outcome;
use crate::support::workspace::{CASES, Workspace};

/// A copy of a recording in `tests/cases/sources`.
fn recording(name: &str) -> Workspace {
    let workspace = Workspace::new().with_tools();
    workspace.copy_from(&Path::new(CASES).join("sources").join(name));
    workspace
}

/// Repairs as the administrator.
fn repair(workspace: &Workspace, sources: &str) -> Outcome {
    workspace
        .driftsift(&format!("repair {sources} --kubeconfig ../admin --yes"))
        .run()
}

/// Where a finding points, as `FILE:LINE`.
fn source_of(report: &Report, finding: &Expected) -> String {
    let source = &report.find(finding).source;
    format!(
        "{}:{}",
        source["file"].as_str().unwrap_or_default(),
        source["line"]
    )
}

#[track_caller]
fn assert_passes_over(report: &Report, words: &str) {
    assert!(
        report.scope.to_string().contains(words),
        "expected {words:?} to be passed over\n{report}"
    );
}
