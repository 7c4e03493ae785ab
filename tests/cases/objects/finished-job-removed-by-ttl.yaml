about: The Job succeeds and is collected, as its own ttlSecondsAfterFinished asks.
source: https://github.com/argoproj/argo-cd/issues/8586
files:
  job.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate}
    spec:
      ttlSecondsAfterFinished: 0
      template:
        spec:
          restartPolicy: Never
          containers: [{name: migrate, image: "example.com/migrate:12"}]
setup: |
  until_true kubectl get serviceaccount default
  kubectl apply -f job.yaml
  until_true sh -c 'kubectl get pods -o name | grep migrate'
  kubectl patch "$(kubectl get pods -o name)" --subresource status -p '{"status": {"phase": "Succeeded"}}'
  kubectl wait --for delete job/migrate
check: --manifests job.yaml
