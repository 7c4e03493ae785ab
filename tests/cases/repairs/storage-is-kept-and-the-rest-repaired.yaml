about: >-
  One mount is pointed at another claim, and another at a folder inside its own. Both stay. What loses no data is put
  back: the replicas of a StatefulSet that keeps its claims, a scratch volume, and a description in a definition.
files:
  deploy/all.yaml: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: store}
    spec:
      replicas: 1
      serviceName: store
      selector: {matchLabels: {app: store}}
      volumeClaimTemplates:
        - metadata: {name: data}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      template:
        metadata:
          labels: {app: store}
        spec:
          containers:
            - name: main
              image: example.com/store:7
              volumeMounts: [{name: data, mountPath: /data}, {name: archive, mountPath: /archive}]
          volumes: [{name: archive, persistentVolumeClaim: {claimName: archive}}]
    ---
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
          schema: {openAPIV3Schema: {type: object, description: A ledger.}}
setup: |
  kubectl apply -f deploy
  kubectl patch statefulset store --type json -p '[
    {op: replace, path: /spec/replicas, value: 2},
    {op: replace, path: /spec/template/spec/volumes/0/persistentVolumeClaim/claimName, value: restored},
    {op: add, path: /spec/template/spec/containers/0/volumeMounts/0/subPath, value: v2},
    {op: add, path: /spec/template/spec/volumes/-, value: {name: scratch, emptyDir: {}}},
    {op: add, path: /spec/template/spec/containers/0/volumeMounts/-, value: {name: scratch, mountPath: /tmp}}]'
  kubectl patch crd ledgers.$NS.example.com --type json -p '
    [{op: replace, path: /spec/versions/0/schema/openAPIV3Schema/description, value: Edited.}]'
cleanup: kubectl delete crd ledgers.$NS.example.com --wait=false
check: --manifests deploy
real:
  - {kind: StatefulSet, name: store}
  - {kind: CustomResourceDefinition, name: ledgers.$NS.example.com, path: description}
then: |
  exits 1 driftsift repair -f deploy --yes
  is '1 restored v2 archive' statefulset/store '{.spec.replicas} {..claimName} {..subPath} {..volumes[*].name}'
  is 'A ledger.' crd/ledgers.$NS.example.com '{..description}'
