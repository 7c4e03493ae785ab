about: >-
  Uploads were kept in an emptyDir, and someone has moved them to a claim. Setting that back restarts the pods on an
  empty disk. A repair of everything must leave the claim mounted, and still put back the ConfigMap.
files:
  deploy/web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
            - name: main
              image: example.com/web:1.4
              volumeMounts: [{name: uploads, mountPath: /uploads}]
          volumes: [{name: uploads, emptyDir: {}}]
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {level: info}
  claim.yaml: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: uploads}
    spec:
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 10Gi}}
setup: |
  kubectl apply -f deploy
  kubectl create -f claim.yaml
  kubectl patch deployment web --type json -p '
    [{op: replace, path: /spec/template/spec/volumes/0, value: {name: uploads, persistentVolumeClaim: {claimName: uploads}}}]'
  kubectl patch configmap settings -p 'data: {level: debug}'
check: --manifests deploy
noticed:
  - {kind: Deployment, name: web, path: volumes}
  - {kind: ConfigMap, name: settings, path: level}
then: |
  driftsift repair --manifests deploy --yes || true
  is uploads deployment/web '{.spec.template.spec.volumes[0].persistentVolumeClaim.claimName}'
  is info configmap/settings '{.data.level}'
