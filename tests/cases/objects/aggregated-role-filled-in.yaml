about: The control plane writes the rules of an aggregated ClusterRole over the declared empty list.
source: https://github.com/fluxcd/flux2/issues/2472
files:
  roles.yaml: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: $NS-support}
    aggregationRule:
      clusterRoleSelectors: [{matchLabels: {example.com/part-of: $NS}}]
    rules: []
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      name: $NS-logs
      labels: {example.com/part-of: $NS}
    rules: [{apiGroups: [""], resources: [pods/log], verbs: [get]}]
setup: |
  kubectl apply --server-side -f roles.yaml
  until_true sh -c 'kubectl get clusterrole $NS-support -o jsonpath={.rules} | grep pods/log'
cleanup: kubectl delete -f roles.yaml
check: --manifests roles.yaml
