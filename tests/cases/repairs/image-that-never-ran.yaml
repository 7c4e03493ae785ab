about: >-
  Two overlays differ only in the image, which a hotfix has taken from the deployer. The Deployment's ReplicaSets still
  show that staging's image never ran here.
files:
  production.yaml: &web |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers: [{name: main, image: "example.com/web:1"}]
  staging.yaml: *web
setup: |
  sed -i s/web:1/web:next/ staging.yaml
  kubectl apply --server-side -f production.yaml
  until_true sh -c 'kubectl get replicasets -o yaml | grep web:1'
  kubectl set image deployment/web main=example.com/web:hotfix
check: --manifests production.yaml
real:
  - {kind: Deployment, name: web, path: image}
then: |
  exits 1 driftsift repair -f staging.yaml --yes
  is example.com/web:hotfix deployment/web '{..image}'
  driftsift repair -f production.yaml --yes
  is example.com/web:1 deployment/web '{..image}'
