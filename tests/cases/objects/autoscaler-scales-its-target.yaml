about: An autoscaler that targets the Deployment raises it to its minimum. The replicas are its to set.
source: https://github.com/formbricks/formbricks/pull/7934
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
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: front}
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
      minReplicas: 3
      maxReplicas: 6
setup: |
  kubectl apply -f app.yaml
  until_true sh -c 'kubectl get deployment web -o jsonpath={.spec.replicas} | grep -x 3'
check: --manifests app.yaml
