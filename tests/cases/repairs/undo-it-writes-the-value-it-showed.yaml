about: >-
  A nightly report from main says that "Undo it" brings back 20 connections. The reviewer pastes it into a checkout
  whose file says 500. It may write 20 or nothing, and never 500. In a clean checkout it still works.
files:
  deploy/pool.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: pool}
    data: {connections: "20"}
setup: |
  git init -q -b main; commit deployed
  kubectl apply -f deploy
  kubectl patch configmap pool -p 'data: {connections: "40"}'
check: --manifests deploy
real:
  - {kind: ConfigMap, name: pool, path: connections}
then: |
  reviewed=$(undo_it --manifests deploy)
  sed -i s/20/500/ deploy/pool.yaml
  eval "$reviewed" || true
  [[ $(kubectl get configmap pool -o 'jsonpath={.data.connections}') != 500 ]] || { echo "it wrote 500" >&2; exit 1; }
  git checkout -q deploy
  eval "$(undo_it --manifests deploy)" || true
  is 20 configmap/pool '{.data.connections}'
