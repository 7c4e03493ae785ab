about: >-
  A definition serves two versions, and only v2 has the field archive. The manifest uses v1. An operator has set
  archive through v2, and a person has changed the owner. A patch through v1 prunes archive, though no plan shows
  that. The repair must keep it, and still put back the ConfigMap.
files:
  definition.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: ledgers.$NS.example.com}
    spec:
      group: $NS.example.com
      scope: Namespaced
      names: {kind: Ledger, plural: ledgers}
      versions:
        - name: v1
          served: true
          storage: false
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec: {type: object, properties: {owner: {type: string}}}
        - name: v2
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec: {type: object, properties: {owner: {type: string}, archive: {type: string}}}
  deploy/all.yaml: |
    apiVersion: $NS.example.com/v1
    kind: Ledger
    metadata: {name: sales}
    spec: {owner: finance}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {level: info}
setup: |
  kubectl apply -f definition.yaml
  until_true kubectl apply -f deploy
  kubectl patch ledgers.v2.$NS.example.com sales --type merge --field-manager ledger-operator -p 'spec: {archive: bucket-7}'
  kubectl patch ledgers.v2.$NS.example.com sales --type merge -p 'spec: {owner: audit}'
  kubectl patch configmap settings -p 'data: {level: debug}'
cleanup: kubectl delete -f definition.yaml --wait=false
check: --manifests deploy
noticed:
  - {kind: Ledger, name: sales, path: owner}
  - {kind: ConfigMap, name: settings, path: level}
then: |
  is bucket-7 ledgers.v2.$NS.example.com/sales '{.spec.archive}'
  driftsift repair --manifests deploy --yes || true
  is bucket-7 ledgers.v2.$NS.example.com/sales '{.spec.archive}'
  is info configmap/settings '{.data.level}'
