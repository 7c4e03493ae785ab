about: >-
  The manifest has a field that the CRD's schema lacks, so the server pruned it on the way in. Nobody
  removed it, and applying again would change nothing.
source: https://github.com/argoproj/argo-rollouts/pull/1044
files:
  crd.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: caches.$NS.example.com}
    spec:
      group: $NS.example.com
      scope: Namespaced
      names: {kind: Cache, plural: caches}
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
                    shards: {type: integer}
                    hitRatio: {type: number}
                    options: {type: object, x-kubernetes-preserve-unknown-fields: true}
  cache.yaml: |
    apiVersion: $NS.example.com/v1
    kind: Cache
    metadata: {name: pages}
    spec:
      shards: 4
      hitRatio: 1.0
      warmOnStart: true
      options: {eviction: {order: oldest}}
setup: |
  kubectl apply -f crd.yaml
  until_true kubectl apply --validate=false -f cache.yaml
cleanup: kubectl delete -f crd.yaml --wait=false
check: --manifests cache.yaml
