about: >-
  The chart of External Secrets ships an empty Secret, which its certificate controller fills under the
  name that also merges values into the targets of ExternalSecrets. No ExternalSecret names this one, and
  every installation looks like this. The same write to another Secret is drift.
source: https://github.com/external-secrets/external-secrets/blob/main/pkg/controllers/crds/crds_controller.go
alone: true
files:
  crd.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: externalsecrets.external-secrets.io}
    spec:
      group: external-secrets.io
      scope: Namespaced
      names: {kind: ExternalSecret, plural: externalsecrets}
      versions:
        - name: v1
          served: true
          storage: true
          schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  app.yaml: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: external-secrets-webhook
      labels: {external-secrets.io/component: webhook}
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: shop}
setup: |
  kubectl apply -f crd.yaml -f app.yaml
  until_true kubectl get externalsecrets.external-secrets.io
  for name in external-secrets-webhook shop; do
    kubectl patch secret $name --field-manager external-secrets -p 'stringData: {ca.crt: one, ca.key: two, tls.crt: three, tls.key: four}'
  done
cleanup: kubectl delete -f crd.yaml
check: --manifests app.yaml
real:
  - {kind: Secret, name: shop, path: data, by: external-secrets}
spurious: [catalogue]
