about: Admission points the image at a mirror as it is deployed, which the stack's outputs show, and an autoscaler
  raises the replicas. The preview holds whatever Pulumi makes of that. Nothing has drifted and nothing would change.
check: --stack stack.json --preview preview.json --live live.yaml
real: []
recorded:
  provider: 4.32.0
  steps: |
    kubectl apply -f - <<'YAML'
    apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicy
    metadata: {name: mirror}
    spec:
      reinvocationPolicy: Never
      matchConstraints:
        resourceRules:
          - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}
      matchConditions:
        - {name: direct, expression: 'object.spec.template.spec.containers[0].image == "example.com/web:1.4"'}
      mutations:
        - patchType: JSONPatch
          jsonPatch:
            expression: >-
              [JSONPatch{op: "replace", path: "/spec/template/spec/containers/0/image", value: "mirror.example.com/web:1.4"}]
    ---
    apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicyBinding
    metadata: {name: mirror}
    spec: {policyName: mirror}
    YAML
    until_true sh -c 'kubectl create deployment probe -n default --image example.com/web:1.4 --dry-run=server -o yaml | grep mirror.example'
    up
    until_true sh -c 'kubectl get deployment web -o jsonpath={.spec.replicas} | grep -x 3'
    pulumi stack export --file stack.json
    pulumi preview --json >preview.json
