about: The gate is asked for, but a release alone does not say what a deploy would do. It must not let the deploy through as if
  it had looked.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
  chart/values.yaml: |
    tag: "1.4"
    replicas: 2
    level: info
    memory: 256Mi
  chart/templates/app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: {{ .Release.Name }} }
    spec:
      replicas: {{ .Values.replicas }}
      selector: {matchLabels: {app: {{ .Release.Name }} }}
      template:
        metadata:
          labels: {app: {{ .Release.Name }} }
        spec:
          containers:
            - name: main
              image: "example.com/shop:{{ .Values.tag }}"
              resources: {limits: {memory: {{ .Values.memory }} }}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: {{ .Release.Name }} }
    data: {level: {{ .Values.level }} }
  spec.yaml: |
    releases: [{name: shop, chart: ./chart}]
setup: |
  helm install shop ./chart
check: --spec spec.yaml --fail-on overwrite
then: |
  kubectl set image deployment/shop main=example.com/shop:hotfix
  exits 3 driftsift check --release shop --fail-on overwrite
  exits 1 driftsift check --spec spec.yaml --fail-on overwrite
