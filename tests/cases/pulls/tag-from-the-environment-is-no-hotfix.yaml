about: Revision 1 has the tag that this run has in its environment, and revision 2 a later one. The pipeline made both.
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
    releases: [{name: shop, chart: ./chart, set: ['tag=${env:TAG}']}]
  helmfile.yaml.gotmpl: |
    releases:
      - {name: shop, namespace: $NS, chart: ./chart, values: [{tag: {{ requiredEnv "TAG" }} }]}
env: {TAG: build-1}
setup: |
  git init -q -b main
  commit deployed
  TAG=build-1 helmfile sync
  TAG=build-2 helmfile sync
check: --spec spec.yaml --base-ref main
real:
- {comparison: change, kind: Deployment, name: shop, path: image, inBase: false}
- {comparison: change, kind: Release, name: shop, path: tag, inBase: false}
then: |
  TAG=build-1 exits 0 driftsift check --base-ref main -- helmfile sync
