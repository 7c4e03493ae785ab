about: One value of a Release is unknown and another really changes. The provider also shows the version as changed,
  because it did not load the chart.
source: https://github.com/pulumi/pulumi-kubernetes/issues/2660
check: --stack stack.json --preview preview.json --live live.yaml
real:
- {comparison: change, kind: Release, name: api, path: values.replicas}
- {comparison: change, kind: Deployment, name: api, path: spec.replicas}
unknown:
- {comparison: change, kind: Release, name: api, path: values.database}
doubtful:
- {comparison: change, kind: ConfigMap, name: api, path: database}
recorded:
  provider: 4.32.0
  steps: |
    up
    pulumi stack export --file stack.json
    edit 's/"small"/"large"/; s/values: { replicas: 2/values: { replicas: 4/'
    pulumi preview --json >preview.json
