about: The preview is a stream of engine events. One value of a Release changes, and with it one field of its objects.
check: --stack stack.json --preview preview.jsonl --live live.yaml
real:
- {comparison: change, kind: Release, name: api, path: values.replicas}
- {comparison: change, kind: Deployment, name: api, path: spec.replicas}
recorded:
  provider: 4.32.0
  steps: |
    up
    pulumi stack export --file stack.json
    edit 's/replicas: 2/replicas: 4/'
    PULUMI_ENABLE_STREAMING_JSON_PREVIEW=true pulumi preview --json >preview.jsonl
