about: >-
  Each upgrade adds a Secret for Helm's record, and the quota has no room for a third.
files:
  chart/Chart.yaml: |
    {apiVersion: v2, name: shop, version: 1.0.0}
  chart/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {timeout: 30s}
setup: |
  helm install shop ./chart
  helm upgrade shop ./chart
  kubectl create quota objects --hard secrets=2
  until_true kubectl wait quota objects --for 'jsonpath={.status.used.secrets}=2' --timeout 0
  sed -i s/30s/90s/ chart/templates/settings.yaml
check: -- helm upgrade shop ./chart
deploy: helm upgrade shop ./chart
real:
- {comparison: change, kind: ConfigMap, name: settings, failsDeploy: true}
optional:
- {comparison: change, kind: Release, name: shop}
