use serde_json::json;

use super::{Job, clean, drifted, with};
use crate::support::workspace::Workspace;

#[test]
fn a_fleet_is_one_comment_that_names_the_silent_targets() {
    let job = Job::on_pull_request();
    job.workspace.write(
        "reports/a/report.json",
        with(drifted(&["web"]), "target", "eu"),
    );
    job.workspace
        .write("reports/b/report.json", with(clean(), "target", "us"));
    job.try_publish("--expect eu,us,asia reports", &[])
        .assert_exit(3);
    let [comment] = &job.comments()[..] else {
        panic!("{:?}", job.comments())
    };
    for expected in [
        "fleet: 1 drifted object, 1 unchecked",
        "No report came from `asia`",
        "| drift | eu | Deployment `shop/web` |",
        "| us | ✅ no drift |",
    ] {
        assert!(
            comment.contains(expected),
            "{expected} is not in\n{comment}"
        );
    }
}

#[test]
fn a_run_without_its_report_corrects_a_comment_that_said_all_was_well() {
    let job = Job::on_pull_request();
    job.publish(&drifted(&["web"]));
    job.publish(&clean());
    job.try_publish("--expect production absent.json", &[])
        .assert_exit(3);
    assert!(job.comments()[0].contains("No report came from `production`"));
    assert!(
        job.workspace
            .read("../output")
            .contains("verdict=unchecked")
    );
}

#[test]
fn outside_a_workflow_it_prints_the_markdown() {
    let outcome = Workspace::new()
        .driftsift("publish -")
        .stdin(drifted(&["web"]).to_string())
        .run();
    assert!(
        outcome
            .assert_exit(0)
            .stdout
            .starts_with("### ⚠️ production: 1 drifted object\n")
    );
}

#[test]
fn what_is_no_report_is_refused_before_anything_is_sent() {
    let job = Job::on_pull_request();
    job.try_publish("", &[json!({"schemaVersion": 2})])
        .assert_refused("0.json has schema version 2");
    job.try_publish("", &[json!({"kind": "List"})])
        .assert_refused("0.json is not a report");
    job.try_publish("absent.json", &[])
        .assert_refused("absent.json");
    job.try_publish("../home", &[])
        .assert_refused("found no report");
    assert!(job.github.state().requests.is_empty());
}
