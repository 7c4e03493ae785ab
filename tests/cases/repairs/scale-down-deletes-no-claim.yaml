about: >-
  A StatefulSet deletes the claims of the pods that it scales away. Someone has scaled it from 1 to 3. Setting that
  back makes the controller delete two claims, though a repair is said to delete no object. A repair of everything
  must leave them, and still put back the ConfigMap.
files:
  deploy/store.yaml: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: store}
    spec:
      replicas: 1
      serviceName: store
      podManagementPolicy: Parallel
      persistentVolumeClaimRetentionPolicy: {whenScaled: Delete, whenDeleted: Retain}
      volumeClaimTemplates:
        - metadata: {name: data}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      selector: {matchLabels: {app: store}}
      template:
        metadata:
          labels: {app: store}
        spec:
          containers:
            - name: main
              image: example.com/store:7
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {level: info}
setup: |
  until_true kubectl get serviceaccount default
  kubectl apply -f deploy
  kubectl scale statefulset store --replicas 3
  until_true kubectl get pod store-1 store-2
  kubectl patch configmap settings -p 'data: {level: debug}'
check: --manifests deploy
noticed:
  - {kind: StatefulSet, name: store, path: replicas}
  - {kind: ConfigMap, name: settings, path: level}
then: |
  driftsift repair --manifests deploy --yes || true
  if kubectl wait --for delete pvc/data-store-2 --timeout 8s 2>/dev/null; then echo "data-store-2 is deleted" >&2; exit 1; fi
  is 3 statefulset/store '{.spec.replicas}'
  is info configmap/settings '{.data.level}'
