about: The configuration holds the commands, which start at its own folder. The report's repair, and the roles, take
  them too.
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
  prod.yaml: |
    memory: 512Mi
  ops/driftsift.yaml: |
    version: 1
    sources:
      deployCommands:
        - |
          helm upgrade --install shop ../chart \
            -f ../prod.yaml --set "tag=${TAG:-1.4}"
setup: |
  helm install shop ./chart -f prod.yaml --set tag=1.4
  kubectl set resources deployment shop --limits memory=1Gi
check: --config ops/driftsift.yaml
real:
- {kind: Deployment, name: shop, path: memory, overwritten: true}
then: |
  driftsift rbac -- helm upgrade shop ./chart | grep -q deployments
  undo_it --deploy-command 'cd ops && helm upgrade shop ../chart -f ../prod.yaml --set word=hunter2' >undo.sh
  exits 1 grep hunter2 undo.sh
  . undo.sh
  is 512Mi deployment/shop '{..limits.memory}'
