about: Someone ran helm upgrade with a hotfix. Revision 1 is what main says, so revision 2 is drift, and not something that this
  branch changes. The merge would erase it.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
  chart/values.yaml: |
    tag: "1.4"
    replicas: 2
    level: info
    memory: 256Mi
  chart/templates/app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: {{ .Release.Name }} }
    spec:
      replicas: {{ .Values.replicas }}
      selector: {matchLabels: {app: {{ .Release.Name }} }}
      template:
        metadata:
          labels: {app: {{ .Release.Name }} }
        spec:
          containers:
            - name: main
              image: "example.com/shop:{{ .Values.tag }}"
              resources: {limits: {memory: {{ .Values.memory }} }}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: {{ .Release.Name }} }
    data: {level: {{ .Values.level }} }
  prod.yaml: |
    level: warn
  spec.yaml: |
    releases: [{name: shop, chart: ./chart, valueYamlFiles: [prod.yaml]}]
setup: |
  git init -q -b main
  commit deployed
  helm install shop ./chart -f prod.yaml
  helm upgrade shop ./chart --reuse-values --set memory=2Gi
  git switch -qc change
  echo 'level: error' >prod.yaml
  commit change
check: --spec spec.yaml --base-ref main --fail-on overwrite
exit: 1
real:
- {comparison: change, kind: ConfigMap, name: shop, path: level, inBase: false}
- {kind: Deployment, name: shop, path: memory, overwritten: true}
optional:
- {comparison: change, kind: Release, name: shop, path: level}
- {kind: Release, name: shop}
shown:
- 2Gi
then: |
  # The same holds for a gate on the push that merges the branch.
  git switch -q main
  git merge -q change
  exits 1 driftsift check --spec spec.yaml --base-ref HEAD~1 --fail-on overwrite
