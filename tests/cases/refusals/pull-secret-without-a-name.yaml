about: >-
  A chart renders an image pull secret with an empty name, which the server stores as an item with none. Every later
  upgrade fails to work out its patch, although that manifest has not changed.
files:
  chart/Chart.yaml: "{apiVersion: v2, name: shop, version: 1.0.0}"
  chart/templates/web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 0
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          imagePullSecrets: [{name: "{{ .Values.pullSecret }}"}]
          containers: [{name: web, image: "example.com/web:1.0"}]
  spec.yaml: "releases: [{name: shop, chart: ./chart}]"
setup: helm install shop ./chart
check: --spec spec.yaml
deploy: helm upgrade shop ./chart 2>&1 | tee log >&2
then: grep -q 'does not contain declared merge key' log
real:
- {comparison: change, kind: Deployment, name: web, path: imagePullSecrets, failsDeploy: true}
