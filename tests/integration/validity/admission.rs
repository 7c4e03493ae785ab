//! Policies, Pod Security and webhooks. Each is confined to its test's namespace.

use super::{BRANCH, SETTINGS, assert_as_the_server, assert_says, reasons, web};
use crate::support::control_plane::ControlPlane;
use crate::support::sandbox::Sandbox;

const APPLY: &str = "kubectl apply";
const OWN_NAMESPACE: &str = "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}";
const HARDENED: &str = "allowPrivilegeEscalation: false, runAsNonRoot: true, \
                        capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}";

/// Admission is for the whole cluster, and would show in what other tests read.
fn sandbox_with(admission: &str, old: &str) -> Sandbox<'static> {
    let mut sandbox = Sandbox::in_plane(ControlPlane::spare());
    sandbox.write("old.yaml", old);
    let admission = admission.replace("OWN_NAMESPACE", OWN_NAMESPACE);
    sandbox.write(
        "admission.yaml",
        admission.replace("$NS", &sandbox.namespace),
    );
    sandbox.defer("kubectl delete -f admission.yaml");
    sandbox.sh("kubectl create serviceaccount default || true; kubectl apply -f old.yaml -f admission.yaml");
    sandbox
}

fn await_refusal(sandbox: &Sandbox, manifest: &str) {
    sandbox.write("refused.yaml", manifest);
    sandbox.sh("is_refused() { [[ $(kubectl apply --dry-run=server -f refused.yaml 2>&1) == *'denied request'* ]]; }
                until_true is_refused");
}

const POLICY: &str = r#"
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: $NS}
spec:
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    resourceRules:
      - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}
    excludeResourceRules:
      - {apiGroups: [apps], apiVersions: [v1], operations: ["*"], resources: [deployments], resourceNames: [exempt]}
  matchConditions:
    - {name: not-paused, expression: "!has(object.spec.paused)"}
  variables:
    - {name: containers, expression: object.spec.template.spec.containers}
    - {name: unused, expression: object.spec.absent}
  validations:
    - {expression: object.spec.replicas <= int(params.data.most), message: too many replicas}
    - expression: variables.containers.all(it, it.imagePullPolicy != 'Never' && !has(it.resources.claims))
    - expression: object.spec.template.metadata.?labels[?'example.com/tier'].orValue('a') == 'a'
    - expression: oldObject == null || object.spec.revisionHistoryLimit >= oldObject.spec.revisionHistoryLimit
    - expression: "!has(object.spec.minReadySeconds) || object.spec.template.spec.hostname != ''"
    - expression: request.userInfo.username != 'nobody'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: $NS}
spec:
  policyName: $NS
  validationActions: [Deny]
  paramRef: {name: limits, parameterNotFoundAction: Deny}
  matchResources: {OWN_NAMESPACE}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: limits}, data: {most: "3"}}
"#;

#[test]
fn a_policy_is_evaluated_as_the_server_does() {
    let mut sandbox = sandbox_with(POLICY, &web("", "", ""));
    let many = web("replicas: 4,", "", "");
    await_refusal(&sandbox, &many);
    sandbox.sh("until_true kubectl scale deployment web --replicas 1; until_true kubectl label --dry-run=server deployment web a=b");
    let tiered = web("", "", "").replace(
        "{labels: {app: web}}",
        "{labels: {app: web, example.com/tier: b}}",
    );
    for (new, words) in [
        (web("replicas: 3,", "", ""), None),
        (many.clone(), Some("too many replicas")),
        (web("replicas: 4, paused: true,", "", ""), None),
        (many.replace("{name: web}", "{name: exempt}"), None),
        (
            web("", "", "imagePullPolicy: Never"),
            Some("denies the request"),
        ),
        (tiered, Some("denies the request")),
        (
            web("revisionHistoryLimit: 1,", "", ""),
            Some("denies the request"),
        ),
        (
            web("minReadySeconds: 1,", "", ""),
            Some("a field that is not set"),
        ),
    ] {
        let report = assert_as_the_server(&sandbox, APPLY, &new, words);
        let is_evaluated = !new.contains("paused") && !new.contains("exempt");
        assert_eq!(
            report.scope["notAsked"]
                .to_string()
                .contains("only the API server"),
            is_evaluated,
            "{report}"
        );
    }

    // The role that `rbac` prints is enough, and a narrower one does not stop the gate.
    sandbox.write("new.yaml", &many);
    let (sources, _) = BRANCH.split_once(" --fail-on").unwrap();
    let role = sandbox.driftsift(&format!("rbac {sources}")).run().stdout;
    assert!(
        role.contains("validatingadmissionpolicybindings") && role.contains("configmaps"),
        "{role}"
    );
    sandbox.become_guest();
    sandbox.grant(
        "get,list",
        "deployments.apps,horizontalpodautoscalers.autoscaling",
    );
    let report = sandbox.check(BRANCH).report();
    assert_says(&report, None);
    assert!(
        report.scope["notAsked"]
            .to_string()
            .contains("admission policies"),
        "{report}"
    );
}

