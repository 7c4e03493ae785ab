about: >-
  A rule for a rotated password holds neither the password nor a hash of it, and the file is created for it. The next
  rotation is drift again.
files:
  login.yaml: |
    apiVersion: v1
    kind: Secret
    metadata: {name: login}
    stringData: {password: first-of-many}
setup: |
  kubectl apply -f login.yaml
  kubectl patch secret login -p 'stringData: {password: maple-lantern-47}'
check: --manifests login.yaml
real:
  - {kind: Secret, name: login, path: password}
then: |
  driftsift accept -f login.yaml --finding "$(finding password -f login.yaml)" --reason rotated >said.txt
  exits 1 grep -e maple-lantern -e bWFwbGUtbGFudGVybi00N -e 'value:' driftsift.yaml said.txt
  exits 1 grep -E '[0-9a-f]{16}' driftsift.yaml
  driftsift check -f login.yaml
  sleep 1
  kubectl patch secret login -p 'stringData: {password: cedar-window-12}'
  exits 1 driftsift check -f login.yaml
