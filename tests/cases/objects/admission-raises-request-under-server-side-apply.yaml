about: >-
  Admission raises a CPU request to the platform's floor and adds a toleration when the Deployment is
  created. Nobody owns the toleration, so admission added it. The applier owns the request and nothing
  records what it sent, so reading cannot tell this from edited-copy-applied-beside-admission.
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: api}
    spec:
      selector: {matchLabels: {app: api}}
      template:
        metadata: {labels: {app: api}}
        spec:
          containers:
            - {name: api, image: "example.com/api:7", resources: {requests: {cpu: 10m}}}
  policy.yaml: |
    apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicy
    metadata: {name: $NS}
    spec:
      reinvocationPolicy: Never
      matchConstraints:
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        resourceRules:
          - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}
      mutations:
        - patchType: JSONPatch
          jsonPatch:
            expression: >-
              [JSONPatch{op: "replace", path: "/spec/template/spec/containers/0/resources/requests/cpu", value: "250m"},
               JSONPatch{op: "add", path: "/spec/template/spec/tolerations", value: [{"key": "pool", "operator": "Exists"}]}]
    ---
    apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicyBinding
    metadata: {name: $NS}
    spec: {policyName: $NS}
setup: |
  kubectl apply -f policy.yaml
  until_true sh -c 'kubectl create -f app.yaml --dry-run=server -o yaml | grep 250m'
  kubectl apply --server-side -f app.yaml
cleanup: kubectl delete -f policy.yaml
check: --manifests app.yaml
unknown:
  - {kind: Deployment, name: api, path: requests.cpu}
