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

/// Stands in for Docker. It logs each call and runs the real binary as the image, with only the
/// variables that were passed on. An image whose name has `absent` in it cannot be had.
const DOCKER: &str = r#"
echo "$*" >>"$HOME/docker.log"
case "$*" in
  *absent*) exit 1 ;;
  info) exec cat "$HOME/docker-info" ;;
  "run --rm --entrypoint cat "*) exec cat "$HOME/image" ;;
  *"--entrypoint false "*) exec test -e "$HOME/docker-loses-exit-codes" ;;
  run*) ;;
  *) exit 0 ;;
esac
keep=' PATH '
while [ "$1" != -- ]; do
  [ "$1" != --env ] || keep="$keep$2 "
  shift
done
shift 2
for name in $(env | sed -n 's/^\([A-Za-z_][A-Za-z_0-9]*\)=.*/\1/p'); do
  case $keep in *" $name "*) ;; *) unset "$name" ;; esac
done
exec "$HOME/image" "$@"
"#;

/// Makes the step run `check` through the stand-in, which shows how it was called.
const IN_CONTAINER: [(&str, &str); 2] = [("runtime", "container"), ("image", "example.com/ds")];

/// A private repository whose one ConfigMap has drifted.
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
        let script = format!("echo \"$*\" >>'{}'\nexec '{BINARY}' \"$@\"", log.display());
        workspace.write_script("../bin/driftsift", &script);
        workspace.write_script("../home/image", &script);
        workspace.write_script("../bin/docker", DOCKER);
        workspace.write_script("../bin/cargo", "exit 101");
        workspace.write("../home/docker-info", "Security Options:\n seccomp\n");
        let job = Self {
            github,
            workspace,
            contexts: BTreeMap::new(),
        };
        job.with_event(|event| event["repository"]["private"] = json!(true))
    }

    fn on_pull_request() -> Self {
        Self::on("pull_request", &pull_request_event()).with_head_in(json!("acme/shop"))
    }

    fn with_event(self, edit: impl FnOnce(&mut Value)) -> Self {
        self.workspace.edit_json("../event.json", edit);
        self
    }

    fn with_head_in(self, repository: Value) -> Self {
        self.with_event(|event| event["pull_request"]["head"]["repo"]["full_name"] = repository)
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
            ("base-ref", "none"),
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
        for line in variables.lines().take_while(|line| !line.is_empty()) {
            let (name, expression) = line.trim().split_once(": ${{ ").unwrap();
            let value = values.get(expression.trim_end_matches(" }}"));
            bash.env(name, value.map_or("", String::as_str));
        }
        Run::new(bash).run()
    }

    fn run_in_container(&self, inputs: &[(&str, &str)]) -> Outcome {
        self.run(&[inputs, &IN_CONTAINER].concat())
    }

    /// Docker's options, and the arguments that follow the command's name.
    #[track_caller]
    fn container_call(&self, command: &str) -> (String, String) {
        let log = self.workspace.read("../home/docker.log");
        let separator = format!(" -- {} {command} ", IN_CONTAINER[1].1);
        let call = log.lines().find_map(|line| line.split_once(&separator));
        let (options, arguments) = call.unwrap_or_else(|| panic!("no {command} in {log}"));
        (options.to_owned(), arguments.to_owned())
    }

    fn check_call(&self) -> String {
        self.container_call("check").1
    }

    fn comment(&self) -> String {
        body(&self.github.state().comments[0])
    }
}

