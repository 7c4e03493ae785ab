about: >-
  The autoscaler is named web but targets worker, and scales it. That does not excuse scaling web by hand.
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 1
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: web, image: "nginx:1.27"}]
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: worker}
    spec:
      replicas: 1
      selector: {matchLabels: {app: worker}}
      template:
        metadata: {labels: {app: worker}}
        spec:
          containers: [{name: worker, image: "example.com/worker:2"}]
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: worker}
      minReplicas: 2
      maxReplicas: 4
setup: |
  kubectl apply -f app.yaml
  kubectl scale deployment web --replicas 2
  until_true sh -c 'kubectl get deployment worker -o jsonpath={.spec.replicas} | grep -x 2'
check: --manifests app.yaml
real:
  - {kind: Deployment, name: web, path: spec.replicas, by: kubectl}
