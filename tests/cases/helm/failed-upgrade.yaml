about: >-
  An upgrade fails in its pre-upgrade hook, so nothing is applied and revision 1 stays deployed. The
  failure is real, and the objects have not drifted. The failed record already holds the spec's
  values, but an upgrade would still change the image, because it starts from revision 1.
source: https://github.com/databus23/helm-diff/issues/1045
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
  chart/templates/migrate.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: migrate
      annotations: {helm.sh/hook: pre-upgrade}
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: run, image: "busybox:1.36"}]
  releases.yaml: |
    releases:
      - name: shop
        namespace: $NS
        chart: ./chart
        values: {tag: "1.27"}
setup: |
  helm install shop ./chart --set tag=1.26
  if helm upgrade shop ./chart --set tag=1.27 --timeout 1s; then exit 1; fi
check: --spec releases.yaml
real:
  - {kind: Release, name: shop, path: status}
  - {comparison: change, kind: Release, name: shop, path: values.tag}
  - {comparison: change, kind: Deployment, name: web, path: image}
