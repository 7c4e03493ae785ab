about: The server stores each quantity in its canonical spelling; every amount is the declared one.
source: https://github.com/argoproj/argo-cd/issues/21135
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
                requests: {cpu: 0.25, memory: 0.5Gi, ephemeral-storage: 2000M}
                limits: {cpu: 2000m, memory: 2048Mi, ephemeral-storage: 4000000000}
          volumes: [{name: cache, emptyDir: {sizeLimit: 1.5Gi}}]
    ---
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: team}
    spec:
      hard: {configmaps: 1000, requests.storage: 1024Gi}
setup: |
  kubectl apply --server-side -f app.yaml
check: --manifests app.yaml
