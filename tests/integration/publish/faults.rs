use std::time::Duration;

use super::{Job, drifted, huge};
use crate::fake_github::Fault;

const CREATE: &str = "POST issues/7/comments";

fn job_with(fault: Fault) -> Job {
    let job = Job::on_pull_request();
    job.github.state().faults.push(fault);
    job
}

#[test]
fn a_post_that_fails_is_repeated_only_if_it_did_not_land() {
    for (lands, attempts) in [(true, 1), (false, 2)] {
        let job = job_with(Fault {
            request: CREATE,
            status: 502,
            lands,
            ..Fault::default()
        });
        job.publish(&drifted(&["web"]));
        assert_eq!(
            (job.comments().len(), job.github.state().count(CREATE)),
            (1, attempts)
        );
    }
}

#[test]
fn a_rate_limit_is_waited_out() {
    let headers = vec![("Retry-After", "2".to_owned())];
    let job = job_with(Fault {
        request: CREATE,
        status: 403,
        headers,
        lands: false,
    });
    assert!(job.publish(&drifted(&["web"])).elapsed >= Duration::from_secs(2));
    assert_eq!(job.comments().len(), 1);
}

#[test]
fn a_long_rate_limit_fails_at_once_and_keeps_the_summary() {
    let reset = jiff::Timestamp::now().as_second() + 3000;
    let headers = vec![
        ("X-RateLimit-Remaining", "0".into()),
        ("X-RateLimit-Reset", reset.to_string()),
    ];
    let job = job_with(Fault {
        request: "GET pulls",
        status: 403,
        headers,
        lands: false,
    });
    let outcome = job.try_publish("", &[drifted(&["web"])]);
    assert!(
        outcome
            .assert_exit(2)
            .stderr
            .contains("the rate limit lasts another")
    );
    assert_eq!(job.github.state().count("GET pulls"), 1);
    assert!(job.workspace.read("../summary").contains("1 drifted"));
}

#[test]
fn a_lasting_outage_is_an_error_after_a_few_attempts() {
    let job = Job::on_pull_request();
    job.github.state().faults = vec![
        Fault {
            request: "GET",
            status: 503,
            ..Fault::default()
        };
        9
    ];
    let outcome = job.try_publish("", &[drifted(&["web"])]);
    assert!(outcome.assert_exit(2).stderr.contains("503"));
    assert_eq!(job.github.state().count("GET"), 4);
}

#[test]
fn a_read_only_token_gives_a_warning_and_the_summary() {
    let job = Job::on_pull_request();
    job.github.state().read_only = true;
    assert!(
        job.publish(&drifted(&["web"]))
            .stdout
            .contains("needs `pull-requests: write`")
    );
    assert_eq!(job.github.state().count(CREATE), 1);
    assert!(job.workspace.read("../summary").contains("1 drifted"));
}

#[test]
fn a_bad_token_is_an_error_that_does_not_quote_it() {
    for token in ["", "wrong-token-value", "wrong-token\nvalue"] {
        let mut job = Job::on_pull_request();
        job.workspace.set_env("GITHUB_TOKEN", token);
        let outcome = job.try_publish("", &[drifted(&["web"])]);
        assert!(
            outcome
                .assert_exit(2)
                .assert_hides("wrong-token")
                .stderr
                .contains("GITHUB_TOKEN")
        );
    }
}

#[test]
fn a_comment_deleted_meanwhile_is_posted_again() {
    let job = job_with(Fault {
        request: "PATCH",
        status: 404,
        ..Fault::default()
    });
    job.publish(&drifted(&["web"]));
    job.publish(&drifted(&["api"]));
    assert!(job.comments().last().unwrap().contains("shop/api"));
    assert_eq!(job.github.state().count(CREATE), 2);
}

#[test]
fn a_server_with_a_lower_size_limit_gets_a_shorter_comment() {
    let job = Job::on_pull_request();
    job.github.state().body_limit = 20_000;
    job.publish(&huge());
    assert!(job.comments()[0].contains("10,000 drifted"));
}
