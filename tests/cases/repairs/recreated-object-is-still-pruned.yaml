about: >-
  kubectl deploys with an ApplySet, which labels each object so that it can be pruned. A ConfigMap is deleted and a
  repair creates it again. When the code later drops that ConfigMap, the deploy must prune it. A repair that declines
  must exit with 1. Either way it puts back the edited ConfigMap.
files:
  deploy/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {level: info}
  deploy/banner.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: banner}
    data: {text: sale}
setup: |
  KUBECTL_APPLYSET=true kubectl apply -n $NS --prune --applyset shop -f deploy
  kubectl delete configmap banner
  kubectl patch configmap settings -p 'data: {level: debug}'
check: --manifests deploy
noticed:
  - {kind: ConfigMap, name: banner}
  - {kind: ConfigMap, name: settings, path: level}
then: |
  if driftsift repair --manifests deploy --yes; then kubectl get configmap banner; fi
  is info configmap/settings '{.data.level}'
  rm deploy/banner.yaml
  KUBECTL_APPLYSET=true kubectl apply -n $NS --prune --applyset shop -f deploy
  [[ -z $(kubectl get configmap banner --ignore-not-found) ]] || { echo "banner is left behind" >&2; exit 1; }
