//! The deploy as a whole, held against the real deploy and the real controllers.

use crate::support::report::Report;
use crate::support::sandbox::Sandbox;

const BRANCH: &str = "--manifests new.yaml --base-manifests old.yaml --fail-on overwrite";
const APPLY: &str = "kubectl apply -f new.yaml";
const PODS_ARE_REFUSED: &str =
    "kubectl apply -f new.yaml; kubectl wait deployment web --for condition=ReplicaFailure";
const PODS_ARE_MADE: &str = "kubectl apply -f new.yaml; until_true rolled_out";
/// With no nodes, a rollout gets no further than its first pod.
const FUNCTIONS: &str = r#"
rolled_out() {
  read -r wanted seen updated replicas all <<<"$(kubectl get deployment web -o jsonpath='{.metadata.generation}
    {.status.observedGeneration} {.status.updatedReplicas} {.spec.replicas} {.status.replicas}' | xargs)"
  ((wanted == seen && updated > 0 && all >= replicas))
}
counted() { kubectl get quota -o jsonpath='{.items[*].status.used}' | grep -q "$1"; }
"#;

fn web(spec: &str, container: &str) -> String {
    format!(
        "---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: web}}\nspec: {{{spec} \
         selector: {{matchLabels: {{app: web}}}}, template: {{metadata: {{labels: {{app: web}}}}, \
         spec: {{containers: [{{name: main, image: web, {container}}}]}}}}}}\n"
    )
}

fn object(kind: &str, name: &str, rest: &str) -> String {
    format!("---\napiVersion: v1\nkind: {kind}\nmetadata: {{name: {name}}}\n{rest}\n")
}

fn reasons(report: &Report) -> Vec<&str> {
    let failing = report.findings.iter().filter(|it| it.fails_deploy);
    failing.map(|it| it.note.as_deref().unwrap()).collect()
}

#[track_caller]
fn assert_says(report: &Report, words: Option<&str>) {
    let reasons = reasons(report);
    match words {
        Some(words) => assert!(reasons.iter().any(|it| it.contains(words)), "{reasons:?}"),
        None => assert_eq!(reasons, [""; 0]),
    }
    report.assert_exit(i32::from(words.is_some()));
}

/// `proof` deploys the branch, and succeeds if that ends as `words` say.
#[track_caller]
fn branch(setup: &str, [old, new]: [String; 2], words: Option<&str>, proof: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("old.yaml", old);
    sandbox.write("new.yaml", new);
    sandbox.sh(&format!("{FUNCTIONS}kubectl apply -f old.yaml; {setup}"));
    assert_says(&sandbox.check(BRANCH).report(), words);
    sandbox.assert_only_read();
    sandbox.sh(&format!("{FUNCTIONS}{proof}"));
}

fn refused(words: &str) -> String {
    format!("! {APPLY} 2>log; grep -q '{words}' log")
}

const ONE_CPU: &str = "resources: {limits: {cpu: 1}}";
const ONE_CPU_CHANGED: &str = "args: [new], resources: {limits: {cpu: 1}}";

fn cpu_quota(hard: u32) -> String {
    format!(
        "until_true rolled_out; kubectl create quota compute --hard limits.cpu={hard}
         until_true counted '\"1\"'"
    )
}

#[test]
fn more_replicas_have_to_fit_the_quota() {
    let scaled = |count| {
        [
            web("", ONE_CPU),
            web(&format!("replicas: {count},"), ONE_CPU),
        ]
    };
    let words = "too little of limits.cpu left, so some of the new pods never start";
    branch(&cpu_quota(3), scaled(4), Some(words), PODS_ARE_REFUSED);
    branch(&cpu_quota(3), scaled(3), None, PODS_ARE_MADE);
}

#[test]
fn a_rollout_needs_room_for_one_more_pod_unless_it_may_stop_one_first() {
    let changed = |spec| [web(spec, ONE_CPU), web(spec, ONE_CPU_CHANGED)];
    let stops_first = "strategy: {rollingUpdate: {maxUnavailable: 1, maxSurge: 0}},";
    branch(&cpu_quota(1), changed(""), Some("hangs"), PODS_ARE_REFUSED);
    branch(&cpu_quota(2), changed(""), None, PODS_ARE_MADE);
    branch(&cpu_quota(1), changed(stops_first), None, PODS_ARE_MADE);
}

#[test]
fn a_quota_counts_only_the_pods_of_its_scope() {
    let setup = "kubectl create quota jobs --hard limits.cpu=1 --scopes Terminating
                 until_true counted limits";
    branch(
        setup,
        [web("", ""), web("", "args: [new]")],
        None,
        PODS_ARE_MADE,
    );
}

#[test]
fn a_quota_that_came_later_refuses_the_pods_of_the_next_rollout() {
    let setup = "until_true rolled_out; kubectl create quota compute --hard requests.memory=1Gi
                 until_true counted memory";
    let files = [web("", ""), web("", "args: [new]")];
    branch(
        setup,
        files,
        Some("demands requests.memory"),
        PODS_ARE_REFUSED,
    );
}

