about: Given no values at all, Helm keeps the deployed ones. Any value drops them, unless a flag says otherwise.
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
setup: |
  helm install shop ./chart --set memory=2Gi
  sed -i 's/"1.4"/"1.5"/' chart/values.yaml
check: -- helm upgrade shop chart
real:
- {comparison: change, kind: Deployment, name: shop, path: image, restarts: true}
deploy: helm upgrade shop chart
then: |
  is 2Gi deployment/shop '{..limits.memory}'
  changes() { exits "$1" driftsift check --fail-on change -- helm upgrade shop chart "${@:2}"; }
  changes 1 --reset-values
  changes 1 --set app=shop
  changes 0 --set app=shop --reset-then-reuse-values
  changes 0 --set-json 'memory="2Gi"'
  changes 0 --set-literal memory=2Gi
