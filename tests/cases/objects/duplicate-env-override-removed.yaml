about: >-
  A variable is declared twice and the last one wins. Someone removes the last, so the name is still
  there, with a value that is in the manifest, and the container sees a different one.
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
                - {name: LOG_LEVEL, value: debug}
                - {name: REGION, value: north}
                - {name: LOG_LEVEL, value: warn}
setup: |
  kubectl apply -f app.yaml
  kubectl patch deployment api --type json -p '[{"op": "remove", "path": "/spec/template/spec/containers/0/env/2"}]'
check: --manifests app.yaml
real:
  - {kind: Deployment, name: api, path: env}
