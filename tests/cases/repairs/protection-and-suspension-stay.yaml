about: >-
  Someone keeps Helm from ever deleting a claim, and suspends a CronJob that purges data, which would make up for a missed
  run at once. Both stay. An ordinary annotation goes.
files:
  deploy/all.yaml: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: uploads}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: purge}
    spec:
      schedule: "0 2 * * *"
      jobTemplate:
        spec:
          template:
            spec:
              restartPolicy: Never
              containers: [{name: main, image: "example.com/purge:1"}]
setup: |
  kubectl apply -f deploy
  kubectl annotate pvc uploads helm.sh/resource-policy=keep note=keep
  kubectl patch cronjob purge -p 'spec: {suspend: true}'
check: -f deploy
real:
  - {kind: PersistentVolumeClaim, name: uploads}
  - {kind: CronJob, name: purge, path: suspend}
then: |
  exits 1 driftsift repair -f deploy --yes
  is 'keep ' pvc/uploads '{.metadata.annotations.helm\.sh/resource-policy} {.metadata.annotations.note}'
  is true cronjob/purge '{.spec.suspend}'
