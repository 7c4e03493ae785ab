//! The Action's step, run as a runner would run it from `action.yml`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::fake_github::{FakeGitHub, TOKEN, body, pull_request_event};
use crate::support::download::sha256;
use crate::support::http::{Reply, Server};
use crate::support::run::{Outcome, Run};
use crate::support::workspace::{BINARY, CASES, Workspace};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const ACTION: &str = include_str!("../../action.yml");
const MANUAL: &str = include_str!("../../docs/action.md");

/// The names under `inputs` or `outputs`, each with its default.
fn declared(section: &str) -> Vec<(&'static str, &'static str)> {
    let lines = ACTION
        .lines()
        .skip_while(|line| *line != format!("{section}:"))
        .skip(1);
    let mut names = Vec::new();
    for line in lines.take_while(|line| line.is_empty() || line.starts_with(' ')) {
        if let Some(default) = line.strip_prefix("    default: ") {
            *names.last_mut().map(|(_, default)| default).unwrap() = default.trim_matches('"');
        } else if let Some(name) = line.strip_prefix("  ").and_then(|it| it.strip_suffix(':')) {
            names.extend((!name.starts_with([' ', '#'])).then_some((name, "")));
        }
    }
    names
}

/// A repository whose one ConfigMap has drifted, and a driftsift that logs how it is called.
struct Job {
    github: FakeGitHub,
    workspace: Workspace,
    /// What expressions other than inputs come to.
    contexts: BTreeMap<String, String>,
}

impl Job {
    fn on(event: &str, payload: &Value) -> Self {
        let (github, mut workspace) = (FakeGitHub::start(), Workspace::new());
        github.start_job(&mut workspace, event, payload);
        workspace.set_env("GITHUB_ACTION_PATH", ROOT);
        let object = |colour| {
            json!({"apiVersion": "v1", "kind": "ConfigMap", "data": {"colour": colour},
                   "metadata": {"namespace": "shop", "name": "theme"}})
        };
        workspace.write("app.json", object("vermilion"));
        workspace.write("live.json", object("chartreuse"));
        let log = workspace.path("../calls");
        let script = format!(
            "echo \"token=$GITHUB_TOKEN$INPUT_GITHUB_TOKEN $*\" >>'{}'\nexec '{BINARY}' \"$@\"",
            log.display()
        );
        workspace.write_script("../bin/driftsift", &script);
        let job = Self {
            github,
            workspace,
            contexts: BTreeMap::new(),
        };
        job.given("github.event.repository.private", "true")
            .given("github.event.pull_request.head.repo.full_name", "acme/shop")
    }

    fn on_pull_request() -> Self {
        Self::on("pull_request", &pull_request_event())
    }

    fn given(mut self, expression: &str, value: &str) -> Self {
        self.contexts
            .insert(expression.to_owned(), value.to_owned());
        self
    }

    fn run(&self, inputs: &[(&str, &str)]) -> Outcome {
        let usual = [
            ("binary", "driftsift"),
            ("github-token", TOKEN),
            ("manifests", "app.json"),
            ("live", "live.json"),
        ];
        let mut values = self.contexts.clone();
        for (name, value) in [&declared("inputs")[..], &usual, inputs].concat() {
            values.insert(format!("inputs.{name}"), value.to_owned());
        }
        let (_, step) = ACTION.split_once("      run: ").unwrap();
        let (script, variables) = step.split_once("\n      env:\n").unwrap();
        let mut bash = self.workspace.command("bash");
        bash.args(["-c", script]);
        for line in variables.lines() {
            let (name, expression) = line.trim().split_once(": ${{ ").unwrap();
            let value = values.get(expression.trim_end_matches(" }}"));
            bash.env(name, value.map_or("", String::as_str));
        }
        Run::new(bash).run()
    }

    fn check_call(&self) -> String {
        self.workspace
            .read("../calls")
            .lines()
            .next()
            .unwrap()
            .to_owned()
    }

    fn comment(&self) -> String {
        body(&self.github.state().comments[0])
    }
}

#[test]
fn every_input_and_output_is_documented_and_no_other() {
    for (section, heading) in [("inputs", "## Inputs"), ("outputs", "## Outputs")] {
        let table = MANUAL
            .split_once(heading)
            .unwrap()
            .1
            .split("\n## ")
            .next()
            .unwrap();
        let documented = table
            .lines()
            .filter_map(|row| row.strip_prefix("| `")?.split('`').next());
        let names = Vec::from_iter(declared(section).into_iter().map(|(name, _)| name));
        assert_eq!(Vec::from_iter(documented), names);
    }
}

#[test]
fn the_examples_use_this_version_and_only_inputs_that_exist() {
    let inputs = declared("inputs");
    for entry in std::fs::read_dir(format!("{ROOT}/examples/workflows")).unwrap() {
        let example = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let steps = Vec::from_iter(example.split("uses: OWNER/driftsift@").skip(1));
        assert!(!steps.is_empty());
        for step in steps {
            assert!(step.starts_with(concat!("v", env!("CARGO_PKG_VERSION"), "\n")));
            let with = step.split_once("with:\n").unwrap().1.lines();
            let with = with.map_while(|line| line.strip_prefix("          "));
            for line in with.filter(|line| !line.starts_with(' ')) {
                assert!(
                    inputs
                        .iter()
                        .any(|(name, _)| line.starts_with(&format!("{name}:"))),
                    "{line}"
                );
            }
        }
    }
}

