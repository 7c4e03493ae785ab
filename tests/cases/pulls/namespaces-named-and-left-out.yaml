about: Of three namespaces with a hotfix each, two are named. Leaving one of the three out comes to the same.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
  chart/values.yaml: |
    tag: "1.4"
    memory: 256Mi
    app: shop
  chart/templates/app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: {{ .Release.Name }} }
    spec:
      selector: {matchLabels: {app: {{ .Values.app }} }}
      template:
        metadata:
          labels: {app: {{ .Values.app }} }
        spec:
          containers:
            - name: main
              image: "example.com/shop:{{ .Values.tag }}"
              resources: {limits: {memory: {{ .Values.memory }} }}
setup: |
  for suffix in a b c; do
    helm install $suffix ./chart -n $NS-$suffix --create-namespace
    kubectl -n $NS-$suffix set image deployment/$suffix main=example.com/shop:hotfix
  done
cleanup: kubectl delete namespace $NS-a $NS-b $NS-c --wait=false
check: --all-releases -n $NS-a -n $NS-b
real:
- {kind: Deployment, name: a, path: image}
- {kind: Deployment, name: b, path: image}
then: |
  exits 1 driftsift check --release $NS-a/a --release $NS-c/c --exclude-namespace $NS-c >report.txt
  exits 1 grep -q "$NS-c/c.*release" report.txt
  grep -q 'objects in excluded namespaces (1)' report.txt
