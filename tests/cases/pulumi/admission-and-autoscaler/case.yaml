about: Admission points the image at a mirror, and an autoscaler raises the replicas. Nothing has drifted. But Pulumi
  sees the mirror as a difference and sends the Deployment again, with its replicas, and that fails on a conflict
  with the autoscaler.
check: --stack stack.json --preview preview.json --live live.yaml
real:
- {comparison: change, kind: Deployment, name: web, path: replicas, failsDeploy: true}
then: |
  exits 1 driftsift check --fail-on overwrite --stack stack.json --preview preview.json --live live.yaml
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
  afterwards: The same steps were run again. `pulumi up` passed its preview and failed on a conflict with kube-controller-manager
    at .spec.replicas.
