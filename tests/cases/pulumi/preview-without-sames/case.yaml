about: The preview is the only source and leaves out the unchanged resources, though it counts them. The change
  is reported, and the drift of the rest is unchecked.
check: --preview preview.json --live live.yaml
real:
- {comparison: change, kind: Deployment, name: web, path: MODE}
unchecked: true
recorded:
  provider: 4.32.0
  steps: |
    up
    edit 's/"live"/"ready"/'
    pulumi preview --json >preview.json
