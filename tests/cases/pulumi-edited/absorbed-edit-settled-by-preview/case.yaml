check: --stack stack.json --preview preview.json --live live.yaml
about: The preview shows that the program has the old image. Made by editing the recording
  refresh-absorbed-an-edit.
real:
- kind: Deployment
  name: web
  path: image
- comparison: change
  kind: Deployment
  name: web
  path: image
