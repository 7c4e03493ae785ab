about: The branch drops a release from the spec. Nothing uninstalls it, so it stays in the cluster with nobody to deploy
  it.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
  chart/values.yaml: |
    tag: "1.4"
    memory: 256Mi
    app: shop
  chart/templates/app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: {{ .Release.Name }} }
    spec:
      selector: {matchLabels: {app: {{ .Values.app }} }}
      template:
        metadata:
          labels: {app: {{ .Values.app }} }
        spec:
          containers:
            - name: main
              image: "example.com/shop:{{ .Values.tag }}"
              resources: {limits: {memory: {{ .Values.memory }} }}
  spec.yaml: |
    releases:
      - {name: api, chart: ./chart}
      - {name: web, chart: ./chart}
setup: |
  git init -q -b main
  commit deployed
  helm install api ./chart
  helm install web ./chart
  git switch -qc change
  sed -i /web/d spec.yaml
  commit change
check: --spec spec.yaml --base-ref main
real:
- {comparison: change, kind: Release, name: web, edit: orphaned, inBase: false}
optional:
- {comparison: change, kind: Deployment, name: web, edit: orphaned}
then: |
  exits 1 driftsift check --spec spec.yaml --base-ref main --offline --fail-on change
