about: A release and files declare one ConfigMap, and the files are ahead of what Helm deployed. Helm's record says what was
  deployed, so only the edit by hand is drift. It is reported once, and one repair puts back what Helm had.
files:
  chart/Chart.yaml: |
    {apiVersion: v2, name: shop, version: 1.0.0}
  chart/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {timeout: 30s, level: info}
  settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {timeout: 45s, level: debug}
setup: |
  helm install shop chart
  kubectl patch configmap settings -p '{"data": {"timeout": "90s"}}'
check: --release shop --manifests settings.yaml
real:
- {kind: ConfigMap, name: settings, path: timeout, by: kubectl-patch}
then: |
  [[ $(driftsift check --release shop --manifests settings.yaml --format json | grep -c '"path": *"data.timeout"') == 1 ]]
  driftsift repair --release shop --manifests settings.yaml --yes
  is 30s configmap/settings '{.data.timeout}'
  is info configmap/settings '{.data.level}'
