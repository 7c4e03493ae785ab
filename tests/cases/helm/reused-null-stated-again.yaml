about: The values file that took a default away at install is given again, with reuseValues. Nothing changes.
files:
  chart/Chart.yaml: "{apiVersion: v2, name: app, version: 1.0.0}"
  chart/values.yaml: "limits: {cpu: one, memory: two}"
  chart/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {limits: {{ toJson .Values.limits | quote }} }
  prod.yaml: "limits: {cpu: null}"
  releases.yaml: |
    releases: [{name: app, namespace: $NS, chart: ./chart, reuseValues: true, valueYamlFiles: [prod.yaml]}]
setup: helm install app ./chart -f prod.yaml
check: --spec releases.yaml
deploy: |
  helm upgrade app ./chart --reuse-values -f prod.yaml
  [ "$(kubectl get configmap settings -o jsonpath='{.data.limits}')" = '{"memory":"two"}' ]
