//! Runs each file in `tests/cases` as a test. The README there describes the format.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use dir_test::{Fixture, dir_test};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::support::fate;
use crate::support::report::{Comparison, Expected, Finding, Report, Resource, Verdict};
use crate::support::sandbox::Sandbox;
use crate::support::tools::is_oldest_kubernetes;
use crate::support::workspace::{CASES, Workspace};

#[dir_test(dir: "$CARGO_MANIFEST_DIR/tests/cases", glob: "*/*.yaml")]
fn file(case: Fixture<&str>) {
    run(Path::new(case.path()));
}

#[dir_test(dir: "$CARGO_MANIFEST_DIR/tests/cases", glob: "*/*/case.yaml")]
fn folder(case: Fixture<&str>) {
    run(Path::new(case.path()));
}

/// Cargo does not rebuild for a new file, so a new case has no test of its own until the next
/// build. It must not go unrun meanwhile.
#[test]
fn cases_added_since_the_last_build() {
    let list = Command::new(std::env::current_exe().unwrap())
        .arg("--list")
        .output()
        .unwrap();
    let tests = String::from_utf8(list.stdout).unwrap();
    let cases = case_files();
    assert!(!cases.is_empty(), "{CASES} holds no cases");
    for path in cases {
        let name = path.strip_prefix(CASES).unwrap().with_extension("");
        let name = name
            .to_string_lossy()
            .replace(|c: char| c.is_ascii_punctuation(), "_");
        if !tests.contains(&format!("__{name}: test")) {
            run(&path);
        }
    }
}

fn case_files() -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(CASES)
        .min_depth(2)
        .max_depth(2)
        .into_iter();
    entries
        .map(|entry| entry.unwrap().into_path())
        .map(|path| {
            if path.is_dir() {
                path.join("case.yaml")
            } else {
                path
            }
        })
        .collect()
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    about: String,
    #[serde(rename = "source")]
    _source: IgnoredAny,
    #[serde(rename = "recorded")]
    _recorded: IgnoredAny,
    #[serde(rename = "peer")]
    _peer: IgnoredAny,
    alone: bool,
    needs_newer_kubernetes: bool,
    files: BTreeMap<String, String>,
    env: BTreeMap<String, String>,
    setup: Option<String>,
    cleanup: Option<String>,
    check: String,
    real: Vec<Expected>,
    unknown: Vec<Expected>,
    doubtful: Vec<Expected>,
    noticed: Vec<Expected>,
    optional: Vec<Expected>,
    ignored: Option<Vec<Expected>>,
    spurious: Vec<String>,
    unchecked: bool,
    hidden: Vec<String>,
    shown: Vec<String>,
    deploy: Option<String>,
    redeploy: Option<String>,
    exit: Option<i32>,
    then: Option<String>,
}

fn run(path: &Path) {
    let case = Case::read(path, "$NS");
    // Shown only if the test fails.
    println!("{}\n{}", path.display(), case.about);
    if is_oldest_kubernetes() && !case.suits_oldest_kubernetes() {
        println!("Left out: this Kubernetes cannot bring the situation about.");
    } else if case.setup.is_some() {
        let _turn = case.alone.then(turn_for_fixed_names);
        let sandbox = prepare(path);
        let case = Case::read(path, &sandbox.namespace);
        let report = case.judge(&sandbox);
        if case.check.contains("--offline") || case.check.contains("--live") {
            assert!(sandbox.requests().is_empty(), "the cluster was asked");
        } else {
            sandbox.assert_only_read();
        }
        if let Some(deploy) = &case.deploy {
            assert_forecast(&sandbox, deploy, &report);
        }
        if let Some(then) = &case.then {
            sandbox.sh(then);
        }
        if let Some(redeploy) = &case.redeploy {
            assert_repaired(&sandbox, &case);
            sandbox.sh(redeploy);
        }
    } else {
        let mut workspace = Workspace::new().with_tools();
        case.furnish(&mut workspace, path);
        case.judge(&workspace);
        if let Some(then) = &case.then {
            workspace.bash(then).run().assert_exit(0);
        }
    }
}

