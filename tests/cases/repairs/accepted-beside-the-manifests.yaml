about: >-
  The nightly job runs in the folder of the manifests, whose driftsift.yaml accepts the drift. An operator repairs from
  the root. The drift stays until it is named.
files:
  deploy/pool.yaml: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: pool}, data: {size: "2", mode: live}}
  deploy/driftsift.yaml: |
    version: 1
    ignore: [{path: data.size, reason: Raised for the sale.}]
setup: |
  kubectl apply -f deploy/pool.yaml
  kubectl patch configmap pool -p 'data: {size: "12", mode: test}'
check: --manifests deploy/pool.yaml
real:
  - {kind: ConfigMap, name: pool}
then: |
  exits 1 driftsift repair -f deploy/pool.yaml --yes | grep 'line 2 of .*deploy/driftsift.yaml'
  is '12 live' configmap/pool '{.data.size} {.data.mode}'
  driftsift repair -f deploy/pool.yaml --yes --finding "$(finding size -f deploy/pool.yaml)"
  is 2 configmap/pool '{.data.size}'
