about: >-
  A chart's crds/ holds more than definitions, as the Gateway API's bundle does. Helm creates all of
  it at install, and an upgrade adds nothing.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: app
    version: 1.0.0
  chart/templates/cm.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {timeout: 30s}
  chart/crds/bundle.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: bundle, namespace: $NS}
    data: {version: v1.5.0}
  releases.yaml: |
    releases:
      - name: app
        namespace: $NS
        chart: ./chart
setup: |
  helm install app ./chart
check: --spec releases.yaml
deploy: helm upgrade app ./chart
