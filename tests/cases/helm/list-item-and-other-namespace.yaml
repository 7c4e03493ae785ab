about: >-
  Someone edits an object that the manifest declares inside a List, and deletes one that it declares
  in another namespace. An identical object of the same name remains in the release's own namespace.
source: https://github.com/databus23/helm-diff/issues/201
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
  chart/templates/zones.yaml: |
    apiVersion: v1
    kind: List
    items:
      {{- range list "east" "west" }}
      - apiVersion: v1
        kind: ConfigMap
        metadata: {name: "zone-{{ . }}"}
        data: {weight: "50"}
      {{- end }}
  chart/templates/tracing.yaml: |
    ---
    # Nothing is rendered here unless tracing is on.
    ---
    {{- if .Values.tracing }}
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: tracing}
    {{- end }}
    ---
  chart/templates/peers.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: peers}
    data:
      primary: db-0
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: peers
      namespace: $NS-edge
    data:
      primary: db-0
setup: |
  kubectl create namespace $NS-edge
  helm install shop ./chart
  kubectl patch configmap zone-west -p '{"data": {"weight": "0"}}'
  kubectl delete configmap peers --namespace $NS-edge
cleanup: |
  kubectl delete namespace $NS-edge --wait=false
check: --release $NS/shop
real:
  - {kind: ConfigMap, name: zone-west, path: weight, by: kubectl}
  - {kind: ConfigMap, name: peers}
