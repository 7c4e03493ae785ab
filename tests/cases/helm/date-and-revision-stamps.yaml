about: >-
  The chart stamps the day of deployment and the revision on its objects, and names a Job after the
  revision. The release is at revision 2, from an earlier day. Two renders made now agree with each
  other, yet neither agrees with the record.
source: https://github.com/databus23/helm-diff/issues/253
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
  chart/templates/stamp.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: stamp}
    data:
      deployedOn: {{ now | date "2006-01-02" | quote }}
      mode: live
  chart/templates/web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata:
          labels:
            app: web
            revision: {{ quote .Release.Revision }}
        spec:
          containers:
            - name: web
              image: "nginx:1.27"
  chart/templates/warm.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: warm-{{ .Release.Revision }}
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
  releases.yaml: |
    releases:
      - name: shop
        namespace: $NS
        chart: ./chart
setup: |
  helm install shop ./chart
  helm upgrade shop ./chart
  bash backdate.sh shop 2
  kubectl patch configmap stamp --field-manager helm -p '{"data": {"deployedOn": "2024-03-09"}}'
check: --spec releases.yaml
real: []
