about: >-
  The same Helm 4 release as helm4-autoscaled. Someone also scales the Deployment that has no
  autoscaler, and adds a variable to the one that has.
source: https://github.com/fluxcd/helm-controller/issues/803
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
  chart/templates/web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 1
      selector: {matchLabels: {app: web}}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
            - name: web
              image: "nginx:1.27"
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
      minReplicas: 3
      maxReplicas: 8
  chart/templates/worker.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: worker}
    spec:
      replicas: 2
      selector: {matchLabels: {app: worker}}
      template:
        metadata:
          labels: {app: worker}
        spec:
          containers:
            - name: worker
              image: "nginx:1.27"
setup: |
  helm4 install shop ./chart
  until_true kubectl wait deployment web --for 'jsonpath={.spec.replicas}=3' --timeout 0
  kubectl scale deployment worker --replicas 3
  kubectl set env deployment web DEBUG=1
check: --release shop
real:
  - {kind: Deployment, name: worker, path: spec.replicas, by: kubectl}
  - {kind: Deployment, name: web, path: env, by: kubectl}
