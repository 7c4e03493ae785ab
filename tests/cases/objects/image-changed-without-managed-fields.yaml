about: >-
  The object has lost its managedFields, so nothing says who wrote what. The image differs all the same,
  and the defaults are still only defaults.
source: https://github.com/databus23/helm-diff/issues/375
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - {name: web, image: "nginx:1.27", ports: [{containerPort: 80}], resources: {limits: {cpu: 0.5}}}
setup: |
  kubectl create -f app.yaml
  kubectl patch deployment web --type merge -p '{"metadata": {"managedFields": [{}]}}'
  kubectl set image deployment/web web=nginx:1.25
  test -z "$(kubectl get deployment web -o jsonpath={.metadata.managedFields})"
check: --manifests app.yaml
real:
  - {kind: Deployment, name: web, path: image}
