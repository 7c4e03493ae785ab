about: An Application deploys a folder. Argo CD's copy on the object is the record, and keep edits the checkout's file.
alone: true
files:
  definition.yaml: |
    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: applications.argoproj.io},
     spec: {group: argoproj.io, scope: Namespaced, names: {kind: Application, plural: applications},
            versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  web/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: web}
    data:
      level: info
setup: |
  git init -q -b main
  git remote add origin https://git.example.com/acme/fleet.git
  commit synced
  kubectl apply -f definition.yaml
  kubectl wait --for condition=established crd/applications.argoproj.io
  source="{repoURL: 'https://git.example.com/acme/fleet.git', path: web}"
  kubectl create -f - <<EOF
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata: {name: web}
  spec:
    source: $source
    destination: {name: in-cluster, namespace: $NS}
  status:
    sync: {status: OutOfSync, revision: '$(git rev-parse HEAD)'}
    history: [{revision: '$(git rev-parse HEAD)', source: $source}]
    resources: [{version: v1, kind: ConfigMap, namespace: $NS, name: web, status: OutOfSync}]
  EOF
  kubectl apply --field-manager argocd-controller -f web
  kubectl patch configmap web -p '{"data": {"level": "${LEVEL}"}}'
cleanup: kubectl delete -f definition.yaml
check: --argocd --namespace $NS
real:
  - {kind: ConfigMap, name: web, path: level}
then: |
  driftsift keep --argocd --namespace $NS --yes
  [[ $(git status --porcelain) == ' M web/settings.yaml' ]]
  driftsift keep --argocd --namespace $NS | grep 'In the code already' >/dev/null
  kubectl apply --field-manager argocd-controller -f web
  is '${LEVEL}' configmap/web '{.data.level}'
  # The same, where the Application is among the manifests.
  echo "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: web},
    spec: $(kubectl get application web -o jsonpath={.spec})}" >app.yaml
  commit kept
  kubectl patch configmap web -p '{"data": {"level": "trace"}}'
  driftsift keep --manifests app.yaml --yes
  grep -q trace web/settings.yaml
  # A second Application, for another cluster, makes the file a shared one.
  sed 's/in-cluster/staging/' app.yaml >staging.yaml
  commit shared
  kubectl patch configmap web -p '{"data": {"level": "loud"}}'
  exits 1 driftsift keep --manifests app.yaml --yes
  git diff --quiet
