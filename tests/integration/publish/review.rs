use serde_json::{Value, json};

use super::{Job, blind, clean, drifted};
use crate::fake_github::{Fault, body};

const REVIEW: &str = "POST pulls/7/reviews";

/// A pull request whose diff shows lines 10 to 12 of `app.yaml`.
fn job() -> Job {
    let job = Job::on_pull_request();
    job.github.state().files = vec![
        json!({"filename": "logo.png"}),
        json!({"filename": "app.yaml", "patch": "@@ -10,3 +10,3 @@\n a\n-old\n+b\n c"}),
    ];
    job
}

/// Drift in Deployments that are declared on these lines of `app.yaml`.
fn declared(lines: &[(&str, usize)]) -> Value {
    let mut report = drifted(&Vec::from_iter(lines.iter().map(|(name, _)| *name)));
    for (index, (_, line)) in lines.iter().enumerate() {
        report["findings"][index]["source"] = json!({"file": "./app.yaml", "line": line});
    }
    report
}

impl Job {
    fn notes(&self) -> Vec<Value> {
        self.github.state().review_comments.clone()
    }
}

#[test]
fn a_line_in_the_diff_gets_one_note_until_its_findings_are_gone() {
    let job = job();
    job.publish(&declared(&[("web", 11), ("api", 11), ("far", 40)]));
    let [note] = &job.notes()[..] else {
        panic!("{:?}", job.notes())
    };
    assert_eq!(
        (&note["path"], &note["line"]),
        (&json!("app.yaml"), &json!(11))
    );
    assert!(body(note).contains("shop/web") && body(note).contains("shop/api"));

    job.publish(&declared(&[("web", 12), ("api", 12)]));
    assert_eq!(job.github.state().count("PATCH pulls"), 0);
    job.publish(&declared(&[("api", 12)]));
    assert!(!body(&job.notes()[0]).contains("shop/web"));
    job.publish(&blind());
    assert_eq!(
        (job.notes().len(), job.github.state().count(REVIEW)),
        (1, 1)
    );

    job.publish(&clean());
    assert!(job.notes().is_empty());
}

#[test]
fn a_suggestion_stands_on_the_lines_that_it_replaces_and_on_no_others() {
    let job = job();
    let suggesting = |first: usize, last: usize, line: &str| {
        let mut report = declared(&[("web", 11)]);
        report["findings"][0]["suggestions"] =
            json!([{"file": "app.yaml", "firstLine": first, "lastLine": last, "lines": [line]}]);
        job.publish(&report);
        let [note] = &job.notes()[..] else {
            panic!("{:?}", job.notes())
        };
        let lines = [&note["start_line"], &note["line"]].map(Value::as_u64);
        (lines, body(note).to_owned())
    };
    let (lines, text) = suggesting(11, 11, "image: web:2");
    assert_eq!(lines, [None, Some(11)]);
    assert!(
        text.ends_with("```suggestion\nimage: web:2\n```\n"),
        "{text}"
    );

    let (lines, text) = suggesting(11, 12, "note: ```");
    assert_eq!(lines, [Some(11), Some(12)]);
    assert!(
        text.ends_with("````suggestion\nnote: ```\n````\n"),
        "{text}"
    );

    for (last, line) in [
        (13, "partly: outside the diff"),
        (11, "needs: an \u{1b} escape"),
    ] {
        assert!(!suggesting(11, last, line).1.contains("suggestion"));
    }

    let mut report = declared(&[("web", 11)]);
    let half =
        |line| json!({"file": "app.yaml", "firstLine": line, "lastLine": line, "lines": ["a: b"]});
    report["findings"][0]["suggestions"] = json!([half(11), half(90)]);
    job.publish(&report);
    assert!(!body(&job.notes()[0]).contains("suggestion"));
}

#[test]
fn a_note_with_replies_is_marked_as_settled_instead_of_deleted() {
    let job = job();
    job.publish(&declared(&[("web", 11)]));
    let reply = json!({"body": "On it.", "in_reply_to_id": job.notes()[0]["id"]});
    let reply = job.github.state().new_post(Some("someone"), reply);
    job.github.state().review_comments.push(reply);
    job.publish(&clean());
    assert!(body(&job.notes()[0]).contains("No longer a finding"));

    job.publish(&declared(&[("web", 11)]));
    assert!(body(&job.notes()[0]).contains("+ web:2"));
    assert_eq!(job.notes().len(), 2);
}

#[test]
fn a_line_of_the_test_merge_is_placed_in_the_pull_requests_own_version() {
    let job = job();
    job.workspace
        .write("app.yaml", "#\n".repeat(14) + "a\nb\nc\n");
    job.publish(&declared(&[("web", 16), ("api", 10)]));
    assert_eq!(
        Vec::from_iter(job.notes().iter().map(|note| &note["line"])),
        [11]
    );
}

#[test]
fn the_test_merge_is_found_in_a_checkout_below_the_workspace() {
    let mut job = job();
    let above = job.workspace.path("../");
    job.workspace.set_env("GITHUB_WORKSPACE", above);
    job.workspace.write(".git/HEAD", "");
    job.workspace
        .write("app.yaml", "#\n".repeat(14) + "a\nb\nc\n");
    job.publish(&declared(&[("web", 16)]));
    assert_eq!(job.notes()[0]["line"], 11);
}

#[test]
fn a_review_is_not_doubled_by_a_retry_and_its_failure_only_warns() {
    let job = job();
    job.github.state().faults = vec![
        Fault {
            request: REVIEW,
            status: 422,
            ..Fault::default()
        },
        Fault {
            request: REVIEW,
            status: 502,
            lands: true,
            ..Fault::default()
        },
    ];
    let report = declared(&[("web", 11)]);
    assert!(
        job.publish(&report)
            .stdout
            .contains("cannot update the review comments")
    );
    assert_eq!((job.comments().len(), job.notes().len()), (1, 0));
    job.publish(&report);
    assert_eq!(job.notes().len(), 1);
}

#[test]
fn reviews_can_be_turned_off() {
    let job = job();
    job.try_publish("--no-review", &[declared(&[("web", 11)])])
        .assert_exit(0);
    assert_eq!((job.comments().len(), job.notes().len()), (1, 0));
}
