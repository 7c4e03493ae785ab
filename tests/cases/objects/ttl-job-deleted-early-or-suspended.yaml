about: A suspended Job with a TTL is deleted. It could never have finished, so the TTL did not collect it.
files:
  app.yaml: |-
    apiVersion: batch/v1
    kind: Job
    metadata: {name: j}
    spec: {suspend: true, ttlSecondsAfterFinished: 100, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}
setup: |
  kubectl apply -f app.yaml
  kubectl delete job j
check: --manifests app.yaml
real:
- kind: Job
  name: j
