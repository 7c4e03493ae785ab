about: >-
  Someone rolls the release back with Helm. The objects match the new record, so nothing has
  drifted, but the record no longer matches the spec.
source: https://github.com/hashicorp/terraform-provider-helm/issues/1349
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
  chart/values.yaml: |
    tag: "1.25"
  chart/templates/web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
            - name: web
              image: "nginx:{{ .Values.tag }}"
  releases.yaml: |
    releases:
      - name: shop
        namespace: $NS
        chart: ./chart
        values: {tag: "1.27"}
setup: |
  helm install shop ./chart --set tag=1.26
  helm upgrade shop ./chart --set tag=1.27
  helm rollback shop 1
check: --spec releases.yaml
real:
  - {comparison: change, kind: Release, name: shop, path: values.tag}
  - {comparison: change, kind: Deployment, name: web, path: image}
