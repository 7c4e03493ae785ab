about: The release is new, and the command has no --install.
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
setup: "true"
check: --fail-on overwrite -- helm upgrade shop ./chart
exit: 1
real:
- {comparison: change, kind: Release, name: shop, failsDeploy: true}
- {comparison: change, kind: Deployment, name: shop}
deploy: helm upgrade shop ./chart
