about: >-
  Someone adds a rule to a plain ClusterRole, and aggregation copies it into another. The plain one
  has drifted; the aggregate only follows its declared selector.
source: https://github.com/argoproj/argo-cd/issues/2382
files:
  roles.yaml: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: $NS-support}
    aggregationRule:
      clusterRoleSelectors: [{matchLabels: {example.com/part-of: $NS}}]
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      name: $NS-logs
      labels: {example.com/part-of: $NS}
    rules: [{apiGroups: [""], resources: [pods/log], verbs: [get]}]
setup: |
  kubectl apply -f roles.yaml
  kubectl patch clusterrole $NS-logs --type json -p '[{"op": "add", "path": "/rules/-",
    "value": {"apiGroups": [""], "resources": ["secrets"], "verbs": ["get"]}}]'
  until_true sh -c 'kubectl get clusterrole $NS-support -o jsonpath={.rules} | grep secrets'
cleanup: kubectl delete -f roles.yaml
check: --manifests roles.yaml
real:
  - {kind: ClusterRole, name: $NS-logs, path: rules, by: kubectl-patch}
