about: >-
  An image updater moves the Deployment to a newer tag. It is a controller, but nothing entitles it to a
  declared image, and the next apply would roll it back. Its annotation is no drift.
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: web, image: "nginx:1.27"}]
setup: |
  kubectl apply -f app.yaml
  kubectl patch deployment web --field-manager keel -p '
    spec:
      template:
        metadata: {annotations: {keel.sh/update-time: "2025-01-06 10:00:00"}}
        spec: {containers: [{name: web, image: "nginx:1.29"}]}'
check: --manifests app.yaml
real:
  - {kind: Deployment, name: web, path: image, by: keel}
