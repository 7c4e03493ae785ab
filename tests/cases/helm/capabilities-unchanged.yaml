about: >-
  The chart's output depends on the server's version, on a custom API that is served, on a removed
  API that Helm's built-in list still has, and on whether this is an upgrade. Rendered as an upgrade
  against this cluster, it equals the record.
source: https://github.com/pulumi/pulumi-kubernetes/issues/2631
needs_newer_kubernetes: true
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
    kubeVersion: ">=1.30.0-0"
  chart/templates/monitor.yaml: |
    {{- if .Capabilities.APIVersions.Has "$NS.example.com/v1/Monitor" }}
    apiVersion: $NS.example.com/v1
    kind: Monitor
    metadata: {name: web}
    spec: {interval: 30s}
    {{- end }}
  chart/templates/facts.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: facts}
    data:
      server: {{ .Capabilities.KubeVersion.Version }}
      bootstrap: {{ ternary "join" "create" .Release.IsUpgrade }}
  chart/templates/budget.yaml: |
    apiVersion: {{ ternary "policy/v1beta1" "policy/v1" (.Capabilities.APIVersions.Has "policy/v1beta1") }}
    kind: PodDisruptionBudget
    metadata: {name: web}
    spec:
      maxUnavailable: 1
      selector: {matchLabels: {app: web}}
  crd.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: monitors.$NS.example.com}
    spec:
      group: $NS.example.com
      scope: Namespaced
      names: {kind: Monitor, plural: monitors}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
  releases.yaml: |
    releases:
      - name: shop
        namespace: $NS
        chart: ./chart
setup: |
  kubectl apply -f crd.yaml
  until_true kubectl get monitors.$NS.example.com
  helm install shop ./chart
  helm upgrade shop ./chart
  kubectl get monitors.$NS.example.com web
cleanup: |
  kubectl delete crd monitors.$NS.example.com --wait=false
check: --spec releases.yaml
real: []
