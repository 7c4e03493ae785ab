about: 'Admission removes declared fields and adds to atomic ones. The deployer is known to have sent what is declared. '
files:
  app.yaml: |-
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: d}
    spec: {selector: {matchLabels: {app: d}}, template: {metadata: {labels: {app: d}}, spec: {containers: [{name: c, image: "nginx:1.27", resources: {limits: {cpu: 1, memory: 1Gi}}, env: [{name: A, value: a}, {name: B, value: b}], args: [a], securityContext: {privileged: true}}], hostNetwork: true, tolerations: [{key: a, operator: Exists}], nodeSelector: {a: b}}}}
  policy.yaml: |
    apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicy
    metadata: {name: $NS}
    spec:
      reinvocationPolicy: Never
      matchConstraints:
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
      mutations:
        - patchType: JSONPatch
          jsonPatch:
            expression: >-
              [JSONPatch{op: "remove", path: "/spec/template/spec/containers/0/resources/limits/cpu"}, JSONPatch{op: "remove", path: "/spec/template/spec/containers/0/env/0"}, JSONPatch{op: "add", path: "/spec/template/spec/tolerations/0", value: {"key": "pool", "operator": "Exists"}}, JSONPatch{op: "add", path: "/spec/template/spec/containers/0/args/0", value: "--pool"}, JSONPatch{op: "add", path: "/spec/template/spec/nodeSelector/pool", value: "x"}, JSONPatch{op: "remove", path: "/spec/template/spec/hostNetwork"}, JSONPatch{op: "add", path: "/spec/template/spec/containers/0/imagePullPolicy", value: "Always"}, JSONPatch{op: "remove", path: "/spec/template/spec/containers/0/securityContext"}]
    ---
    apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicyBinding
    metadata: {name: $NS}
    spec: {policyName: $NS}
setup: |
  kubectl apply -f policy.yaml
  until_true sh -c 'kubectl create -f app.yaml --dry-run=server -o yaml | grep pool'
  kubectl apply -f app.yaml
check: --manifests app.yaml
cleanup: kubectl delete -f policy.yaml
