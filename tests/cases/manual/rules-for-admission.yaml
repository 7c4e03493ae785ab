about: >-
  The examples that docs/rules.md gives for a mirrored image and for writers that are in doubt. The policy
  matches `deployments/*`, which stands for the Deployments themselves too.
files:
  policy.yaml: |
    apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicy
    metadata: {name: $NS}
    spec:
      matchConstraints:
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: ['deployments/*']}]
      reinvocationPolicy: Never
      mutations:
        - patchType: JSONPatch
          jsonPatch:
            expression: >-
              [JSONPatch{op: 'replace', path: '/spec/template/spec/containers/0/image', value: 'mirror.example.com/nginx:1.27'}]
    ---
    apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicyBinding
    metadata: {name: $NS}
    spec: {policyName: $NS}
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: applied}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: web, image: 'nginx:1.27'}]}
setup: |
  kubectl apply -f policy.yaml
  is_mirrored() { kubectl create -f app.yaml --dry-run=server -o yaml | grep mirror; }
  until_true is_mirrored
  sed s/applied/created/ app.yaml > created.yaml
  kubectl apply -f app.yaml
  kubectl create -f created.yaml
  kubectl set env deployment applied REGION=eu --field-manager acme-sync
  kubectl patch deployment applied --field-manager acme-operator -p '
    spec: {template: {spec: {containers: [{name: agent, image: "agent:1"}]}}}'
cleanup: kubectl delete -f policy.yaml
check: --manifests app.yaml --manifests created.yaml
unknown:
  - {kind: Deployment, name: created, path: image}
  - {kind: Deployment, name: applied, path: REGION, by: acme-sync}
  - {kind: Deployment, name: applied, path: agent, by: acme-operator}
spurious: [admission]
