about: Helm 4 installs server-side, so taking over an object meets the fields that its creator owns.
files:
  chart/Chart.yaml: "{apiVersion: v2, name: shop, version: 1.0.0}"
  chart/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: live}
env: {HELM_BIN: helm4}
setup: kubectl create configmap settings --from-literal mode=ready
check: -- helm upgrade --install shop ./chart --take-ownership
real:
  - {comparison: change, kind: Release, name: shop}
  - {comparison: change, kind: ConfigMap, name: settings, path: data.mode, failsDeploy: true}
deploy: helm4 upgrade --install shop ./chart --take-ownership
