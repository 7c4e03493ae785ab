about: A template of a local chart is edited and the version stays. Pulumi sees no change; rendering the chart does.
  The report should add that Pulumi will not deploy it until the version or a value changes.
source: https://github.com/pulumi/pulumi-kubernetes/pull/2568
check: --stack stack.json --preview preview.json --live live.yaml
real:
- {comparison: change, kind: ConfigMap, name: api, path: timeout}
recorded:
  provider: 4.32.0
  steps: |
    up
    pulumi stack export --file stack.json
    sed -i 's/timeout: 30s/timeout: 45s/' chart/templates/api.yaml
    pulumi preview --json >preview.json
