about: Objects are declared empty for controllers to fill in. The deployer owns little or nothing, and the additions are the
  controllers'.
files:
  app.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a}
    ---
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: b}
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: c}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: d}
    data: {ca: ""}
    ---
    apiVersion: v1
    kind: Namespace
    metadata: {name: $NS-x}
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: t}
    type: kubernetes.io/tls
    data: {tls.crt: "", tls.key: ""}
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: r}
setup: |
  kubectl apply --server-side -f app.yaml
  kubectl patch cm a --field-manager trust-manager -p '{"data":{"ca":"x"}}'
  kubectl annotate sa b example.com/id=1 --field-manager manager
  kubectl patch secret c --field-manager manager -p '{"stringData":{"tls.crt":"abcdefg"}}'
  kubectl patch cm d --field-manager manager -p '{"data":{"ca":"x"}}'
  kubectl label ns $NS-x a=b --field-manager manager
  kubectl patch secret t --field-manager manager -p '{"stringData":{"tls.crt":"abcdefg","tls.key":"hijklmn"}}'
check: --manifests app.yaml
cleanup: kubectl delete ns $NS-x --wait=false
doubtful:
- kind: ConfigMap
  name: a
- kind: ServiceAccount
  name: b
- kind: Secret
  name: c
- kind: Namespace
  name: $NS-x
