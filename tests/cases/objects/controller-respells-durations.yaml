about: >-
  A controller writes the resource back through its own types, which spell durations out and omit a
  false. It now owns the durations, and their lengths are the declared ones.
source: https://github.com/cloudnative-pg/charts/pull/686
files:
  crd.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: certificates.$NS.example.com}
    spec:
      group: $NS.example.com
      scope: Namespaced
      names: {kind: Certificate, plural: certificates}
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
                    secretName: {type: string}
                    duration: {type: string}
                    renewBefore: {type: string}
                    isCA: {type: boolean}
  certificate.yaml: |
    apiVersion: $NS.example.com/v1
    kind: Certificate
    metadata: {name: shop}
    spec: {secretName: shop-tls, duration: 720h, renewBefore: 90m, isCA: false}
setup: |
  kubectl apply -f crd.yaml
  until_true kubectl apply -f certificate.yaml
  kubectl patch -f certificate.yaml --field-manager cert-manager-certificates-issuing --type merge \
    -p '{"spec": {"duration": "720h0m0s", "renewBefore": "1h30m0s", "isCA": null}}'
cleanup: kubectl delete -f crd.yaml --wait=false
check: --manifests certificate.yaml
