about: >-
  Flux's kustomize-controller takes over what kubectl wrote, so an addition goes, unless the object asks
  for a merge or is never updated. An object that may not be pruned stays when the branch removes it. Flux's
  writes are imitated under its manager's name.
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
  kubectl apply --server-side --field-manager kustomize-controller -f deploy
  kubectl patch configmap plain merged -p 'data: {debug: all}'
  kubectl patch configmap seeded -p 'data: {level: trace}'
check: --manifests deploy/kept.yaml --base-manifests deploy
real:
  - {kind: ConfigMap, name: plain, path: debug, overwritten: true}
  - {kind: ConfigMap, name: merged, path: debug, overwritten: false}
  - {kind: ConfigMap, name: seeded, path: level, overwritten: false}
  - {comparison: change, kind: ConfigMap, name: pruned, edit: removed}
  - {comparison: change, kind: ConfigMap, name: labelled, edit: orphaned}
  - {comparison: change, kind: ConfigMap, name: annotated, edit: orphaned}