#[test]
fn every_option_of_check_can_be_reached() {
    let job = Job::on("pull_request_target", &pull_request_event());
    let value = |(name, default)| match (name, default) {
        (_, "false") | ("pulumi-preview", _) => Some((name, "true")),
        ("reports" | "expect" | "binary", _) => None,
        (_, "") => Some((name, "x")),
        _ => None,
    };
    job.run(&Vec::from_iter(
        declared("inputs").into_iter().filter_map(value),
    ));
    let call = job.check_call() + " --help";
    let passed = Vec::from_iter(call.split(' ').filter_map(|word| word.split('=').next()));
    let help = job.workspace.check("-h").run().stdout;
    let flags = help
        .lines()
        .filter(|line| line.trim_start().starts_with('-'));
    let mut flags =
        Vec::from_iter(flags.filter_map(|line| line.split(' ').find(|it| it.starts_with("--"))));
    let mut passed = Vec::from_iter(passed.into_iter().filter(|word| word.starts_with("--")));
    flags.sort_unstable();
    passed.sort_unstable();
    assert_eq!(passed, flags);
}

#[test]
fn the_comment_and_the_outputs_are_written_before_the_step_fails() {
    let job = Job::on_pull_request();
    job.run(&[("fail-on", "drift")])
        .assert_exit(1)
        .assert_hides(TOKEN);
    assert!(job.comment().contains("+ chartreuse"));
    assert!(job.check_call().starts_with("token= check"));
    let written = job.workspace.read("../output");
    let mut written = Vec::from_iter(written.lines().map(|line| line.split_once('=').unwrap().0));
    written.push("issue-url");
    written.sort_unstable();
    let mut outputs = Vec::from_iter(declared("outputs").into_iter().map(|(name, _)| name));
    outputs.sort_unstable();
    assert_eq!(written, outputs);
}

#[test]
fn the_ignore_rule_in_the_comment_works_as_pasted() {
    let job = Job::on_pull_request();
    job.run(&[("fail-on", "drift")]).assert_exit(1);
    let comment = job.comment();
    let rule = comment.split("```").find_map(|it| it.strip_prefix("yaml"));
    let config = format!("version: 1\nignore:{}", rule.unwrap());
    job.workspace.write("driftsift.yaml", config);
    job.run(&[("fail-on", "drift")]).assert_exit(0);
    assert!(job.comment().contains("no drift") && job.comment().contains("1 ignored"));
}

#[test]
fn a_stacks_name_and_folder_are_enough_to_catch_an_overwrite() {
    let job = Job::on_pull_request();
    let recording = format!("{CASES}/pulumi/preview-overwrites-a-hotfix");
    for file in [
        "Pulumi.yaml",
        "index.js",
        "live.yaml",
        "preview.json",
        "stack.json",
    ] {
        let bytes = std::fs::read(format!("{recording}/{file}")).unwrap();
        job.workspace.write_bytes(&format!("infra/{file}"), &bytes);
    }
    let replay = r#"case "$*" in *preview*) cat preview.json ;; *) cat stack.json ;; esac"#;
    job.workspace.write_script("../bin/pulumi", replay);
    let outcome = job.run(&[
        ("pulumi-stack", "prod"),
        ("project", "infra"),
        ("manifests", ""),
        ("live", "infra/live.yaml"),
    ]);
    outcome.assert_exit(1);
    for expected in [
        "prod: 2 drifted",
        "Deploying overwrites",
        "<code>infra/index.js:",
    ] {
        assert!(job.comment().contains(expected), "{}", job.comment());
    }
}

#[test]
fn old_drift_fails_the_nightly_job_but_not_a_pull_request() {
    Job::on_pull_request().run(&[]).assert_exit(0);
    let nightly = Job::on("schedule", &json!({}));
    nightly.run(&[]).assert_exit(1);
    assert!(
        nightly
            .check_call()
            .contains("--fail-on=drift,change,unchecked")
    );
    assert_eq!(nightly.github.state().issues.len(), 1);
}

#[test]
fn values_are_shown_only_in_a_repository_known_to_be_private() {
    for private in ["false", ""] {
        let job = Job::on_pull_request().given("github.event.repository.private", private);
        job.run(&[]).assert_exit(0).assert_hides("chartreuse");
        assert!(job.comment().contains("data.colour") && !job.comment().contains("chartreuse"));
    }
}

