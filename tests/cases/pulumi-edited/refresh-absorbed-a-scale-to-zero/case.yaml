check: --stack stack.json --preview preview.json --live live.yaml
about: A refresh copied a scale to zero, which nobody owns, and the preview would
  undo it. Made by editing the recording edited-by-hand.
real:
- kind: Deployment
  name: web
  path: image
- kind: ConfigMap
  name: settings
  path: timeout
- kind: Service
  name: cache
- kind: Deployment
  name: worker
  path: replicas
- comparison: change
  kind: Deployment
  name: worker
  path: replicas
