about: Someone adds a key with kubectl edit. Applying the manifest again leaves it there.
source: https://github.com/kubernetes/kubectl/issues/1744
files:
  settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {colour: blue}
setup: |
  kubectl apply -f settings.yaml
  KUBE_EDITOR="sed -i '/^data:/a\\  banner.txt: closed'" kubectl edit configmap settings
  kubectl apply -f settings.yaml
check: --manifests settings.yaml
real:
  - {kind: ConfigMap, name: settings, path: banner, by: kubectl-edit}
