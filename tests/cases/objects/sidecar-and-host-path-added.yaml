about: Someone patches in a debugging container and a host volume, then restarts the Deployment.
source: https://github.com/fluxcd/helm-controller/issues/896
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
          containers: [{name: web, image: "nginx:1.27"}]
          volumes: [{name: cache, emptyDir: {}}]
setup: |
  kubectl apply --server-side -f app.yaml
  kubectl patch deployment web -p '
    spec:
      template:
        spec:
          containers: [{name: toolbox, image: busybox, volumeMounts: [{name: node-logs, mountPath: /logs}]}]
          volumes: [{name: node-logs, hostPath: {path: /var/log}}]'
  kubectl rollout restart deployment web
check: --manifests app.yaml
real:
  - {kind: Deployment, name: web, path: toolbox, by: kubectl-patch}
  - {kind: Deployment, name: web, path: node-logs, by: kubectl-patch}
