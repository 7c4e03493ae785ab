about: >-
  A server-side apply keeps no copy, and the hotfix has taken the deployer's mark off the image. So only git shows
  that a branch's image and its new ConfigMap were never deployed. Not even naming them writes them. Where the branch is
  what gets deployed, --base-ref says so.
files:
  deploy/web.yaml: |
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
setup: |
  git init -q -b main; commit deployed
  kubectl apply --server-side -f deploy
  kubectl set image deployment/web main=example.com/web:hotfix
  git checkout -qb next
  sed -i s/web:1/web:2/ deploy/web.yaml
  kubectl create configmap flags --dry-run=client -o yaml >deploy/flags.yaml
  commit unmerged
check: --manifests deploy
real:
  - {kind: Deployment, name: web, path: image}
unknown:
  - {kind: ConfigMap, name: flags}
then: |
  exits 1 driftsift repair -f deploy --yes
  exits 1 driftsift repair -f deploy --yes --finding "$(finding image -f deploy)"
  is example.com/web:hotfix deployment/web '{..image}'
  absent configmap flags
  driftsift repair -f deploy --base-ref main --yes
  is example.com/web:1 deployment/web '{..image}'

  kubectl apply --server-side -f deploy
  kubectl delete configmap flags
  exits 1 driftsift check -f deploy
  driftsift repair -f deploy --base-ref HEAD --yes
  kubectl get configmap flags
