about: A chart treats its first revision unlike the later ones. That difference comes from the revision, and the edited value does not.
files:
  chart/Chart.yaml: "{apiVersion: v2, name: app, version: 1.0.0}"
  chart/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data:
      seed: "{{ eq .Release.Revision 1 }}"
      level: {{ .Values.level }}
  releases.yaml: |
    releases: [{name: app, namespace: $NS, chart: ./chart, values: {level: debug}}]
setup: helm install app ./chart --set level=info
check: --spec releases.yaml
real:
  - {comparison: change, kind: Release, name: app, path: level}
  - {comparison: change, kind: ConfigMap, name: settings, path: level}
spurious: [volatile]
