about: The pipeline upgrades only the releases that a merge changes. A hotfix elsewhere is reported, and does not hold the branch
  up.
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
  api.yaml: |
    level: warn
  web.yaml: |
    level: warn
  spec.yaml: |
    releases:
      - {name: api, chart: ./chart, valueYamlFiles: [api.yaml]}
      - {name: web, chart: ./chart, valueYamlFiles: [web.yaml]}
setup: |
  git init -q -b main
  commit deployed
  helm install api ./chart -f api.yaml
  helm install web ./chart -f web.yaml
  kubectl set image deployment/web main=example.com/shop:hotfix
  git switch -qc change
  echo 'level: error' >api.yaml
  commit change
check: --spec spec.yaml --base-ref main --deploys changed --fail-on overwrite
exit: 0
real:
- {comparison: change, kind: ConfigMap, name: api, path: level}
- {kind: Deployment, name: web, path: image, overwritten: false}
optional:
- {comparison: change, kind: Release, name: api}
then: |
  exits 1 driftsift check --spec spec.yaml --base-ref main --fail-on overwrite
  echo 'level: error' >web.yaml
  exits 1 driftsift check --spec spec.yaml --base-ref main --deploys changed --fail-on overwrite
  exits 2 driftsift check --spec spec.yaml --deploys changed --fail-on overwrite
  echo '{version: 1, sources: {specs: [spec.yaml], deploys: changed}}' >driftsift.yaml
  exits 1 driftsift check --fail-on overwrite
