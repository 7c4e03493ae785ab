about: A spec and files with a base both deploy one ConfigMap, and disagree about a field that someone has edited. The edit is
  one finding, with the value that Helm recorded.
files:
  chart/Chart.yaml: |
    {apiVersion: v2, name: shop, version: 1.0.0}
  chart/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {timeout: 30s}
  releases.yaml: |
    releases: [{name: shop, chart: ./chart}]
  settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {timeout: 45s}
setup: |
  helm install shop chart
  kubectl patch configmap settings -p '{"data": {"timeout": "90s"}}'
check: --spec releases.yaml --manifests settings.yaml --base-manifests settings.yaml
real:
- {kind: ConfigMap, name: settings, path: timeout, by: kubectl-patch, overwritten: true}
shown: [30s]
then: |
  driftsift check --spec releases.yaml -f settings.yaml --base-manifests settings.yaml --format json >report.json || true
  [[ $(grep -c '"path": *"data.timeout"' report.json) == 1 ]]
