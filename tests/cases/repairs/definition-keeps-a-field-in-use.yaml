about: >-
  Someone has added a field to a definition's schema, and a custom resource now stores a value in it. Taking the field
  out makes the API server prune that value from every such resource. A repair of everything must not lose it, and
  must still put back the ConfigMap.
files:
  deploy/definition.yaml: |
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
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  properties:
                    owner: {type: string}
  deploy/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {level: info}
  ledger.yaml: |
    apiVersion: $NS.example.com/v1
    kind: Ledger
    metadata: {name: sales}
    spec: {owner: finance, archive: bucket-7}
setup: |
  kubectl apply -f deploy
  until_true kubectl wait --for condition=established -f deploy/definition.yaml
  kubectl patch -f deploy/definition.yaml --type json -p '
    [{op: add, path: /spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/archive, value: {type: string}}]'
  until_true kubectl create -f ledger.yaml
  kubectl patch configmap settings -p 'data: {level: debug}'
cleanup: kubectl delete -f deploy/definition.yaml --wait=false
check: --manifests deploy
noticed:
  - {kind: CustomResourceDefinition, name: ledgers.$NS.example.com, path: archive}
  - {kind: ConfigMap, name: settings, path: level}
then: |
  is bucket-7 ledgers.$NS.example.com/sales '{.spec.archive}'
  driftsift repair --manifests deploy --yes || true
  sleep 2
  kubectl label ledgers.$NS.example.com sales written=again
  is bucket-7 ledgers.$NS.example.com/sales '{.spec.archive}'
  is info configmap/settings '{.data.level}'