#[test]
fn a_new_object_has_to_fit_the_quota() {
    let setup = "kubectl create quota few --hard secrets=1; until_true counted '\"1\"'";
    let first = object("Secret", "first", "");
    let files = [first.clone(), first + &object("Secret", "second", "")];
    branch(
        setup,
        files,
        Some("the server refuses"),
        &refused("exceeded quota"),
    );
}

#[test]
fn a_limit_range_refuses_pods() {
    for (limit, resources, words) in [
        ("max: {cpu: 1}", "limits: {cpu: 2}", Some("maximum for cpu")),
        ("max: {cpu: 2}", "limits: {cpu: 2}", None),
        (
            "min: {cpu: 2}",
            "requests: {cpu: 1}",
            Some("minimum for cpu"),
        ),
        (
            "default: {cpu: 1}",
            "requests: {cpu: 2}",
            Some("requests more cpu"),
        ),
        (
            "maxLimitRequestRatio: {cpu: 2}",
            "requests: {cpu: 1}, limits: {cpu: 3}",
            Some("ratio"),
        ),
    ] {
        let range = object(
            "LimitRange",
            "sizes",
            &format!("spec: {{limits: [{{type: Container, {limit}}}]}}"),
        );
        let files = [
            range.clone(),
            range + &web("", &format!("resources: {{{resources}}}")),
        ];
        branch(
            "true",
            files,
            words,
            words.map_or(PODS_ARE_MADE, |_| PODS_ARE_REFUSED),
        );
    }
}

#[test]
fn a_renamed_service_cannot_take_its_node_port_along() {
    let sandbox = Sandbox::new();
    let port = sandbox
        .sh("kubectl create service nodeport old --tcp 80 -o jsonpath='{.spec.ports[0].nodePort}'");
    let spec =
        format!("spec: {{type: NodePort, ports: [{{name: '80', port: 80, nodePort: {port}}}]}}");
    sandbox.write("old.yaml", object("Service", "old", &spec));
    sandbox.write("new.yaml", object("Service", "new", &spec));
    assert_says(&sandbox.check(BRANCH).report(), Some("only afterwards"));
    sandbox.sh(&format!(
        "! {APPLY} --prune --all 2>log; grep -q 'already allocated' log"
    ));
}

fn reads(key: &str) -> String {
    let variable =
        format!("{{name: A, valueFrom: {{configMapKeyRef: {{name: settings, key: {key}}}}}}}");
    web("", &format!("env: [{variable}]"))
}

fn settings(key: &str) -> String {
    object("ConfigMap", "settings", &format!("data: {{{key}: one}}"))
}

#[test]
fn a_key_has_to_be_renamed_on_both_sides() {
    let old = || settings("level") + &reads("level");
    let lacks = |key| format!("{APPLY}; is '' configmap/settings '{{.data.{key}}}'");
    let files = [old(), settings("depth") + &reads("level")];
    branch(
        "true",
        files,
        Some("still needs the key `level`"),
        &lacks("level"),
    );
    let files = [old(), settings("level") + &reads("depth")];
    branch("true", files, Some("need the key `depth`"), &lacks("depth"));
    branch(
        "true",
        [old(), settings("depth") + &reads("depth")],
        None,
        APPLY,
    );
}

#[test]
fn a_workload_that_no_source_declares_needs_what_the_deploy_deletes() {
    let setup = format!("kubectl create -f - <<'EOF'\n{}EOF", reads("level"));
    let other = object("ConfigMap", "other", "");
    let files = [settings("level") + &other, other];
    let proof = format!("{APPLY} --prune --all; absent configmap settings");
    branch(
        &setup,
        files,
        Some("Deployment `web` still needs it"),
        &proof,
    );
}

#[test]
fn pods_are_refused_once_their_account_has_another_name() {
    let as_account = |name| {
        web("", "").replace(
            "containers",
            &format!("serviceAccountName: {name}, containers"),
        )
    };
    let account = object("ServiceAccount", "web", "");
    let files = [
        account.clone() + &as_account("web"),
        account + &as_account("shop"),
    ];
    branch(
        "true",
        files,
        Some("ServiceAccount `shop`"),
        PODS_ARE_REFUSED,
    );
}

#[test]
fn what_never_existed_may_yet_be_made_and_is_only_noted() {
    let sandbox = Sandbox::new();
    sandbox.write("old.yaml", web("", ""));
    sandbox.write("new.yaml", reads("level"));
    sandbox.sh("kubectl apply -f old.yaml");
    let report = sandbox.check(BRANCH).report();
    assert_says(&report, None);
    let note = report.findings[0].note.as_deref().unwrap();
    assert!(note.contains("once something else creates it"), "{note}");
}

#[test]
fn a_role_that_may_not_list_quotas_is_told_so_and_passes() {
    let mut sandbox = Sandbox::new();
    sandbox.write("old.yaml", web("", ""));
    sandbox.write("new.yaml", web("", "args: [new]"));
    sandbox.sh("kubectl apply -f old.yaml");
    sandbox.become_guest();
    sandbox.grant("get,list", "deployments");
    let report = sandbox.check(BRANCH).report();
    assert_says(&report, None);
    assert!(
        report.scope["notAsked"]
            .to_string()
            .contains("resourcequotas")
    );

    crate::roles::adopt_printed_role(&mut sandbox, "--manifests new.yaml");
    let report = sandbox.check(BRANCH).report();
    assert!(!report.scope["notAsked"].to_string().contains("this role"));
}

