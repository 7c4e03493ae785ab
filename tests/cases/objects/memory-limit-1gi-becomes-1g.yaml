about: 1G is seven percent less than 1Gi. The other three quantities are only respelled.
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: worker}
    spec:
      selector: {matchLabels: {app: worker}}
      template:
        metadata: {labels: {app: worker}}
        spec:
          containers:
            - name: worker
              image: "example.com/worker:2"
              resources:
                requests: {cpu: 0.5, memory: 512Mi}
                limits: {cpu: 1000m, memory: 1Gi}
setup: |
  kubectl apply -f app.yaml
  kubectl set resources deployment worker --limits memory=1G --requests memory=536870912
check: --manifests app.yaml
real:
  - {kind: Deployment, name: worker, path: limits.memory, by: kubectl-set}
