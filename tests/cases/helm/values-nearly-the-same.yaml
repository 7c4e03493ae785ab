about: >-
  The spec swaps the order of two value files, deletes a default with null, and adds one to a large
  number. All three are real. Ignoring the checksum hides edits to the chart, not to values.
source: https://github.com/pulumi/pulumi-kubernetes/issues/2034
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
  chart/values.yaml: |
    replicas: 2
    log: {level: info, format: text}
    maxBytes: 1024
    accountId: 1
    resources:
      limits: {cpu: 500m, memory: 256Mi}
  chart/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data:
      level: {{ .Values.log.level }}
      format: {{ .Values.log.format }}
      maxBytes: {{ quote .Values.maxBytes }}
      accountId: {{ int64 .Values.accountId | quote }}
  chart/templates/web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: {{ .Values.replicas }}
      selector: {matchLabels: {app: web}}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
            - name: web
              image: "nginx:1.27"
              resources: {{ toJson .Values.resources }}
  base.yaml: |
    log: {level: debug, format: json}
  prod.yaml: |
    log: {level: warn}
  installed.yaml: |
    maxBytes: 100000000
  releases.yaml: |
    releases:
      - name: shop
        namespace: $NS
        chart: ./chart
        ignoreChanges: [checksum]
        valueYamlFiles: [prod.yaml, base.yaml]
        values:
          maxBytes: 100000001
          resources: {limits: {cpu: null}}
setup: |
  helm install shop ./chart -f base.yaml -f prod.yaml -f installed.yaml
check: --spec releases.yaml
real:
  - {comparison: change, kind: Release, name: shop, path: values.log.level}
  - {comparison: change, kind: Release, name: shop, path: values.maxBytes}
  - {comparison: change, kind: Release, name: shop, path: values.resources.limits.cpu}
  - {comparison: change, kind: ConfigMap, name: settings, path: level}
  - {comparison: change, kind: ConfigMap, name: settings, path: maxBytes}
  - {comparison: change, kind: Deployment, name: web, path: cpu}
