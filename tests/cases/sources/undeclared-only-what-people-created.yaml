about: People edit objects that others made, which does not make those theirs. They also copy a
  release's object with its marks, start a Deployment, and create an account, which records no author.
files:
  app.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: app}
    data: {level: info}
  other/Chart.yaml: |
    {apiVersion: v2, name: other, version: 1.0.0}
  other/templates/all.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: other}
    data: {level: info}
setup: |
  kubectl apply -f app.yaml
  helm install other ./other
  kubectl get configmap other -o yaml | sed 's/^  name: other/  name: copy/' | kubectl create -f -
  kubectl patch configmap other -p 'data: {level: trace, a: b, c: d}'
  kubectl create configmap issued --field-manager acme-operator --from-literal a=b
  kubectl patch configmap issued -p 'data: {c: d, e: f}'
  until_true kubectl patch serviceaccount default -p 'imagePullSecrets: [{name: mirror}]'
  kubectl create deployment scratch --image example.com/scratch
  kubectl create secret generic stash --from-literal word=alder-bank-54
  kubectl create serviceaccount robot
  until_true kubectl wait pod --selector app=scratch --for create --timeout 0
alone: true
check: --manifests app.yaml --undeclared
real:
- {kind: ConfigMap, name: copy, edit: added, by: kubectl-create}
- {kind: Deployment, name: scratch, edit: added, by: kubectl-create}
- {kind: Secret, name: stash, edit: added}
unknown:
- {kind: ServiceAccount, name: robot, edit: added}
hidden: [alder-bank-54]
