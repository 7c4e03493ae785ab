about: >-
  Someone rewrites three lists in another order and changes one threshold. The schema says that triggers
  is a map and zones a set, so their order is nothing; steps is an ordinary list, so its order counts.
source: https://github.com/databus23/helm-diff/issues/917
files:
  crd.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: scalers.$NS.example.com}
    spec:
      group: $NS.example.com
      scope: Namespaced
      names: {kind: Scaler, plural: scalers}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  properties:
                    zones: {type: array, x-kubernetes-list-type: set, items: {type: string}}
                    steps: {type: array, items: {type: string}}
                    triggers:
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [queue]
                      items:
                        type: object
                        required: [queue]
                        properties: {queue: {type: string}, threshold: {type: integer}}
  scaler.yaml: |
    apiVersion: $NS.example.com/v1
    kind: Scaler
    metadata: {name: worker}
    spec:
      zones: [north, south]
      steps: [drain, stop]
      triggers: [{queue: orders, threshold: 10}, {queue: mail, threshold: 50}]
setup: |
  kubectl apply -f crd.yaml
  until_true kubectl apply --server-side -f scaler.yaml
  kubectl patch -f scaler.yaml --type merge -p '
    spec:
      zones: [south, north]
      steps: [stop, drain]
      triggers: [{queue: mail, threshold: 500}, {queue: orders, threshold: 10}]'
cleanup: kubectl delete -f crd.yaml --wait=false
check: --manifests scaler.yaml
real:
  - {kind: Scaler, name: worker, path: threshold, by: kubectl-patch}
  - {kind: Scaler, name: worker, path: steps, by: kubectl-patch}
