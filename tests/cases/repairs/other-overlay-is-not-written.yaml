about: >-
  The production overlay is deployed. An operator names the staging overlay by mistake, or has the wrong context. Each
  value that differs was written by the deploy itself, so a repair of everything must not point production at the
  staging database. With the right overlay it still puts back the image.
files:
  base/kustomization.yaml: |
    resources: [web.yaml]
  base/web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 1
      selector: {matchLabels: {app: web}}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
            - name: main
              image: example.com/web:1.4
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {database: localhost}
  overlays/production/kustomization.yaml: |
    resources: [../../base]
    replicas: [{name: web, count: 6}]
    patches:
      - patch: |
          {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {database: db.example.com}}
  overlays/staging/kustomization.yaml: |
    resources: [../../base]
    replicas: [{name: web, count: 1}]
    patches:
      - patch: |
          {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {database: staging-db.example.com}}
setup: |
  git init -q -b main; commit deployed
  kubectl apply -k overlays/production
  kubectl set image deployment/web main=example.com/web:hotfix
check: --manifests overlays/production
real:
  - {kind: Deployment, name: web, path: image}
then: |
  driftsift repair --manifests overlays/staging --yes || true
  is db.example.com configmap/settings '{.data.database}'
  is 6 deployment/web '{.spec.replicas}'
  driftsift repair --manifests overlays/production --yes
  is example.com/web:1.4 deployment/web '{.spec.template.spec.containers[0].image}'
