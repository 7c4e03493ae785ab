about: >-
  Someone labels the Namespace to turn off its pod security checks. Rancher's own label and annotation,
  and the label that the server adds, are no drift.
source: https://github.com/pulumi/pulumi-kubernetes/issues/1525
files:
  namespace.yaml: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: $NS, labels: {team: shop}}
setup: |
  kubectl apply --server-side -f namespace.yaml
  kubectl patch namespace $NS --field-manager rancher -p '{"metadata": {
    "labels": {"field.cattle.io/projectId": "p-shop"}, "annotations": {"cattle.io/status": "{}"}}}'
  kubectl label namespace $NS pod-security.kubernetes.io/enforce=privileged
check: --manifests namespace.yaml
real:
  - {kind: Namespace, name: $NS, path: enforce, by: kubectl-label}
