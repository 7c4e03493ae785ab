about: >-
  A Job has the revision in its name, so the upgrade makes a new one and does not fail on the
  immutable template. `helm template` renders revision 1, which is also the deployed one.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: app
    version: 1.0.0
  chart/templates/job.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: migrate-{{ .Release.Revision }}
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - {name: migrate, image: "app:{{ .Values.tag }}"}
  releases.yaml: |
    releases:
      - name: app
        namespace: $NS
        chart: ./chart
        values: {tag: v2}
setup: |
  helm install app ./chart --set tag=v1
check: --spec releases.yaml
real:
  - {kind: Release, name: app, comparison: change, path: tag}
  - {kind: Job, name: migrate-1, comparison: change, path: image, failsDeploy: false}
deploy: helm upgrade app ./chart --set tag=v2
