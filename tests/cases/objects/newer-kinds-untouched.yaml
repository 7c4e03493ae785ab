about: Kinds and values that Kubernetes 1.29 does not accept are deployed in both ways, and left alone.
needs_newer_kubernetes: true
files:
  template.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: WAY}
    spec:
      replicas: 0
      selector: {matchLabels: {app: WAY}}
      template:
        metadata: {labels: {app: WAY}}
        spec: {containers: [{name: main, image: "nginx:1.27", lifecycle: {postStart: {sleep: {seconds: 1}}}}]}
    ---
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaimTemplate
    metadata: {name: WAY}
    spec: {spec: {devices: {requests: [{name: a, exactly: {deviceClassName: x}}]}}}
    ---
    apiVersion: flowcontrol.apiserver.k8s.io/v1
    kind: PriorityLevelConfiguration
    metadata: {name: $NS-WAY}
    spec: {type: Limited, limited: {nominalConcurrencyShares: 0, limitResponse: {type: Reject}}}
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: $NS-WAY}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [$NS.example.com], apiVersions: [v1], operations: [CREATE], resources: [x]}]
      validations: [{expression: "true"}]
setup: |
  mkdir app
  sed s/WAY/created/ template.yaml | tee app/created.yaml | kubectl create -f -
  sed s/WAY/applied/ template.yaml | tee app/applied.yaml | kubectl apply --server-side -f -
check: --manifests app
cleanup: kubectl delete -f app --wait=false --ignore-not-found
