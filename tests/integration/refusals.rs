//! `failsDeploy` against the API server's own answer, for one changed field of each object.

use crate::support::corpus::{MUTABLE, PARTLY_FROZEN, as_file, marks_in, object};
use crate::support::sandbox::Sandbox;

const COMPARISON: &str = "--manifests new.yaml --base-manifests old.yaml";

#[test]
fn the_deploy_is_said_to_fail_exactly_where_the_server_refuses() {
    let mut random = fastrand::Rng::with_seed(14);
    let every_mark =
        |template: &'static str| (0..marks_in(template)).map(move |mark| (template, mark));
    let sample = MUTABLE
        .into_iter()
        .flat_map(every_mark)
        .filter(|_| random.bool());
    let changes = Vec::from_iter(PARTLY_FROZEN.into_iter().flat_map(every_mark).chain(sample));
    let name = |index: usize| format!("object-{index}-x");
    let file = |is_new: bool| {
        let objects = changes.iter().enumerate();
        as_file(objects.map(|(index, &(template, mark))| {
            object(template, &name(index), |at| is_new && at == mark)
        }))
    };
    let sandbox = Sandbox::new();
    sandbox.write("old.yaml", file(false));
    sandbox.write("new.yaml", file(true));
    sandbox.sh(
        "kubectl create serviceaccount default || true; kubectl apply --validate=false -f old.yaml",
    );

    let report = sandbox.check(COMPARISON).report();
    let refusals = sandbox
        .try_sh("kubectl apply --validate=false --dry-run=server -f new.yaml")
        .stderr;
    assert!(refusals.contains("immutable"), "{refusals}");
    for (index, (template, mark)) in changes.iter().enumerate() {
        let mut findings = report.findings.iter();
        let is_foreseen =
            findings.any(|finding| finding.resource.name == name(index) && finding.fails_deploy);
        let is_refused = refusals.contains(&format!("\"{}\" is invalid", name(index)));
        assert_eq!(
            is_foreseen,
            is_refused,
            "{}: mark {mark} of {template}",
            name(index)
        );
    }
}

#[test]
fn a_dry_run_adds_what_only_the_server_knows() {
    let sandbox = Sandbox::new();
    let old = object(MUTABLE[2], "web", |_| false);
    sandbox.write("old.yaml", &old);
    sandbox.write(
        "new.yaml",
        old.to_string()
            .replace("\"ports\"", "\"externalIPs\":[\"0.0.0.0\"],\"ports\""),
    );
    sandbox.sh("kubectl apply -f old.yaml");
    sandbox.grant("create,patch", "services");
    let gate = format!("{COMPARISON} --fail-on overwrite");
    sandbox.check(&gate).report().assert_exit(0);
    let report = sandbox.check(&format!("{gate} --dry-run")).report();
    let note = report.assert_exit(1).findings[0].note.as_ref().unwrap();
    assert!(note.contains("may not be unspecified"), "{note}");
    sandbox.try_sh("kubectl apply -f new.yaml").assert_exit(1);
}
