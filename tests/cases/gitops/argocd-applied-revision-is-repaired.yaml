about: An Application applies a chart server-side, and the checkout is one commit ahead of what it has synced. Someone
  changes one key, removes another and replaces a random one. The applied revision gives the old values, which repair
  puts back. It must not write the newer commit's value, nor a random one that was never deployed.
alone: true
files:
  definition.yaml: |
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: applications.argoproj.io},
       spec: {group: argoproj.io, scope: Namespaced, names: {kind: Application, plural: applications},
              versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  chart/Chart.yaml: '{apiVersion: v2, name: web, version: 1.0.0}'
  chart/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: web}
    data: {level: info, zone: north, pool: small, seed: 's{{ randAlpha 9 }}', salt: 's{{ randAlpha 9 }}'}
setup: |
  git init -q -b main
  git remote add origin https://git.example.com/acme/fleet.git
  commit synced
  kubectl apply -f definition.yaml
  kubectl wait --for condition=established crd/applications.argoproj.io
  source="{repoURL: 'https://git.example.com/acme/fleet.git', path: chart}"
  kubectl create -f - <<EOF
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata: {name: web}
  spec:
    source: $source
    destination: {name: in-cluster, namespace: $NS}
    syncPolicy: {syncOptions: [ServerSideApply=true]}
  status:
    sync: {status: OutOfSync, revision: newer}
    history: [{revision: '$(git rev-parse HEAD)', source: $source}]
    resources: [{version: v1, kind: ConfigMap, namespace: $NS, name: web, status: OutOfSync}]
  EOF
  helm template web chart | kubectl apply --server-side --field-manager argocd-controller -f -
  sed -i 's/info/warn/; s/small/large/' chart/templates/settings.yaml
  commit newer
  kubectl patch configmap web -p '{"data": {"level": "debug", "zone": null, "seed": "chosen"}}'
cleanup: kubectl delete -f definition.yaml
check: --argocd --namespace $NS
real:
  - {kind: ConfigMap, name: web, path: level, by: kubectl-patch}
  - {kind: ConfigMap, name: web, path: zone, edit: removed}
  - {kind: ConfigMap, name: web, path: seed, by: kubectl-patch}
spurious: [synced-value]
then: |
  exits 1 driftsift repair --argocd --namespace $NS --yes
  is 'info north small chosen' configmap/web '{.data.level} {.data.zone} {.data.pool} {.data.seed}'
