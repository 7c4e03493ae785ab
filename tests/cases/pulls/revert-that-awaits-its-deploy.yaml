about: Main went back to what revision 1 has, and is not deployed yet. Revision 2 is older than that commit, so nobody
  made it by hand.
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
  spec.yaml: |
    releases: [{name: shop, chart: ./chart, valueYamlFiles: [prod.yaml]}]
setup: |
  git init -q -b main
  commit first
  helm install shop ./chart -f prod.yaml
  echo 'memory: 1Gi' >prod.yaml
  commit second
  helm upgrade shop ./chart -f prod.yaml
  sleep 1
  echo 'memory: 512Mi' >prod.yaml
  commit revert
  git switch -qc change
check: --spec spec.yaml --base-ref main --fail-on overwrite
real:
- {comparison: change, kind: Deployment, name: shop, path: memory, inBase: true}
- {comparison: change, kind: Release, name: shop, path: memory, inBase: true}
