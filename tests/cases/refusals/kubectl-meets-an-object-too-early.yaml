about: >-
  kubectl looks up every kind first, and then goes through its files by name. So it fails on an object whose definition
  it brings, and on one that comes before its namespace. One that comes after its namespace is created.
files:
  app/base.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings, namespace: $NS}
    data: {timeout: 30s}
  new/config.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: early, namespace: $NS-new}
  new/namespace.yaml: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: $NS-new}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: timely, namespace: $NS-new}
  new/pools.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: pools.$NS.example.com}
    spec:
      group: $NS.example.com
      scope: Namespaced
      names: {plural: pools, kind: Pool}
      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    ---
    apiVersion: $NS.example.com/v1
    kind: Pool
    metadata: {name: main, namespace: $NS}
setup: |
  kubectl apply -f app
  git init -q
  commit base
  cp new/* app
cleanup: kubectl delete --wait=false --ignore-not-found namespace/$NS-new crd/pools.$NS.example.com
check: --base-ref HEAD -- kubectl apply -f app
deploy: kubectl apply -f app
then: |
  kubectl get --namespace $NS-new configmap/timely
  absent --namespace $NS-new configmap/early
  absent pools.$NS.example.com/main
real:
- {comparison: change, kind: ConfigMap, name: early, failsDeploy: true}
- {comparison: change, kind: ConfigMap, name: timely, failsDeploy: false}
- {comparison: change, kind: Pool, name: main, failsDeploy: true}
- {comparison: change, kind: Namespace, name: $NS-new, failsDeploy: false}
- {comparison: change, kind: CustomResourceDefinition, name: pools.$NS.example.com, failsDeploy: false}
