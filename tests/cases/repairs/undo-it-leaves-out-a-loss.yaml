about: >-
  A password is rotated in a Secret, and another is typed over a variable that read one. "Undo it" repairs the rest of
  both objects, and leaves those and the reference that would clash with the typed one. Naming a finding repairs it.
  A command for a hidden value holds only until the object is written again.
files:
  deploy/all.yaml: |
    apiVersion: v1
    kind: Secret
    metadata: {name: login}
    stringData: {password: leaked-maple-31, token: cedar-bridge-19}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
            - name: main
              image: example.com/web:1
              env: [{name: DB_PASSWORD, valueFrom: {secretKeyRef: {name: login, key: password}}}]
setup: |
  kubectl apply -f deploy
  kubectl patch secret login -p '{"stringData": {"password": "rotated-alder-87"}, "data": {"token": null}}'
  kubectl set env deployment/web DB_PASSWORD=typed-birch-64
  kubectl set image deployment/web main=example.com/web:debug
check: --manifests deploy
real:
  - {kind: Secret, name: login}
  - {kind: Deployment, name: web}
hidden: [leaked-maple-31, cedar-bridge-19, rotated-alder-87, typed-birch-64]
then: |
  outdated=$(undo_it -f deploy)
  kubectl patch secret login -p 'stringData: {password: rotated-again-12}'
  while read -r command; do eval "$command" || true; done <<<"$outdated"
  is '' secret/login '{.data.token}'
  is 'example.com/web:1 typed-birch-64' deployment/web '{..image} {..env[0].value}'

  eval "$(undo_it -f deploy)"
  is "$(printf cedar-bridge-19 | base64) $(printf rotated-again-12 | base64)" secret/login '{.data.token} {.data.password}'
  driftsift repair -f deploy --yes --finding "$(finding data.password -f deploy)"
  is "$(printf leaked-maple-31 | base64)" secret/login '{.data.password}'
