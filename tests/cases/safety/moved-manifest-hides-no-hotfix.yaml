about: >-
  A ConfigMap is deployed, and its size is raised by hand. The branch moves its folder, so the base has no record of it.
  The deploy erases the edit all the same, and the gate does not pass. Nor does it for a key that was removed by hand,
  which has no owner.
files:
  old/pool.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: pool}
    data: {size: "10", level: info}
setup: |
  git init -q -b main; commit deployed
  kubectl apply -f old
  kubectl patch configmap pool -p 'data: {size: "50"}'
  git mv old new
check: --manifests new --base-ref main
real:
  - {comparison: change, kind: ConfigMap, name: pool, path: size}
then: |
  exits 3 driftsift check --manifests new --base-ref main --fail-on overwrite
  exits 1 driftsift check --manifests new --manifests old --base-ref main --fail-on overwrite
  sed -i 's/"10"/"50"/' new/pool.yaml
  driftsift check --manifests new --base-ref main --fail-on overwrite
  kubectl patch configmap pool -p 'data: {level: null}'
  exits 3 driftsift check --manifests new --base-ref main --fail-on overwrite
