about: >-
  The parent's .helmignore names a folder that its dependency reads. Helm packs a dependency into an
  archive, which that file does not reach into, so nothing has changed.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: app
    version: 1.0.0
    dependencies:
      - {name: db, version: 1.0.0, repository: 'file://../db'}
  chart/.helmignore: |
    scripts/
  db/Chart.yaml: |
    apiVersion: v2
    name: db
    version: 1.0.0
  db/scripts/init.sql: |
    select 1;
  db/templates/cm.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: init}
    data:
      init.sql: {{ .Files.Get "scripts/init.sql" | quote }}
  releases.yaml: |
    releases:
      - name: app
        namespace: $NS
        chart: ./chart
setup: |
  helm dependency update ./chart
  helm install app ./chart
  rm -r chart/charts
check: --spec releases.yaml
