# shellcheck shell=bash
# Has the real Argo CD deploy main, edits some objects by hand, merges the branch, and dumps the
# cluster after each step. It runs in a network of its own, which ends with the test.
# shellcheck source=tests/argocd/repository.sh
source repository.sh
run=$PWD/../argocd
mkdir -p "$run/acme" "$run/bin" "$run/tmp"
git init -q --bare -b main "$run/acme/fleet.git"
git push -q "$run/acme/fleet.git" main v1

for kind in Application ApplicationSet AppProject; do
  subresources='{}'
  [[ $kind != ApplicationSet ]] || subresources='{status: {}}'
  kubectl apply -f - <<EOF
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ${kind,,}s.argoproj.io}
spec:
  group: argoproj.io
  scope: Namespaced
  names: {kind: $kind, plural: ${kind,,}s}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: $subresources
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
EOF
done
for namespace in argocd shop other; do kubectl create namespace "$namespace"; done
kubectl config set-context --current --namespace argocd
kubectl create configmap argocd-cm
kubectl create secret generic argocd-secret --from-literal server.secretkey=unused
kubectl label configmap/argocd-cm secret/argocd-secret app.kubernetes.io/part-of=argocd
cat >"$run/project.yaml" <<EOF
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: {name: default}
spec: {sourceRepos: ['*'], destinations: [{server: '*', namespace: '*'}]}
EOF
until_true kubectl apply -f "$run/project.yaml"

export ARGOCD_FAKE_IN_CLUSTER=true ARGOCD_GPG_ENABLED=false TMPDIR=$run/tmp
export ARGOCD_ASK_PASS_SOCK=$run/ask.sock ARGOCD_APPLICATIONSET_CONTROLLER_REQUEUE_AFTER=8s
start() { "$@" >"$run/${1##*/}.log" 2>&1 & }
# The program's name decides what it is, and which field manager it writes under.
start_argocd() {
  ln -s "$(command -v argocd-cli)" "$run/bin/argocd-$1"
  start "$run/bin/argocd-$1" "${@:2}"
}
start git daemon --export-all --listen=127.0.0.1 --base-path="$run"
start redis-server --bind 127.0.0.1 --save ''
start_argocd repo-server --redis localhost:6379 --revision-cache-expiration 2s --parallelismlimit 2
start_argocd application-controller --redis localhost:6379 --repo-server localhost:8081 --app-resync 8 --app-resync-jitter 0
start_argocd applicationset-controller --argocd-repo-server localhost:8081 --probe-addr :9081 --metrics-addr :9080

KINDS=applications,applicationsets,configmaps,deployments,secrets
# Waits until nothing has been made, deleted or synced for several of the controllers' rounds.
settle() {
  local before='' now
  while sleep 25; do
    now=$(kubectl get $KINDS -A -o 'jsonpath={range .items[*]}{.metadata.uid} {.status.sync.status} {.status.operationState.finishedAt}{end}')
    [[ $now != "$before" ]] || return 0
    before=$now
  done
}
dump() {
  for namespace in argocd shop other; do
    kubectl get $KINDS -n "$namespace" --field-selector metadata.name!=kube-root-ca.crt -o json --show-managed-fields
  done | gzip -9n >"$1.json.gz"
}

kubectl apply -f bootstrap
settle
dump deployed

for name in patched applied replaced respecting narrowed; do
  kubectl -n shop patch configmap "$name" -p '{"data": {"level": "debug", "tuned": "high", "added": "yes", "zone": null}}'
done
settle
dump edited

git push -q "$run/acme/fleet.git" change:main
settle
dump merged
