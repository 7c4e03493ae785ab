about: >-
  A subchart, whose templates the record does not hold, has a random password and stamps the day,
  and the release is from an earlier day. The spec restates one of the subchart's defaults. Another
  subchart is switched off.
source: https://github.com/helm/helm/issues/8501
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
    dependencies:
      - {name: cache, version: 0.3.0}
      - {name: search, version: 0.1.0, condition: search.enabled}
  chart/values.yaml: |
    global: {region: east}
    search: {enabled: false}
  chart/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data:
      region: {{ .Values.global.region }}
  chart/charts/cache/Chart.yaml: |
    apiVersion: v2
    name: cache
    version: 0.3.0
  chart/charts/cache/values.yaml: |
    memory: 64mb
  chart/charts/cache/templates/cache.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: cache}
    data:
      memory: {{ .Values.memory }}
      region: {{ .Values.global.region }}
      deployedOn: {{ now | date "2006-01-02" | quote }}
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: cache}
    data:
      password: {{ randAlphaNum 16 | b64enc }}
  chart/charts/search/Chart.yaml: |
    apiVersion: v2
    name: search
    version: 0.1.0
  chart/charts/search/templates/service.yaml: |
    apiVersion: v1
    kind: Service
    metadata: {name: search}
    spec:
      selector: {app: search}
      ports:
        - port: 80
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
        values:
          global: {region: west}
          cache: {memory: 64mb}
setup: |
  helm install shop ./chart --set global.region=west
  bash backdate.sh shop 1
  kubectl patch configmap cache --field-manager helm -p '{"data": {"deployedOn": "2024-03-09"}}'
check: --spec releases.yaml
real: []
