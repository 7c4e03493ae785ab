check: --stack stack.json --preview preview.json --live live.yaml
about: The resource gets a new URN through an alias, and keeps its object. Made by
  editing the recording preview-overwrites-a-hotfix.
real:
- kind: Deployment
  name: web
  path: image
- kind: Service
  name: cache
  path: selector
- comparison: change
  kind: Deployment
  name: web
  path: MODE
