about: A pipeline applies a small ConfigMap under its own name, and an operator adds more keys than that. The additions are
  the operator's.
files:
  app.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: c
    data:
      a: b
setup: |
  kubectl apply --server-side --field-manager ci -f app.yaml
  kubectl patch cm c --field-manager manager -p '{"data":{"x":"1","y":"2","z":"3"}}'
check: --manifests app.yaml
