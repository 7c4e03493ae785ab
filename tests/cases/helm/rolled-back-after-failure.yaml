about: >-
  Revision 2 adds an object marked keep, revision 3 fails, and revision 4 rolls back to 1. The
  release is healthy again: the failure is history, and the kept object, though it still carries
  Helm's ownership marks, is no longer part of the release.
source: https://github.com/databus23/helm-diff/issues/246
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
    {{- if .Values.migrate }}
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
    {{- end }}
  chart/templates/archive.yaml: |
    {{- if .Values.archive }}
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: archive
      annotations: {helm.sh/resource-policy: keep}
    data:
      bucket: shop-archive
    {{- end }}
setup: |
  helm install shop ./chart
  helm upgrade shop ./chart --set tag=1.26,archive=true
  if helm upgrade shop ./chart --set tag=1.27,archive=true,migrate=true --timeout 1s; then exit 1; fi
  helm rollback shop 1
  kubectl get configmap archive
check: --release shop
real: []
