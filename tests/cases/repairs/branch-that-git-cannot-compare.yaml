about: >-
  A server-side apply keeps no copy. A branch's edit is not written from a pipe, from a clone that lacks the default
  branch, or from a file that git does not track. A default that the branch spells out is no sign that it was deployed.
files:
  origin/deploy/all.yaml: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: pool}, data: {size: "1", mode: live}}
  origin/service.yaml: |
    {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80, name: web}]}}
setup: |
  cd origin; git init -q -b main; commit deployed
  kubectl apply --server-side -f deploy
  kubectl apply -f service.yaml
  kubectl patch configmap pool -p 'data: {size: "9"}'
  git checkout -qb next
  sed -i 's/"1"/"2"/' deploy/all.yaml
  sed -i 's/name: web}]/name: http}], type: ClusterIP/' service.yaml
  commit unmerged
  git checkout -q main
  git clone -q --depth 1 --branch next "file://$PWD" ../shallow
  git checkout -q next
check: --manifests origin/service.yaml
unknown:
  - {kind: Service, name: web, path: name}
then: |
  exits 1 driftsift repair -f shallow/deploy --yes
  cd origin
  exits 1 driftsift repair -f - --yes <deploy/all.yaml
  is 9 configmap/pool '{.data.size}'
  git checkout -q main
  kubectl create configmap draft --dry-run=client -o yaml >draft.yaml
  driftsift repair -f service.yaml -f draft.yaml --yes
  absent configmap draft
  driftsift repair -f - --yes <deploy/all.yaml
  is 1 configmap/pool '{.data.size}'
