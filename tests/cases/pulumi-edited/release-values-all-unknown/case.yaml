check: --stack stack.json --preview preview.json --live live.yaml
about: The whole values map is unknown. Made by editing the recording preview-unknown-value.
unknown:
- comparison: change
  kind: Release
  name: api
  path: values
doubtful:
- comparison: change
  kind: Deployment
  name: api
- comparison: change
  kind: ConfigMap
  name: api
- comparison: change
  kind: Secret
  name: api
