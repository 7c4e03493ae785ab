about: >-
  The only object with a placeholder is deleted, so no mark is left to contradict it. It is not created with the
  placeholder in it. A claim is not created either, since it would be empty.
files:
  deploy/all.yaml: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {database: "${DB_HOST}"}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: banner}, data: {text: sale}}
    ---
    {apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: uploads}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
setup: |
  sed 's/${DB_HOST}/db.example.com/' deploy/all.yaml | kubectl apply -f -
  kubectl delete configmap/settings configmap/banner pvc/uploads
check: --manifests deploy
real:
  - {kind: ConfigMap, name: settings}
  - {kind: ConfigMap, name: banner}
  - {kind: PersistentVolumeClaim, name: uploads}
then: |
  exits 1 driftsift repair -f deploy --yes
  absent configmap/settings pvc/uploads
  is sale configmap/banner '{.data.text}'