#[test]
fn a_policy_for_pods_stops_a_workloads_new_pods() {
    let policy = r#"
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: $NS}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  validations:
    - expression: object.spec.containers.all(it, !has(it.tty))
    - expression: has(object.spec.tolerations)
    - expression: object.spec.volumes.all(it, !has(it.hostPath))
    - expression: object.spec.containers.all(it, has(it.resources.limits) == has(it.resources.requests))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: $NS}
spec: {policyName: $NS, validationActions: [Deny], matchResources: {OWN_NAMESPACE}}
"#;
    let sandbox = sandbox_with(policy, SETTINGS);
    await_refusal(&sandbox, &pod("", "tty: true"));
    for (spec, container, words) in [
        ("", "resources: {limits: {cpu: 1}}", None),
        ("", "resources: {requests: {cpu: 1}}", Some("denies")),
        (
            "volumes: [{name: a, hostPath: {path: /}}],",
            "",
            Some("denies"),
        ),
    ] {
        assert_as_the_server(&sandbox, APPLY, &pod(spec, container), words);
    }
    for (container, words) in [("tty: true", Some("New pods cannot start")), ("", None)] {
        sandbox.write("new.yaml", web("", "", container));
        assert_says(&sandbox.check(BRANCH).report(), words);
    }
}

#[test]
fn a_webhook_is_named_and_stops_no_gate() {
    let webhook = r#"
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: $NS}
webhooks:
  - name: check.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {name: absent, namespace: $NS}}
    rules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
    OWN_NAMESPACE
"#;
    let sandbox = sandbox_with(webhook, SETTINGS);
    for (new, is_named) in [
        (web("", "", ""), true),
        (SETTINGS.replace("a: a", "a: b"), false),
    ] {
        sandbox.write("new.yaml", new);
        let page = sandbox.check(BRANCH).run();
        let line = "Not asked about the deploy: the webhook check.example.com.";
        assert_eq!(
            page.assert_exit(0).stdout.contains(line),
            is_named,
            "{page}"
        );
    }
}

fn pod(spec: &str, container: &str) -> String {
    format!(
        "---\n{{apiVersion: v1, kind: Pod, metadata: {{name: web}}, \
         spec: {{{spec} containers: [{{name: main, image: web, {container}}}]}}}}\n"
    )
}

