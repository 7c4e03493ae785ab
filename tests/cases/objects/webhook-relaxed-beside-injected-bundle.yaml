about: cert-manager injects the caBundle, which is its job. Someone also makes the webhook fail open.
source: https://github.com/rancher/fleet/issues/5368
files:
  webhook.yaml: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata:
      name: $NS
      annotations: {cert-manager.io/inject-ca-from: $NS/serving}
    webhooks:
      - name: widgets.example.com
        admissionReviewVersions: [v1]
        sideEffects: None
        failurePolicy: Fail
        clientConfig:
          service: {namespace: $NS, name: webhook}
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules:
          - {apiGroups: [$NS.example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets]}
setup: |
  kubectl apply --server-side -f webhook.yaml
  kubectl patch -f webhook.yaml --field-manager cert-manager-cainjector --type json -p '[
    {"op": "add", "path": "/webhooks/0/clientConfig/caBundle", "value": "aXNzdWVkIGJ1bmRsZQ=="}]'
  KUBE_EDITOR="sed -i 's/failurePolicy: Fail/failurePolicy: Ignore/'" kubectl edit validatingwebhookconfiguration $NS
cleanup: kubectl delete -f webhook.yaml
check: --manifests webhook.yaml
real:
  - {kind: ValidatingWebhookConfiguration, name: $NS, path: failurePolicy, by: kubectl-edit}
