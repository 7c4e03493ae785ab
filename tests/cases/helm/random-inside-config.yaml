about: >-
  One line of a configuration file is random, and the other lines are unchanged.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: broker
    version: 1.0.0
  chart/values.yaml: |
    workers: 4
  chart/templates/config.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: config}
    data:
      server.conf: |
        listen = 5672
        node_id = {{ randAlphaNum 12 }}
        heartbeat = 60
        workers = {{ .Values.workers }}
  releases.yaml: |
    releases:
      - name: broker
        namespace: $NS
        chart: ./chart
        values: {workers: 8}
setup: |
  helm install broker ./chart --set workers=8
check: --spec releases.yaml
real: []
