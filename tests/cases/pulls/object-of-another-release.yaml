about: A new release would create an object that another release owns, and the report names that one.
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
    metadata: {name: storefront }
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
setup: helm install legacy ./chart
check: -- helm upgrade --install shop ./chart
real:
- {comparison: change, kind: Release, name: shop}
- {comparison: change, kind: Deployment, name: storefront, failsDeploy: true}
shown:
- /legacy
deploy: helm upgrade --install shop ./chart
