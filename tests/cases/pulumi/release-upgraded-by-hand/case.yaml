about: Someone upgrades a Release with helm and adds a value. The objects match Helm's new record; the record no
  longer matches the stack.
check: --stack stack.json --live live.yaml
real:
- {kind: Release, name: api, path: values.debug}
recorded:
  provider: 4.32.0
  steps: |
    up
    pulumi stack export --file stack.json
    helm upgrade api ./chart --reuse-values --set debug=true
