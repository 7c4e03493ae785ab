about: >-
  A generated CRD declares an empty status, a null timestamp and preserveUnknownFields false. The server
  keeps none of them, and adds names and a conversion strategy.
source: https://github.com/pulumi/pulumi-kubernetes/issues/2505
files:
  crd.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: backups.$NS.example.com, creationTimestamp: null}
    spec:
      group: $NS.example.com
      scope: Namespaced
      preserveUnknownFields: false
      names: {kind: Backup, plural: backups}
      versions:
        - name: v1
          served: true
          storage: true
          deprecated: false
          subresources: {status: {}}
          additionalPrinterColumns: [{name: Keep, type: integer, jsonPath: .spec.keep, priority: 0}]
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  required: []
                  properties:
                    keep: {type: integer, minimum: 0, maximum: 30.0, nullable: false}
    status:
      acceptedNames: {kind: "", plural: ""}
      conditions: []
      storedVersions: []
setup: |
  kubectl apply -f crd.yaml
  until_true kubectl get backups.$NS.example.com
cleanup: kubectl delete -f crd.yaml --wait=false
check: --manifests crd.yaml
