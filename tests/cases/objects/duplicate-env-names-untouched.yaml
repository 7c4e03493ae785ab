about: A container lists one variable twice, which the server accepts and stores as written.
source: https://github.com/fluxcd/helm-controller/issues/1333
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: api}
    spec:
      selector: {matchLabels: {app: api}}
      template:
        metadata: {labels: {app: api}}
        spec:
          containers:
            - name: api
              image: "example.com/api:7"
              env:
                - {name: LOG_LEVEL, value: info}
                - {name: REGION, value: north}
                - {name: LOG_LEVEL, value: warn}
setup: |
  kubectl apply -f app.yaml
check: --manifests app.yaml
