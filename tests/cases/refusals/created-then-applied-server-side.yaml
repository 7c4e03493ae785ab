about: >-
  The objects were made by `kubectl create` and are applied server-side since. The creation still owns each field, so
  the first change conflicts with it. A key under `stringData` meets no owner.
files:
  base/app.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {timeout: 30s}
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: login, labels: {app: web}}
    stringData: {password: cedar-30s}
setup: |
  kubectl create -f base
  kubectl apply --server-side -f base
  mkdir branch
  sed s/30s/90s/ base/app.yaml >branch/app.yaml
check: --manifests branch --base-manifests base
deploy: kubectl apply --server-side -f branch
then: is Y2VkYXItOTBz secret/login '{.data.password}'
real:
- {comparison: change, kind: ConfigMap, name: settings, path: timeout, failsDeploy: true}
- {comparison: change, kind: Secret, name: login, path: password, failsDeploy: false}
shown: [Force conflicts once]
