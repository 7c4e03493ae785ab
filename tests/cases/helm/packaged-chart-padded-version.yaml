about: >-
  The release was installed from a folder. The spec, in a folder of its own, points at the same
  chart as an archive, writes the version with a leading space, and sets options that Helm does not
  record and values that the chart does not use.
source: https://github.com/pulumi/pulumi-kubernetes/issues/2660
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: exporter
    version: 0.11.1
  chart/values.yaml: |
    replicas: 1
  chart/templates/exporter.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: exporter}
    spec:
      replicas: {{ .Values.replicas }}
      selector: {matchLabels: {app: exporter}}
      template:
        metadata:
          labels: {app: exporter}
        spec:
          containers:
            - name: exporter
              image: "nginx:1.27"
  deploy/releases.yaml: |
    releases:
      - name: exporter
        namespace: $NS
        chart: ../dist/exporter-0.11.1.tgz
        version: " 0.11.1"
        timeout: 10800
        atomic: true
        cleanupOnFail: true
        values: {replicas: 1, unused: 12}
setup: |
  helm install exporter ./chart --set replicas=1,unused=12
  helm package chart --destination dist
check: --spec deploy/releases.yaml
real: []
