about: >-
  The release is recorded in ConfigMaps. Someone removes a declared key, and deletes an object that
  is still in the manifest. Its resource-policy only stops Helm from deleting it; it is still meant
  to exist.
source: https://github.com/databus23/helm-diff/issues/176
env: {HELM_DRIVER: configmap}
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: ledger
    version: 1.0.0
  chart/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data:
      timeout: 30s
      retries: "3"
  chart/templates/archive.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: archive
      annotations: {helm.sh/resource-policy: keep}
    data:
      bucket: ledger-archive
setup: |
  helm install ledger ./chart
  kubectl patch configmap settings -p '{"data": {"timeout": null}}'
  kubectl delete configmap archive
check: --release ledger
real:
  - {kind: ConfigMap, name: settings, path: timeout}
  - {kind: ConfigMap, name: archive}
