about: A forced upgrade does not fail on a Job that it makes anew, under another name.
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
            - {name: migrate, image: "app:1"}
  releases.yaml: |
    releases:
      - name: app
        namespace: $NS
        chart: ./chart
        forceUpdate: true
setup: |
  helm install app ./chart
check: --spec releases.yaml
deploy: helm upgrade app ./chart --force
