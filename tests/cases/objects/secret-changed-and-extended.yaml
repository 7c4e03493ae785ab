about: >-
  Someone changes one key of a Secret and adds another. Both are reported, and no value is shown,
  including those in the last-applied annotation.
source: https://github.com/databus23/helm-diff/issues/390
files:
  secret.yaml: |
    apiVersion: v1
    kind: Secret
    metadata: {name: database}
    stringData: {login: orchard-service, password: walnut-harbour-41}
setup: |
  kubectl apply -f secret.yaml
  kubectl patch secret database -p '{"stringData": {"password": "maple-lantern-77", "spare-key": "cedar-bridge-09"}}'
check: --manifests secret.yaml
real:
  - {kind: Secret, name: database, path: password, by: kubectl-patch}
  - {kind: Secret, name: database, path: spare-key, by: kubectl-patch}
hidden: [orchard-service, walnut-harbour-41, maple-lantern-77, cedar-bridge-09]
