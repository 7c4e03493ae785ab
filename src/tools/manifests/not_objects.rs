//! Documents that look like objects of the cluster, and that no deploy leaves in it.

use crate::kubernetes::Kind;
use crate::value::Value;

/// The API groups of tools that borrow Kubernetes' form for their files. No cluster serves them.
const GROUPS_OF_TOOLS: &[&str] = &[
    "audit.k8s.io",
    "backstage.io",
    "chainsaw.kyverno.io",
    "cli.kyverno.io",
    "client.authentication.k8s.io",
    "ctlptl.dev",
    "eksctl.io",
    "fn.kpt.dev",
    "garden.io",
    "imgpkg.carvel.dev",
    "k0sctl.k0sproject.io",
    "k3d.io",
    "kapp.k14s.io",
    "kbld.k14s.io",
    "kind.sigs.k8s.io",
    "kind.x-k8s.io",
    "kpt.dev",
    "kubeadm.k8s.io",
    "kuttl.dev",
    "meta.pkg.crossplane.io",
    "scaffolder.backstage.io",
    "score.dev",
    "scorecard.operatorframework.io",
    "vendir.k14s.io",
    "viaduct.ai",
    "zarf.dev",
];

pub(super) fn configures_another_tool(kind: &Kind) -> bool {
    let group = kind.group();
    // A custom kind's group must have a dot, so Skaffold's `skaffold/v4` can be none.
    let cannot_be_served = !kind.is_built_in() && !group.contains('.')
        || kind.api_version == "builtin"
        || kind.is("Config");
    cannot_be_served || group.ends_with(".config.k8s.io") || GROUPS_OF_TOOLS.contains(&group)
}

fn annotation<'a>(body: &'a Value, key: &str) -> Option<&'a Value> {
    body.at(&["metadata", "annotations", key])
}

/// Whether kustomize, kpt or Argo CD reads it and never sends it.
/// <https://kubernetes.io/docs/reference/labels-annotations-taints/#config-kubernetes-io-local-config>
pub(super) fn is_never_sent(body: &Value) -> bool {
    annotation(body, "config.kubernetes.io/local-config")
        .is_some_and(|flag| flag.scalar_text().is_some_and(|text| text != "false"))
        || annotation(body, "config.kubernetes.io/function").is_some()
        || annotation(body, "argocd.argoproj.io/hook") == Some(&"Skip".into())
}

/// <https://argo-cd.readthedocs.io/en/stable/user-guide/sync-waves/>
pub(super) fn is_hook(body: &Value) -> bool {
    ["argocd.argoproj.io/hook", "helm.sh/hook"]
        .iter()
        .any(|key| annotation(body, key).is_some())
}
