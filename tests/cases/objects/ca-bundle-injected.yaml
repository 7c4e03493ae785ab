about: >-
  cert-manager replaces a placeholder caBundle, as the annotation asks, and the cloud provider adds an
  expression of its own to the namespace selector. Both are controllers at their job.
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
        clientConfig:
          caBundle: Cg==
          service: {namespace: $NS, name: webhook}
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules:
          - {apiGroups: [$NS.example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets]}
setup: |
  kubectl apply -f webhook.yaml
  kubectl patch -f webhook.yaml --field-manager cert-manager-cainjector --type json -p '[
    {"op": "replace", "path": "/webhooks/0/clientConfig/caBundle", "value": "aXNzdWVkIGJ1bmRsZQ=="}]'
  kubectl patch -f webhook.yaml --field-manager admissionsenforcer --type json -p '[
    {"op": "add", "path": "/webhooks/0/namespaceSelector/matchExpressions",
     "value": [{"key": "control-plane", "operator": "DoesNotExist"}]}]'
cleanup: kubectl delete -f webhook.yaml
check: --manifests webhook.yaml
