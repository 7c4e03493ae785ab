about: >-
  A directory holds YAML, JSON and a file that is no manifest. Someone deletes a Service, whose name a
  ConfigMap shares, and a Job that has no TTL to explain its absence.
source: https://github.com/roboll/helmfile/issues/2013
files:
  deploy/README.md: |
    The shop: apply this folder.
  deploy/shop.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: shop}
    data: {colour: blue}
    ---
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: shop}
  deploy/service.json: |
    {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "shop"}, "spec": {"ports": [{"port": 80}]}}
  deploy/jobs/migrate.yml: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate}
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: migrate, image: "example.com/migrate:12"}]
setup: |
  kubectl apply -R -f deploy
  kubectl delete service/shop job/migrate
check: --manifests deploy
real:
  - {kind: Service, name: shop}
  - {kind: Job, name: migrate}