/// Tests that install a definition with a fixed name take turns.
pub(crate) fn turn_for_fixed_names() -> MutexGuard<'static, ()> {
    static FIXED_NAMES: Mutex<()> = Mutex::new(());
    FIXED_NAMES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Brings about the situation of a case that has a `setup`. A relative path starts in `tests/cases`.
pub(crate) fn prepare(path: impl AsRef<Path>) -> Sandbox<'static> {
    let path = Path::new(CASES).join(path);
    let mut sandbox = Sandbox::new();
    let case = Case::read(&path, &sandbox.namespace);
    case.furnish(&mut sandbox, &path);
    if let Some(cleanup) = &case.cleanup {
        sandbox.defer(cleanup);
    }
    sandbox.sh(&case.setup.unwrap());
    sandbox
}

/// Runs the real deploy, which must fail, overwrite drift and restart workloads exactly as the report says.
pub(crate) fn assert_forecast(sandbox: &Sandbox, deploy: &str, report: &Report) {
    let templates = || -> BTreeMap<String, serde_json::Value> {
        let list: serde_json::Value =
            serde_json::from_str(&sandbox.sh("kubectl get deploy,sts,ds -o json")).unwrap();
        let name = |item: &serde_json::Value| {
            format!(
                "{}/{}",
                item["kind"].as_str().unwrap(),
                item["metadata"]["name"].as_str().unwrap()
            )
        };
        list["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| (name(item), item["spec"]["template"].clone()))
            .collect()
    };
    let has_a_fate = |it: &&Finding| it.overwritten.is_some() && it.resource.kind != "Release";
    let drift = Vec::from_iter(report.findings.iter().filter(has_a_fate));
    let objects = || Vec::from_iter(drift.iter().map(|it| read(sandbox, &it.resource)));
    let (before, drifted) = (templates(), objects());
    let outcome = sandbox.try_sh(deploy);
    let is_said_to_fail = report.findings.iter().any(|finding| finding.fails_deploy);
    assert!(
        (outcome.code != Some(0)) == is_said_to_fail,
        "the forecast is wrong\n{outcome}\n{report}"
    );
    if !is_said_to_fail {
        let restarted: BTreeSet<String> = templates()
            .into_iter()
            .filter(|(name, now)| before.get(name).is_some_and(|then| then != now))
            .map(|(name, _)| name)
            .collect();
        let said: BTreeSet<String> = report
            .findings
            .iter()
            .filter(|finding| finding.restarts)
            .map(|finding| format!("{}/{}", finding.resource.kind, finding.resource.name))
            .collect();
        assert!(said == restarted, "{restarted:?} restarted\n{report}");
        for ((finding, before), after) in drift.iter().zip(&drifted).zip(&objects()) {
            if let Some(fault) = fate::misjudged(finding, before, after) {
                panic!("the deploy {fault}\n{report}");
            }
        }
    }
}

/// Null for an object that does not exist.
fn read(sandbox: &Sandbox, resource: &Resource) -> serde_json::Value {
    let Resource { kind, name, .. } = resource;
    let group = resource.api_version.split_once('/').unwrap_or_default().0;
    let namespace = resource.namespace.as_deref().unwrap_or("default");
    let get = format!("kubectl get {kind}.{group} {name} -n {namespace} -o json");
    serde_json::from_str(&sandbox.try_sh(&get).stdout).unwrap_or_default()
}

fn assert_repaired(sandbox: &Sandbox, case: &Case) {
    let report = sandbox.check(&case.check).report();
    let is_drift =
        |it: &&Finding| (it.verdict, it.comparison) == (Verdict::Real, Comparison::Drift);
    let ids = Vec::from_iter(report.findings.iter().filter(is_drift).map(|it| &*it.id));
    let repair = format!("repair {} --yes --finding {}", case.check, ids.join(","));
    let outcome = sandbox.as_admin(&repair).run();
    outcome.assert_exit(0);
    for secret in &case.hidden {
        outcome.assert_hides(secret);
    }
    sandbox.check(&case.check).report().assert_clean();
}

impl Case {
    fn suits_oldest_kubernetes(&self) -> bool {
        let mut texts = self.files.values().chain(&self.setup);
        !self.needs_newer_kubernetes && !texts.any(|text| text.contains("MutatingAdmissionPolicy"))
    }

    fn read(path: &Path, namespace: &str) -> Self {
        let text = fs::read_to_string(path).unwrap().replace("$NS", namespace);
        let case: Self = serde_saphyr::from_str(&text).unwrap_or_else(|error| panic!("{error}"));
        assert!(
            !case.about.is_empty() && !case.check.is_empty(),
            "give `about` and `check`"
        );
        case
    }

    fn furnish(&self, workspace: &mut Workspace, path: &Path) {
        if path.ends_with("case.yaml") {
            workspace.copy_from(path.parent().unwrap());
        }
        let setup = self.setup.as_deref().unwrap_or_default();
        let files = String::from_iter(
            self.files
                .values()
                .filter(|it| it.starts_with("#!"))
                .cloned(),
        );
        workspace.add_tools(&format!("{setup} {} {files}", self.check));
        for (name, text) in &self.files {
            workspace.write(name, text);
        }
        for (name, value) in &self.env {
            workspace.set_env(name, value);
        }
    }

    fn judge(&self, workspace: &Workspace) -> Report {
        let report = Report::from_outcome(
            workspace
                .check(&format!("--format json {}", self.check))
                .run(),
        );
        self.judge_findings(&report);
        for rule in &self.spurious {
            let fired = report.spurious.iter().any(|count| count.rule == *rule);
            assert!(
                fired,
                "expected the rule {rule} to excuse something\n{report}"
            );
        }
        let unchecked = !report.unchecked.is_empty();
        assert!(
            unchecked == self.unchecked,
            "expected unchecked: {}\n{report}",
            self.unchecked
        );
        let code = self.exit.unwrap_or_else(|| exit_code(&report));
        report.assert_exit(code);

        if !self.hidden.is_empty() {
            let others = ["text", "markdown", "sarif"].map(|format| {
                workspace
                    .check(&format!("--format {format} {}", self.check))
                    .run()
            });
            for outcome in others.iter().chain([&report.outcome]) {
                outcome.assert_exit(code);
                for secret in &self.hidden {
                    outcome.assert_hides(secret);
                }
            }
        }
        for format in ["text", "markdown"]
            .iter()
            .filter(|_| !self.shown.is_empty())
        {
            let outcome = workspace
                .check(&format!("--format {format} {}", self.check))
                .run();
            for text in &self.shown {
                assert!(
                    outcome.stdout.contains(text),
                    "expected {text:?}\n{outcome}"
                );
            }
        }
        report
    }

    fn judge_findings(&self, report: &Report) {
        let with = |verdict, patterns: &[Expected]| -> Vec<_> {
            patterns
                .iter()
                .map(|pattern| pattern.clone().with_verdict(verdict))
                .collect()
        };
        let expected = [
            with(Verdict::Real, &self.real),
            with(Verdict::Unknown, &self.unknown),
            with(
                Verdict::Ignored,
                self.ignored.as_deref().unwrap_or_default(),
            ),
        ];
        let either = |patterns| {
            [
                with(Verdict::Real, patterns),
                with(Verdict::Unknown, patterns),
            ]
            .concat()
        };
        for pattern in &self.noticed {
            let forms = either(std::slice::from_ref(pattern));
            let is_found = report
                .findings
                .iter()
                .any(|finding| forms.iter().any(|form| form.matches(finding)));
            assert!(
                is_found,
                "expected {pattern:?}, as real or as unknown\n{report}"
            );
        }
        let tolerated = [
            with(Verdict::Unknown, &self.doubtful),
            either(&self.noticed),
            either(&self.optional),
        ]
        .concat();
        report.assert_findings_tolerating(&expected.concat(), |finding: &Finding| {
            (finding.verdict == Verdict::Ignored && self.ignored.is_none())
                || tolerated.iter().any(|pattern| pattern.matches(finding))
        });
    }
}

fn exit_code(report: &Report) -> i32 {
    let is_drift = |finding: &Finding| {
        (finding.verdict, finding.comparison) == (Verdict::Real, Comparison::Drift)
    };
    match (report.findings.iter().any(is_drift), report.unchecked.len()) {
        (true, _) => 1,
        (false, 1..) => 3,
        (false, 0) => 0,
    }
}