#[test]
fn the_examples_use_this_version_and_only_inputs_that_exist() {
    let inputs = declared("inputs");
    for entry in std::fs::read_dir(format!("{ROOT}/examples/workflows")).unwrap() {
        let example = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let steps = Vec::from_iter(example.split("uses: OWNER/driftsift@").skip(1));
        let image = concat!("OWNER/driftsift:", env!("CARGO_PKG_VERSION"));
        assert!(!steps.is_empty() || example.contains(image));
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
        (_, "false") | ("pulumi-preview" | "offline", _) => Some((name, "true")),
        ("reports" | "expect" | "binary", _) => None,
        (_, "") => Some((name, "x")),
        _ => None,
    };
    job.run_in_container(&Vec::from_iter(
        declared("inputs").into_iter().filter_map(value),
    ));
    let call = job.check_call() + " --help";
    let passed = Vec::from_iter(call.split(' ').filter_map(|word| word.split('=').next()));
    let help = job.workspace.check("-h").run().stdout;
    let flags = help
        .lines()
        .filter(|line| line.starts_with("  -") || line.starts_with("      --"));
    let mut flags =
        Vec::from_iter(flags.filter_map(|line| line.split(' ').find(|it| it.starts_with("--"))));
    // The help leaves out what only the Action passes.
    let is_flag = |word: &&str| word.starts_with("--") && *word != "--trusted-ref";
    let mut passed = Vec::from_iter(passed.into_iter().filter(is_flag));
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
    let written = job.workspace.read("../output");
    let mut written = Vec::from_iter(written.lines().map(|line| line.split_once('=').unwrap().0));
    written.push("issue-url");
    written.sort_unstable();
    let mut outputs = Vec::from_iter(declared("outputs").into_iter().map(|(name, _)| name));
    outputs.sort_unstable();
    assert_eq!(written, outputs);
}

#[test]
fn only_a_trusted_run_that_adds_a_chart_saves_the_folder_that_was_restored() {
    let action: Value = serde_saphyr::from_str(ACTION).unwrap();
    let [restore, save] = [0, 2].map(|at| &action["runs"]["steps"][at]);
    let text = |step: &Value, input: &str| step["with"][input].as_str().unwrap().to_owned();
    assert_eq!(text(restore, "path"), text(save, "path"));
    let key = text(restore, "restore-keys") + "${{ steps.driftsift.outputs.cache-key }}";
    assert_eq!(text(save, "key"), key);

    let saves = |job: &Job, cache: &str| {
        let fetching = r#"[ -z "$DRIFTSIFT_CHART_CACHE" ] || {
            mkdir -p "$DRIFTSIFT_CHART_CACHE" && touch "$DRIFTSIFT_CHART_CACHE/shop"; }"#;
        let script = format!("{fetching}\nexec '{BINARY}' \"$@\"");
        job.workspace.write_script("../home/image", &script);
        job.workspace.write("../output", "");
        job.run_in_container(&[("cache", cache)]).assert_exit(0);
        job.workspace.read("../output").contains("cache-key=")
    };
    let job = Job::on_pull_request();
    assert_eq!(
        ["false", "true", "true"].map(|it| saves(&job, it)),
        [false, true, false]
    );
    let folder = text(save, "path").replace('~', "../home");
    assert!(job.workspace.path(&folder).join("shop").exists());
    assert!(!saves(
        &Job::on_pull_request().with_head_in(json!("fork/shop")),
        "true"
    ));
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
        "`infra/index.js:",
    ] {
        assert!(job.comment().contains(expected), "{}", job.comment());
    }
}

#[test]
fn old_drift_fails_the_nightly_job_but_not_a_pull_request() {
    Job::on_pull_request().run(&[]).assert_exit(0);
    let nightly = Job::on("schedule", &json!({}));
    nightly.run_in_container(&[]).assert_exit(1);
    assert!(
        nightly
            .check_call()
            .contains("--fail-on=drift,change,unchecked")
    );
    assert_eq!(nightly.github.state().issues.len(), 1);
}

