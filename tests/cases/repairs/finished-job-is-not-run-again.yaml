about: >-
  A Job that resets a database has finished, and someone has cleaned it up. A repair of everything must not run it a
  second time. It still creates the ConfigMap that was deleted too.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
  chart/templates/job.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: reset-database}
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: main, image: "example.com/seed:12"}]
  chart/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {level: info}
setup: |
  until_true kubectl get serviceaccount default
  helm install shop ./chart
  until_true sh -c 'kubectl get pods -o name | grep reset-database'
  kubectl patch "$(kubectl get pods -o name)" --subresource status -p 'status: {phase: Succeeded}'
  kubectl wait --for condition=complete job/reset-database
  kubectl delete job/reset-database configmap/settings
check: --release shop
noticed:
  - {kind: ConfigMap, name: settings}
optional:
  - {kind: Job, name: reset-database}
then: |
  driftsift repair --release shop --yes || true
  absent job reset-database
  kubectl get configmap settings
