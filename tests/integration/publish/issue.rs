use serde_json::{Value, json};

use super::{Job, blind, clean, drifted, huge, with};
use crate::fake_github::{Fault, body};

impl Job {
    /// The state and the body of the one issue.
    #[track_caller]
    fn issue(&self) -> (String, String) {
        let issues = self.github.state().issues.clone();
        assert_eq!(issues.len(), 1);
        (
            issues[0]["state"].as_str().unwrap().to_owned(),
            body(&issues[0]),
        )
    }

    /// The last cell in the row of a Deployment.
    fn since(&self, name: &str) -> String {
        let (_, body) = self.issue();
        let row = body
            .lines()
            .find(|line| line.contains(&format!("`shop/{name}` |")))
            .unwrap();
        row.rsplit('|').nth(1).unwrap().trim().to_owned()
    }
}

fn on_day(day: u8, report: Value) -> Value {
    with(report, "checkedAt", format!("2026-12-{day:02}T03:00:00Z"))
}

#[test]
fn the_issue_opens_on_drift_closes_when_clean_and_reopens() {
    let job = Job::nightly();
    job.publish(&clean());
    job.publish(&blind());
    assert!(job.github.state().issues.is_empty());

    job.try_publish("--label drift", &[drifted(&["web"])])
        .assert_exit(0);
    assert_eq!(job.issue().0, "open");
    assert_eq!(job.github.state().issues[0]["labels"], json!(["drift"]));
    assert!(
        job.workspace
            .read("../output")
            .contains("issue-url=https://")
    );

    job.publish(&on_day(2, clean()));
    assert_eq!(job.issue().0, "closed");
    assert!(
        job.issue()
            .1
            .contains("**1 finding resolved**\n\n- Deployment `shop/web`")
    );

    job.publish(&on_day(3, drifted(&["web"])));
    assert_eq!((&*job.issue().0, &*job.since("web")), ("open", "**new**"));
}

#[test]
fn it_notifies_only_when_the_findings_change() {
    let job = Job::nightly();
    job.publish(&on_day(1, drifted(&["web", "old"])));
    job.publish(&on_day(2, drifted(&["old", "web"])));
    assert!(job.comments().is_empty());

    job.publish(&on_day(3, drifted(&["web", "api"])));
    assert_eq!(
        (&*job.since("web"), &*job.since("api")),
        ("2026-12-01", "**new**")
    );
    job.publish(&on_day(4, drifted(&["web", "api"])));
    assert_eq!(job.since("api"), "2026-12-03");
    let [notice] = &job.comments()[..] else {
        panic!("{:?}", job.comments())
    };
    assert!(notice.contains("**1 new**\n\n- Deployment `shop/api`"));
    assert!(notice.contains("**1 resolved**\n\n- Deployment `shop/old`"));
}

#[test]
fn a_run_that_could_not_look_or_decide_neither_closes_nor_forgets() {
    let job = Job::nightly();
    job.publish(&on_day(1, drifted(&["web"])));
    job.publish(&on_day(2, blind()));
    assert_eq!(job.issue().0, "open");
    assert!(job.issue().1.contains("could not check again") && !job.issue().1.contains("resolved"));

    job.try_publish("--expect production", &[]).assert_exit(3);
    assert_eq!(job.issue().0, "open");

    let mut undecided = on_day(4, drifted(&["web"]));
    undecided["findings"][0]["verdict"] = json!("unknown");
    job.publish(&undecided);
    assert_eq!(
        (&*job.issue().0, &*job.since("web")),
        ("open", "2026-12-01")
    );
    assert!(job.comments().is_empty());
}

#[test]
fn only_the_findings_of_an_unread_application_are_kept() {
    let job = Job::nightly();
    let mut report = drifted(&["web", "api"]);
    for (at, application) in ["shop", "billing"].into_iter().enumerate() {
        report["findings"][at]["declaredBy"] =
            json!({"tool": "argocd", "application": application});
    }
    job.publish(&on_day(1, report));
    let mut report = blind();
    report["unchecked"][0]["resources"] = json!([{
        "apiVersion": "argoproj.io/v1alpha1", "kind": "Application",
        "namespace": "argocd", "name": "shop",
    }]);
    job.publish(&on_day(2, report));
    assert!(
        job.issue()
            .1
            .contains("1 finding that this run could not check again")
    );
    let notice = job.comments().concat();
    assert!(
        notice.contains("shop/api") && !notice.contains("shop/web"),
        "{notice}"
    );
}

#[test]
fn an_undeployed_change_opens_it() {
    let job = Job::nightly();
    let mut report = drifted(&["web"]);
    report["findings"][0]["comparison"] = json!("change");
    job.publish(&report);
    assert!(job.issue().1.contains("1 change not deployed yet"));
}