#[test]
fn live_values_are_shown_only_in_a_repository_known_to_be_private() {
    for repository in [json!({"private": false}), Value::Null] {
        let job = Job::on_pull_request().with_event(|event| event["repository"] = repository);
        job.run(&[]).assert_exit(0).assert_hides("chartreuse");
        assert!(job.comment().contains("data.colour") && !job.comment().contains("chartreuse"));
        assert!(job.comment().contains("vermilion"));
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
            .with_head_in(json!(Some(head).filter(|head| !head.is_empty())));
        job.workspace.write_script("../bin/pulumi", "exit 1");
        job.run_in_container(&[("pulumi-stack", "prod"), ("untrusted", untrusted)]);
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
fn the_target_comes_from_any_form_of_the_configuration() {
    for (file, text, exit) in [
        ("driftsift.yml", "version: 1\ntarget: eu\n", 0),
        ("driftsift.yaml", "{version: 1, target: eu}", 0),
        ("driftsift.yaml", r#"{"version": 1, "target": "eu"}"#, 0),
        ("driftsift.yaml", "version: 1\ntarget: >-\n  eu\n", 0),
        ("driftsift.yml", "{version: 1, target: eu, ignroe: []}", 2),
        ("driftsift.yaml", "version: 1\ntarget: eu\nignore: [\n", 2),
    ] {
        let job = Job::on_pull_request();
        job.workspace.write(file, text);
        job.run(&[]).assert_exit(exit);
        let comment = job.comment();
        assert!(
            comment.starts_with("<!-- driftsift comment eu -->"),
            "{text}: {comment}"
        );
    }
}

#[test]
fn a_program_that_the_check_runs_does_not_see_the_token() {
    for runtime in ["native", "container"] {
        let job = Job::on_pull_request();
        job.workspace
            .write_script("../bin/pulumi", r#"env >"$HOME/seen"; exit 1"#);
        job.run(&[
            ("pulumi-stack", "prod"),
            IN_CONTAINER[1],
            ("runtime", runtime),
        ]);
        let seen = job.workspace.read("../home/seen");
        assert!(seen.contains("GITHUB_REPOSITORY=") && !seen.contains(TOKEN));
        assert!(job.comment().contains("prod"));
    }
}

#[test]
fn the_container_sees_the_paths_of_the_job_and_of_the_inputs() {
    let job = Job::on_pull_request();
    let outside = |name: &str| job.workspace.path(name).display().to_string();
    job.workspace
        .write("../dumps/live.json", job.workspace.read("live.json"));
    job.workspace.write("../scans/keep", "");
    let (live, sarif) = (outside("../dumps/live.json"), outside("../scans/a.sarif"));
    job.run_in_container(&[("live", &live), ("sarif", &sarif)])
        .assert_exit(0);

    let (options, _) = job.container_call("check");
    for path in [
        live,
        outside("../scans"),
        outside("../tmp"),
        outside("../work"),
    ] {
        let mount = format!("--volume {path}:{path} ");
        assert!(options.contains(&mount), "{mount} in {options}");
    }
    assert!(!options.contains("INPUT_") && !options.contains("--env PATH"));
    assert!(!job.workspace.read("../home/docker.log").contains(TOKEN));
    assert!(
        job.workspace
            .read("../output")
            .contains("runtime=container")
    );
    assert!(job.comment().contains("1 drifted"));
}

/// Why `runtime: auto` passed over an image, or none if it ran it.
fn obstacle(job: &Job, inputs: &[(&str, &str)]) -> Option<String> {
    job.workspace.write_script("../bin/pulumi", "exit 1");
    let outcome = job.run(&[&[("binary", ""), IN_CONTAINER[1]], inputs].concat());
    let mut lines = outcome.stdout.lines();
    let reason = lines.find_map(|it| it.strip_prefix("Running on the runner itself, because "));
    let runtime = reason.map_or("runtime=container", |_| "runtime=native");
    assert!(job.workspace.read("../output").contains(runtime));
    reason.map(str::to_owned)
}

#[test]
fn the_container_is_passed_over_where_the_files_need_the_runner() {
    const SPEC: &str = "{releases: [{name: a, chart: ./a, postrender: ./patch}]}";
    for (file, text, reason) in [
        (
            "driftsift.yml",
            "{version: 1, sources: {pulumi: prod}}",
            "Pulumi CLI",
        ),
        (
            "driftsift.yaml",
            "{version: 1, clusters: {a: {kubeconfig: b}}}",
            "may need",
        ),
        (
            "driftsift.yaml",
            "{version: 1, sources: {specs: [a.yaml]}}",
            "post-renderer",
        ),
        (
            "../kubeconfig",
            r#"{"users":[{"user":{"exec":{"command":"a"}}}]}"#,
            "needs a credential",
        ),
        (
            "../kubeconfig",
            "users: [{user: {tokenFile: /a}}]",
            "other files",
        ),
    ] {
        let job = Job::on_pull_request();
        job.workspace.write("a.yaml", SPEC);
        job.workspace.write(file, text);
        let found = obstacle(&job, &[]);
        assert!(found.is_some_and(|it| it.contains(reason)), "{text}");
    }
    let found = obstacle(&Job::on_pull_request(), &[("pulumi-stack", "prod")]);
    assert!(found.is_some_and(|it| it.contains("Pulumi CLI")));
}

#[test]
fn otherwise_the_machine_decides() {
    let machine = if std::path::Path::new("/.dockerenv").exists() {
        Some("the job is in a container itself.")
    } else {
        (!cfg!(target_os = "linux")).then_some("there is no local Docker.")
    };
    let job = Job::on_pull_request();
    job.workspace
        .write("driftsift.yaml", "version: 1\n# pulumi: prod\n");
    job.workspace.write(
        "../kubeconfig",
        "users: [{user: {exec: null, tokenFile: ''}}]",
    );
    assert_eq!(obstacle(&job, &[]).as_deref(), machine);

    let job = Job::on_pull_request();
    job.workspace
        .write("../home/docker-info", "Security Options:\n rootless\n");
    let found = obstacle(&job, &[]).unwrap();
    assert!(found.contains(machine.unwrap_or("maps users")), "{found}");
}

#[test]
fn a_docker_that_would_let_every_check_pass_is_refused() {
    let job = Job::on_pull_request();
    job.workspace.write("../home/docker-loses-exit-codes", "");
    let outcome = job.run_in_container(&[]);
    let log = &outcome.assert_exit(2).stdout;
    assert!(log.contains("could never fail"), "{log}");
}

#[test]
fn an_image_that_was_asked_for_and_cannot_be_had_is_an_error() {
    let inputs = [("runtime", "container"), ("image", "example.com/absent")];
    let outcome = Job::on_pull_request().run(&inputs);
    let log = &outcome.assert_exit(2).stdout;
    assert!(log.contains("::error title=driftsift::Cannot pull the image"));
}

#[test]
fn a_binary_from_before_the_action_command_is_named() {
    let job = Job::on_pull_request();
    job.workspace.write_script("../bin/older", "exit 2");
    let outcome = job.run(&[("binary", "older")]);
    assert!(outcome.assert_exit(2).stdout.contains("older than this"));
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
        Some("release.txt") => Reply::new(
            200,
            "text/plain",
            edit(format!("source {fingerprint}image {}\n", IN_CONTAINER[1].1)),
        ),
        Some("SHA256SUMS") => Reply::new(
            200,
            "text/plain",
            edit(format!("{}  {name}\n", sha256(&archive))),
        ),
        Some(file) if file == name => Reply::new(200, "application/gzip", archive.clone()),
        _ => Reply::new(404, "text/plain", "Not Found"),
    })
}

fn released(edit: impl Fn(String) -> String + Send + 'static) -> (Job, Server) {
    let mut job = Job::on_pull_request().given("github.action_repository", "fork/driftsift");
    let server = release(&job, edit);
    job.workspace.set_env("GITHUB_SERVER_URL", server.url());
    (job, server)
}

fn run_from_release(edit: impl Fn(String) -> String + Send + 'static) -> (Job, Outcome) {
    let (job, _server) = released(edit);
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

#[test]
fn the_container_runs_the_image_of_the_release() {
    let (job, _server) = released(|text| text);
    job.run(&[("binary", ""), ("runtime", "container")])
        .assert_exit(0);
    assert!(job.check_call().contains("--manifests=app.json"));
}

#[test]
fn the_container_of_a_revision_with_no_release_is_built_without_cargo() {
    let (job, _server) = released(|text| text.replace("source ", "source 0"));
    job.run(&[("binary", ""), ("runtime", "container")])
        .assert_exit(0);
    let log = job.workspace.read("../home/docker.log");
    assert!(log.starts_with("build --tag driftsift:"), "{log}");
    assert!(job.comment().contains("1 drifted"));
}

/// Runs a script that makes `../origin` and a checkout of it in `clone`, and returns the commits that
/// it prints. The cluster has `live.json`, and `colour` commits another.
fn history(job: &Job, script: &str) -> Vec<String> {
    let script = format!(
        r#"colour() {{ sed "s/chartreuse/$1/" ../work/live.json >app.json; commit "$1"; }}
           shallow() {{ git clone -q --depth 1 "file://$PWD" ../work/clone; }}
           git init -qb main ../origin; cd ../origin
           {script}
           cp ../work/live.json ../work/clone"#
    );
    let printed = job
        .workspace
        .bash(&script)
        .run()
        .assert_exit(0)
        .stdout
        .clone();
    printed.lines().map(str::to_owned).collect()
}

const IN_CLONE: [(&str, &str); 2] = [("working-directory", "clone"), ("base-ref", "")];

/// The step passes, and finds the branch's edit and no drift.
#[track_caller]
fn assert_only_a_change(job: &Job, inputs: &[(&str, &str)]) {
    job.workspace.write("../output", "");
    job.run(&[&IN_CLONE, inputs].concat()).assert_exit(0);
    let written = job.workspace.read("../output");
    assert!(written.contains("drift=0\nchange=1\n"), "{written}");
}

#[test]
fn a_fork_is_judged_by_the_rules_of_the_base_and_sees_no_live_value() {
    let job = Job::on("pull_request_target", &pull_request_event());
    let commits = history(
        &job,
        "colour ochre; git rev-parse HEAD
         echo '{version: 1, ignore: [{resource: {kind: ConfigMap}, reason: Mine.}]}' >driftsift.yaml
         colour teal; git rev-parse HEAD; shallow",
    );
    let job = job.with_event(|event| {
        event["pull_request"]["base"]["sha"] = json!(commits[0]);
        event["pull_request"]["head"]["sha"] = json!(commits[1]);
    });
    let outcome = job.run(&IN_CLONE);
    outcome.assert_exit(1).assert_hides("chartreuse");
    assert!(outcome.stdout.contains("teal"), "{outcome}");
}

#[test]
fn a_public_repository_shows_no_value_from_the_checkout_of_another() {
    let job =
        Job::on_pull_request().with_event(|event| event["repository"]["private"] = json!(false));
    history(&job, "colour ochre; shallow");
    let outcome = job.run(&[("working-directory", "clone")]);
    assert!(
        outcome.assert_hides("ochre").stdout.contains("data.colour"),
        "{outcome}"
    );
}

#[test]
fn a_pull_request_is_compared_with_its_base_commit_which_a_shallow_checkout_lacks() {
    let job = Job::on_pull_request();
    let commits = history(
        &job,
        "colour chartreuse; git rev-parse HEAD; colour teal; shallow",
    );
    let job = job.with_event(|event| event["pull_request"]["base"]["sha"] = json!(commits[0]));
    assert_only_a_change(&job, &[]);
}

#[test]
fn the_base_is_the_test_merges_first_parent_and_not_the_events_older_commit() {
    let job = Job::on_pull_request();
    let commits = history(
        &job,
        r#"colour ochre; git rev-parse HEAD
           git switch -qc proposal; touch README; commit proposal; git rev-parse HEAD
           git switch -q main; colour chartreuse
           git switch -q --detach; git -c user.name=a -c user.email=a@example.com merge -q --no-commit proposal 2>/dev/null
           colour teal; shallow"#,
    );
    let job = job.with_event(|event| {
        event["pull_request"]["base"] = json!({"sha": commits[0], "ref": "main"});
        event["pull_request"]["head"]["sha"] = json!(commits[1]);
    });
    assert_only_a_change(&job, &[]);
}

#[test]
fn a_merge_group_is_compared_with_its_branch_and_not_with_the_entry_ahead() {
    for clone in ["shallow", "git clone -q . ../work/clone"] {
        let job = Job::on("merge_group", &json!({}));
        let script = format!(
            "colour chartreuse; git switch -qc queue; colour ochre; git rev-parse HEAD
             touch README; commit second; {clone}"
        );
        let ahead = &history(&job, &script)[0];
        let group = json!({"base_sha": ahead, "base_ref": "refs/heads/main"});
        assert_only_a_change(&job.with_event(|event| event["merge_group"] = group), &[]);
    }
}

#[test]
fn a_gate_with_no_base_fails_and_says_what_to_add() {
    let job = Job::on_pull_request();
    let script = "colour chartreuse; git rev-parse HEAD; colour teal; shallow; rm -rf .git";
    let commits = history(&job, script);
    let job = job.with_event(|event| event["pull_request"]["base"]["sha"] = json!(commits[0]));
    let log = job.run(&IN_CLONE).assert_exit(3).stdout.clone();
    assert!(
        log.contains("add `fetch-depth: 0` to the checkout step"),
        "{log}"
    );
}

#[test]
fn a_gate_that_has_checked_out_the_base_itself_does_not_pass() {
    let mut job = Job::on("pull_request_target", &pull_request_event());
    let script = "colour ochre; colour chartreuse; git rev-parse HEAD~ HEAD; shallow";
    let commits = history(&job, script);
    job.workspace.set_env("GITHUB_SHA", &commits[1]);
    let base = json!({"sha": commits[0], "ref": "main"});
    let job = job.with_event(|event| event["pull_request"]["base"] = base);
    let outcome = job.run(&IN_CLONE);
    let log = &outcome.assert_exit(3).stdout;
    assert!(log.contains("ref: refs/pull/"), "{log}");
}

#[test]
fn a_fork_with_no_kubeconfig_is_compared_with_the_base_alone() {
    let job = Job::on("pull_request", &pull_request_event());
    let script = "colour ochre; colour teal; git rev-parse HEAD~ HEAD; shallow";
    let commits = history(&job, script);
    let job = job.with_head_in(json!("fork/shop")).with_event(|event| {
        event["pull_request"]["base"]["sha"] = json!(commits[0]);
        event["pull_request"]["head"]["sha"] = json!(commits[1]);
    });
    let command = "kubectl apply \\\n  -f app.json # as the pipeline has it";
    let inputs = [("manifests", ""), ("live", ""), ("deploy-command", command)];
    let outcome = job.run(&[&IN_CLONE[..], &inputs].concat());
    let log = &outcome.assert_exit(0).stdout;
    assert!(
        log.contains("teal") && log.contains("drift was not looked for"),
        "{outcome}"
    );
    job.run(&[&IN_CLONE[..], &inputs, &[("offline", "false")]].concat())
        .assert_exit(3);
}

#[test]
fn a_forks_own_main_is_not_taken_for_the_base() {
    let job = Job::on("pull_request_target", &pull_request_event());
    let script = "colour chartreuse; colour teal; git rev-parse HEAD~ HEAD
                  git clone -q . ../work/clone";
    let commits = history(&job, script);
    let job = job.with_head_in(json!("fork/shop")).with_event(|event| {
        event["pull_request"]["base"] = json!({"sha": commits[0], "ref": "main"});
        event["pull_request"]["head"]["sha"] = json!(commits[1]);
    });
    assert_only_a_change(&job, &[]);
}

#[test]
fn a_gate_on_a_push_works_with_the_line_that_it_asks_for() {
    let job = Job::on("push", &json!({}));
    let before = &history(
        &job,
        "colour chartreuse; git rev-parse HEAD; colour teal; shallow",
    )[0];
    let gate = ("fail-on", "overwrite");
    let outcome = job.run(&[&IN_CLONE[..], &[gate]].concat());
    let log = &outcome.assert_exit(3).stdout;
    assert!(
        log.contains("`base-ref: ${{ github.event.before }}`"),
        "{log}"
    );
    assert_only_a_change(&job, &[gate, ("base-ref", before)]);
}

#[test]
fn a_step_that_names_no_desired_view_is_no_gate_and_says_so() {
    let job = Job::on_pull_request();
    job.run(&[]).assert_exit(0);
    assert!(
        job.comment()
            .contains("This pull request itself was not looked at")
    );

    job.workspace
        .write("driftsift.yaml", "{version: 1, sources: {specs: [a.yaml]}}");
    for (source, fail_on) in [
        (("all-releases", "true"), "--fail-on=unchecked"),
        (("all-releases", "false"), "--fail-on=overwrite,unchecked"),
        (("pulumi-stack", "prod"), "--fail-on=overwrite,unchecked"),
        (("flux", "true"), "--fail-on=overwrite,unchecked"),
        (("argocd", "true"), "--fail-on=unchecked"),
    ] {
        job.workspace.write("../home/docker.log", "");
        job.workspace.write_script("../bin/pulumi", "exit 1");
        let untrusted = [("untrusted", "true"), ("config", "driftsift.yaml")];
        let inputs = [("manifests", ""), ("base-ref", ""), source];
        job.run_in_container(&[&untrusted[..], &inputs].concat());
        assert!(job.check_call().contains(fail_on), "{source:?}");
    }
}
