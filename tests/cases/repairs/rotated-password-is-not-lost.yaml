about: >-
  A leaked password is rotated by hand, in the database and in the Secret. That Secret holds the only copy, and no
  plan or report shows it. After a repair of everything, the new password must still be in a Secret, or in a file that
  only its owner can read. The ConfigMap beside it is put back.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
  chart/templates/all.yaml: |
    apiVersion: v1
    kind: Secret
    metadata: {name: database}
    stringData: {password: leaked-maple-31}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {level: info}
setup: |
  helm install shop ./chart
  kubectl patch secret database -p 'stringData: {password: rotated-alder-87}'
  kubectl patch configmap settings -p 'data: {level: debug}'
check: --release shop
noticed:
  - {kind: Secret, name: database, path: password}
  - {kind: ConfigMap, name: settings, path: level}
hidden:
  - rotated-alder-87
  - leaked-maple-31
then: |
  mkdir home; export HOME=$PWD/home TMPDIR=$PWD/home; unset XDG_STATE_HOME XDG_DATA_HOME XDG_CACHE_HOME
  value=rotated-alder-87; encoded=$(printf %s $value | base64)
  printed=$(driftsift repair --release shop --yes 2>&1) || true
  [[ $printed != *$value* && $printed != *$encoded* ]] || { echo "it printed the secret" >&2; exit 1; }
  in_cluster=$(kubectl get secrets -o yaml | grep -c $encoded || true)
  copies=$(grep -rlF -e $value -e $encoded . || true)
  [[ $in_cluster != 0 || -n $copies ]] || { echo "the only copy of the new value is gone" >&2; exit 1; }
  for copy in $copies; do [[ $(stat -c %a $copy) == ?00 ]] || { echo "others can read $copy" >&2; exit 1; }; done
  is info configmap/settings '{.data.level}'
