about: >-
  A release is at revision 10, and the live object matches it. Sorted as text, the record of
  revision 9 would come last.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: counter
    version: 1.0.0
  chart/templates/counter.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: counter}
    data:
      build: {{ .Values.build | quote }}
setup: |
  for build in $(seq 10); do
    helm upgrade --install counter ./chart --set build=b$build --disable-openapi-validation
  done
check: --release counter
real: []
