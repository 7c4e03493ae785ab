about: >-
  The deploy fills in ${TAG} and ${DB_HOST} on its way to kubectl. A repair from the files in git must not write the
  placeholders over the deployed values. With the filled-in files it still puts back the replicas.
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
              image: example.com/web:${TAG}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {database: "${DB_HOST}"}
setup: |
  git init -q -b main; echo rendered.yaml >.gitignore; commit deployed
  sed 's/${TAG}/1.4/; s/${DB_HOST}/db.example.com/' deploy/web.yaml >rendered.yaml
  kubectl apply -f rendered.yaml
  kubectl scale deployment web --replicas 5
check: --manifests rendered.yaml
real:
  - {kind: Deployment, name: web, path: replicas}
then: |
  driftsift repair --manifests deploy --yes || true
  is example.com/web:1.4 deployment/web '{.spec.template.spec.containers[0].image}'
  is db.example.com configmap/settings '{.data.database}'
  driftsift repair --manifests rendered.yaml --yes
  is 2 deployment/web '{.spec.replicas}'
