use serde_json::json;

use super::{Job, clean, drifted, huge, with};
use crate::fake_github::{BOT, HEAD};

#[test]
fn two_runs_leave_one_comment_and_a_clean_third_corrects_it() {
    let job = Job::on_pull_request();
    job.publish(&drifted(&["web"]));
    job.publish(&drifted(&["web", "api"]));
    assert_eq!(job.comments().len(), 1);
    assert!(job.comments()[0].contains("production: 2 drifted"));
    assert!(job.comments()[0].contains("/acme/shop/actions/runs/42)"));

    job.publish(&clean());
    assert_eq!(job.comments().len(), 1);
    assert!(job.comments()[0].contains("production: no drift"));
}

#[test]
fn a_clean_first_run_posts_nothing_and_an_unchanged_run_edits_nothing() {
    let job = Job::on_pull_request();
    job.publish(&clean());
    assert!(job.comments().is_empty());
    job.publish(&drifted(&["web"]));
    job.publish(&drifted(&["web"]));
    assert_eq!(job.github.state().count("PATCH"), 0);
}

#[test]
fn the_comment_is_found_on_a_later_page_and_copies_by_others_are_left_alone() {
    let job = Job::on_pull_request();
    job.github.state().login = "drift-app[bot]".to_owned();
    job.publish(&drifted(&["web"]));
    let copy = json!({"on": "7", "body": job.comments()[0]});
    for author in [Some("someone"), Some(BOT), None].repeat(80) {
        let mut state = job.github.state();
        let comment = state.new_post(author, copy.clone());
        state.comments.insert(0, comment);
    }
    job.publish(&clean());
    let comments = job.comments();
    assert_eq!(comments.len(), 241);
    assert!(comments[240].contains("no drift"));
    assert!(
        comments[..240]
            .iter()
            .all(|comment| *comment == copy["body"])
    );
}

#[test]
fn a_double_left_by_a_race_is_removed() {
    let job = Job::on_pull_request();
    job.publish(&drifted(&["web"]));
    let copy = json!({"on": "7", "body": job.comments()[0]});
    let double = job.github.state().new_post(Some(BOT), copy);
    job.github.state().comments.push(double);
    job.publish(&drifted(&["web"]));
    assert_eq!(job.comments().len(), 1);
}

#[test]
fn each_name_has_its_own_comment() {
    let job = Job::on_pull_request();
    job.publish(&drifted(&["web"]));
    job.publish(&with(drifted(&["web"]), "target", "prod"));
    assert_eq!(job.comments().len(), 2);
}

#[test]
fn nothing_is_written_for_a_superseded_commit() {
    let job = Job::on_pull_request();
    job.github.state().head = "2".repeat(40);
    assert!(
        job.publish(&drifted(&["web"]))
            .stdout
            .contains("newer commit")
    );
    assert!(job.comments().is_empty());
}

#[test]
fn other_events_find_their_pull_request_or_post_nothing() {
    let run = |sha| json!({"workflow_run": {"event": "pull_request", "head_sha": sha}});
    for (event, payload, flags, comments) in [
        (
            "issue_comment",
            json!({"issue": {"number": 7, "pull_request": {}}}),
            "",
            1,
        ),
        ("workflow_run", run(HEAD), "", 1),
        ("workflow_run", run("2222"), "", 0),
        ("push", json!({}), "", 0),
        ("push", json!({}), "--commit 1111111", 1),
        ("push", json!({}), "--pull-request 7", 1),
        ("push", json!({}), "--pull-request 7 --commit 2222222", 0),
    ] {
        let job = Job::on(event, &payload);
        job.try_publish(flags, &[drifted(&["web"])]).assert_exit(0);
        assert_eq!(job.comments().len(), comments, "{event} {flags}");
    }
}

#[test]
fn ten_thousand_findings_fit_the_comment_the_summary_and_the_annotations() {
    let job = Job::on_pull_request();
    let outcome = job.publish(&huge());
    assert_eq!(job.github.state().count("POST issues"), 1);
    assert!(job.comments()[0].contains("10,000 drifted"));
    assert!(job.comments()[0].contains("Left out to fit"));
    assert!((1_000_000..=1 << 20).contains(&job.workspace.read("../summary").len()));
    assert_eq!(outcome.stdout.matches("::warning ").count(), 10);
}

#[test]
fn the_step_gets_outputs_a_summary_and_annotations_that_hold_no_command() {
    let job = Job::on_pull_request();
    let mut report = drifted(&["web\n::add-mask::x ##[error]100%"]);
    report["findings"][0]["source"] = json!({"file": "a,b::c.yaml", "line": 3});
    report["findings"][0]["overwritten"] = json!(true);
    let outcome = job.publish(&report);
    assert_eq!(
        outcome.stdout,
        "::error title=production%3A drift,file=a%2Cb%3A%3Ac.yaml,line=3::Deployment \
         shop/web\\n::add-mask::x ##\\[error]100%25: spec.template.spec.containers[name=web].image \
         was changed in the cluster. Deploying overwrites this.\n\
         Posted the comment. https://github.example/posts/100\n"
    );
    assert_eq!(
        job.workspace.read("../output"),
        "verdict=drift\ndrift=1\nchange=0\noverwrite=1\nunknown=0\nunchecked=0\nignored=0\n\
         spurious=0\ncomment-url=https://github.example/posts/100\n"
    );
    assert!(
        job.workspace
            .read("../summary")
            .contains("production: 1 drifted")
    );
}
