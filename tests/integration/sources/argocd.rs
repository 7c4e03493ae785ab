//! `--argocd`: the recording of a real Argo CD, and its writes imitated on a control plane.

use super::{assert_passes_over, recording, repair};
use crate::cases::turn_for_fixed_names;
use crate::roles::adopt_printed_role;
use crate::support::proxy::{Answer, every, interpose};
use crate::support::report::drift;
use crate::support::samples::APPLICATION_DEFINITION;
use crate::support::sandbox::Sandbox;
use crate::support::workspace::Workspace;

const APPLICATION: &str = r#"
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop}
spec:
  destination: {name: in-cluster, namespace: $NS}
  ignoreDifferences:
    - group: apps
      kind: Deployment
      jqPathExpressions: ['.spec.template.spec.containers[] | select(.name == "proxy") | .image']
    - {group: '*', kind: '*', managedFieldsManagers: [tuner]}
status:
  sync: {status: OutOfSync, revision: new}
  history: [{revision: old}]
  operationState:
    phase: Succeeded
    syncResult: {resources: [{version: v1, kind: Service, namespace: $NS, name: deleted}]}
  resources:
    - {group: apps, version: v1, kind: Deployment, namespace: $NS, name: web, status: Synced}
    - {version: v1, kind: Secret, namespace: $NS, name: login, status: Synced}
    - {version: v1, kind: ConfigMap, namespace: $NS, name: settings, status: Synced}
    - {version: v1, kind: Service, namespace: $NS, name: deleted, status: OutOfSync}
    - {version: v1, kind: Service, namespace: $NS, name: upcoming, status: OutOfSync}
    - {version: v1, kind: Service, namespace: $NS, name: web, status: Synced}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: argocd-cm}
data:
  resource.customizations.ignoreDifferences.ConfigMap: 'jsonPointers: [/data/zone]'
"#;

const SERVER_SIDE: &str = "
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: 'web:1'}, {name: proxy, image: 'proxy:1'}]}
---
apiVersion: v1
kind: Secret
metadata: {name: login}
stringData: {word: aspen-quay-26, user: shop}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {selector: {app: web}, ports: [{port: 80}]}
";

const CLIENT_SIDE: &str = "
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {level: info, zone: north, pool: small}
";

#[test]
fn edits_are_found_with_and_without_a_last_applied_copy() {
    const SOURCE: &str = "--argocd --namespace $NS";
    let _turn = turn_for_fixed_names();
    let mut sandbox = Sandbox::new();
    for (name, text) in [
        ("crd", APPLICATION_DEFINITION),
        ("app", APPLICATION),
        ("server", SERVER_SIDE),
        ("client", CLIENT_SIDE),
    ] {
        sandbox.write(&format!("{name}.yaml"), text);
    }
    sandbox.defer("kubectl delete -f crd.yaml");
    sandbox.sh(
        "kubectl apply -f crd.yaml; until_true kubectl apply -f app.yaml
         kubectl apply --field-manager argocd-controller --server-side -f server.yaml
         kubectl apply --field-manager argocd-controller -f client.yaml
         kubectl rollout restart deployment web",
    );
    adopt_printed_role(&mut sandbox, SOURCE);
    let deleted = drift("Service/deleted", "");
    let report = sandbox.check(SOURCE).report();
    report.assert_findings(std::slice::from_ref(&deleted));
    assert_passes_over(&report, "yet to sync");
    let sync_with = |options: &str| {
        let status =
            format!("operationState: {{operation: {{sync: {{syncOptions: [{options}]}}}}}}");
        sandbox.sh(&format!(
            "kubectl patch application shop --type merge -p 'status: {{{status}}}'"
        ))
    };
    sync_with("ApplyOutOfSyncOnly=true");
    let selective = sandbox.check(SOURCE).report();
    assert_eq!(
        selective.unchecked[0].resources[0].name, "upcoming",
        "{selective}"
    );
    sync_with("");
    // The record and the comparison come from one read, so no sync can fall between them.
    let reads = || {
        let requests = sandbox.requests().into_iter();
        requests
            .filter(|request| request.uri.ends_with("/deployments/web"))
            .count()
    };
    let earlier = reads();
    sandbox.check(SOURCE).report();
    assert_eq!(reads(), earlier + 1);

    sandbox.sh("kubectl set image deployment/web main=web:2 proxy=proxy:2
         kubectl scale deployment web --replicas 1
         kubectl patch service web -p 'spec: {type: NodePort}'
         kubectl patch deployment web -p 'spec: {template: {spec: {containers: [
           {name: proxy, livenessProbe: {tcpSocket: {port: 80}}}]}}}'
         kubectl patch secret login -p 'stringData: {word: larch-dock-49}'
         kubectl patch configmap settings -p 'data: {level: null, zone: south}'
         kubectl patch configmap settings --field-manager tuner -p 'data: {pool: large}'");
    let report = sandbox.check(SOURCE).report();
    report.assert_findings(&[
        deleted,
        drift("Deployment/web", "main"),
        drift("Deployment/web", "replicas"),
        drift("Deployment/web", "image").ignored(),
        // The defaults that came with these two edits are no further drift.
        drift("Service/web", "type"),
        drift("Deployment/web", "tcpSocket"),
        drift("Secret/login", "word"),
        drift("ConfigMap/settings", "level"),
        drift("ConfigMap/settings", "zone").ignored(),
        drift("ConfigMap/settings", "pool").ignored(),
    ]);
    assert!(report.unchecked.is_empty(), "{report}");
    report.outcome.assert_hides("larch-dock-49");
    sandbox.assert_only_read();

    // Without Argo CD's own settings, it is not known what they tolerate.
    let forbidden = || Answer::status(403, "Forbidden", "argocd-cm is forbidden");
    let kubeconfig = sandbox.read("../kubeconfig");
    let proxy = interpose(&sandbox, every("/configmaps/argocd-cm", forbidden));
    let blind = sandbox.check(SOURCE).report();
    blind.assert_unchecked("configmaps").assert_exit(3);
    blind.find(&drift("ConfigMap/settings", "zone").unknown());
    drop(proxy);
    sandbox.write("../kubeconfig", kubeconfig);

    // A repair puts back what has a copy, takes out what was added, and guesses at nothing.
    sandbox.sh("kubectl set env deployment/web --containers main TRACE=on");
    let repaired = repair(&sandbox, SOURCE);
    assert!(
        repaired
            .assert_exit(1)
            .stdout
            .contains("Sync the Application"),
        "{repaired}"
    );
    let state = sandbox.sh(
        "kubectl get configmap/settings deployment/web -o 'jsonpath={..level} {..env} {..image}'",
    );
    assert_eq!(state, "info  web:2 proxy:2");

    // In an object that someone has recreated, no default is drift and no item is an addition.
    sandbox.sh(
        "kubectl delete deployment web; kubectl create deployment web --image web:3
                kubectl annotate deployment web argocd.argoproj.io/tracking-id=shop",
    );
    let report = sandbox.check(SOURCE).report();
    let containers = report.find(&drift("Deployment/web", "containers"));
    assert_eq!(containers.edit, "changed");
    report.outcome.assert_hides("dnsPolicy");
}