#[test]
fn a_silent_target_keeps_it_open_until_it_is_no_longer_expected() {
    let job = Job::nightly();
    let eu = [with(clean(), "target", "eu")];
    job.try_publish("--name all", &[eu[0].clone(), drifted(&["web"])])
        .assert_exit(0);
    job.try_publish("--name all", &eu).assert_exit(0);
    assert_eq!(job.issue().0, "open");
    assert!(job.issue().1.contains("No report came from `production`"));

    job.try_publish("--name all --expect eu", &eu)
        .assert_exit(0);
    assert_eq!(job.issue().0, "closed");
}

#[test]
fn ten_thousand_findings_fit_and_are_not_news_twice() {
    let job = Job::nightly();
    let mut report = huge();
    job.publish(&report);
    job.publish(&on_day(2, blind()));
    job.publish(&on_day(3, report.clone()));
    assert!(job.comments().is_empty() && !job.issue().1.contains("**new**"));

    report["findings"].as_array_mut().unwrap().pop();
    job.publish(&on_day(4, report));
    assert_eq!(job.comments().len(), 1);
}

#[test]
fn a_retry_doubles_neither_the_issue_nor_a_notice() {
    let job = Job::nightly();
    let fault = Fault {
        request: "POST issues",
        status: 502,
        lands: true,
        ..Fault::default()
    };
    job.github.state().faults = vec![fault; 2];
    job.publish(&drifted(&["web"]));
    job.publish(&drifted(&["api"]));
    assert_eq!((&*job.issue().0, job.comments().len()), ("open", 1));
}

#[test]
fn a_manual_run_keeps_the_issue_only_on_the_default_branch() {
    for (branch, issues) in [("main", 1), ("experiment", 0)] {
        let payload = json!({"repository": {"default_branch": "main"}});
        let mut job = Job::on("workflow_dispatch", &payload);
        job.workspace
            .set_env("GITHUB_REF", format!("refs/heads/{branch}"));
        job.publish(&drifted(&["web"]));
        assert_eq!(job.github.state().issues.len(), issues);
    }
}

/// The body is as the first release wrote it. Every later one has to understand it.
#[test]
fn state_of_version_1_is_read() {
    let job = Job::nightly();
    job.publish(&on_day(8, drifted(&["api"])));
    job.github.state().issues[0]["body"] = json!(
        "<!-- driftsift issue production -->\n<!-- driftsift-state v1 \
         H4sIAAAAAAACA02PsW7DMAxE/4Wz7cgukEFAt35C0SGBB9ZiHKK2REhMi8Lwv5dKMhTgckfeI26DC8fAcS7gzxso\
         5pkUPEhO4TYppwgNcDCHQ/tDn6YylXTLE4HfAIU/KJd65k1IOXz3dvJlTDPeSJb0u1JU8yKuVARrDso1ydMyVbF7\
         A4J6rTuhqVNaZUGl7q6mFBU52qNzjbxaYOx4xZkMUjjemYMbjm0/tK5/dy/eOZsT7GPlZmVcwF9wKdRA4JlK7Wjh\
         R9/a/X/jcf8DgSmruRcBAAA= -->\n"
    );
    job.publish(&on_day(9, drifted(&["web"])));
    assert_eq!(job.since("web"), "2026-12-01");
}

/// A report from a day that is past, whatever this machine's clock says of the other tests' days.
fn long_ago(day: u8, report: Value) -> Value {
    with(report, "checkedAt", format!("2020-01-{day:02}T03:00:00Z"))
}

#[test]
fn an_older_report_neither_closes_nor_reopens_it() {
    let job = Job::nightly();
    job.publish(&long_ago(1, drifted(&["web"])));
    job.publish(&long_ago(3, drifted(&["web"])));
    let before = job.issue();
    let outcome = job.publish(&long_ago(2, clean()));
    assert!(outcome.stdout.contains("a newer report of production"));
    assert_eq!(job.issue(), before);

    job.publish(&long_ago(5, clean()));
    job.publish(&long_ago(4, drifted(&["web"])));
    assert_eq!(job.issue().0, "closed");
}

#[test]
fn an_older_report_in_a_fleet_counts_as_missing() {
    let job = Job::nightly();
    let eu = |day, report| long_ago(day, with(report, "target", "eu"));
    let night = [eu(2, drifted(&["web"])), long_ago(2, drifted(&["api"]))];
    job.try_publish("", &night).assert_exit(0);
    job.try_publish("", &[eu(1, clean()), long_ago(3, clean())])
        .assert_exit(0);
    let (state, body) = job.issue();
    assert_eq!(state, "open");
    assert!(body.contains("No report came from `eu`") && body.contains("1 finding resolved"));
}

