about: Someone applies an edited copy of a Helm 4 release's ConfigMap, server-side. kubectl then also shares the key that
  was not edited. After a repair, an upgrade that changes both meets no conflict.
files:
  chart/Chart.yaml: '{apiVersion: v2, name: app, version: 1.0.0}'
  chart/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {timeout: "{{ .Values.timeout }}", region: "{{ .Values.region }}"}
setup: |
  helm4 install app ./chart --set timeout=30s,region=east
  helm4 template app ./chart --set timeout=90s,region=east | kubectl apply --server-side --force-conflicts -f -
check: --release app
real:
  - {kind: ConfigMap, name: settings, path: timeout}
redeploy: helm4 upgrade app ./chart --set timeout=45s,region=west
