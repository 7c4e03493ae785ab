about: >-
  A templating tool puts a namespace on cluster-scoped objects, which the server ignores. It also
  defaults the API groups in a binding and labels the Namespace with its name.
source: https://github.com/argoproj/argo-cd/issues/784
files:
  app.yaml: |
    ---
    # The chart renders nothing here.
    ---
    apiVersion: v1
    kind: Namespace
    metadata: {name: $NS, labels: {team: shop}}
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: $NS-nodes, namespace: $NS}
    rules: [{apiGroups: [""], resources: [nodes], verbs: [get]}]
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: $NS-nodes, namespace: $NS}
    roleRef: {apiGroup: "", kind: ClusterRole, name: $NS-nodes}
    subjects:
      - {kind: Group, name: shop-team}
      - {kind: ServiceAccount, apiGroup: "", name: default, namespace: $NS}
    ---
setup: |
  kubectl apply -f app.yaml
cleanup: kubectl delete clusterrole,clusterrolebinding $NS-nodes
check: --manifests app.yaml
