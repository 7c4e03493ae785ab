about: >-
  Helm's patch removes the key from `stringData`, which the server does not store. So it stays in `data`, with the
  value that someone gave it, and the pods that read it still start.
files:
  chart/Chart.yaml: |
    {apiVersion: v2, name: shop, version: 1.0.0}
  chart/templates/app.yaml: |
    apiVersion: v1
    kind: Secret
    metadata: {name: login}
    stringData:
      password: cedar-19
      legacy: birch-64
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: web
              image: example.com/web:1.0
              env: [{name: OLD, valueFrom: {secretKeyRef: {name: login, key: legacy}}}]
setup: |
  helm install shop ./chart
  kubectl patch secret login -p '{"stringData": {"legacy": "aspen-07"}}'
  sed -i /birch-64/d chart/templates/app.yaml
check: -- helm upgrade shop ./chart
deploy: helm upgrade shop ./chart
then: is YXNwZW4tMDc= secret/login '{.data.legacy}'
real:
- {kind: Secret, name: login, path: legacy, overwritten: false}
- {comparison: change, kind: Secret, name: login, path: legacy, failsDeploy: false}
optional:
- {comparison: change, kind: Release, name: shop}
shown: [leaves this in the cluster]
