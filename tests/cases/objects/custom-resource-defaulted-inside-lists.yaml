about: The CRD's schema adds defaults inside atomic lists that the deployer owns.
source: https://github.com/kubecost/kubecost/issues/4819
files:
  crd.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: routes.$NS.example.com}
    spec:
      group: $NS.example.com
      scope: Namespaced
      names: {kind: Route, plural: routes}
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
                    retries: {type: integer, default: 2}
                    rules:
                      type: array
                      items:
                        type: object
                        properties:
                          prefixes: {type: array, items: {type: string}, default: [/]}
                          backends:
                            type: array
                            items:
                              type: object
                              properties:
                                name: {type: string}
                                group: {type: string, default: ""}
                                kind: {type: string, default: Service}
                                weight: {type: integer, default: 1}
  route.yaml: |
    apiVersion: $NS.example.com/v1
    kind: Route
    metadata: {name: shop}
    spec:
      retries: null
      rules:
        - {prefixes: [/cart], backends: [{name: cart}, {name: cart-next, weight: 0}]}
        - {backends: [{name: shop}]}
setup: |
  kubectl apply -f crd.yaml
  until_true kubectl apply -f route.yaml
cleanup: kubectl delete -f crd.yaml --wait=false
check: --manifests route.yaml
