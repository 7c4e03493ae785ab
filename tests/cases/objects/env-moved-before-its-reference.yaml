about: >-
  A variable can refer only to those before it. After the swap, URL holds the text $(HOST) instead of
  the host, so here the order of env has a meaning.
source: https://github.com/kubernetes/kubernetes/issues/47248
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
              env: [{name: HOST, value: db}, {name: URL, value: "postgres://$(HOST)/shop"}]
setup: |
  kubectl apply -f app.yaml
  kubectl patch deployment api --type json -p '[{"op": "move",
    "from": "/spec/template/spec/containers/0/env/1", "path": "/spec/template/spec/containers/0/env/0"}]'
check: --manifests app.yaml
real:
  - {kind: Deployment, name: api, path: env}
