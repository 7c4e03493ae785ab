about: A definition's rule loops over the keys and values of a map, and one of two objects breaks it.
needs_newer_kubernetes: true
files:
  definition.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: pools.$NS.example.com}
    spec:
      group: $NS.example.com
      scope: Namespaced
      names: {plural: pools, kind: Pool}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                sizes:
                  type: object
                  maxProperties: 9
                  additionalProperties: {type: integer}
                  x-kubernetes-validations: [{rule: "self.all(name, size, name == 'spare' || size > 0)"}]
  base/pools.yaml: |
    apiVersion: $NS.example.com/v1
    kind: Pool
    metadata: {name: sound}
    sizes: {spare: 7}
    ---
    apiVersion: $NS.example.com/v1
    kind: Pool
    metadata: {name: empty}
    sizes: {main: 7}
setup: |
  kubectl apply -f definition.yaml
  until_true kubectl apply -f base
  until_true sh -c 'kubectl get --raw /openapi/v3/apis/$NS.example.com/v1 | grep -q spare'
  mkdir branch
  sed 's/: 7/: 0/' base/pools.yaml >branch/pools.yaml
cleanup: kubectl delete --wait=false -f definition.yaml
check: --manifests branch --base-manifests base
deploy: kubectl apply -f branch
real:
- {comparison: change, kind: Pool, name: sound, failsDeploy: false}
- {comparison: change, kind: Pool, name: empty, failsDeploy: true}
