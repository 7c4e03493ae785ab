about: An Application that is synced by hand is behind main, which has a newer value and one more object. Neither is
  drift. The branch adds an Application whose namespace Argo CD creates, and that does not fail.
alone: true
files:
  definition.yaml: |
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: applications.argoproj.io},
       spec: {group: argoproj.io, scope: Namespaced, names: {kind: Application, plural: applications},
              versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  web/web.yaml: '{apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {level: info}}'
  docs/docs.yaml: '{apiVersion: v1, kind: ConfigMap, metadata: {name: docs}}'
  apps/web.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: web, namespace: $NS}
    spec:
      source: {repoURL: 'https://git.example.com/acme/fleet.git', path: web}
      destination: {name: in-cluster, namespace: $NS}
setup: |
  kubectl apply -f definition.yaml
  kubectl wait --for condition=established crd/applications.argoproj.io
  kubectl apply -f apps
  kubectl apply --field-manager argocd-controller -f web
  kubectl patch application web --type merge -p '
    status:
      sync: {status: OutOfSync, revision: newer}
      history: [{revision: older}]
      resources:
        - {version: v1, kind: ConfigMap, namespace: $NS, name: web, status: OutOfSync}
        - {version: v1, kind: ConfigMap, namespace: $NS, name: later, status: OutOfSync}'
  sed -i 's/info/warn/' web/web.yaml
  sed 's/name: web/name: later/' web/web.yaml >web/later.yaml
  git init -q -b main
  git remote add origin https://git.example.com/acme/fleet.git
  commit base
  git switch -qc change
  sed 's/web/docs/; /destination/s/}/-docs}/' apps/web.yaml >apps/docs.yaml
  echo '  syncPolicy: {automated: {}, syncOptions: [CreateNamespace=true]}' >>apps/docs.yaml
  commit change
cleanup: kubectl delete -f definition.yaml
check: --manifests apps --base-ref main
real:
  - {comparison: change, kind: Application, name: docs, edit: added}
  - {comparison: change, kind: ConfigMap, name: docs, edit: added, failsDeploy: false}
