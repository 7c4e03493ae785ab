about: >-
  Someone adds a variable with kubectl set env. Reloader has added one of its own to the same list,
  which is no drift.
source: https://github.com/argoproj/argo-cd/issues/4537
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: api
      annotations: {reloader.stakater.com/auto: "true"}
    spec:
      selector: {matchLabels: {app: api}}
      template:
        metadata: {labels: {app: api}}
        spec:
          containers:
            - {name: api, image: "example.com/api:7", env: [{name: REGION, value: north}]}
setup: |
  kubectl apply -f app.yaml
  kubectl set env deployment/api STAKATER_SETTINGS_CONFIGMAP=5d41402a --field-manager Reloader
  kubectl set env deployment/api SKIP_AUTH=true
check: --manifests app.yaml
real:
  - {kind: Deployment, name: api, path: SKIP_AUTH, by: kubectl-set}
