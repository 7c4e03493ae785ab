about: Flux fills in variables, so a live value with `${` is written escaped. A field that a variable gives is declined.
  The Kustomization in the cluster names the commit that it has applied, and the edit is proven against the checkout.
alone: true
files:
  definitions.yaml: |
    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: kustomizations.kustomize.toolkit.fluxcd.io},
     spec: {group: kustomize.toolkit.fluxcd.io, scope: Namespaced, names: {kind: Kustomization, plural: kustomizations},
            versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    ---
    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gitrepositories.source.toolkit.fluxcd.io},
     spec: {group: source.toolkit.fluxcd.io, scope: Namespaced, names: {kind: GitRepository, plural: gitrepositories},
            versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  apps/a/kustomization.yaml: 'resources: [a.yaml]'
  apps/a/a.yaml: '{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: $NS}, data: {level: info}}'
  apps/b/kustomization.yaml: |
    resources: [../../base]
  base/kustomization.yaml: 'resources: [b.yaml]'
  base/b.yaml: '{apiVersion: v1, kind: ConfigMap, metadata: {name: b, namespace: $NS}, data: {level: info}}'
  apps/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings, namespace: $NS}
    data:
      region: ${REGION}
      script: echo hello
setup: |
  git init -q -b main
  git remote add origin https://git.example.com/acme/fleet.git
  commit applied
  kubectl apply -f definitions.yaml
  kubectl wait --for condition=established -f definitions.yaml
  kubectl create -f - <<EOF
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {name: fleet}
  spec: {url: 'https://git.example.com/acme/fleet.git', ref: {branch: main}}
  ---
  apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {name: apps}
  spec: {path: ./apps, sourceRef: {kind: GitRepository, name: fleet}, postBuild: {substitute: {REGION: north}}}
  status: {lastAppliedRevision: 'main@sha1:$(git rev-parse HEAD)'}
  EOF
  sed 's/${REGION}/north/' apps/settings.yaml |
    kubectl apply --server-side --field-manager kustomize-controller -f - -f apps/a/a.yaml -f base/b.yaml
  kubectl patch configmap settings -p '{"data": {"region": "south", "script": "echo ${HOME}"}}'
  kubectl patch configmap b -p '{"data": {"level": "debug"}}'
cleanup: kubectl delete -f definitions.yaml
check: --flux --namespace $NS
real:
  - {kind: ConfigMap, name: settings, path: region}
  - {kind: ConfigMap, name: settings, path: script}
  - {kind: ConfigMap, name: b, path: level}
then: |
  exits 1 driftsift keep --flux --namespace $NS --yes
  grep -qF 'echo $${HOME}' apps/settings.yaml
  grep -qxF '  region: ${REGION}' apps/settings.yaml
  git diff --quiet base apps/a
  kubectl kustomize apps/b | grep 'level: debug' >/dev/null
