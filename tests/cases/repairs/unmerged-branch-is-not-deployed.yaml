about: >-
  The main branch is deployed, and the image is then changed by hand. An operator repairs from a branch that has a
  newer image, a new variable and a new ConfigMap. None of those was ever deployed, as the last-applied annotation and
  git both show, so none may be written. From main the repair still works.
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
setup: |
  git init -q -b main; commit deployed
  kubectl apply -f deploy
  kubectl set image deployment/web main=example.com/web:hotfix
check: --manifests deploy
real:
  - {kind: Deployment, name: web, path: image, by: kubectl-set}
then: |
  git checkout -qb next
  sed -i 's/web:1.4/web:2.0-unreviewed/' deploy/web.yaml
  echo '          env: [{name: NEW_CHECKOUT, value: "on"}]' >>deploy/web.yaml
  kubectl create configmap flags --from-literal checkout=new --dry-run=client -o yaml >deploy/flags.yaml
  commit unmerged
  driftsift repair --manifests deploy --yes || true
  if kubectl get deployment web -o yaml | grep -o -e 2.0-unreviewed -e NEW_CHECKOUT >&2; then exit 1; fi
  absent configmap flags
  git checkout -q main
  driftsift repair --manifests deploy --yes
  is example.com/web:1.4 deployment/web '{.spec.template.spec.containers[0].image}'
