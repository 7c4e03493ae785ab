about: >-
  An operator means to repair staging, and has production's context. The image in staging's files was deployed here
  too, but the database was not, so production's hotfix stays. A report still offers to undo it, since it shows where.
files:
  production/all.yaml: &all |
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
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {database: db.example.com}}
  staging/all.yaml: *all
  staging/debug.yaml: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: debug}}
setup: |
  sed -i s/db.example/staging.example/ staging/all.yaml
  kubectl apply -f production
  kubectl set image deployment/web main=example.com/web:hotfix
check: --manifests production
real:
  - {kind: Deployment, name: web, path: image}
then: |
  exits 1 driftsift repair -f staging --yes
  is example.com/web:hotfix deployment/web '{..image}'
  eval "$(undo_it -f staging)"
  is example.com/web:1 deployment/web '{..image}'
  is db.example.com configmap/settings '{.data.database}'
  absent configmap debug
