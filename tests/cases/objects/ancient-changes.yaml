about: More than ten controllers annotate an object, so the deployer's entry merges into ancient-changes. Nothing declared
  differs.
files:
  app.yaml: |-
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: d}
    spec: {selector: {matchLabels: {app: d}}, template: {metadata: {labels: {app: d}}, spec: {containers: [{name: c, image: "nginx:1.27", resources: {limits: {cpu: 0.5}}}]}}}
setup: |
  kubectl apply -f app.yaml
  sleep 1
  for i in $(seq 11); do kubectl annotate deploy d k$i=v --field-manager ctl$i; done
  kubectl set image deploy/d c=x
check: --manifests app.yaml
real:
- kind: Deployment
  name: d
  path: image
doubtful:
- kind: Deployment
  name: d
  path: annotations
