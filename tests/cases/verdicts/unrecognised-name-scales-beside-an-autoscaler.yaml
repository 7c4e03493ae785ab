about: >-
  A program of which nothing is known scales a Deployment through the scale subresource, within its
  autoscaler's bounds. That does not make it the autoscaler. Another unknown name scales a second
  Deployment, and is the one that writes that autoscaler's status.
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 2
      selector: {matchLabels: {app: shop}}
      template:
        metadata: {labels: {app: shop}}
        spec: {containers: [{name: app, image: 'app:1'}]}
  hpa.yaml: |
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
setup: |
  sed s/web/worker/ app.yaml > worker.yaml
  sed s/web/worker/ hpa.yaml | kubectl apply -f - -f hpa.yaml -f app.yaml -f worker.yaml
  kubectl patch deployment web --subresource scale --field-manager chat-ops --type merge -p 'spec: {replicas: 7}'
  kubectl patch deployment worker --subresource scale --field-manager tinykube --type merge -p 'spec: {replicas: 7}'
  kubectl patch hpa worker --subresource status --field-manager tinykube --type merge -p 'status: {lastScaleTime: "2026-01-01T00:00:00Z"}'
check: --manifests app.yaml --manifests worker.yaml
real:
  - {kind: Deployment, name: web, path: replicas, by: chat-ops}
spurious: [autoscaler]
