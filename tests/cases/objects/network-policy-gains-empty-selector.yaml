about: >-
  An empty namespaceSelector is not an absent one. Adding it admits matching pods from every namespace
  instead of this one alone.
files:
  policy.yaml: |
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: db}
    spec:
      podSelector: {}
      egress: []
      ingress:
        - from: [{podSelector: {matchLabels: {app: api}}}]
          ports: [{port: 5432}]
setup: |
  kubectl apply -f policy.yaml
  kubectl patch networkpolicy db --type json \
    -p '[{"op": "add", "path": "/spec/ingress/0/from/0/namespaceSelector", "value": {}}]'
check: --manifests policy.yaml
real:
  - {kind: NetworkPolicy, name: db, path: ingress, by: kubectl-patch}
