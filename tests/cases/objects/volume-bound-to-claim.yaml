about: >-
  Binding completes the volume's claimRef and fills in the claim's empty volumeName; finalizers and
  annotations come with it.
source: https://github.com/argoproj/argo-cd/issues/16058
files:
  storage.yaml: |
    apiVersion: v1
    kind: PersistentVolume
    metadata: {name: $NS-uploads}
    spec:
      storageClassName: $NS
      capacity: {storage: 5Gi}
      accessModes: [ReadWriteOnce]
      csi: {driver: disk.example.com, volumeHandle: uploads}
      claimRef: {namespace: $NS, name: uploads}
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: uploads}
    spec:
      storageClassName: $NS
      volumeName: ""
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 5Gi}}
setup: |
  kubectl apply -f storage.yaml
  until_true sh -c 'kubectl get pvc uploads -o jsonpath={.status.phase} | grep Bound'
cleanup: kubectl delete pv $NS-uploads --wait=false
check: --manifests storage.yaml
