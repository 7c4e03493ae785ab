about: >-
  volumeClaimTemplates is one atomic list. The server adds apiVersion, kind, volumeMode and a status to
  its items, drops their empty fields and respells their size.
source: https://github.com/argoproj/argo-cd/issues/11143
files:
  db.yaml: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      serviceName: db
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec:
          containers:
            - {name: db, image: "postgres:17", volumeMounts: [{name: data, mountPath: /data}]}
      volumeClaimTemplates:
        - metadata: {name: data, annotations: {}, creationTimestamp: null}
          spec:
            accessModes: [ReadWriteOnce]
            storageClassName: null
            resources: {requests: {storage: 8192Mi}}
setup: |
  kubectl apply --server-side -f db.yaml
check: --manifests db.yaml
