about: >-
  A branch takes a workload's service account away. The server restores it from the deprecated field that mirrors
  it. The apply exits with 0, and the pods keep the account's rights.
files:
  base/web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 0
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          serviceAccountName: admin
          containers: [{name: web, image: "example.com/web:1.0"}]
setup: |
  kubectl create serviceaccount admin
  kubectl apply -f base
  mkdir branch
  grep -v serviceAccountName base/web.yaml >branch/web.yaml
check: --manifests branch --base-manifests base
deploy: |
  kubectl apply -f branch
  is '' deployment/web '{.spec.template.spec.serviceAccountName}'
then: |
  is admin deployment/web '{.spec.template.spec.serviceAccountName}'
real:
- {comparison: change, kind: Deployment, name: web, path: serviceAccountName, failsDeploy: true}
