about: Init containers run in order, so swapping two is drift although no field changes value or owner.
source: https://github.com/kubernetes/kubernetes/issues/104641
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
          initContainers:
            - {name: back-up, image: "example.com/backup:1"}
            - {name: migrate, image: "example.com/migrate:12"}
          containers: [{name: api, image: "example.com/api:7"}]
setup: |
  kubectl apply --server-side -f app.yaml
  kubectl patch deployment api --type json -p '[{"op": "move",
    "from": "/spec/template/spec/initContainers/1", "path": "/spec/template/spec/initContainers/0"}]'
check: --manifests app.yaml
real:
  - {kind: Deployment, name: api, path: initContainers}
