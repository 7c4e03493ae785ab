check: --stack stack.json --preview preview.json --live live.yaml
about: A variable's name is unknown, and its value is as before. Made by editing the
  recording preview-overwrites-a-hotfix.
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
  path: env
