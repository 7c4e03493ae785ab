about: >-
  While the Deployment is applied, admission points its image at a mirror and adds a sidecar. The
  deployer still owns the image, its last-applied copy matches the manifest, and nobody owns the sidecar.
source: https://github.com/argoproj/argo-cd/issues/17572
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: web, image: "nginx:1.27"}]
  policy.yaml: |
    apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicy
    metadata: {name: $NS}
    spec:
      reinvocationPolicy: Never
      matchConstraints:
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        resourceRules:
          - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}
      mutations:
        - patchType: ApplyConfiguration
          applyConfiguration:
            expression: >-
              Object{spec: Object.spec{template: Object.spec.template{spec: Object.spec.template.spec{
                containers: [
                  Object.spec.template.spec.containers{name: "web", image: "mirror.example.com/nginx:1.27"},
                  Object.spec.template.spec.containers{name: "mesh", image: "mirror.example.com/mesh:4"}]}}}}
    ---
    apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicyBinding
    metadata: {name: $NS}
    spec: {policyName: $NS}
setup: |
  kubectl apply -f policy.yaml
  until_true sh -c 'kubectl apply -f app.yaml --dry-run=server -o yaml | grep mirror.example.com'
  kubectl apply -f app.yaml
cleanup: kubectl delete -f policy.yaml
check: --manifests app.yaml
