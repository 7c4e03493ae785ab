about: A subchart is aliased twice, one copy is switched off, and a global changes. Its date is volatile.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: app
    version: 1.0.0
    dependencies: [{name: sub, version: 1.0.0, alias: one}, {name: sub, version: 1.0.0, alias: two, condition: two.enabled}]
  chart/values.yaml: |
    global: {g: a}
    two: {enabled: true}
  chart/templates/a.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: c
    data:
      a: b
  releases.yaml: |
    releases:
      - name: app
        namespace: $NS
        chart: ./chart
        values: {global: {g: b}, two: {enabled: false}, one: {k: v}}
  sub/Chart.yaml: |
    apiVersion: v2
    name: sub
    version: 1.0.0
  sub/values.yaml: |
    k: v
  sub/templates/a.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: {{ .Chart.Name }}
    data:
      g: {{ .Values.global.g }}
      k: {{ .Values.k }}
      t: {{ now | date "2006-01-02T15:04:05" | quote }}
      r: "{{ .Release.Revision }}"
setup: |
  helm package sub -d chart/charts
  helm install app ./chart
  sleep 1
check: --spec releases.yaml
real:
- comparison: change
  kind: Release
  name: app
  path: values.global.g
- comparison: change
  kind: Release
  name: app
  path: values.two.enabled
- comparison: change
  kind: ConfigMap
  name: one
  path: data.g
- comparison: change
  kind: ConfigMap
  name: two
