about: >-
  The spec lists one release that is installed and unchanged, and one that is not installed yet. The
  new one and each of its objects is a change, including the object that only an install renders.
  Nothing has drifted.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
  chart/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: {{ .Release.Name }}
    data:
      mode: live
  chart/templates/setup.yaml: |
    {{- if .Release.IsInstall }}
    apiVersion: v1
    kind: Secret
    metadata:
      name: {{ .Release.Name }}-setup
    data:
      token: {{ b64enc .Values.token }}
    {{- end }}
  chart/values.yaml: |
    token: none
  releases.yaml: |
    releases:
      - name: blue
        namespace: $NS
        chart: ./chart
      - name: green
        namespace: $NS
        chart: ./chart
        values: {token: cedar-compass-58}
setup: |
  helm install blue ./chart
  helm upgrade blue ./chart
check: --spec releases.yaml
real:
  - {comparison: change, kind: Release, name: green}
  - {comparison: change, kind: ConfigMap, name: green}
  - {comparison: change, kind: Secret, name: green-setup}
hidden: [cedar-compass-58]
