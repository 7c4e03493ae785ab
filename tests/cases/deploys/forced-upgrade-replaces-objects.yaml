about: >-
  With forceUpdate, Helm puts each object in place of the live one, so a key that was added by hand
  goes too.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: app
    version: 1.0.0
  chart/templates/cm.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {timeout: 30s}
  releases.yaml: |
    releases:
      - name: app
        namespace: $NS
        chart: ./chart
        forceUpdate: true
setup: |
  helm install app ./chart
  kubectl patch configmap settings -p '{"data": {"debug": "on"}}'
check: --spec releases.yaml
real:
  - {kind: ConfigMap, name: settings, path: debug, overwritten: true}
deploy: |
  helm upgrade app ./chart --force
  [ -z "$(kubectl get configmap settings -o jsonpath='{.data.debug}')" ]
