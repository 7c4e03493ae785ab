about: >-
  A chart puts on its pods a number that it looks up, and the checksum of another. Both look like hashes, and both change
  because the lookup gives another answer than at the last deploy.
files:
  chart/Chart.yaml: "{apiVersion: v2, name: shop, version: 1.0.0}"
  chart/templates/web.yaml: |
    {{- $data := (lookup "v1" "ConfigMap" .Release.Namespace "platform").data | default dict }}
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata:
          labels: {app: web}
          annotations:
            account: {{ $data.account | default "none" | quote }}
            checksum: {{ toJson $data | sha256sum | quote }}
        spec: {containers: [{name: web, image: web}]}
  releases.yaml: "releases: [{name: shop, namespace: $NS, chart: ./chart}]"
setup: |
  kubectl create configmap platform --from-literal account=48213377
  helm install shop ./chart
  kubectl patch configmap platform -p '{"data": {"account": "99182736"}}'
check: --spec releases.yaml
real:
- {comparison: change, kind: Deployment, name: web, path: account}
- {comparison: change, kind: Deployment, name: web, path: checksum}
deploy: helm upgrade shop ./chart
