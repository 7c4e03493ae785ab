about: >-
  The same chart as random-inside-config, but an edited value changes another line of the file that
  holds the random one.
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
        values: {workers: 16}
setup: |
  helm install broker ./chart --set workers=8
check: --spec releases.yaml
real:
  - {comparison: change, kind: Release, name: broker, path: values.workers}
  - {comparison: change, kind: ConfigMap, name: config, path: server}
