about: A restart stamps the pod template with an annotation and changes nothing that was declared.
source: https://github.com/fluxcd/flux2/issues/2526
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
  kubectl apply --server-side --field-manager kustomize-controller -f app.yaml
  kubectl rollout restart deployment web
check: --manifests app.yaml
