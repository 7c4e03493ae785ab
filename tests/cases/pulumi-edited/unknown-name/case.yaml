check: --stack stack.json --preview preview.json --live live.yaml
about: The name is unknown, so Pulumi plans a replacement. Whether anything changes
  is unknown. Made by editing the recording preview-overwrites-a-hotfix.
real:
- kind: Deployment
  name: web
  path: image
- kind: Service
  name: cache
  path: selector
unknown:
- comparison: change
  kind: Deployment
  name: web
