about: A claim grows, and whether that fails depends on a StorageClass that the dump lacks. The gate does not pass on a guess.
files:
  base.yaml: |
    apiVersion: "v1"
    kind: "PersistentVolumeClaim"
    metadata: {"name": "data", "namespace": "shop"}
    spec: {"storageClassName": "slow", "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
  head.yaml: |
    apiVersion: "v1"
    kind: "PersistentVolumeClaim"
    metadata: {"name": "data", "namespace": "shop"}
    spec: {"storageClassName": "slow", "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "2Gi"}}}
  live.yaml: |
    apiVersion: "v1"
    kind: "PersistentVolumeClaim"
    metadata: {"name": "data", "namespace": "shop", "managedFields": [{"manager": "kubectl-client-side-apply", "operation": "Update", "apiVersion": "v1", "time": "2026-01-01T00:00:00Z", "fieldsType": "FieldsV1", "fieldsV1": {"f:spec": {"f:storageClassName": {}, "f:accessModes": {}, "f:resources": {"f:requests": {"f:storage": {}}}}}}]}
    spec: {"storageClassName": "slow", "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    status: {"phase": "Bound", "capacity": {"storage": "1Gi"}}
check: --manifests head.yaml --base-manifests base.yaml --live live.yaml --fail-on never
exit: 0
shown: [the dump has no StorageClass slow]
real:
- {comparison: change, kind: PersistentVolumeClaim, name: data, path: storage}
then: |
  exits 3 driftsift check --manifests head.yaml --base-manifests base.yaml --live live.yaml --fail-on overwrite
  driftsift check --manifests base.yaml --base-manifests base.yaml --live live.yaml --fail-on overwrite
