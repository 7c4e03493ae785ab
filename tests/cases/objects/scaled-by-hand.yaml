about: Someone scales a Deployment by hand, and no autoscaler targets it.
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: web, image: "nginx:1.27"}]
setup: |
  kubectl apply -f app.yaml
  kubectl scale deployment web --replicas 5
check: --manifests app.yaml
real:
  - {kind: Deployment, name: web, path: spec.replicas, by: kubectl}
