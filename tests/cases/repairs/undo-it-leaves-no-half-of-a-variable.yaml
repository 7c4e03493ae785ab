about: >-
  A variable's value was replaced by a reference. The file has a value that was never deployed, so that cannot be
  written. Taking the reference away alone would leave the variable empty.
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers: [{name: main, image: "example.com/web:1", env: [{name: HOST, value: one}]}]
setup: |
  kubectl apply -f web.yaml
  sed -i 's/value: one/value: two/' web.yaml
  kubectl patch deployment web --type json -p '[{op: replace, path: /spec/template/spec/containers/0/env/0,
    value: {name: HOST, valueFrom: {configMapKeyRef: {name: settings, key: host}}}}]'
check: --manifests web.yaml
real:
  - {kind: Deployment, name: web, path: HOST}
then: |
  eval "$(undo_it -f web.yaml || true)"
  exits 1 driftsift repair -f web.yaml --yes
  is settings deployment/web '{..configMapKeyRef.name}'
