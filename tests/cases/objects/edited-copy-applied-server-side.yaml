about: >-
  Someone applies an edited copy server-side, under the deployer's own manager name. No mutating webhook
  or policy matches the object, so admission cannot explain the value.
source: https://github.com/pulumi/pulumi-kubernetes/issues/641
files:
  service.yaml: |
    apiVersion: v1
    kind: Service
    metadata: {name: shop}
    spec:
      selector: {app: shop}
      ports: [{port: 80, targetPort: 8080}]
setup: |
  kubectl apply --server-side -f service.yaml
  sed s/8080/9090/ service.yaml | kubectl apply --server-side -f -
check: --manifests service.yaml
real:
  - {kind: Service, name: shop, path: targetPort, by: kubectl}
