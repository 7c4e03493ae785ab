about: Helm 4 refuses to replace the objects of a release that it applies server-side, unless it is told not to apply so.
files:
  chart/Chart.yaml: "{apiVersion: v2, name: app, version: 1.0.0}"
  chart/templates/settings.yaml: "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}"
  releases.yaml: |
    releases: [{name: app, namespace: $NS, chart: ./chart, forceUpdate: true}]
setup: helm4 install app ./chart
check: --spec releases.yaml
shown: [Helm refuses to force such an upgrade]
real:
  - {comparison: change, kind: Release, name: app, path: forceUpdate, failsDeploy: true}
deploy: helm4 upgrade app ./chart --force-replace
then: |
  exits 1 driftsift check --spec releases.yaml --fail-on overwrite
  helm4 upgrade app ./chart --force-replace --server-side=false
  driftsift check --spec releases.yaml --fail-on overwrite
  helm4 upgrade app ./chart --force-replace