#[test]
fn a_report_from_a_wrong_clock_does_not_silence_later_ones() {
    let job = Job::nightly();
    job.publish(&with(
        drifted(&["web"]),
        "checkedAt",
        "2999-01-01T00:00:00Z",
    ));
    job.publish(&long_ago(1, clean()));
    assert_eq!(job.issue().0, "closed");
}

#[test]
fn a_locked_issue_is_reopened_and_edited_and_unheard_news_fails_the_run() {
    let job = Job::nightly();
    job.publish(&on_day(1, drifted(&["web"])));
    job.publish(&on_day(2, clean()));
    job.github.state().issues[0]["locked"] = json!(true);

    let outcome = job.publish(&on_day(3, drifted(&["web"])));
    assert!(outcome.stdout.contains("is locked") && job.issue().0 == "open");

    let outcome = job.try_publish("", &[on_day(4, drifted(&["web", "api"]))]);
    assert!(outcome.assert_exit(2).stderr.contains("unlock it"));
    assert_eq!(job.since("api"), "**new**");
}

#[test]
fn an_issue_deleted_meanwhile_is_opened_again() {
    let job = Job::nightly();
    job.publish(&drifted(&["web"]));
    job.github.state().faults.push(Fault {
        request: "PATCH issues",
        status: 410,
        message: "This issue was deleted",
        ..Fault::default()
    });
    let outcome = job.publish(&drifted(&["web"]));
    assert!(outcome.stdout.contains("Opened the issue."));
}

#[test]
fn of_two_issues_opened_at_once_one_is_closed_for_good() {
    let job = Job::nightly();
    let states = || {
        let issues = job.github.state().issues.clone();
        Vec::from_iter(issues.iter().map(|issue| issue["state"].clone()))
    };
    job.github.state().has_rival = true;
    job.publish(&on_day(1, drifted(&["web"])));
    assert_eq!(states(), ["closed", "open"]);
    assert!(body(&job.github.state().issues[0]).contains("tracked in #101"));

    job.publish(&on_day(2, clean()));
    job.publish(&on_day(3, drifted(&["web"])));
    assert_eq!(states(), ["closed", "open"]);
}

#[test]
fn a_clean_run_closes_a_double_that_was_left_open() {
    let job = Job::nightly();
    job.publish(&drifted(&["web"]));
    let mut double = job.github.state().issues[0].clone();
    (double["id"], double["number"]) = (json!(1), json!(1));
    job.github.state().issues.push(double);
    job.publish(&clean());
    let issues = job.github.state().issues.clone();
    assert!(issues.iter().all(|issue| issue["state"] == "closed"));
}

#[test]
fn a_note_typed_above_the_marker_stays() {
    const NOTE: &str = "Ana is on it.\r\n\r\n";
    let job = Job::nightly();
    job.publish(&on_day(1, drifted(&["web"])));
    let edited = format!("{NOTE}{}", job.issue().1);
    job.github.state().issues[0]["body"] = json!(edited);
    job.publish(&on_day(2, drifted(&["web"])));
    assert!(job.issue().1.starts_with(&format!("{NOTE}<!-- driftsift")));
    assert_eq!(job.since("web"), "2026-12-01");
}

#[test]
fn a_server_with_a_lower_size_limit_gets_a_shorter_issue() {
    let job = Job::nightly();
    job.github.state().body_limit = 20_000;
    for day in [1, 2] {
        job.publish(&on_day(day, huge()));
        let (_, body) = job.issue();
        assert!(body.contains("10,000 drifted") && body.contains(&format!("2026-12-0{day} at")));
    }
}

#[test]
fn drift_that_is_ignored_now_is_not_announced_as_resolved() {
    let job = Job::nightly();
    job.publish(&on_day(1, drifted(&["web", "api"])));
    let mut report = on_day(2, drifted(&["web", "api"]));
    report["findings"][0]["verdict"] = json!("ignored");
    job.publish(&report);
    for text in [&job.comments()[0], &job.issue().1] {
        assert!(
            text.contains("still there, and now ignored") && !text.contains("resolved"),
            "{text}"
        );
    }
}

#[test]
fn an_issue_that_takes_no_more_comments_gives_way_to_a_new_one() {
    let job = Job::nightly();
    job.publish(&on_day(1, drifted(&["web"])));
    job.github.state().faults.push(Fault {
        request: "POST issues/",
        status: 403,
        message: "Commenting is disabled on issues with more than 2500 comments",
        ..Fault::default()
    });
    job.publish(&on_day(2, drifted(&["web", "api"])));
    let full = job.github.state().issues.remove(0);
    assert!(full["state"] == "closed" && body(&full).contains("is tracked in #"));
    assert_eq!(job.issue().0, "open");
    assert_eq!(
        [job.since("web"), job.since("api")],
        ["2026-12-01", "**new**"]
    );
}
