about: >-
  Helm was killed long ago while it waited for a pre-upgrade hook. The last record is still
  pending-upgrade, which blocks every later upgrade. The objects match revision 1, which is still
  the deployed one.
source: https://github.com/helmfile/helmfile/pull/958
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
  chart/values.yaml: |
    tag: "1.26"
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
  backdate.sh: |
    # Usage: backdate.sh RELEASE REVISION. Moves every date in a release record to 2024-03-09.
    set -euo pipefail
    record=sh.helm.release.v1.$1.v$2
    data=$(kubectl get secret "$record" -o jsonpath='{.data.release}' | base64 -d | base64 -d | gunzip |
      sed -E 's/20[0-9]{2}-[0-9]{2}-[0-9]{2}/2024-03-09/g' | gzip | base64 -w0 | base64 -w0)
    kubectl patch secret "$record" --field-manager helm -p "{\"data\": {\"release\": \"$data\"}}"
setup: |
  helm install shop ./chart
  helm upgrade shop ./chart --set tag=1.27 --timeout 60s >/dev/null 2>&1 &
  until_true kubectl get job migrate
  kill -KILL $!
  bash backdate.sh shop 1
  bash backdate.sh shop 2
check: --release shop
real:
  - {kind: Release, name: shop, path: status}
