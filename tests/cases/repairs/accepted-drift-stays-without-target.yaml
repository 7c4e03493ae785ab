about: >-
  The configuration accepts the replicas for the target production, which the nightly job passes as a flag. An
  operator repairs from the same folder and leaves out --target. The accepted replicas must stay. With the flag, the
  image is still put back.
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
      - target: production
        resource: {kind: Deployment, name: web}
        path: spec.replicas
        reason: Scaled up for the sale.
setup: |
  kubectl apply -f deploy
  kubectl scale deployment web --replicas 12
  kubectl set image deployment/web main=example.com/web:debug
check: --manifests deploy --target production
real:
  - {kind: Deployment, name: web, path: image}
then: |
  driftsift repair --manifests deploy --yes || true
  is 12 deployment/web '{.spec.replicas}'
  driftsift repair --manifests deploy --target production --yes
  is example.com/web:1.4 deployment/web '{.spec.template.spec.containers[0].image}'
  is 12 deployment/web '{.spec.replicas}'
