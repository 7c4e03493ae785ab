about: A mount is not kept without its volume, since the code could then not be deployed afresh. What was named beside it
  is kept, and so are the two together.
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 1
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: main
              image: example.com/shop:1.4
setup: |
  git init -q -b main
  commit deployed
  kubectl apply -f web.yaml
  kubectl patch deployment web -p '{"spec": {"replicas": 3, "template": {"spec": {"volumes": [{"name": "tmp", "emptyDir": {}}],
    "containers": [{"name": "main", "volumeMounts": [{"name": "tmp", "mountPath": "/tmp"}]}]}}}}'
check: --manifests web.yaml
real:
  - {kind: Deployment, name: web, path: replicas}
  - {kind: Deployment, name: web, path: volumeMounts}
  - {kind: Deployment, name: web, path: volumes}
then: |
  exits 1 driftsift keep --manifests web.yaml --yes --finding "$(finding volumeMounts --manifests web.yaml)" \
    --finding "$(finding replicas --manifests web.yaml)" >../said.txt
  grep -q 'a fresh deploy would be refused' ../said.txt
  grep -q 'replicas: 3' web.yaml
  exits 1 grep -q volumeMounts web.yaml
  driftsift keep --manifests web.yaml --yes
  grep -q volumeMounts web.yaml
  sed 's/web/fresh/' web.yaml | kubectl create --dry-run=server -f -
