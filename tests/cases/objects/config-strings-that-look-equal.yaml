about: >-
  ConfigMap values are plain strings. They differ even when they would be equal as numbers, quantities
  or durations, and a key with an empty value is still a key.
files:
  settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {protocol: "1.0", memory: 1024Mi, timeout: 60s, prefix: "", colour: blue}
setup: |
  kubectl apply -f settings.yaml
  kubectl patch configmap settings -p '{"data": {"protocol": "1", "memory": "1Gi", "timeout": "1m0s", "prefix": null}}'
check: --manifests settings.yaml
real:
  - {kind: ConfigMap, name: settings, path: protocol, by: kubectl-patch}
  - {kind: ConfigMap, name: settings, path: memory, by: kubectl-patch}
  - {kind: ConfigMap, name: settings, path: timeout, by: kubectl-patch}
  - {kind: ConfigMap, name: settings, path: prefix}
