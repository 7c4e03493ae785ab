about: >-
  Gloo's function discovery lists the Lambda functions that it finds in a declared Upstream. That is no
  drift. A person adds a function to another Upstream, which is.
source: https://github.com/solo-io/gloo/blob/138d5a8e63cd7585ef31ac9c701ced984fc253b5/projects/discovery/pkg/fds/discoveries/aws/aws.go
alone: true
files:
  crd.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: upstreams.gloo.solo.io}
    spec:
      group: gloo.solo.io
      scope: Namespaced
      names: {kind: Upstream, plural: upstreams}
      versions:
        - name: v1
          served: true
          storage: true
          schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  app.yaml: |
    apiVersion: gloo.solo.io/v1
    kind: Upstream
    metadata: {name: east}
    spec: {aws: {region: us-east-1}}
    ---
    apiVersion: gloo.solo.io/v1
    kind: Upstream
    metadata: {name: west}
    spec: {aws: {region: us-west-2}}
setup: |
  kubectl apply -f crd.yaml
  until_true kubectl apply -f app.yaml
  found='spec: {aws: {lambdaFunctions: [{lambdaFunctionName: resize, logicalName: resize}]}}'
  kubectl patch upstreams.gloo.solo.io east --type merge --field-manager discovery -p "$found"
  kubectl patch upstreams.gloo.solo.io west --type merge -p "$found"
cleanup: kubectl delete -f crd.yaml
check: --manifests app.yaml
real:
  - {kind: Upstream, name: west, path: lambdaFunctions, by: kubectl-patch}
spurious: [catalogue]
