about: >-
  The spec moves to a newer archive, again with a leading space in the version. The new chart
  changes the image, drops a Service, and replaces a Job named after the chart's version.
source: https://github.com/hashicorp/terraform-provider-helm/issues/102
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: exporter
    version: 0.11.1
    appVersion: "1.26"
  chart/templates/exporter.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: exporter}
    spec:
      selector: {matchLabels: {app: exporter}}
      template:
        metadata:
          labels: {app: exporter}
        spec:
          containers:
            - name: exporter
              image: "nginx:{{ .Chart.AppVersion }}"
  chart/templates/legacy.yaml: |
    apiVersion: v1
    kind: Service
    metadata: {name: legacy}
    spec:
      selector: {app: legacy}
      ports:
        - port: 80
  chart/templates/warm.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: warm-{{ .Chart.Version | replace "." "-" }}
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: run, image: "busybox:1.36"}]
  releases.yaml: |
    releases:
      - name: exporter
        namespace: $NS
        chart: ./exporter-0.11.10.tgz
        version: " 0.11.10"
setup: |
  helm package chart
  helm install exporter ./exporter-0.11.1.tgz
  rm chart/templates/legacy.yaml
  helm package chart --version 0.11.10 --app-version 1.27
check: --spec releases.yaml
real:
  - {comparison: change, kind: Release, name: exporter, path: version}
  - {comparison: change, kind: Deployment, name: exporter, path: image}
  - {comparison: change, kind: Service, name: legacy}
  - {comparison: change, kind: Job, name: warm-0-11-1}
  - {comparison: change, kind: Job, name: warm-0-11-10}
