about: >-
  One tenant goes and another comes, and their ids look like hashes. Nothing that named the one now names the other, so
  that is a deletion. The settings have such a reference, and are renamed.
files:
  old.yaml: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: tenant-3fa91c}, data: {plan: gold}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: settings-77ab01}, data: {level: info}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: index}, data: {settings: settings-77ab01}}
setup: |
  kubectl apply -f old.yaml
  sed 's/3fa91c/b20e44/; s/77ab01/09cd3e/; s/info/warn/' old.yaml >new.yaml
check: --manifests new.yaml --base-manifests old.yaml
real:
  - {comparison: change, kind: ConfigMap, name: tenant-3fa91c, edit: removed}
  - {comparison: change, kind: ConfigMap, name: tenant-b20e44, edit: added}
  - {comparison: change, kind: ConfigMap, name: settings-09cd3e, edit: added}
  - {comparison: change, kind: ConfigMap, name: settings-09cd3e, path: level}
  - {comparison: change, kind: ConfigMap, name: index, path: settings}
