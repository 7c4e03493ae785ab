about: >-
  The manifest leaves replicas to its default. Someone scales to zero and back up, after which no
  manager owns the field.
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: web, image: "example.com/web:1"}]}
setup: |
  kubectl apply -f app.yaml
  kubectl scale deployment web --replicas 0
  kubectl scale deployment web --replicas 4
check: --manifests app.yaml
real:
  - {kind: Deployment, name: web, path: spec.replicas}