/// The templates get the value `next`, which only the upgrade sets.
fn release(helm: &str, templates: &str, words: Option<&str>) {
    let sandbox = Sandbox::new();
    sandbox.write(
        "chart/Chart.yaml",
        "{apiVersion: v2, name: shop, version: 1.0.0}",
    );
    sandbox.write("chart/templates/all.yaml", templates);
    sandbox.write(
        "spec.yaml",
        "releases: [{name: shop, chart: ./chart, values: {next: true}}]",
    );
    sandbox.sh(&format!("{helm} install shop ./chart"));
    assert_says(
        &sandbox
            .check("--spec spec.yaml --fail-on overwrite")
            .report(),
        words,
    );
    let status = i32::from(words.is_some());
    sandbox.sh(&format!(
        "exits {status} {helm} upgrade shop ./chart --set next=true --timeout 1s"
    ));
}

#[test]
fn only_a_client_side_upgrade_trips_over_a_hook_or_a_repeated_object() {
    let hook = object(
        "ConfigMap",
        "hook, annotations: {helm.sh/hook: 'pre-install,pre-upgrade', helm.sh/hook-delete-policy: hook-failed}",
        "",
    );
    release("helm", &hook, Some("left from an earlier run"));
    release("helm4", &hook, None);
    let twice = format!(
        "{{{{ if .Values.next }}}}\n{}{{{{ end }}}}",
        settings("a").repeat(2)
    );
    release("helm", &twice, Some("twice"));
    release("helm4", &twice, None);
}

#[test]
fn a_hook_cannot_use_the_account_that_the_same_upgrade_brings() {
    let job = "---\napiVersion: batch/v1\nkind: Job\nmetadata: {name: migrate, annotations: \
               {helm.sh/hook: pre-upgrade}}\nspec: {template: {spec: {serviceAccountName: migrate, \
               restartPolicy: Never, containers: [{name: main, image: migrate}]}}}\n";
    let account = object("ServiceAccount", "migrate", "");
    let templates = format!("{{{{ if .Values.next }}}}\n{account}{job}{{{{ end }}}}");
    release("helm", &templates, Some("only after the hook has run"));
}

#[test]
fn a_new_release_needs_its_namespace_unless_helm_creates_it() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "chart/Chart.yaml",
        "{apiVersion: v2, name: shop, version: 1.0.0}",
    );
    sandbox.write("chart/templates/all.yaml", settings("a"));
    let namespace = format!("{}-new", sandbox.namespace);
    for (creates, words) in [(false, Some("does not exist")), (true, None)] {
        sandbox.write(
            "spec.yaml",
            format!("releases: [{{name: shop, namespace: {namespace}, chart: ./chart, createNamespace: {creates}}}]"),
        );
        assert_says(
            &sandbox
                .check("--spec spec.yaml --fail-on overwrite")
                .report(),
            words,
        );
        let status = i32::from(!creates);
        sandbox.sh(&format!(
            "exits {status} helm install shop ./chart -n {namespace} --create-namespace={creates}"
        ));
    }
}

#[test]
fn a_record_is_too_large_only_where_helm_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "chart/Chart.yaml",
        "{apiVersion: v2, name: shop, version: 1.0.0}",
    );
    sandbox.write("spec.yaml", "releases: [{name: shop, chart: ./chart}]");
    let mut random = fastrand::Rng::with_seed(1);
    for (size, words) in [(800_000, Some("backup.bin")), (760_000, None)] {
        sandbox.write_bytes(
            "chart/backup.bin",
            &Vec::from_iter((0..size).map(|_| random.u8(..))),
        );
        assert_says(
            &sandbox
                .check("--spec spec.yaml --fail-on overwrite")
                .report(),
            words,
        );
        sandbox.sh(&format!(
            "exits {} helm install shop ./chart",
            i32::from(words.is_some())
        ));
    }
}

#[test]
fn a_stateful_set_needs_no_room_for_the_claims_that_it_left() {
    let claim = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}";
    let templates = format!("volumeClaimTemplates: [{{metadata: {{name: data}}, {claim}}}],");
    let set = web(&templates, "").replace("Deployment", "StatefulSet");
    let setup =
        "kubectl create quota disks --hard persistentvolumeclaims=1; until_true counted '\"1\"'";
    for (name, words, proof) in [
        ("data-web-0", None, "until_true kubectl get pod web-0"),
        (
            "other",
            Some("never start"),
            "until_true eval 'kubectl get events | grep exceeded.quota'",
        ),
    ] {
        let kept = object("PersistentVolumeClaim", name, claim);
        branch(
            setup,
            [kept.clone(), kept + &set],
            words,
            &format!("{APPLY}; {proof}"),
        );
    }
}
