about: >-
  Flux's kustomize-controller takes over what kubectl wrote, so an addition goes, unless the object asks
  for a merge or is never updated. An object that may not be pruned stays when the branch removes it. Flux's
  writes are imitated under its manager's name. kubectl obeys no such annotation.
files:
  deploy/kept.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: plain}
    data: {level: info}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: merged, annotations: {kustomize.toolkit.fluxcd.io/ssa: merge}}
    data: {level: info}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: seeded, annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}}
    data: {level: info}
  deploy/by-kubectl.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: not-flux, annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}}
    data: {level: info}
  deploy/dropped.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: pruned}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: labelled, labels: {kustomize.toolkit.fluxcd.io/prune: disabled}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: annotated, annotations: {argocd.argoproj.io/sync-options: "Validate=false,Prune=false"}}
setup: |
  kubectl apply --server-side --field-manager kustomize-controller -f deploy/kept.yaml -f deploy/dropped.yaml
  kubectl apply -f deploy/by-kubectl.yaml
  kubectl patch configmap plain merged -p 'data: {debug: all}'
  kubectl patch configmap seeded not-flux -p 'data: {level: trace}'
check: --manifests deploy/kept.yaml --manifests deploy/by-kubectl.yaml --base-manifests deploy
real:
  - {kind: ConfigMap, name: plain, path: debug, overwritten: true}
  - {kind: ConfigMap, name: merged, path: debug, overwritten: false}
  - {kind: ConfigMap, name: seeded, path: level, overwritten: false}
  - {kind: ConfigMap, name: not-flux, path: level, overwritten: true}
  - {comparison: change, kind: ConfigMap, name: pruned, edit: removed}
  - {comparison: change, kind: ConfigMap, name: labelled, edit: orphaned}
  - {comparison: change, kind: ConfigMap, name: annotated, edit: orphaned}
