about: With no cluster, a changed selector is still known to fail. The password of a subchart is random in the base too,
  so it stays quiet although the chart has a new version.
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
  chart/charts/db/Chart.yaml: |
    {apiVersion: v2, name: db, version: 1.0.0}
  chart/charts/db/templates/secret.yaml: |
    apiVersion: v1
    kind: Secret
    metadata: {name: db}
    stringData: {password: {{ randAlphaNum 24 }} }
  prod.yaml: |
    memory: 512Mi
setup: |
  git init -q -b main
  commit deployed
  helm install shop ./chart -f prod.yaml
  git switch -qc change
  echo 'app: store' >>prod.yaml
  sed -i s/1.0.0/1.1.0/ chart/Chart.yaml
  commit change
check: --base-ref main --offline --fail-on overwrite -- helm upgrade -i shop ./chart -f prod.yaml
exit: 1
real:
- {comparison: change, kind: Deployment, name: shop, path: selector, failsDeploy: true}
- {comparison: change, kind: Deployment, name: shop, path: template}
- {comparison: change, kind: Release, name: shop}
shown:
- drift was not looked for
