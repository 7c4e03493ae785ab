about: >-
  Helm reads a hook's events in any case, so the upgrade runs this one, and its edit is a change.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: app
    version: 1.0.0
  chart/templates/hook.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: notice
      annotations: {helm.sh/hook: Pre-Upgrade}
    data: {text: one}
  releases.yaml: |
    releases:
      - name: app
        namespace: $NS
        chart: ./chart
setup: |
  helm install app ./chart
  sed -i.old s/one/two/ chart/templates/hook.yaml
  rm chart/templates/hook.yaml.old
check: --spec releases.yaml
real:
  - {kind: ConfigMap, name: notice, comparison: change, path: text}
