about: >-
  Helm installs only the files in crds/ that end in .yaml, .yml or .json, so one that was set aside
  under another ending is not missing from the cluster.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: app
    version: 1.0.0
  chart/templates/cm.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {timeout: 30s}
  chart/crds/widgets.yaml.disabled: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.$NS.example.com}
    spec:
      group: $NS.example.com
      scope: Namespaced
      names: {kind: Widget, plural: widgets}
      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
setup: |
  helm install app ./chart
check: --release app
