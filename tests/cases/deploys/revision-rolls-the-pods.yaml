about: >-
  The pods carry the revision, so every upgrade restarts them, though nothing real changes. That
  holds for the first upgrade too, where `helm template` would render the revision that is deployed.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: app
    version: 1.0.0
  chart/templates/web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}, annotations: {revision: "{{ .Release.Revision }}"}}
        spec: {containers: [{name: web, image: "nginx:1.27"}]}
  releases.yaml: |
    releases:
      - name: app
        namespace: $NS
        chart: ./chart
setup: |
  helm install app ./chart
check: --spec releases.yaml
deploy: helm upgrade app ./chart
