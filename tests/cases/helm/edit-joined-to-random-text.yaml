about: A value changes beside random text in the same word, or in a field that was random and is now set. Each is a real change.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: app
    version: 1.0.0
  chart/values.yaml: |
    host: a.example.com
    fixed: ""
    was: ""
  chart/templates/a.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: v
    data:
      url: "https://{{ .Values.host }}/hook/{{ randAlpha 12 }}"
      id: "{{ .Values.host }}-{{ .Release.Revision }}"
      pin: {{ .Values.fixed | default (randAlpha 8) }}
      unpin: {{ .Values.was | default (randAlpha 8) }}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: d}
    spec: {selector: {matchLabels: {app: d}}, template: {metadata: {labels: {app: d}}, spec: {containers: [{name: c, image: "{{ .Values.host }}/web:{{ now | date "20060102" }}"}]}}}
  releases.yaml: |
    releases:
      - name: app
        namespace: $NS
        chart: ./chart
        values: {host: b.example.com, fixed: steady}
setup: |
  helm install app ./chart --set was=steadfast
check: --spec releases.yaml
real:
- comparison: change
  kind: Release
  name: app
  path: values.host
- comparison: change
  kind: Release
  name: app
  path: values.fixed
- comparison: change
  kind: Release
  name: app
  path: values.was
- comparison: change
  kind: ConfigMap
  name: v
  path: url
- comparison: change
  kind: ConfigMap
  name: v
  path: id
- comparison: change
  kind: ConfigMap
  name: v
  path: pin
- comparison: change
  kind: ConfigMap
  name: v
  path: unpin
- comparison: change
  kind: Deployment
  name: d
  path: image