#[test]
fn a_renamed_cluster_is_found_by_the_printed_role_and_a_narrower_one_is_not_clean() {
    const RENAMED: &str = "
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop, namespace: argocd}
spec: {destination: {name: production, namespace: $NS}}
status:
  sync: {status: Synced}
  resources: [{version: v1, kind: ConfigMap, namespace: $NS, name: settings, status: Synced}]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations: {argocd.argoproj.io/tracking-id: 'shop:/ConfigMap:$NS/settings'}
data: {level: info}
";
    let _turn = turn_for_fixed_names();
    let mut sandbox = Sandbox::new();
    sandbox.write("crd.yaml", APPLICATION_DEFINITION);
    sandbox.write("app.yaml", RENAMED);
    sandbox.defer("kubectl delete -f crd.yaml; kubectl delete namespace argocd --wait=false");
    sandbox.sh("kubectl apply -f crd.yaml; kubectl create namespace argocd
         until_true kubectl apply --field-manager argocd-controller -f app.yaml
         kubectl patch configmap settings -p 'data: {level: debug}'");
    let edit = [drift("ConfigMap/settings", "level")];
    adopt_printed_role(&mut sandbox, "--argocd");
    sandbox.check("--argocd").report().assert_only(&edit);

    sandbox.become_guest();
    sandbox.sh(&format!(
        "kubectl -n argocd create role reader --verb get,list --resource applications.argoproj.io,configmaps
         kubectl -n argocd create rolebinding reader --role reader --user {}",
        sandbox.user.name
    ));
    sandbox.grant("get", "configmaps");
    let report = sandbox.check("--argocd").report();
    report
        .assert_findings(&edit)
        .assert_unchecked("listed only in the namespace argocd");
    sandbox
        .check("--argocd -n argocd")
        .report()
        .assert_only(&edit);
}

#[test]
fn a_namespace_selects_the_applications_that_deploy_to_it() {
    let workspace = recording("argocd-additions-stay-synced");
    let check = |namespace| {
        workspace
            .check(&format!("--argocd --live live.yaml -n {namespace}"))
            .report()
    };
    check("a-kust").assert_findings(&[drift("Deployment/web", "env")]);
    check("other").assert_unchecked("no Argo CD Application");
}

#[test]
fn outside_a_checkout_what_an_application_deploys_is_counted_as_passed_over() {
    let workspace = Workspace::new();
    let application =
        "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop},
        spec: {source: {repoURL: 'https://git.example.com/acme/fleet.git', path: shop}}}";
    workspace.write("shop.yaml", application);
    let report = workspace
        .check("--manifests shop.yaml --live shop.yaml")
        .report();
    assert_passes_over(report.assert_clean(), "not in this checkout");
}
