about: Helm 3 replaces the objects with --force, and Helm 4 rolls back. Nothing differs.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: app
    version: 1.0.0
  chart/values.yaml: |
    {}
  chart/templates/a.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: d}
    spec: {selector: {matchLabels: {app: d}}, template: {metadata: {labels: {app: d}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: s}
    spec: {type: NodePort, ports: [{port: 80}]}
    ---
    apiVersion: v1
    kind: Secret
    metadata:
      name: s
    stringData:
      a: bbbbbb
    ---
    apiVersion: v1
    kind: Namespace
    metadata: {name: $NS-x, labels: {app.kubernetes.io/managed-by: me}}
  releases.yaml: |
    releases:
      - name: app
        namespace: $NS
        chart: ./chart
setup: |
  helm install app ./chart
  helm upgrade app ./chart --force
  helm4 rollback app 1
check: --spec releases.yaml
cleanup: kubectl delete ns $NS-x --wait=false