#[test]
fn what_may_come_from_a_fork_is_untrusted_and_not_previewed() {
    for (event, head, untrusted, trusted) in [
        ("pull_request", "acme/shop", "auto", true),
        ("pull_request", "fork/shop", "auto", false),
        ("pull_request", "", "auto", false),
        ("pull_request_target", "acme/shop", "auto", false),
        ("pull_request_target", "fork/shop", "false", true),
        ("workflow_run", "", "auto", false),
    ] {
        let job = Job::on(event, &pull_request_event())
            .given("github.event.pull_request.head.repo.full_name", head);
        job.workspace.write_script("../bin/pulumi", "exit 1");
        job.run(&[("pulumi-stack", "prod"), ("untrusted", untrusted)]);
        let call = job.check_call();
        let flags = (
            call.contains("--pulumi-preview"),
            call.contains("--untrusted"),
        );
        assert_eq!(flags, (trusted, !trusted), "{event} from {head}");
    }
}

#[test]
fn an_input_is_never_shell_text_and_a_failed_check_is_published() {
    let job = Job::on_pull_request();
    job.workspace
        .write("driftsift.yaml", "version: 1\ntarget: 'eu west' # Dublin\n");
    let outcome = job.run(&[("manifests", "app.json\r\n\n  $(touch ran) *.json \n")]);
    assert!(
        outcome
            .assert_exit(2)
            .stderr
            .contains("$(touch ran) *.json")
    );
    assert!(!job.workspace.path("ran").exists());
    assert!(job.comment().contains("No report came from `eu west`"));
}

#[test]
fn a_misspelt_choice_is_an_error() {
    let outcome = Job::on_pull_request().run(&[("untrusted", "yes")]);
    assert!(
        outcome
            .assert_exit(2)
            .stdout
            .contains("untrusted must be one of: auto true false")
    );
}

#[test]
fn reports_of_other_jobs_are_published_in_place_of_a_check() {
    let job = Job::on("schedule", &json!({}));
    job.workspace.write(
        "reports/eu/report.json",
        json!({"schemaVersion": 1, "target": "eu", "findings": [], "unchecked": []}),
    );
    job.run(&[("reports", "reports"), ("expect", "eu")])
        .assert_exit(0);
    job.run(&[("reports", "reports"), ("expect", "eu\nus")])
        .assert_exit(3);
    assert!(
        job.workspace
            .read("../summary")
            .contains("No report came from `us`")
    );
}

/// Serves a release as the release workflow lays it out, with the logging driftsift in it.
fn release(job: &Job, edit: impl Fn(String) -> String + Send + 'static) -> Server {
    let mut bash = job.workspace.command("bash");
    bash.env("action_root", ROOT).arg("-c").arg(
        r#"tar -czf archive -C ../bin driftsift
           source "$action_root/action/release.sh" && source_fingerprint"#,
    );
    let fingerprint = Run::new(bash).run().stdout;
    let archive = std::fs::read(job.workspace.path("archive")).unwrap();
    let system = if cfg!(target_os = "macos") {
        "apple-darwin"
    } else {
        "unknown-linux-musl"
    };
    let name = format!("driftsift-{}-{system}.tar.gz", std::env::consts::ARCH);
    let folder = concat!(
        "/fork/driftsift/releases/download/v",
        env!("CARGO_PKG_VERSION"),
        "/"
    );
    Server::start(move |request| match request.url().strip_prefix(folder) {
        Some("release.txt") => Reply::new(200, "text/plain", edit(format!("source {fingerprint}"))),
        Some("SHA256SUMS") => Reply::new(
            200,
            "text/plain",
            edit(format!("{}  {name}\n", sha256(&archive))),
        ),
        Some(file) if file == name => Reply::new(200, "application/gzip", archive.clone()),
        _ => Reply::new(404, "text/plain", "Not Found"),
    })
}

fn run_from_release(edit: impl Fn(String) -> String + Send + 'static) -> (Job, Outcome) {
    let mut job = Job::on_pull_request().given("github.action_repository", "fork/driftsift");
    let server = release(&job, edit);
    job.workspace.set_env("GITHUB_SERVER_URL", server.url());
    job.workspace.write_script("../bin/cargo", "exit 101");
    job.workspace.write(
        "../kubeconfig",
        "users:\n- user:\n    exec: {command: aws}\n",
    );
    let outcome = job.run(&[("binary", "")]);
    (job, outcome)
}

#[test]
fn with_a_credential_plugin_the_binary_of_the_actions_own_release_is_run() {
    let (job, outcome) = run_from_release(|text| text);
    assert!(
        outcome
            .assert_exit(0)
            .stdout
            .contains("the kubeconfig needs a credential plugin")
    );
    assert!(job.comment().contains("1 drifted"));
}

#[test]
fn a_binary_with_the_wrong_checksum_is_not_run() {
    let (job, outcome) = run_from_release(|text| text.replace("  driftsift", "0  driftsift"));
    assert!(
        outcome
            .assert_exit(2)
            .stdout
            .contains("does not match its checksum")
    );
    assert!(!job.workspace.path("../calls").exists());
}

#[test]
fn a_release_of_other_source_is_not_used() {
    let (job, outcome) = run_from_release(|text| text.replace("source ", "source 0"));
    assert!(
        outcome
            .assert_exit(2)
            .stdout
            .contains("has no release, so it is compiled")
    );
    assert!(!job.workspace.path("../calls").exists());
}
