about: >-
  Nothing has changed, but with forceUpdate Helm sends the whole object, without the selector that it was given.
files:
  chart/Chart.yaml: "{apiVersion: v2, name: app, version: 1.0.0}"
  chart/templates/object.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate}
    spec:
      suspend: true
      template:
        spec: {restartPolicy: Never, containers: [{name: main, image: "migrate:1"}]}
  releases.yaml: |
    releases: [{name: app, namespace: $NS, chart: ./chart, forceUpdate: true}]
setup: |
  helm install app ./chart
check: --spec releases.yaml
real:
  - {comparison: change, kind: Job, name: migrate, path: selector, failsDeploy: true}
deploy: helm upgrade app ./chart --force
