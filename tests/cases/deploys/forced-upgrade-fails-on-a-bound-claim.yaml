about: >-
  Nothing has changed, but with forceUpdate Helm sends the whole object, without the volume that it is bound to.
files:
  chart/Chart.yaml: "{apiVersion: v2, name: app, version: 1.0.0}"
  chart/templates/object.yaml: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {storageClassName: $NS, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  volume.yaml: |
    apiVersion: v1
    kind: PersistentVolume
    metadata: {name: $NS}
    spec: {storageClassName: $NS, accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /data}}
  releases.yaml: |
    releases: [{name: app, namespace: $NS, chart: ./chart, forceUpdate: true}]
setup: |
  helm install app ./chart
  kubectl create -f volume.yaml
  until_true kubectl wait pvc data --for jsonpath='{.status.phase}'=Bound --timeout 0
check: --spec releases.yaml
real:
  - {comparison: change, kind: PersistentVolumeClaim, name: data, path: volumeName, failsDeploy: true}
deploy: helm upgrade app ./chart --force
cleanup: kubectl delete -f volume.yaml --wait=false
