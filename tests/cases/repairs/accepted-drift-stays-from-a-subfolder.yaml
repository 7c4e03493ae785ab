about: >-
  The repository's driftsift.yaml accepts the replicas. An operator repairs from the folder of the manifests, where
  that file is not read. The accepted replicas must stay. From the root, the image is still put back.
files:
  deploy/web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
            - name: main
              image: example.com/web:1.4
  driftsift.yaml: |
    version: 1
    ignore:
      - resource: {kind: Deployment, name: web}
        path: spec.replicas
        reason: Scaled up for the sale.
setup: |
  git init -q -b main; commit deployed
  kubectl apply -f deploy
  kubectl scale deployment web --replicas 12
  kubectl set image deployment/web main=example.com/web:debug
check: --manifests deploy
real:
  - {kind: Deployment, name: web, path: image}
then: |
  (cd deploy; driftsift repair --manifests . --yes) || true
  is 12 deployment/web '{.spec.replicas}'
  driftsift repair --manifests deploy --yes
  is example.com/web:1.4 deployment/web '{.spec.template.spec.containers[0].image}'
