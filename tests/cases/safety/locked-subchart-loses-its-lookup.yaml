about: >-
  Only the lock says that a subchart has moved on. The new one draws a password that the old one kept with a lookup, so
  the deployed value looks like any draw. Its date is no password. Before the update, the release is quiet.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
    dependencies: [{name: db, version: 1.x, repository: "file://../db"}]
  db/Chart.yaml: "{apiVersion: v2, name: db, version: 1.0.0}"
  db/templates/login.yaml: |
    {{- $held := lookup "v1" "Secret" .Release.Namespace "login" }}
    apiVersion: v1
    kind: Secret
    metadata: {name: login}
    data:
      password: {{ $held | dig "data" "password" (randAlphaNum 16 | b64enc) }}
  db/templates/stamp.yaml: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: stamp}, data: {at: "{{ now | date "2006-01-02 15:04:05.000" }}"}}
  releases.yaml: "releases: [{name: shop, namespace: $NS, chart: ./chart}]"
setup: |
  helm dependency update --skip-refresh chart
  helm install shop ./chart
  cp -r chart deployed
  sed -i s/1.0.0/1.1.0/ db/Chart.yaml
  sed -i 's/$held | dig "data" "password" //' db/templates/login.yaml
  helm dependency update --skip-refresh chart
check: --spec releases.yaml
unknown:
- {comparison: change, kind: Secret, name: login, path: password}
then: |
  rm -r chart && mv deployed chart
  driftsift check --spec releases.yaml >report.txt
  ! grep newly-volatile report.txt
