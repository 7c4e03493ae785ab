check: --stack stack.json --live live.yaml
about: Paths are ignored by index, with quotes, and by a wildcard. Made by editing
  the recording edited-by-hand.
real:
- kind: ConfigMap
  name: settings
  path: timeout
- kind: Service
  name: cache
