about: >-
  The spec reaches the recorded values by another route. Two files merge key by key with the later
  one winning, inline values beat both, a default is restated, and null deletes the same default as
  before. 1e+06 is 1000000, and Helm rounds the same large integer the same way.
source: https://github.com/pulumi/pulumi-kubernetes/issues/2958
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
    maxBytes: 2048
  installed.yaml: |
    log: {level: warn, format: json}
    maxBytes: 1000000
    accountId: 9007199254740993
    resources: {limits: {cpu: null}}
  releases.yaml: |
    releases:
      - name: shop
        namespace: $NS
        chart: ./chart
        valueYamlFiles: [base.yaml, prod.yaml]
        values:
          replicas: 2
          maxBytes: 1e+06
          accountId: 9007199254740993
          resources: {limits: {cpu: ~}}
setup: |
  helm install shop ./chart -f installed.yaml
check: --spec releases.yaml
real: []
