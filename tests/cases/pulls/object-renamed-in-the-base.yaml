about: >-
  A merged value that awaits its deploy gives a ConfigMap another hash in its name. The key that differs is the base's
  work too, and not this branch's.
files:
  chart/Chart.yaml: |
    {apiVersion: v2, name: shop, version: 1.0.0}
  chart/values.yaml: |
    {timeout: 30s, hash: 7f9k2m5tb4}
  chart/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: "settings-{{ .Values.hash }}"}
    data: {timeout: "{{ .Values.timeout }}"}
setup: |
  helm install shop ./chart
  echo '{timeout: 90s, hash: 86bdc4g2hk}' >chart/values.yaml
  git init -q
  commit base
check: --base-ref HEAD -- helm upgrade shop ./chart
real:
- {comparison: change, kind: ConfigMap, name: settings-86bdc4g2hk, path: timeout, inBase: true}
optional:
- {comparison: change, kind: ConfigMap, name: settings-86bdc4g2hk, edit: added}
- {comparison: change, kind: Release, name: shop}
