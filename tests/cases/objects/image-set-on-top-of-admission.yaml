about: >-
  Admission points both images at a mirror. Someone then sets one by hand, and that is mirrored too.
  Only the image that changed owner has drifted.
source: https://github.com/open-policy-agent/gatekeeper/issues/3674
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
          containers:
            - {name: server, image: "nginx:1.27"}
            - {name: sessions, image: "redis:7.2"}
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
                containers: object.spec.template.spec.containers.map(c, Object.spec.template.spec.containers{
                  name: c.name,
                  image: c.image.startsWith("mirror.") ? c.image : "mirror.example.com/" + c.image})}}}}
    ---
    apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicyBinding
    metadata: {name: $NS}
    spec: {policyName: $NS}
setup: |
  kubectl apply -f policy.yaml
  until_true sh -c 'kubectl apply -f app.yaml --dry-run=server -o yaml | grep mirror.example.com'
  kubectl apply -f app.yaml
  kubectl set image deployment/web sessions=redis:6.2
cleanup: kubectl delete -f policy.yaml
check: --manifests app.yaml
real:
  - {kind: Deployment, name: web, path: sessions, by: kubectl-set}
