about: >-
  Flux obeys `reconcile: disabled`, `ssa: Ignore` and `prune: disabled` on the live object too, and its Kustomization's
  `suspend` and `ignore`. So these hotfixes stay, and a marked object outlives its removal. `ssa: IfNotPresent` counts only
  in a manifest. Flux's writes are imitated under its manager's name.
alone: true
files:
  flux.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: kustomizations.kustomize.toolkit.fluxcd.io}
    spec:
      group: kustomize.toolkit.fluxcd.io
      scope: Namespaced
      names: {kind: Kustomization, plural: kustomizations}
      versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
  owners.yaml: |
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: resting}
    spec: {suspend: true}
    ---
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: shop}
    spec: {ignore: [{paths: [/data/level], target: {name: tuned}}]}
  manifest: |
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: NAME
      labels: {kustomize.toolkit.fluxcd.io/name: OWNER, kustomize.toolkit.fluxcd.io/namespace: $NS}
    data: {level: info}
setup: |
  mkdir deploy
  for name in paused skipped seeded tuned; do sed "s/NAME/$name/; s/OWNER/shop/" manifest; done >deploy/kept.yaml
  sed "s/NAME/suspended/; s/OWNER/resting/" manifest >>deploy/kept.yaml
  sed "s/NAME/spared/; s/OWNER/shop/" manifest >deploy/dropped.yaml
  kubectl apply -f flux.yaml
  until_true kubectl apply -f owners.yaml
  kubectl apply --server-side --field-manager kustomize-controller -f deploy
  kubectl annotate configmap paused kustomize.toolkit.fluxcd.io/reconcile=disabled
  kubectl annotate configmap skipped kustomize.toolkit.fluxcd.io/ssa=Ignore
  kubectl annotate configmap seeded kustomize.toolkit.fluxcd.io/ssa=IfNotPresent
  kubectl annotate configmap spared kustomize.toolkit.fluxcd.io/prune=disabled
  kubectl patch configmap paused skipped seeded tuned suspended -p 'data: {level: trace}'
cleanup: kubectl delete -f flux.yaml
check: --manifests deploy/kept.yaml --base-manifests deploy
real:
- {kind: ConfigMap, name: paused, path: level, overwritten: false}
- {kind: ConfigMap, name: skipped, path: level, overwritten: false}
- {kind: ConfigMap, name: suspended, path: level, overwritten: false}
- {kind: ConfigMap, name: seeded, path: level, overwritten: true}
- {comparison: change, kind: ConfigMap, name: spared, edit: orphaned}
optional:
- {kind: ConfigMap, name: paused, path: reconcile, overwritten: false}
- {kind: ConfigMap, name: skipped, path: ssa, overwritten: false}
- {kind: ConfigMap, name: seeded, path: ssa}
- {kind: ConfigMap, name: spared, path: prune, overwritten: false}
ignored:
- {kind: ConfigMap, name: tuned, path: level}