#[test]
fn each_standard_refuses_the_pods_that_the_server_does() {
    let secured = |more: &str| pod("", &format!("securityContext: {{{more}}}"));
    let hardened = format!("securityContext: {{{HARDENED}}}");
    let mut pods = vec![
        secured("privileged: true"),
        secured(&HARDENED.replace("[ALL]", "[ALL], add: [CHOWN]")),
    ];
    pods.extend(
        HARDENED
            .split(", ")
            .map(|part| secured(&HARDENED.replace(part, "runAsGroup: 1"))),
    );
    pods.extend(
        [
            ("false", "true"),
            ("true", "false"),
            ("RuntimeDefault", "Unconfined"),
            ("[ALL]", "[ALL], add: [NET_RAW]"),
        ]
        .map(|(from, to)| secured(&HARDENED.replace(from, to))),
    );
    pods.extend(
        [
            "",
            "ports: [{containerPort: 80, hostPort: 80}],",
            "livenessProbe: {httpGet: {host: a, port: 80}},",
        ]
        .map(|more| pod("", &format!("{more} {hardened}"))),
    );
    pods.extend(
        [
            "hostNetwork: true,",
            "hostPID: false,",
            "volumes: [{name: a, hostPath: {path: /}}],",
            "volumes: [{name: a, nfs: {server: a, path: /}}],",
            "volumes: [{name: a, emptyDir: {}}],",
            "initContainers: [{name: a, image: a}],",
            "securityContext: {runAsUser: 0},",
            "securityContext: {seLinuxOptions: {type: container_engine_t}},",
            "securityContext: {seLinuxOptions: {role: a}},",
            "securityContext: {appArmorProfile: {type: Unconfined}},",
            "securityContext: {sysctls: [{name: net.ipv4.tcp_rmem, value: '1'}]},",
            "securityContext: {sysctls: [{name: kernel.msgmax, value: '1'}]},",
        ]
        .map(|spec| pod(spec, &hardened)),
    );
    let name = |index| format!("pod-{index}-x");
    let named = pods
        .iter()
        .enumerate()
        .map(|(index, pod)| pod.replacen("web", &name(index), 1));
    let sandbox = Sandbox::new();
    sandbox.write("old.yaml", SETTINGS);
    sandbox.write("new.yaml", String::from_iter(named));
    sandbox.sh("kubectl create serviceaccount default || true; kubectl apply -f old.yaml");
    for (level, version) in [
        ("baseline", "latest"),
        ("restricted", "latest"),
        ("restricted", "v1.21"),
    ] {
        let label = "pod-security.kubernetes.io/enforce";
        sandbox.sh(&format!(
            "kubectl label --overwrite namespace $NS {label}={level} {label}-version={version}
             is_enforced() {{ [[ $(kubectl run a --image a --privileged --dry-run=server 2>&1) == *{level}:{version}* ]]; }}
             until_true is_enforced"
        ));
        let refusals = sandbox
            .try_sh("kubectl create --dry-run=server -f new.yaml")
            .stderr;
        let report = sandbox.check(BRANCH).report();
        for (index, pod) in pods.iter().enumerate() {
            let is_foreseen = report
                .findings
                .iter()
                .any(|it| it.resource.name == name(index) && it.fails_deploy);
            assert_eq!(
                is_foreseen,
                refusals.contains(&name(index)),
                "{level} {version}: {pod}\n{refusals}"
            );
        }
    }
}

#[test]
fn a_standard_that_the_deploy_sets_stops_its_workloads_pods() {
    let sandbox = Sandbox::new();
    let namespace = |level| {
        let labels = format!("{{pod-security.kubernetes.io/enforce: {level}}}");
        format!(
            "{{apiVersion: v1, kind: Namespace, metadata: {{name: {}, labels: {labels}}}}}\n",
            sandbox.namespace
        )
    };
    sandbox.write("old.yaml", namespace("baseline"));
    sandbox.sh("kubectl apply -f old.yaml");
    for (level, spec, fails) in [
        ("privileged", "", false),
        ("restricted", "replicas: 0,", false),
        ("restricted", "", true),
    ] {
        sandbox.write(
            "new.yaml",
            namespace(level) + &web(spec, "hostPID: true,", ""),
        );
        let report = sandbox.check(BRANCH).report();
        assert_eq!(
            reasons(&report).concat().contains("New pods cannot start"),
            fails,
            "{report}"
        );
    }
    sandbox.sh(
        "kubectl apply -f new.yaml; kubectl wait deployment web --for condition=ReplicaFailure",
    );
}

#[test]
fn a_valid_workload_whose_pods_are_not() {
    let sandbox = Sandbox::new();
    let padded = web("", "", "").replace("image: web", "image: 'web '");
    let long = web("", "", "").replace("Deployment", "StatefulSet");
    let long = long.replace("name: web", &format!("name: {}", "a".repeat(60)));
    sandbox.write("old.yaml", SETTINGS);
    sandbox.write("new.yaml", padded + &long);
    sandbox.sh("kubectl apply -f old.yaml");
    let report = sandbox.check(BRANCH).report();
    let is_of_pods = |reason: &&str| reason.starts_with("New pods cannot start");
    assert_eq!(
        reasons(&report).into_iter().filter(is_of_pods).count(),
        2,
        "{report}"
    );
    sandbox.sh("kubectl apply -f new.yaml
                is_refused() { [[ $(kubectl get events) == *\"$1\"* ]]; }
                until_true is_refused 'trailing whitespace'; until_true is_refused 'no more than 63'");
}
