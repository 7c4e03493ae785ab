about: >-
  The same edits as local-chart-edited, but the spec ignores changes to the chart's content.
source: https://github.com/pulumi/pulumi-kubernetes/pull/2568
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
  chart/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data:
      mode: live
      timeout: 30s
  chart/templates/service.yaml: |
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: web}
      ports:
        - port: 80
  restyled.yaml: |
    # The same Service, in another style and another file.
    kind: Service
    apiVersion: v1
    spec:
      ports: [{port: 80}]
      selector:
        app: "web"
    metadata:
      name: web
  releases.yaml: |
    releases:
      - name: shop
        namespace: $NS
        chart: ./chart
        ignoreChanges: [checksum]
setup: |
  helm install shop ./chart
  sed -i 's/timeout: 30s/timeout: 45s/' chart/templates/settings.yaml
  rm chart/templates/service.yaml
  mv restyled.yaml chart/templates/network.yaml
check: --spec releases.yaml
real: []
