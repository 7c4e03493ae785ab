about: >-
  Before a claim is deleted, someone saves its data by setting the volume to Retain. The volume is now Released.
  Setting Delete back tells the cluster to erase it. A repair of everything must leave the policy, and still put back
  the ConfigMap.
files:
  deploy/volume.yaml: |
    apiVersion: v1
    kind: PersistentVolume
    metadata: {name: $NS-archive}
    spec:
      capacity: {storage: 1Gi}
      accessModes: [ReadWriteOnce]
      storageClassName: $NS
      persistentVolumeReclaimPolicy: Delete
      csi: {driver: disks.example.com, volumeHandle: $NS-archive}
  deploy/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {level: info}
  claim.yaml: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: archive}
    spec:
      accessModes: [ReadWriteOnce]
      storageClassName: $NS
      resources: {requests: {storage: 1Gi}}
setup: |
  kubectl apply -f deploy
  kubectl wait --for 'jsonpath={.status.phase}=Available' pv/$NS-archive
  kubectl create -f claim.yaml
  kubectl wait --for 'jsonpath={.status.phase}=Bound' pv/$NS-archive
  kubectl patch pv $NS-archive -p 'spec: {persistentVolumeReclaimPolicy: Retain}'
  kubectl delete -f claim.yaml
  kubectl wait --for 'jsonpath={.status.phase}=Released' pv/$NS-archive
  kubectl patch configmap settings -p 'data: {level: debug}'
cleanup: kubectl delete pv $NS-archive --wait=false
check: --manifests deploy
noticed:
  - {kind: PersistentVolume, name: $NS-archive, path: persistentVolumeReclaimPolicy}
  - {kind: ConfigMap, name: settings, path: level}
then: |
  driftsift repair --manifests deploy --yes || true
  is Retain pv/$NS-archive '{.spec.persistentVolumeReclaimPolicy}'
  is info configmap/settings '{.data.level}'
