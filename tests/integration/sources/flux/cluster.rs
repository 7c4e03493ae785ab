//! `--flux`, against a real API server. kubectl and Helm stand in for the controllers.

use super::releases::{helm_release, write_chart};
use super::{INIT, SOURCE, config_map, kustomization};
use crate::sources::repair;
use crate::support::report::{change, drift};
use crate::support::sandbox::Sandbox;

const DEPLOY: &str = r#"
for kind in kustomize/v1/Kustomization/kustomizations helm/v2/HelmRelease/helmreleases \
  source/v1/GitRepository/gitrepositories; do
  IFS=/ read -r group version kind plural <<<"$kind"
  kubectl apply -f - <<EOF
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: $plural.$group.toolkit.fluxcd.io}
spec:
  group: $group.toolkit.fluxcd.io
  scope: Namespaced
  names: {kind: $kind, plural: $plural}
  versions:
    - name: $version
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
EOF
done
commit base
apply() { kubectl apply --server-side --field-manager kustomize-controller -f -; }
until_true kubectl apply -f cluster
kubectl create secret generic vars --from-literal PASSWORD=walrus-kettle-4471
kubectl patch kustomization web --type merge \
  -p "status: {lastAppliedRevision: 'main@sha1:$(git rev-parse HEAD)'}"
sed 's/${PASSWORD}/walrus-kettle-4471/' web/map.yaml | apply
# Flux adds a build to the chart's version, and its labels to each object.
cp -R chart ../built
sed -i 's/1.0.0/1.0.0+abcdef123456/' ../built/Chart.yaml
labels='{helm.toolkit.fluxcd.io/name: api, helm.toolkit.fluxcd.io/namespace: {{ .Release.Namespace }} }'
sed -i "s|^data:|  labels: $labels\n&|" ../built/templates/map.yaml
helm4 install api ../built --set level=warn
kubectl patch configmap web --type json -p '[{op: remove, path: /data/size}]'
kubectl patch configmap api -p 'data: {user: root}'
"#;

#[test]
fn a_cluster_without_flux_is_called_that() {
    let _alone = crate::cases::turn_for_fixed_names();
    let sandbox = Sandbox::new();
    sandbox.write(
        "cluster/apps.yaml",
        SOURCE.to_owned() + &kustomization("web", ""),
    );
    sandbox.write("web/map.yaml", config_map("web", "shop", "level: info"));
    sandbox.sh(&format!("{INIT} && commit base"));
    for sources in [
        "--flux",
        "--manifests cluster",
        "--manifests cluster --base-ref main",
    ] {
        let report = sandbox.check(sources).report();
        report
            .assert_findings(&[])
            .assert_unchecked("the cluster has no Flux")
            .assert_exit(3);
    }
}

#[test]
fn a_night_a_repair_and_a_pull_request() {
    let _alone = crate::cases::turn_for_fixed_names();
    let mut sandbox = Sandbox::new();
    let namespace = sandbox.namespace.clone();
    let from = "postBuild: {substituteFrom: [{kind: Secret, name: vars}]}";
    let apps = [
        SOURCE,
        &kustomization("web", from),
        &helm_release("api", "", "values: {level: warn}"),
    ];
    sandbox.write(
        "cluster/apps.yaml",
        apps.concat().replace("flux-system", &namespace),
    );
    let data = "level: info\n  size: large\n  address: db://app/${PASSWORD}";
    sandbox.write("web/map.yaml", config_map("web", &namespace, data));
    write_chart(&sandbox);
    sandbox.defer("kubectl get crd -o name | grep toolkit.fluxcd.io | xargs kubectl delete");
    sandbox.sh(&format!("{INIT}\n{DEPLOY}"));
    let flux = format!("--flux -n {namespace}");
    let (size, user) = (
        drift("ConfigMap/web", "size"),
        drift("ConfigMap/api", "user"),
    );

    let role = sandbox.as_admin(&format!("rbac {flux}")).run();
    for resource in [
        "kustomizations",
        "helmreleases",
        "gitrepositories",
        "secrets",
    ] {
        assert!(
            role.assert_exit(0).stdout.contains(resource),
            "{}",
            role.stdout
        );
    }

    // A commit that Flux has not applied yet is no drift.
    sandbox.replace("web/map.yaml", "info", "debug");
    sandbox.sh("commit merged");
    sandbox
        .check(&flux)
        .report()
        .assert_only(&[size.clone(), user.clone()]);

    sandbox.sh("git switch -qc change");
    sandbox.replace("web/map.yaml", "db://app", "db://other");
    sandbox.replace("cluster/apps.yaml", "level: warn", "level: trace");
    let pull = format!("{flux} --manifests cluster --base-ref main");
    let report = sandbox.check(&pull).report();
    let changes = [
        change("ConfigMap/web", "address"),
        change("ConfigMap/api", "level"),
        change("Release/api", "level"),
    ];
    report.assert_only(&[&changes[..], &[size, user]].concat());
    assert!(!report.outcome.stdout.contains("walrus"), "{report}");

    // A secret stays hidden in any form, and a fork's files are not given it at all.
    sandbox.replace("web/map.yaml", "level: debug", "level: ${PASSWORD^^}");
    for trust in ["", "--untrusted"] {
        let report = sandbox.check(&format!("{pull} {trust}")).report();
        assert!(
            !report.outcome.stdout.to_lowercase().contains("walrus"),
            "{report}"
        );
    }
    sandbox.assert_only_read();

    sandbox.sh("git checkout -q . && git switch -q main");
    repair(&sandbox, &flux).assert_exit(0);
    sandbox.check(&flux).report().assert_clean();
}
