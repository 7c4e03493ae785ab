about: A Job with a parallelism gets no default for its completions, so to declare one changes an immutable field.
files:
  base/job.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: drain}
    spec:
      parallelism: 3
      suspend: true
      template:
        spec:
          restartPolicy: Never
          containers: [{name: main, image: "example.com/drain:1"}]
setup: |
  kubectl apply -f base
  cp -r base head
  echo '  completions: 1' >>head/job.yaml
check: --manifests head --base-manifests base
real:
  - {comparison: change, kind: Job, name: drain, path: completions, failsDeploy: true}
deploy: kubectl apply -f head
