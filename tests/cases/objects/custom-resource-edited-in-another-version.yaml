about: >-
  The manifest uses v1beta1, while the cluster stores and prefers v1, which has a default of its own.
  Someone changes the interval through v1. That is the only drift.
source: https://github.com/external-secrets/external-secrets/issues/1031
files:
  crd.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: mirrors.$NS.example.com}
    spec:
      group: $NS.example.com
      scope: Namespaced
      names: {kind: Mirror, plural: mirrors}
      versions:
        - name: v1beta1
          served: true
          storage: false
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  properties: {origin: {type: string}, interval: {type: string}, mode: {type: string}}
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
                    origin: {type: string}
                    interval: {type: string}
                    mode: {type: string, default: Incremental}
  mirror.yaml: |
    apiVersion: $NS.example.com/v1beta1
    kind: Mirror
    metadata: {name: docs}
    spec: {origin: handbook, interval: 1h}
setup: |
  kubectl apply -f crd.yaml
  until_true kubectl apply -f mirror.yaml
  kubectl patch mirrors.v1.$NS.example.com docs --type merge -p '{"spec": {"interval": "1m0s"}}'
cleanup: kubectl delete -f crd.yaml --wait=false
check: --manifests mirror.yaml
real:
  - {kind: Mirror, name: docs, path: spec.interval, by: kubectl-patch}
