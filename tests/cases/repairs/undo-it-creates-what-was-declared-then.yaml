about: >-
  "Undo it" for a deleted object declines once its manifest has changed. The only field of another object is edited,
  which leaves no trace of a server-side apply, and the next one must still meet no conflict.
files:
  deploy/banner.yaml: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: banner}, data: {text: sale}}
  deploy/account.yaml: |
    {apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}
  pool.yaml: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: pool}, data: {size: "1"}}
setup: |
  kubectl apply -f deploy
  kubectl delete configmap banner
  kubectl apply --server-side -f pool.yaml
  kubectl patch configmap pool -p 'data: {size: "9"}'
check: -f deploy
real:
  - {kind: ConfigMap, name: banner}
then: |
  reviewed=$(undo_it -f deploy)
  sed -i s/sale/closed/ deploy/banner.yaml
  exits 1 eval "$reviewed"
  absent configmap banner
  driftsift repair -f pool.yaml --yes
  sed 's/"1"/"2"/' pool.yaml | kubectl apply --server-side -f -
