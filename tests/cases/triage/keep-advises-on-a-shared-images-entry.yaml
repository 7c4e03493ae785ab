about: One entry of images serves two workloads, and only one has been given another. The advice says that a patch
  alone will not do. With no base, nothing is said of an empty one.
files:
  base/kustomization.yaml: |
    resources: [web.yaml, worker.yaml]
  base/web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 1
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: main
              image: example.com/shop:1.4
  prod/kustomization.yaml: |
    resources: [../base]
    images: [{name: example.com/shop, newTag: "2.0"}]
setup: |
  sed 's/web/worker/' base/web.yaml >base/worker.yaml
  git init -q -b main
  commit deployed
  kubectl apply -k prod
  kubectl set image deployment/web main=example.com/shop:2.1
check: -- kubectl apply -k prod
real:
  - {kind: Deployment, name: web, path: image}
then: |
  exits 1 driftsift keep --yes -- kubectl apply -k prod >../said.txt 2>&1
  git diff --quiet
  grep -q 'remove it and give each workload its image in a patch' ../said.txt
  exits 1 grep 'The base holds no manifests' ../said.txt
  mkdir ../empty
  echo '{apiVersion: v1, kind: List, items: []}' >../empty/none.yaml
  driftsift check --manifests prod --base-manifests ../empty >../said.txt 2>&1 || true
  grep -q 'The base holds no manifests' ../said.txt
