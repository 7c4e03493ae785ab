about: >-
  Nobody touches a Helm 3 release. The server fills in defaults and respells quantities, and Helm
  adds its ownership annotations and overwrites the chart's managed-by label. The manifest has a
  List, empty documents, an object in another namespace and a cluster-scoped object that names a
  namespace.
source: https://github.com/databus23/helm-diff/issues/326
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
  chart/templates/web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
            - name: web
              image: "nginx:1.27"
              resources: {requests: {cpu: 0.5, memory: 1024Mi}}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: web}
      ports:
        - port: 80
  chart/templates/login.yaml: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: login
      labels: {app.kubernetes.io/managed-by: platform-team}
    stringData:
      password: plum-orchard-41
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
  chart/templates/role.yaml: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: $NS-viewer, namespace: $NS}
    rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
setup: |
  kubectl create namespace $NS-edge
  helm install shop ./chart
cleanup: |
  kubectl delete namespace $NS-edge --wait=false
  kubectl delete clusterrole $NS-viewer
check: --release shop
real: []
hidden: [plum-orchard-41]
