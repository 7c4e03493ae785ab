about: >-
  The manifest leaves suspend to its default. Someone sets it to true from k9s, and the backups stop.
source: https://github.com/kubernetes-sigs/descheduler/issues/1895
files:
  backup.yaml: |
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: backup}
    spec:
      schedule: "0 4 1 1 *"
      jobTemplate:
        spec:
          template:
            spec:
              restartPolicy: Never
              containers: [{name: backup, image: "example.com/backup:1"}]
setup: |
  kubectl apply -f backup.yaml
  kubectl patch cronjob backup --field-manager k9s -p '{"spec": {"suspend": true}}'
check: --manifests backup.yaml
real:
  - {kind: CronJob, name: backup, path: spec.suspend, by: k9s}
