about: >-
  Two releases share a namespace and a definition from crds/. Someone edits the custom resource of
  one of them.
source: https://github.com/databus23/helm-diff/issues/917
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: queue
    version: 1.0.0
  chart/crds/queue.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: queues.$NS.example.com}
    spec:
      group: $NS.example.com
      scope: Namespaced
      names: {kind: Queue, plural: queues}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
  chart/templates/queue.yaml: |
    apiVersion: $NS.example.com/v1
    kind: Queue
    metadata:
      name: {{ .Release.Name }}
    spec: {maxConsumers: 10, durable: true}
setup: |
  helm install billing ./chart
  helm install orders ./chart
  kubectl patch queues.$NS.example.com orders --type merge -p '{"spec": {"maxConsumers": 30}}'
cleanup: |
  kubectl delete crd queues.$NS.example.com --wait=false
check: --all-releases --namespace $NS
real:
  - {kind: Queue, name: orders, path: maxConsumers, by: kubectl}
