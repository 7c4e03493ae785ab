about: >-
  Someone applies an edited copy server-side, under the deployer's own manager name, while a policy that
  only adds a toleration matches the object. A matching policy is no proof: the verdict is unknown, not
  spurious. Only a dry run can settle it.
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
              [JSONPatch{op: "add", path: "/spec/template/spec/tolerations", value: [{"key": "pool", "operator": "Exists"}]}]
    ---
    apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicyBinding
    metadata: {name: $NS}
    spec: {policyName: $NS}
setup: |
  kubectl apply -f policy.yaml
  until_true sh -c 'kubectl create -f app.yaml --dry-run=server -o yaml | grep pool'
  kubectl apply --server-side -f app.yaml
  sed s/10m/250m/ app.yaml | kubectl apply --server-side -f -
cleanup: kubectl delete -f policy.yaml
check: --manifests app.yaml
unknown:
  - {kind: Deployment, name: api, path: requests.cpu}
