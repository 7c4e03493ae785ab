about: >-
  Someone deletes a claim that a controller's finalizer still holds. Every declared field matches, and
  the object is on its way out.
files:
  claim.yaml: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: uploads}
    spec:
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 5Gi}}
setup: |
  kubectl apply -f claim.yaml
  kubectl patch pvc uploads --field-manager snapshot-controller \
    -p '{"metadata": {"finalizers": ["snapshot.storage.kubernetes.io/pvc-as-source-protection"]}}'
  kubectl delete pvc uploads --wait=false
cleanup: |
  kubectl patch pvc uploads --type merge -p '{"metadata": {"finalizers": null}}'
check: --manifests claim.yaml
real:
  - {kind: PersistentVolumeClaim, name: uploads}
