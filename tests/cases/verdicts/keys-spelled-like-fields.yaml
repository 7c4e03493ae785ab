about: >-
  A person adds keys to a ConfigMap, a Secret and a Service's annotations that are spelled like fields with
  a default, and hold that default. The server fills in no key of the user's, so each is drift. Nor is an
  operator's key risky for being spelled like a field that is.
files:
  app.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: runner}
    data: {image: 'job:1'}
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: runner}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: runner}
    spec: {selector: {app: runner}, ports: [{port: 80}]}
setup: |
  kubectl apply -f app.yaml
  kubectl patch configmap runner -p 'data: {imagePullPolicy: IfNotPresent, failurePolicy: Fail}'
  kubectl patch configmap runner --field-manager acme-operator -p 'data: {command: run}'
  kubectl patch secret runner -p 'stringData: {type: Opaque}'
  kubectl annotate service runner clusterIP=192.0.2.7
check: --manifests app.yaml
real:
  - {kind: ConfigMap, name: runner, path: imagePullPolicy, by: kubectl-patch}
  - {kind: ConfigMap, name: runner, path: failurePolicy, by: kubectl-patch}
  - {kind: Secret, name: runner, path: data, by: kubectl-patch}
  - {kind: Service, name: runner, path: annotations, by: kubectl-annotate}
spurious: [controller-addition]
