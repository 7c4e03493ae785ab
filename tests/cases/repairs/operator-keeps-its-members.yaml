about: >-
  A database that an operator runs is given more instances and keeps its backups for longer. The operator would delete
  the claims of the instances that go, and the older backups. Its log level is put back.
files:
  definition.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: databases.$NS.example.com}
    spec:
      group: $NS.example.com
      scope: Namespaced
      names: {kind: Database, plural: databases}
      versions:
        - name: v1
          served: true
          storage: true
          schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  database.yaml: |
    apiVersion: $NS.example.com/v1
    kind: Database
    metadata: {name: sales}
    spec: {instances: 1, logLevel: info, storage: {size: 1Gi}, backup: {retentionPolicy: 7d}}
setup: |
  kubectl apply -f definition.yaml
  until_true kubectl apply -f database.yaml
  kubectl patch -f database.yaml --type merge -p 'spec: {instances: 3, logLevel: debug, backup: {retentionPolicy: 90d}}'
cleanup: kubectl delete -f definition.yaml --wait=false
check: --manifests database.yaml
real:
  - {kind: Database, name: sales}
then: |
  exits 1 driftsift repair -f database.yaml --yes
  is '3 90d info' databases.$NS.example.com/sales '{..instances} {..retentionPolicy} {..logLevel}'
