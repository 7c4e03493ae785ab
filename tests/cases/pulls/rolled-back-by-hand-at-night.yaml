about: Someone rolled the release back to before the last commit. The nightly check of main has no base, and still tells
  it as drift. The suggested rollback mends it.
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
  prod.yaml: |
    memory: 512Mi
  spec.yaml: |
    releases: [{name: shop, chart: ./chart, valueYamlFiles: [prod.yaml]}]
setup: |
  git init -q -b main
  helm install shop ./chart
  commit deployed
  helm upgrade shop ./chart -f prod.yaml
  helm rollback shop 1
check: --spec spec.yaml
real:
- {kind: Deployment, name: shop, path: memory, by: helm, overwritten: true, restarts: true}
- {kind: Release, name: shop, path: memory}
shown:
- Revision 3 is a rollback
deploy: helm upgrade shop ./chart -f prod.yaml
then: |
  helm rollback shop 1
  driftsift check --spec spec.yaml --fail-on never -o markdown | grep -o 'helm rollback shop [0-9]*' >undo.sh
  bash undo.sh
  exits 0 driftsift check --spec spec.yaml --fail-on drift,change
