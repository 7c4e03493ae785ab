//! Whether an object is valid and admitted, held against the real API server.

mod admission;
mod deployers;
mod exported;
mod rules;
mod slips;
mod table;

use crate::support::report::Report;
use crate::support::sandbox::Sandbox;

const BRANCH: &str = "--manifests new.yaml --base-manifests old.yaml --fail-on overwrite";
const SETTINGS: &str =
    "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: a}}";

fn reasons(report: &Report) -> Vec<&str> {
    let failing = report.findings.iter().filter(|it| it.fails_deploy);
    failing.map(|it| it.note.as_deref().unwrap()).collect()
}

/// `words` are in the reason for the failure, or there is none.
#[track_caller]
fn assert_says(report: &Report, words: Option<&str>) {
    let reasons = reasons(report);
    let is_right = words.map_or(reasons.is_empty(), |words| {
        reasons.iter().any(|it| it.contains(words))
    });
    assert!(is_right, "expected {words:?}\n{report}");
    report.assert_exit(i32::from(words.is_some()));
}

/// Holds the forecast for `new.yaml` against a dry run of the deploy.
#[track_caller]
fn assert_as_the_server(sandbox: &Sandbox, apply: &str, new: &str, words: Option<&str>) -> Report {
    sandbox.write("new.yaml", new);
    let real = sandbox.try_sh(&format!("{apply} --dry-run=server -f new.yaml"));
    assert_eq!(real.code != Some(0), words.is_some(), "{new}\n{real}");
    let report = sandbox.check(BRANCH).report();
    assert_says(&report, words);
    report
}

fn web(spec: &str, pod: &str, container: &str) -> String {
    format!(
        "---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: web}}\nspec: {{{spec} \
         selector: {{matchLabels: {{app: web}}}}, template: {{metadata: {{labels: {{app: web}}}}, \
         spec: {{{pod} containers: [{{name: main, image: web, {container}}}]}}}}}}\n"
    )
}
