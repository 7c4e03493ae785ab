about: A release and files with a base declare one ConfigMap. The base is ahead of Helm's record in `level`, which is no drift.
  The branch's edit is still a change, the label that only the chart has is not removed, and the hotfix is overwritten.
files:
  chart/Chart.yaml: |
    {apiVersion: v2, name: shop, version: 1.0.0}
  chart/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings, labels: {chart: shop}}
    data: {timeout: 30s, level: info, retries: "3"}
  base.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {timeout: 30s, level: debug, retries: "3"}
  head.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {timeout: 30s, level: debug, retries: "5"}
setup: |
  helm install shop chart
  kubectl patch configmap settings -p '{"data": {"timeout": "90s"}}'
check: --release shop --manifests head.yaml --base-manifests base.yaml
real:
- {kind: ConfigMap, name: settings, path: timeout, by: kubectl-patch, overwritten: true}
- {comparison: change, kind: ConfigMap, name: settings, path: retries}
