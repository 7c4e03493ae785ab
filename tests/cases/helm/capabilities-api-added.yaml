about: >-
  An API that the chart tests for is installed after the release. Chart and values are the same, but
  an upgrade would now create an object, and would do so every time it was tried.
source: https://github.com/databus23/helm-diff/issues/894
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
  chart/templates/monitor.yaml: |
    {{- if .Capabilities.APIVersions.Has "$NS.example.com/v1/Monitor" }}
    apiVersion: $NS.example.com/v1
    kind: Monitor
    metadata: {name: web}
    spec: {interval: 30s}
    {{- end }}
  chart/templates/service.yaml: |
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: web}
      ports:
        - port: 80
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
  helm install shop ./chart
  kubectl apply -f crd.yaml
  until_true kubectl get monitors.$NS.example.com
cleanup: |
  kubectl delete crd monitors.$NS.example.com --wait=false
check: --spec releases.yaml
real:
  - {comparison: change, kind: Monitor, name: web}
